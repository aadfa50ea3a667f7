//! `judge stress`: the shortest failing input among generated ones.

use super::options::{Options, Words};
use super::search::{Bounds, Failure, Search};
use crate::cases::{self, Case};
use crate::show::{printable, quoted};
use anyhow::{bail, Context, Result};
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

/// The user's inputs come in any order, and the user's tools may be slow to start.
const FOR_A_GENERATOR: Bounds = Bounds { after_failure: 200, time: Duration::from_secs(20) };
/// Ours grow, so the first failure will do, and the last cases matter.
const FOR_FAMILIES: Bounds = Bounds { after_failure: 0, time: Duration::MAX };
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

impl Stress {
    pub fn run(&self) -> Result<ExitCode> {
        let contestant = self.options.contestant(self.command.clone());
        let jury = self.options.jury(self.reference.as_ref());
        let (cases, bounds) = match (&self.generator, self.options.problem) {
            (Some(words), _) => {
                let generator = self.options.tool("generator", words);
                (cases::from_generator(&generator, self.seed), FOR_A_GENERATOR)
            }
            (None, Some(problem)) => (cases::growing(problem.spec, self.seed), FOR_FAMILIES),
            (None, None) => bail!("expected PROBLEM or --gen"),
        };

        let mut search = Search::default();
        let outcome = search.run(&cases, bounds, &contestant, &jury);
        // A failure is worth showing even if a tool broke down afterwards.
        if let Some(failure) = search.shortest {
            self.show(&cases[failure.number - 1], failure)?;
            return outcome.map(|()| ExitCode::FAILURE);
        }
        outcome?;
        let total = search.count;
        let others = match self.generator {
            Some(_) => format!("--seed {}", self.seed.wrapping_add(total as u64)),
            None => "Another --seed".into(),
        };
        writeln!(io::stdout(), "All {total} cases passed. {others} tries others.")?;
        if search.distinct.len() == 1 {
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
