//! Removes comments and every space that the lexer does not need.
//!
//! Tokens that touched still touch, and those that did not are kept apart if
//! they could read as one: `a / *b`, `a & &b`, `1 .max(2)`. `stringify!` can see
//! spaces, so the arguments of macros that lead to it are left as they are.

use crate::macros::Macros;
use crate::source::{Edits, Source};
use crate::tokens::{Kind, Tokens};
use anyhow::Result;

/// From here on, a space that must stay is a line break.
const SHORT_LINE: usize = 70;
/// From here on, a line break is worth its byte.
const LONG_LINE: usize = 100;

/// The starts of Rust's longer operators, comments and reserved forms.
const FUSING: &str =
    ":: -> => <- == != <= >= && || << >> .. .= += -= *= /= %= ^= &= |= // /* ## #\"";

/// Minifies the code of the crates that are `chosen`.
pub fn run(source: &Source, chosen: impl Fn(usize) -> bool) -> Result<Source> {
    let tokens = [Tokens::new(source)?];
    let (t, macros) = (&tokens[0], Macros::new(&tokens));
    let is_chosen = |offset| chosen(source.origin(offset).krate);
    let mut edits = Edits::default();
    let (mut previous, mut column) = (None, 0);
    for i in 0..=t.len() {
        if t.is(i, Kind::Doc) && is_chosen(t.start(i)) && !macros.needs_attribute(t, i) {
            continue;
        }
        let gap = previous.map_or(0, |before| t.end(before))..t.start(i);
        let applies = is_chosen(gap.start.saturating_sub(1)) && is_chosen(gap.end);
        if applies && !gap.is_empty() && !macros.is_quoted(t, i) {
            let separator = match previous.map(|before| (before, would_fuse(t, before, i))) {
                Some((before, _)) if t.is(before, Kind::Doc) || i == t.len() => "\n",
                Some((_, true)) if column < SHORT_LINE => " ",
                Some((_, fuses)) if fuses || column + t[i].len() > LONG_LINE => "\n",
                _ => "",
            };
            column = if separator == "\n" { 0 } else { column + separator.len() };
            edits.replace(gap, separator);
        }
        (previous, column) = (Some(i), if applies { column + t[i].len() } else { 0 });
    }
    Ok(source.edited(edits))
}

fn would_fuse(t: &Tokens, left: usize, right: usize) -> bool {
    let is_wordy =
        |i| [Kind::Word, Kind::Lifetime, Kind::Literal].iter().any(|&kind| t.is(i, kind));
    let is_number = |i: usize| t[i].starts_with(|c: char| c.is_ascii_digit());
    let seam: String = t[left].chars().last().into_iter().chain(t[right].chars().next()).collect();
    is_wordy(left) && (is_wordy(right) || &t[right] == "#")
        || is_number(left) && t[right].starts_with('.')
        || FUSING.split(' ').any(|pair| pair == seam)
}
