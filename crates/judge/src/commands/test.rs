//! `judge test`: a verdict for every case.

use super::options::Options;
use crate::cases::{self, Case};
use crate::jury::{Jury, Rejection};
use crate::trial::{Contestant, Trial, Verdict};
use anyhow::{anyhow, Context, Result};
use itertools::Itertools;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Test {
    /// Run the cases in this folder: NAME.in with NAME.out or NAME.ans, and other usual layouts
    #[arg(long, value_name = "DIR", required_unless_present = "problem")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// The program and its arguments [default: our solver of PROBLEM]
    #[arg(last = true, required_unless_present = "problem")]
    command: Vec<OsString>,
}

impl Test {
    pub fn run(&self) -> Result<ExitCode> {
        let (contestant, jury) =
            (self.options.contestant(self.command()?), self.options.jury(None));
        let cases = self.cases()?;
        let width = cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);

        let (mut verdicts, mut first_broken) = (Vec::new(), None);
        for case in &cases {
            let place = || format!("case {}", case.name);
            let row = Row::new(case, &contestant, &jury).with_context(place)?;
            row.print(&case.name, width)?;
            verdicts.push(row.verdict);
            if row.verdict == Verdict::Broken {
                first_broken.get_or_insert_with(|| anyhow!("{}: {}", place(), row.details[0]));
            }
        }

        let tally = verdicts.iter().sorted().dedup_with_count();
        let tally = tally.map(|(count, verdict)| format!("{count} {verdict}")).join(", ");
        let passed = verdicts.iter().filter(|&&verdict| verdict == Verdict::Accepted).count();
        writeln!(anstream::stdout(), "\n{passed} of {} cases passed: {tally}", cases.len())?;
        first_broken.map_or(Ok(ExitCode::from(u8::from(passed < cases.len()))), Err)
    }

    fn command(&self) -> Result<Vec<OsString>> {
        Ok(match self.options.problem.filter(|_| self.command.is_empty()) {
            Some(problem) => {
                vec![std::env::current_exe()?.into(), "solve".into(), problem.spec.name().into()]
            }
            None => self.command.clone(),
        })
    }

    fn cases(&self) -> Result<Vec<Case>> {
        let Some(folder) = &self.cases else {
            return Ok(cases::full_size(self.options.problem.context("expected --cases")?.spec));
        };
        let (cases, strays) = cases::from_folder(folder)?;
        if let [first, others @ ..] = &strays[..] {
            let more =
                if others.is_empty() { "".into() } else { format!(" and {} more", others.len()) };
            let _ = writeln!(io::stderr(), "judge: warning: found no input for {first:?}{more}");
        }
        Ok(cases)
    }
}

/// One case in the report.
struct Row {
    verdict: Verdict,
    /// Time and memory, if the case was judged.
    cost: Option<(Duration, f64)>,
    /// The reason, then notes.
    details: Vec<String>,
}

impl Row {
    /// Fails only for what would fail every case, such as a program that cannot be started.
    fn new(case: &Case, contestant: &Contestant, jury: &Jury) -> Result<Self> {
        let broken = |why: Rejection| Self {
            verdict: Verdict::Broken,
            cost: None,
            details: vec![why.to_string()],
        };
        let input = match case.load() {
            Ok(input) => input,
            Err(why) => return Ok(broken(why)),
        };
        let mut row = match contestant.attempt(&input, jury) {
            Ok(Trial { verdict, reason, run, answer }) => {
                let alone =
                    answer.is_none().then(|| "no answer file: the checker got /dev/null".into());
                let details = [reason].into_iter().chain(alone).collect();
                Self { verdict, cost: Some((run.time, run.mebibytes)), details }
            }
            Err(error) => broken(error.downcast()?),
        };
        row.details.extend(input.note.clone());
        if row.verdict != Verdict::Accepted {
            row.details.push(format!("input saved as {}", input.save()?.display()));
        }
        Ok(row)
    }

    fn print(&self, name: &str, width: usize) -> io::Result<()> {
        let (mut out, verdict) = (anstream::stdout(), self.verdict);
        match self.cost.map(|(time, memory)| (time.as_secs_f64() * 1e3, memory)) {
            Some((time, memory)) => {
                writeln!(out, "{verdict:3}  {name:width$}  {time:7.1} ms  {memory:6.1} MiB")?
            }
            None => writeln!(out, "{verdict:3}  {name}")?,
        }
        let mut lines = self.details.iter().flat_map(|detail| detail.lines());
        lines.try_for_each(|line| writeln!(out, "     {line}"))
    }
}
