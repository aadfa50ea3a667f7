//! The options that `test` and `stress` share, and the contestant and jury that they make.

use crate::builtin::{Problem, PROBLEMS};
use crate::jury::{Checker, Jury, Oracle, Tolerance};
use crate::runner::Limits;
use crate::tool::Tool;
use crate::trial::Contestant;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::ffi::OsString;
use std::str::FromStr;
use std::time::Duration;

/// Three integers never take this many bytes.
const BUILT_IN_OUTPUT_LIMIT: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Options {
    /// Leave out for a problem of your own
    #[arg(value_parser = problem())]
    pub problem: Option<&'static Problem>,
    /// A checker that follows testlib: CMD INPUT OUTPUT ANSWER [default: compare tokens]
    #[arg(long, value_name = "CMD")]
    checker: Option<Words>,
    /// Let numbers differ by this much, absolutely or relatively
    #[arg(long, value_name = "EPS", conflicts_with_all = ["problem", "checker"])]
    tolerance: Option<Tolerance>,
    /// Wall-clock time for each case
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    time_limit: Duration,
    /// Resident memory, and the size of the stack [default: the statement's, if it has one]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..=1 << 20))]
    memory_limit: Option<u64>,
}

impl Options {
    pub fn contestant(&self, command: Vec<OsString>) -> Contestant {
        let mut limits = Limits::time(self.time_limit);
        if let Some(problem) = self.problem {
            (limits.mebibytes, limits.output) = (problem.mebibytes, BUILT_IN_OUTPUT_LIMIT);
        }
        limits.mebibytes = self.memory_limit.or(limits.mebibytes);
        Contestant { command, limits }
    }

    /// The user's commands come before a built-in problem's parts.
    pub fn jury(&self, reference: Option<&Words>) -> Jury {
        let reference = reference.map(|words| Oracle::Command(self.tool("reference", words)));
        let checker = match (&self.checker, self.problem) {
            (Some(words), _) => Checker::Command(self.tool("checker", words)),
            (None, Some(problem)) => Checker::BuiltIn(problem),
            (None, None) => Checker::Tokens(self.tolerance.clone()),
        };
        Jury { oracle: reference.or(self.problem.map(Oracle::BuiltIn)), checker }
    }

    pub fn tool(&self, role: &'static str, words: &Words) -> Tool {
        Tool::new(role, words.0.clone(), self.time_limit)
    }
}

/// A command, split by a shell's quoting rules. Nothing is expanded.
#[derive(Clone)]
pub struct Words(Vec<OsString>);

impl FromStr for Words {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match shlex::split(text) {
            None => Err("expected a command, found an open quote or a final backslash"),
            Some(words) if words.is_empty() => Err("expected a command, found nothing"),
            Some(words) => Ok(Self(words.into_iter().map(OsString::from).collect())),
        }
    }
}

pub fn problem() -> impl TypedValueParser<Value = &'static Problem> {
    PossibleValuesParser::new(PROBLEMS.map(|problem| problem.spec.name()))
        .try_map(|name| Problem::named(&name).ok_or("no such problem"))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds from 0.001 to 86400")
}
