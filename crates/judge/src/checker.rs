//! Decides whether an output is right.

use crate::problem::{Problem, Triple};
use num_bigint::BigInt;
use std::fmt;

/// No answer within the solvers' limits has a longer number.
const MAX_DIGITS: usize = 100_100;

/// Why an output is not accepted.
#[derive(Debug, PartialEq, Eq)]
pub enum Rejection {
    /// Three integers, but not the right ones.
    Wrong(String),
    /// Not three integers.
    Format(String),
    /// The input or the jury's answer is at fault.
    Jury(String),
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Wrong(why) => write!(f, "wrong answer: {why}"),
            Self::Format(why) => write!(f, "wrong output format: {why}"),
            Self::Jury(why) => write!(f, "cannot judge: {why}"),
        }
    }
}

/// Judges `output` against `answer`, or against the reference solver if there is none.
pub fn check(
    problem: &Problem,
    input: &[u8],
    output: &[u8],
    answer: Option<&[u8]>,
) -> Result<(), Rejection> {
    let answer = match answer {
        Some(answer) => triple(answer),
        None => triple(problem.answer(input).map_err(bad_input)?.as_bytes()),
    };
    let answer = answer.map_err(|why| Rejection::Jury(format!("the jury's answer: {why}")))?;
    let output = triple(output).map_err(Rejection::Format)?;
    (problem.check)(input, &output, &answer)
}

pub(crate) fn bad_input(error: String) -> Rejection {
    Rejection::Jury(format!("the input: {error}"))
}

/// The check for a problem with one right answer, whose numbers are called `names`.
pub(crate) fn same(names: [&str; 3], output: &Triple, answer: &Triple) -> Result<(), Rejection> {
    let Some(i) = (0..3).find(|&i| output[i] != answer[i]) else {
        return Ok(());
    };
    let (expected, found) = (answer[i].to_string(), output[i].to_string());
    let agree = expected.bytes().zip(found.bytes()).take_while(|(a, b)| a == b).count();
    let from = if expected.len().max(found.len()) > EXCERPT {
        agree.saturating_sub(EXCERPT / 2)
    } else {
        0
    };
    let place = if from > 0 { format!(", character {}", agree + 1) } else { String::new() };
    let (expected, found) = (excerpt(&expected, from), excerpt(&found, from));
    Err(Rejection::Wrong(format!("{}{place}: expected {expected}, found {found}", names[i])))
}

/// Three integers as a judge wants them: no `+`, no leading zero and no `-0`.
fn triple(bytes: &[u8]) -> Result<Triple, String> {
    let text = judge_io::decode(bytes);
    let mut words = text.trim_end_matches(['\x1A', '\r', '\n']).split_whitespace();
    let mut numbers = Triple::default();
    for (place, number) in (1..).zip(&mut numbers) {
        let expected = format!("expected a plain integer as number {place} of 3");
        let word = words.next().ok_or(format!("{expected}, found the end of the output"))?;
        let parsed = (word.len() <= MAX_DIGITS).then(|| word.parse::<BigInt>().ok()).flatten();
        *number = parsed
            .filter(|number| number.to_string() == word)
            .ok_or_else(|| format!("{expected}, found {:?}", excerpt(word, 0)))?;
    }
    match words.next() {
        Some(word) => {
            Err(format!("expected the end after 3 numbers, found {:?}", excerpt(word, 0)))
        }
        None => Ok(numbers),
    }
}

const EXCERPT: usize = 40;

/// A few characters of `text`, with dots for what is left out.
pub(crate) fn excerpt(text: &str, from: usize) -> String {
    let mut rest = text.chars().skip(from);
    let shown: String = rest.by_ref().take(EXCERPT).collect();
    let dots = |cut: bool| if cut { "..." } else { "" };
    format!("{}{shown}{}", dots(from > 0), dots(rest.next().is_some()))
}
