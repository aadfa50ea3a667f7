//! Removes comments and every space that the lexer does not need.
//!
//! Tokens that touched still touch, and those that did not are kept apart if
//! they could read as one: `a / *b`, `a & &b`, `1 .max(2)`. `stringify!` can see
//! spaces, so the arguments of macros that lead to it are left as they are.

use crate::macros::Macros;
use crate::source::{Edits, Source};
use crate::tokens::{Kind, Tokens};
use anyhow::Result;

/// After this many bytes, a space that must stay becomes a line break.
const LINE: usize = 500;

/// The starts of Rust's longer operators, comments and reserved forms.
const FUSING: &str =
    ":: -> => <- == != <= >= && || << >> .. .= += -= *= /= %= ^= &= |= // /* ## #\"";

pub fn run(source: &Source) -> Result<Source> {
    let tokens = [Tokens::new(source)?];
    let (t, macros) = (&tokens[0], Macros::new(&tokens));
    let mut edits = Edits::default();
    let (mut previous, mut column) = (None, 0);
    for i in t.all() {
        let is_quoted = macros.is_quoted(t, i);
        if t.is(i, Kind::Doc) && !is_quoted && !macros.needs_attribute(t, i) {
            continue;
        }
        let gap = previous.map_or(0, |before| t.end(before))..t.start(i);
        if !gap.is_empty() && !is_quoted {
            let separator = match previous {
                Some(before) if t.is(before, Kind::Doc) => "\n",
                Some(before) if would_fuse(t, before, i) => {
                    if column > LINE {
                        "\n"
                    } else {
                        " "
                    }
                }
                _ => "",
            };
            column = if separator == "\n" { 0 } else { column };
            edits.replace(gap, separator);
        }
        (previous, column) = (Some(i), column + t[i].len());
    }
    edits.replace(previous.map_or(0, |last| t.end(last))..t.text.len(), "\n");
    Ok(source.edited(edits))
}

fn would_fuse(t: &Tokens, left: usize, right: usize) -> bool {
    let is_wordy = |i| {
        [Kind::Word, Kind::Lifetime, Kind::Literal]
            .iter()
            .any(|&kind| t.is(i, kind))
    };
    let is_number = |i: usize| t[i].starts_with(|c: char| c.is_ascii_digit());
    let seam: String = t[left]
        .chars()
        .last()
        .into_iter()
        .chain(t[right].chars().next())
        .collect();
    is_wordy(left) && (is_wordy(right) || &t[right] == "#")
        || is_number(left) && t[right].starts_with('.')
        || FUSING.split(' ').any(|pair| pair == seam)
}
