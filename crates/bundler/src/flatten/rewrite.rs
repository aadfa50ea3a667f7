//! The walk that all passes share.

use crate::syntax::{attributes, Kind, Token, Tokens};

/// What a token is inside of.
#[derive(Clone, Default)]
pub struct Within {
    /// The macros whose arguments hold it, outermost first.
    pub calls: Vec<&'static str>,
    /// The modules inside the item that hold it.
    pub modules: Vec<&'static str>,
    pub rules: bool,
    /// The left of a rule's `=>`.
    pub matcher: bool,
    /// The text of a panic or of a message to standard error. These differ in a
    /// bundle anyway, where `panic!` names the bundle's lines.
    pub message: bool,
    is_list_of_rules: bool,
    /// How many arguments come before the message of an assertion.
    operands: Option<usize>,
}

/// What a pass does at one position.
pub enum Edit {
    /// Replaces this many tokens. The first new one takes over the gap.
    Replace(usize, Vec<Token>),
    /// Leaves this many tokens as they are, with all they hold.
    Skip(usize),
}

impl Within {
    pub fn is_in_macro(&self) -> bool {
        self.rules || !self.calls.is_empty()
    }

    /// Whether tokens here are not code: a matcher, or what `stringify!` prints.
    pub fn is_text(&self) -> bool {
        self.matcher || self.calls.contains(&"stringify")
    }

    /// The inside of the group at `i`.
    pub fn enter(&self, t: &[Token], i: usize) -> Self {
        let mut inner = Self { is_list_of_rules: false, operands: None, ..self.clone() };
        let name = t.back(i, 2);
        if (3..=4).any(|n| i >= n && t.rules_of(i - n) == Some(i)) {
            (inner.rules, inner.is_list_of_rules) = (true, true);
        } else if i >= 2 && t.is_call(i - 2) {
            inner.calls.push(name);
            inner.message |= matches!(
                name,
                "eprint" | "eprintln" | "dbg" | "panic" | "unreachable" | "unimplemented" | "todo"
            );
            inner.operands = match name.trim_start_matches("debug_") {
                "assert" => Some(1),
                "assert_eq" | "assert_ne" => Some(2),
                _ => None,
            };
        } else if name == "mod" {
            inner.modules.push(t.back(i, 1));
        }
        inner.matcher |= self.is_list_of_rules && t.text(i + 1) == "=>";
        inner.message |= t.back(i, 1) == "expect";
        inner
    }

    /// Moves past a token.
    fn pass(&mut self, token: &Token) {
        if let Some(left) = self.operands.as_mut().filter(|_| token.text == ",") {
            *left = left.saturating_sub(1);
            self.message |= *left == 0;
        }
    }
}

/// Asks a pass about each token, at every depth, and applies its edits. They
/// cannot overlap, since what one edit covers is not offered again.
pub fn rewrite(
    t: &[Token],
    within: &Within,
    pass: &mut impl FnMut(&[Token], usize, &Within) -> Option<Edit>,
) -> Vec<Token> {
    let (mut output, mut within, mut i) = (Vec::with_capacity(t.len()), within.clone(), 0);
    // The token after a removal takes over its gap.
    let mut removed: Option<usize> = None;
    while i < t.len() {
        let start = output.len();
        let length = match pass(t, i, &within) {
            Some(Edit::Replace(length, tokens)) => {
                output.extend(tokens);
                output[start..].iter_mut().take(1).for_each(|first| first.gap = t[i].gap);
                length
            }
            Some(Edit::Skip(length)) => {
                output.extend_from_slice(&t[i..i + length]);
                length
            }
            None if t[i].kind == Kind::Group => {
                output.push(t[i].holding(rewrite(t[i].inner(), &within.enter(t, i), pass)));
                1
            }
            None => {
                output.push(t[i].clone());
                1
            }
        };
        match output.get_mut(start) {
            Some(next) => {
                next.gap = removed
                    .take()
                    .map_or(next.gap, |gone| attributes::joined_gap(t[gone].gap, next.gap))
            }
            None => removed = removed.or(Some(i)),
        }
        within.pass(&t[i]);
        i += length;
    }
    output
}

/// Visits each token with what it is inside of.
pub fn visit(t: &[Token], within: &Within, visitor: &mut impl FnMut(&[Token], usize, &Within)) {
    let mut within = within.clone();
    for (i, token) in t.iter().enumerate() {
        visitor(t, i, &within);
        if !token.inner().is_empty() {
            visit(token.inner(), &within.enter(t, i), visitor);
        }
        within.pass(token);
    }
}
