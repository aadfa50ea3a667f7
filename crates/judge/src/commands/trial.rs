//! One program on one input, and its verdict.

use anstyle::{AnsiColor, Style};
use anyhow::{bail, Context, Result};
use judge::checker::{check, Rejection};
use judge::runner::{self, End, Limits, Run};
use judge::Problem;
use std::ffi::OsString;
use std::fmt;
use std::io::Write;
use std::time::Duration;
use tempfile::NamedTempFile;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    RuntimeError,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (name, colour) = match self {
            Self::Accepted => ("AC", AnsiColor::Green),
            Self::WrongAnswer => ("WA", AnsiColor::Red),
            Self::TimeLimit => ("TLE", AnsiColor::Yellow),
            Self::RuntimeError => ("RE", AnsiColor::Magenta),
        };
        let style = Style::new().bold().fg_color(Some(colour.into()));
        write!(f, "{style}")?;
        f.pad(name)?;
        write!(f, "{style:#}")
    }
}

pub struct Contestant {
    pub problem: &'static Problem,
    pub command: Vec<OsString>,
    pub limit: Duration,
}

pub struct Trial {
    pub verdict: Verdict,
    /// What went wrong, on one or more lines.
    pub reason: String,
    pub run: Run,
    /// The input, deleted on drop unless kept.
    pub input: NamedTempFile,
}

impl Contestant {
    /// Without an `answer`, the reference solver decides.
    pub fn attempt(&self, input: &[u8], answer: Option<&[u8]>) -> Result<Trial> {
        let prefix = format!("{}-", self.problem.name());
        let file = tempfile::Builder::new().prefix(&prefix).suffix(".in").tempfile();
        let mut file = file.context("cannot create a file for the input")?;
        file.write_all(input)?;
        let run = runner::run(&self.command, file.path(), Limits::time(self.limit))?;

        let (verdict, reason) = match (&run.end, check(self.problem, input, &run.output, answer)) {
            (_, Err(why @ Rejection::Jury(_))) => bail!("{why}"),
            (End::Success, Ok(())) => (Verdict::Accepted, String::new()),
            (End::Success, Err(why)) => (Verdict::WrongAnswer, why.to_string()),
            (End::Flood, _) => (Verdict::WrongAnswer, "stopped for too much output".into()),
            (End::Timeout, _) => {
                (Verdict::TimeLimit, format!("still running after {:?}", self.limit))
            }
            (End::Crash(how), _) => {
                (Verdict::RuntimeError, format!("{how}\n{}", printable(&run.errors)))
            }
        };
        Ok(Trial { verdict, reason, run, input: file })
    }
}

/// A program's text, without the control characters that would act on our terminal.
pub fn printable(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{FFFD}")
}
