//! `judge test`: a verdict for every case.

use super::read;
use super::trial::{Contestant, Verdict};
use anyhow::{ensure, Context, Result};
use itertools::Itertools;
use judge::Problem;
use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

struct Case {
    name: String,
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
}

pub fn run(
    problem: &'static Problem,
    folder: Option<&Path>,
    limit: Duration,
    mut command: Vec<OsString>,
) -> Result<ExitCode> {
    if command.is_empty() {
        command = vec![std::env::current_exe()?.into(), "solve".into(), problem.name().into()];
    }
    let contestant = Contestant { problem, command, limit };
    let cases = folder.map_or_else(|| Ok(built_in(problem)), from_folder)?;
    let width = cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);

    let mut out = anstream::stdout();
    let mut verdicts = Vec::new();
    for Case { name, input, answer } in cases {
        let trial = contestant
            .attempt(&input, answer.as_deref())
            .with_context(|| format!("case {name}"))?;
        let (verdict, memory) = (trial.verdict, trial.run.mebibytes);
        let time = trial.run.time.as_secs_f64() * 1e3;
        writeln!(out, "{verdict:3}  {name:width$}  {time:7.1} ms  {memory:6.1} MiB")?;
        if verdict != Verdict::Accepted {
            for line in trial.reason.lines() {
                writeln!(out, "     {line}")?;
            }
            writeln!(out, "     input saved as {}", trial.input.keep()?.1.display())?;
        }
        verdicts.push(verdict);
    }

    let tally = verdicts.iter().sorted().dedup_with_count();
    let tally = tally.map(|(count, verdict)| format!("{count} {verdict}")).join(", ");
    let passed = verdicts.iter().filter(|&&verdict| verdict == Verdict::Accepted).count();
    writeln!(out, "\n{passed} of {} cases passed: {tally}", verdicts.len())?;
    Ok(ExitCode::from(u8::from(passed < verdicts.len())))
}

fn built_in(problem: &Problem) -> Vec<Case> {
    let case = |name: &str, input: String, answer: Option<&str>| Case {
        name: name.into(),
        input: input.into(),
        answer: answer.map(Vec::from),
    };
    let (input, answer) = problem.sample;
    let edges = (problem.edges)().into_iter();
    let families =
        problem.families().map(|family| (family.name, family.generate(1, problem.full_size())));
    let generated = edges.chain(families).map(|(name, input)| case(name, input, None));
    [case("sample-1", input.into(), Some(answer))].into_iter().chain(generated).collect()
}

fn from_folder(folder: &Path) -> Result<Vec<Case>> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {folder:?}"))?;
    let mut inputs: Vec<_> = entries.map_ok(|entry| entry.path()).try_collect()?;
    inputs.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
    ensure!(!inputs.is_empty(), "expected NAME.in files in {folder:?}, found none");
    let case = |path: std::path::PathBuf| {
        let answer = path.with_extension("out");
        Ok(Case {
            name: path.file_stem().unwrap_or_default().to_string_lossy().escape_debug().to_string(),
            input: read(&path)?,
            answer: answer.exists().then(|| read(&answer)).transpose()?,
        })
    };
    inputs.into_iter().sorted().map(case).collect()
}
