//! Compares one line of IR with its counterpart, piece by piece.

use super::compare::{is_data, Pair, Walk};
use crate::ir::line::{self, Piece};
use crate::ir::Module;
use rustc_hash::FxHashMap;

impl<'a> Walk<'a> {
    /// Compares one line of each, and adds the globals that they name.
    pub fn pieces(
        &self,
        pair: Pair<'a>,
        [ours, theirs]: [&[Piece<'a>]; 2],
        is_message: bool,
        locals: &mut Locals<'a>,
        named: &mut Vec<Pair<'a>>,
    ) -> bool {
        let modules = pair.map(|item| item.module);
        // A message's text is followed by its length.
        let mut awaits_length = false;
        ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(|pieces| match pieces {
                (Piece::Global(a), Piece::Global(b)) if is_message && is_data(a) && is_data(b) => {
                    awaits_length = true;
                    true
                }
                (Piece::Global(a), Piece::Global(b)) => {
                    named.push([
                        self.programs[0].item(modules[0], a),
                        self.programs[1].item(modules[1], b),
                    ]);
                    true
                }
                (Piece::Local(a), Piece::Local(b)) => {
                    same_type(modules, [a, b]).unwrap_or_else(|| locals.are_partners(a, b))
                }
                (Piece::Other(a), Piece::Other(b))
                    if awaits_length
                        && [a, b].iter().all(|n| n.parse::<u64>().is_ok())
                        && !is_alignment(ours, a) =>
                {
                    awaits_length = false;
                    true
                }
                (a, b) => a == b,
            })
    }
}

/// Whether a number among some pieces follows `align`.
fn is_alignment(pieces: &[Piece], number: &str) -> bool {
    pieces.windows(2).any(
        |pair| matches!(pair, [Piece::Other("align"), Piece::Other(n)] if std::ptr::eq(*n, number)),
    )
}

/// If two names are those of types, whether these have one layout.
fn same_type(modules: [&Module; 2], names: [&str; 2]) -> Option<bool> {
    let [ours, theirs] = [modules[0].types.get(names[0])?, modules[1].types.get(names[1])?]
        .map(|text| Vec::from_iter(line::pieces(text)));
    Some(
        ours.len() == theirs.len()
            && ours.iter().zip(&theirs).all(|pieces| match pieces {
                (Piece::Local(a), Piece::Local(b)) => same_type(modules, [a, b]) == Some(true),
                (a, b) => a == b,
            }),
    )
}

/// The values and blocks of two functions, matched one to one.
#[derive(Default)]
pub struct Locals<'a>([FxHashMap<&'a str, &'a str>; 2]);

impl<'a> Locals<'a> {
    fn are_partners(&mut self, a: &'a str, b: &'a str) -> bool {
        *self.0[0].entry(a).or_insert(b) == b && *self.0[1].entry(b).or_insert(a) == a
    }
}
