//! `judge check`: a checker with testlib's arguments and exit codes.

use judge::checker::{check, Rejection};
use judge::Problem;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

pub const CANNOT_JUDGE: u8 = 3;

pub fn run(problem: &Problem, input: &Path, output: &Path, answer: Option<&Path>) -> ExitCode {
    let read = |path| super::read(path).map_err(|error| Rejection::Jury(format!("{error:#}")));
    let verdict = || {
        let answer = answer.map(read).transpose()?;
        check(problem, &read(input)?, &read(output)?, answer.as_deref())
    };
    let (code, message) = match verdict() {
        Ok(()) => (0, "ok".into()),
        Err(why @ Rejection::Wrong(_)) => (1, why.to_string()),
        Err(why @ Rejection::Format(_)) => (2, why.to_string()),
        Err(why @ Rejection::Jury(_)) => (CANNOT_JUDGE, why.to_string()),
    };
    let _ = writeln!(io::stderr(), "{message}");
    ExitCode::from(code)
}
