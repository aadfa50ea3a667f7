//! `judge stress`: the first failure among inputs of growing size.

use super::trial::{printable, Contestant, Verdict};
use anyhow::Result;
use itertools::Itertools;
use judge::Problem;
use judge_problems::Rng;
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Duration;

/// Sizes above the statement's smallest. Every family has a turn at each.
const STEPS: [usize; 14] = [0, 1, 2, 3, 4, 6, 9, 12, 16, 21, 30, 50, 100, 200];
/// The mixed family varies most, and has more turns.
const MIXED_TURNS: usize = 24;
/// The most characters shown of an input or an answer.
const SHOWN: usize = 4000;

struct Case {
    input: String,
    /// The arguments of `judge gen` that print it.
    recipe: String,
}

pub fn run(
    problem: &'static Problem,
    seed: u64,
    limit: Duration,
    command: Vec<OsString>,
) -> Result<ExitCode> {
    let contestant = Contestant { problem, command, limit };
    let cases = cases(problem, seed);
    let mut out = anstream::stdout();
    for (number, Case { input, recipe }) in (1..).zip(&cases) {
        let answer = problem.answer(input.as_bytes()).map_err(anyhow::Error::msg)?;
        let trial = contestant.attempt(input.as_bytes(), Some(answer.as_bytes()))?;
        let failed = trial.verdict != Verdict::Accepted;
        progress(number, cases.len(), failed);
        if failed {
            writeln!(out, "{} on case {number}: {}", trial.verdict, trial.reason.trim_end())?;
            let output = String::from_utf8_lossy(&trial.run.output);
            for (title, text) in [("Input", &input[..]), ("Expected", &answer), ("Found", &output)]
            {
                writeln!(out, "\n{title}:\n{}", shown(text))?;
            }
            let judge = quoted(std::env::args_os().take(1))?;
            writeln!(out, "\nReplay:\n{judge} gen {recipe} | {}", quoted(contestant.command)?)?;
            return Ok(ExitCode::FAILURE);
        }
    }
    writeln!(out, "All {} cases passed. Another --seed tries others.", cases.len())?;
    Ok(ExitCode::SUCCESS)
}

/// Distinct inputs, shortest first.
fn cases(problem: &Problem, seed: u64) -> Vec<Case> {
    let mut rng = Rng::new(seed);
    let turns = std::iter::repeat_n(&problem.mixed, MIXED_TURNS).chain(problem.worst_cases);
    let cases = STEPS.iter().cartesian_product(turns).map(|(step, family)| {
        let (seed, size) = (rng.bits() >> 32, problem.sizes.start() + step);
        Case {
            input: family.generate(seed, size),
            recipe: format!("{} {} --seed {seed} --size {size}", problem.name(), family.name),
        }
    });
    cases.unique_by(|case| case.input.clone()).sorted_by_key(|case| case.input.len()).collect()
}

/// A counter that rewrites itself on a terminal, and an occasional line elsewhere.
fn progress(number: usize, total: usize, failed: bool) {
    let mut err = io::stderr();
    let _ = match err.is_terminal() {
        true if failed || number == total => write!(err, "\r\x1B[K"),
        true => write!(err, "\rcase {number} of {total}"),
        false if number % 50 == 1 => writeln!(err, "case {number} of {total}"),
        false => Ok(()),
    };
}

fn shown(text: &str) -> String {
    let text = printable(text.trim_end());
    match text.char_indices().nth(SHOWN) {
        Some((cut, _)) => format!("{}... ({} more bytes)", &text[..cut], text.len() - cut),
        None if text.is_empty() => "(nothing)".into(),
        None => text,
    }
}

/// Words as the user would type them to a shell.
fn quoted(words: impl IntoIterator<Item = OsString>) -> Result<String> {
    let words = words.into_iter().map(|word| word.to_string_lossy().into_owned()).collect_vec();
    Ok(shlex::try_join(words.iter().map(String::as_str))?)
}
