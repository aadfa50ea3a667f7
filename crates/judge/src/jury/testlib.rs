//! Asks a checker that follows testlib: `CHECKER INPUT OUTPUT ANSWER`.

use super::Rejection;
use crate::cases::scratch;
use crate::runner::End;
use crate::show::{excerpt, printable};
use crate::tool::Tool;
use std::path::Path;

pub(super) fn check(
    checker: &Tool,
    input: &Path,
    output: &[u8],
    answer: Option<&[u8]>,
) -> Result<(), Rejection> {
    let output = scratch(".out", output)?;
    let answer = answer.map(|answer| scratch(".ans", answer)).transpose()?;
    // Testlib insists on three files.
    let answer_path = answer.as_deref().unwrap_or(Path::new("/dev/null"));
    let run = checker.run(&[input.into(), (&output).into(), answer_path.into()], None)?;

    let message = |prefix: &str| {
        let printed = String::from_utf8_lossy(&run.output);
        let printed = printed.trim().lines().next().map(|line| excerpt(line, 0));
        match run.errors.trim() {
            "" => printable(&printed.unwrap_or("the checker gives no reason".into())),
            errors => printable(errors.strip_prefix(prefix).unwrap_or(errors))
                .trim_start_matches([':', ' '])
                .into(),
        }
    };
    match run.end {
        End::Success => Ok(()),
        End::Exit(1) => Err(Rejection::Wrong(message("wrong answer"))),
        End::Exit(2) => Err(Rejection::Format(message("wrong output format"))),
        _ => Err(checker.failed(&run)),
    }
}
