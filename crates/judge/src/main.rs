//! A local judge for coupon, highjump and slayers.

mod commands;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::Parser;
use judge::{Problem, PROBLEMS};
use judge_io::Program;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// A local judge for coupon, highjump and slayers, in any language.
#[derive(Parser)]
#[command(name = "judge", version)]
enum Cli {
    /// Run a program on the samples, the edge cases and every worst-case family
    Test {
        #[arg(value_parser = problem())]
        problem: &'static Problem,
        /// Run the NAME.in files in this folder instead; NAME.out is optional
        #[arg(long, value_name = "DIR")]
        cases: Option<PathBuf>,
        #[command(flatten)]
        limit: Limit,
        /// The program and its arguments [default: our solver]
        #[arg(last = true)]
        command: Vec<OsString>,
    },
    /// Look for a small input that a program gets wrong
    Stress {
        #[arg(value_parser = problem())]
        problem: &'static Problem,
        /// Another seed tries other inputs
        #[arg(long, value_name = "N", default_value_t = 1)]
        seed: u64,
        #[command(flatten)]
        limit: Limit,
        /// The program and its arguments
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
    /// Print an input, or list the families
    Gen {
        #[arg(value_parser = problem())]
        problem: &'static Problem,
        /// Leave out to list the families
        family: Option<String>,
        /// The same seed always gives the same bytes
        #[arg(long, value_name = "N", default_value_t = 1, requires = "family")]
        seed: u64,
        /// Books, attempts or missions [default: the statement's bound]
        #[arg(long, value_name = "N", requires = "family")]
        size: Option<usize>,
    },
    /// Judge one output. Exits 0 if right, 1 if wrong, 2 if malformed, 3 if it cannot tell
    Check {
        #[arg(value_parser = problem())]
        problem: &'static Problem,
        /// The file that the program read
        input: PathBuf,
        /// What it printed
        output: PathBuf,
        /// The jury's answer [default: the reference solver's]
        answer: Option<PathBuf>,
    },
    /// Show the working behind an answer
    Explain {
        #[arg(value_parser = problem())]
        problem: &'static Problem,
        /// The input [default: standard input]
        file: Option<OsString>,
    },
    /// Our solver, which `test` runs by default
    #[command(hide = true)]
    Solve {
        #[arg(value_parser = problem())]
        problem: &'static Problem,
    },
}

#[derive(clap::Args)]
struct Limit {
    /// Wall-clock time for each case
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    time_limit: Duration,
}

fn problem() -> impl TypedValueParser<Value = &'static Problem> {
    let named = |name: String| PROBLEMS.into_iter().find(|problem| problem.name() == name);
    PossibleValuesParser::new(PROBLEMS.map(|problem| problem.name()))
        .try_map(move |name| named(name).ok_or("no such problem"))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds from 0.001 to 86400")
}

fn main() -> ExitCode {
    judge::runner::supervise_if_asked();
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        // To testlib's callers, 2 would blame the contestant.
        if error.use_stderr() && std::env::args_os().nth(1).is_some_and(|arg| arg == "check") {
            let _ = error.print();
            std::process::exit(commands::check::CANNOT_JUDGE.into());
        }
        error.exit()
    });
    let judging = matches!(cli, Cli::Test { .. } | Cli::Stress { .. });
    let outcome = match cli {
        Cli::Test { problem, cases, limit, command } => {
            commands::test::run(problem, cases.as_deref(), limit.time_limit, command)
        }
        Cli::Stress { problem, seed, limit, command } => {
            commands::stress::run(problem, seed, limit.time_limit, command)
        }
        Cli::Gen { problem, family, seed, size } => {
            commands::generate::run(problem, family, seed, size)
        }
        Cli::Check { problem, input, output, answer } => {
            Ok(commands::check::run(problem, &input, &output, answer.as_deref()))
        }
        Cli::Explain { problem, file } => {
            let solve = problem.explain;
            Ok(Program { solve, ..problem.solver }.run(file.as_slice()))
        }
        Cli::Solve { problem } => Ok(problem.solver.run(&[])),
    };
    outcome.unwrap_or_else(|error| match error.downcast_ref().map(io::Error::kind) {
        // Nobody is reading. Cases that were not run have not passed.
        Some(io::ErrorKind::BrokenPipe) => ExitCode::from(u8::from(judging)),
        _ => {
            let _ = writeln!(io::stderr(), "judge: {error:#}");
            ExitCode::from(2)
        }
    })
}
