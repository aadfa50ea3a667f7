//! `judge stress`: the shortest failing input among generated ones.

use super::options::{Options, Words};
use anyhow::{bail, Context, Result};
use judge::cases::{self, Case, Input};
use judge::jury::{Jury, Rejection};
use judge::show::{printable, quoted};
use judge::trial::{Contestant, Trial, Verdict};
use std::collections::HashSet;
use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

/// How many more seeds the user's generator gets after a failure, in the hope of a shorter one.
const EXTRA_SEEDS: usize = 200;
/// The most bytes shown of an input or an answer.
const SHOWN: usize = 4000;

#[derive(clap::Args)]
pub struct Stress {
    /// A generator, which prints an input for the seed in its last argument
    #[arg(long = "gen", value_name = "CMD", required_unless_present = "problem")]
    generator: Option<Words>,
    /// A solution that you trust
    #[arg(long, value_name = "CMD", required_unless_present_any = ["problem", "checker"])]
    reference: Option<Words>,
    /// Another seed tries other inputs; the generator counts up from it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    options: Options,
    /// The program and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

struct Failure {
    /// Counted from 1.
    number: usize,
    input: Input,
    trial: Trial,
}

/// What a search has met so far.
#[derive(Default)]
struct Search {
    /// The hashes of the inputs tried.
    tried: HashSet<u64>,
    hasher: RandomState,
    shortest: Option<Failure>,
}

impl Stress {
    pub fn run(&self) -> Result<ExitCode> {
        let contestant = self.options.contestant(self.command.clone());
        let jury = self.options.jury(self.reference.as_ref());
        let (cases, extra) = match (&self.generator, self.options.problem) {
            (Some(words), _) => {
                let generator = self.options.tool("generator", words);
                (cases::from_generator(&generator, self.seed), EXTRA_SEEDS)
            }
            // These come shortest first, so the first failure will do.
            (None, Some(problem)) => (cases::growing(problem.spec, self.seed), 0),
            (None, None) => bail!("expected PROBLEM or --gen"),
        };

        let mut search = Search::default();
        let outcome = search.run(&cases, extra, &contestant, &jury);
        if io::stderr().is_terminal() {
            let _ = write!(io::stderr(), "\r\x1B[K");
        }
        // A failure is worth showing even if a tool broke down afterwards.
        if let Some(failure) = search.shortest {
            self.show(&cases[failure.number - 1], failure)?;
            return outcome.map(|()| ExitCode::FAILURE);
        }
        outcome?;
        let (total, distinct) = (cases.len(), search.tried.len());
        let others = match self.generator {
            Some(_) => format!("--seed {}", self.seed.wrapping_add(total as u64)),
            None => "Another --seed".into(),
        };
        writeln!(io::stdout(), "All {total} cases passed. {others} tries others.")?;
        if distinct == 1 {
            let _ = writeln!(io::stderr(), "judge: warning: every seed gave the same input");
        }
        Ok(ExitCode::SUCCESS)
    }

    fn show(&self, case: &Case, Failure { number, input, trial }: Failure) -> Result<()> {
        let mut out = anstream::stdout();
        writeln!(out, "{} on case {number}: {}", trial.verdict, trial.reason)?;
        let texts = [Some(&input.bytes), trial.answer.as_ref(), Some(&trial.run.output)];
        for (title, text) in ["Input", "Expected", "Found"].into_iter().zip(texts) {
            if let Some(text) = text {
                writeln!(out, "\n{title}:\n{}", shown(text))?;
            }
        }
        let (saved, command) = (input.save()?, quoted(&self.command));
        let recipe = case.recipe.as_deref().context("a generated case has a recipe")?;
        writeln!(out, "\ninput saved as {}", saved.display())?;
        Ok(match self.generator {
            // It may ignore its seed, so only the file is sure to be the same.
            Some(_) => {
                writeln!(out, "made by {recipe}\n\nReplay:\n{command} < {}", quoted([saved]))
            }
            None => writeln!(out, "\nReplay:\n{recipe} | {command}"),
        }?)
    }
}

impl Search {
    /// Goes through `cases` until `extra` after the first failure.
    fn run(
        &mut self,
        cases: &[Case],
        extra: usize,
        contestant: &Contestant,
        jury: &Jury,
    ) -> Result<()> {
        let (mut number, mut last) = (0, cases.len());
        while number < last {
            let case = &cases[number];
            number += 1;
            progress(number, last);
            self.try_case(number, case, contestant, jury).with_context(|| case.name.clone())?;
            if self.shortest.is_some() {
                last = last.min(number + extra);
            }
        }
        Ok(())
    }

    fn try_case(
        &mut self,
        number: usize,
        case: &Case,
        contestant: &Contestant,
        jury: &Jury,
    ) -> Result<()> {
        let input = case.load()?;
        let shorter = |failure: &Failure| input.bytes.len() < failure.input.bytes.len();
        let new = self.tried.insert(self.hasher.hash_one(&input.bytes));
        if !new || !self.shortest.as_ref().is_none_or(shorter) {
            return Ok(());
        }
        match contestant.attempt(&input, jury) {
            Ok(trial) if trial.verdict == Verdict::Accepted => {}
            Ok(trial) => self.shortest = Some(Failure { number, input, trial }),
            Err(error) if error.is::<Rejection>() => {
                bail!("{error}\ninput saved as {}", input.save()?.display())
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// A counter that rewrites itself on a terminal, and an occasional line elsewhere.
fn progress(number: usize, total: usize) {
    let mut err = io::stderr();
    let _ = match err.is_terminal() {
        true => write!(err, "\rcase {number} of {total}\x1B[K"),
        false if number % 50 == 1 => writeln!(err, "case {number} of {total}"),
        false => Ok(()),
    };
}

fn shown(bytes: &[u8]) -> String {
    let bytes = bytes.trim_ascii_end();
    let (start, rest) = bytes.split_at(bytes.len().min(SHOWN));
    let text = printable(&String::from_utf8_lossy(start));
    match rest.len() {
        0 if text.is_empty() => "(nothing)".into(),
        0 => text,
        more => format!("{text}... ({more} more bytes)"),
    }
}
