//! Who knows the answer, and who decides whether an output is right.

mod testlib;
mod tokens;
mod tolerance;

pub(crate) use tokens::compare;
pub use tolerance::Tolerance;

use crate::builtin::Problem;
use crate::cases::Input;
use crate::tool::Tool;
use std::fmt;

/// Why an output is not accepted.
#[derive(Debug, PartialEq, Eq)]
pub enum Rejection {
    /// It is wrong.
    Wrong(String),
    /// It does not have the form of an answer.
    Format(String),
    /// No fault of the contestant's: the input, the jury's answer or a tool is broken.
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

impl std::error::Error for Rejection {}

/// Answers the inputs that come without an answer.
pub enum Oracle {
    /// A problem's reference solver.
    BuiltIn(&'static Problem),
    /// The user's.
    Command(Tool),
}

/// Decides whether an output is right.
pub enum Checker {
    /// A problem's own.
    BuiltIn(&'static Problem),
    /// The answer's tokens, in order.
    Tokens(Option<Tolerance>),
    /// The user's, which follows testlib.
    Command(Tool),
}

/// An oracle and a checker.
pub struct Jury {
    /// Without one, only a checker that is a command can judge an input that has no answer.
    pub oracle: Option<Oracle>,
    /// The checker.
    pub checker: Checker,
}

impl Jury {
    /// The answer that came with the input, or else the oracle's.
    pub(crate) fn answer(&self, input: &Input) -> Result<Option<Vec<u8>>, Rejection> {
        let answer = match (&input.answer, &self.oracle) {
            (Some(answer), _) => Some(answer.clone()),
            (None, Some(Oracle::BuiltIn(problem))) => Some(problem.answer(&input.bytes)?),
            (None, Some(Oracle::Command(tool))) => Some(tool.output(&[], Some(input.path()))?),
            (None, None) => None,
        };
        // A case whose own answer would fail is broken, whatever the contestant does. The user's
        // checker is not asked, since its answer files need not be valid outputs.
        if !matches!(self.checker, Checker::Command(_)) {
            self.check(input, answer.as_deref().unwrap_or_default(), answer.as_deref())?;
        }
        Ok(answer)
    }

    pub(crate) fn check(
        &self,
        input: &Input,
        output: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<(), Rejection> {
        match (&self.checker, answer) {
            (Checker::Command(tool), _) => testlib::check(tool, input.path(), output, answer),
            (_, None) => Err(Rejection::Jury("expected an answer file or --checker".into())),
            (Checker::BuiltIn(problem), Some(answer)) => {
                problem.check(&input.bytes, output, answer)
            }
            (Checker::Tokens(tolerance), Some(answer)) => {
                compare(output, answer, tolerance.as_ref()).map_err(Rejection::Wrong)
            }
        }
    }
}
