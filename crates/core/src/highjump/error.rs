//! Why a record is refused.

use std::fmt;

/// Where a record stops making sense. Attempts and jumpers are numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// Too few jumpers for a podium, or too many.
    FieldSize { jumpers: u32 },
    /// No jumper has this ID.
    Unknown { attempt: usize, jumper: u32 },
    /// A first round passes over `jumper`. `found` is `None` at the end of the record.
    Skipped { attempt: usize, jumper: u32, found: Option<u32> },
    /// `jumper` stops after an attempt that cannot be a third miss.
    Unfinished { attempt: usize, jumper: u32 },
    /// `jumper` jumps after going out.
    AlreadyOut { attempt: usize, jumper: u32 },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::FieldSize { jumpers } => {
                let (min, max) = super::JUMPERS.into_inner();
                write!(f, "expected {min} to {max} jumpers, found {jumpers}")
            }
            Self::Unknown { attempt, jumper } => {
                write!(f, "attempt {attempt}: expected a jumper's ID, found {jumper}")
            }
            Self::Skipped { attempt, jumper, found } => {
                write!(f, "attempt {attempt}: expected jumper {jumper} in a first round, found ")?;
                match found {
                    Some(other) => write!(f, "jumper {other}"),
                    None => write!(f, "the end of the record"),
                }
            }
            Self::Unfinished { attempt, jumper } => write!(
                f,
                "attempt {attempt}: expected jumper {jumper} to go on until a third miss, found no next turn"
            ),
            Self::AlreadyOut { attempt, jumper } => write!(
                f,
                "attempt {attempt}: expected a jumper who is still in, found jumper {jumper}"
            ),
        }
    }
}

impl std::error::Error for Error {}
