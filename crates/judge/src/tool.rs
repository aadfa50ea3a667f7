//! A generator, reference or checker that the user gave as a command.

use crate::jury::Rejection;
use crate::runner::{self, Limits, Run};
use crate::show::quoted;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

/// A command that works for the jury, and takes the blame if it fails.
#[derive(Clone)]
pub struct Tool {
    role: &'static str,
    words: Vec<OsString>,
    limits: Limits,
}

impl Tool {
    /// A brute force is slow, so a tool has five times the contestant's `time`, and at least five
    /// seconds.
    pub fn new(role: &'static str, words: Vec<OsString>, time: Duration) -> Self {
        Self { role, words, limits: Limits::time(5 * time.max(Duration::from_secs(1))) }
    }

    /// The command, with `args` added.
    pub(crate) fn with(&self, args: &[OsString]) -> Vec<OsString> {
        [&self.words, args].concat()
    }

    /// Runs it, however that ends.
    pub(crate) fn run(&self, args: &[OsString], input: Option<&Path>) -> Result<Run, Rejection> {
        let input = input.unwrap_or(Path::new("/dev/null"));
        runner::run(&self.with(args), input, self.limits)
            .map_err(|error| self.blame(format!("{error:#}")))
    }

    /// What it prints in a run that must succeed.
    pub(crate) fn output(
        &self,
        args: &[OsString],
        input: Option<&Path>,
    ) -> Result<Vec<u8>, Rejection> {
        let run = self.run(args, input)?;
        match run.end {
            runner::End::Success => Ok(run.output),
            _ => Err(self.failed(&run)),
        }
    }

    pub(crate) fn failed(&self, run: &Run) -> Rejection {
        self.blame(run.with_errors(&run.end))
    }

    fn blame(&self, why: impl Display) -> Rejection {
        Rejection::Jury(format!("the {} ({}) failed: {why}", self.role, quoted(&self.words)))
    }
}
