//! Other people's text, made fit for a message.

use itertools::Itertools;
use std::borrow::Cow;
use std::ffi::OsStr;

const EXCERPT: usize = 40;

/// A few characters of `text`, with dots for what is left out.
pub(crate) fn excerpt(text: &str, from: usize) -> String {
    let mut rest = text.chars().skip(from);
    let shown: String = rest.by_ref().take(EXCERPT).collect();
    let dots = |cut: bool| if cut { "..." } else { "" };
    format!("{}{shown}{}", dots(from > 0), dots(rest.next().is_some()))
}

/// Excerpts of two words around their first difference, after its place if that is far in:
/// `(", character 501", "...1111...", "...1121...")`.
pub(crate) fn contrast(expected: &str, found: &str) -> (String, String, String) {
    let agree = expected.chars().zip(found.chars()).take_while(|(a, b)| a == b).count();
    let long = expected.len().max(found.len()) > EXCERPT;
    let from = if long { agree.saturating_sub(EXCERPT / 2) } else { 0 };
    let place = if from > 0 { format!(", character {}", agree + 1) } else { String::new() };
    (place, excerpt(expected, from), excerpt(found, from))
}

/// A program's text, without the control characters that would act on our terminal.
pub fn printable(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{FFFD}")
}

/// Words as the user would type them to a shell.
pub fn quoted(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let quote = |word: &str| shlex::try_quote(word).map_or_else(|_| word.into(), Cow::into_owned);
    words.into_iter().map(|word| quote(&word.as_ref().to_string_lossy())).join(" ")
}
