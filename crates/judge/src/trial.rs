//! One program on one input, and its verdict.

use crate::cases::Input;
use crate::jury::{Jury, Rejection};
use crate::runner::{self, End, Limits, Run};
use anstyle::{AnsiColor, Style};
use anyhow::Result;
use std::ffi::OsString;
use std::fmt;

/// What became of a case.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The program exits 0, and the checker accepts its output.
    Accepted,
    /// The checker rejects its output, or there is too much of it.
    WrongAnswer,
    /// Still running at the time limit.
    TimeLimit,
    /// Another exit code, or a signal.
    RuntimeError,
    /// Over the memory limit.
    MemoryLimit,
    /// The jury could not judge the case.
    Broken,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (name, colour) = match self {
            Self::Accepted => ("AC", AnsiColor::Green),
            Self::WrongAnswer => ("WA", AnsiColor::Red),
            Self::TimeLimit => ("TLE", AnsiColor::Yellow),
            Self::RuntimeError => ("RE", AnsiColor::Magenta),
            Self::MemoryLimit => ("MLE", AnsiColor::Yellow),
            Self::Broken => ("ERR", AnsiColor::Cyan),
        };
        let style = Style::new().bold().fg_color(Some(colour.into()));
        write!(f, "{style}")?;
        f.pad(name)?;
        write!(f, "{style:#}")
    }
}

/// The program on trial.
pub struct Contestant {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// What it may use on each case.
    pub limits: Limits,
}

/// How a program did on one input.
pub struct Trial {
    /// The verdict.
    pub verdict: Verdict,
    /// What went wrong, on one or more lines.
    pub reason: String,
    /// What the program did.
    pub run: Run,
    /// The jury's answer.
    pub answer: Option<Vec<u8>>,
}

impl Contestant {
    /// Fails with a [`Rejection`] if the jury cannot judge this input, and with another error if
    /// the program cannot be started.
    pub fn attempt(&self, input: &Input, jury: &Jury) -> Result<Trial> {
        let answer = jury.answer(input)?;
        let run = runner::run(&self.command, input.path(), self.limits)?;
        let ended = |verdict| (verdict, run.with_errors(&run.end));
        let (verdict, reason) = match run.end {
            End::Success => match jury.check(input, &run.output, answer.as_deref()) {
                Ok(()) => (Verdict::Accepted, String::new()),
                Err(why @ Rejection::Jury(_)) => return Err(why.into()),
                Err(why) => (Verdict::WrongAnswer, run.with_errors(why)),
            },
            End::Exit(_) | End::Signal(_) => ended(Verdict::RuntimeError),
            End::Timeout(_) => ended(Verdict::TimeLimit),
            End::OutOfMemory(_) => ended(Verdict::MemoryLimit),
            End::Flood => ended(Verdict::WrongAnswer),
        };
        Ok(Trial { verdict, reason, run, answer })
    }
}
