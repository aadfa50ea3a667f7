//! A flat list of tokens that knows its brackets.
//!
//! Macro bodies and arguments have no syntax tree, yet they hold paths, `cfg`s
//! and modules like any other code. Passes that match on tokens treat both
//! alike. Any index may be asked for: outside the list, the text is empty.

use crate::source::Source;
use anyhow::{anyhow, Result};
use proc_macro2::{TokenStream, TokenTree};
use std::iter::successors;
use std::ops::{Index, Range};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Lifetime,
    Literal,
    Punct,
    Bracket,
    Doc,
}

struct Token {
    kind: Kind,
    bytes: Range<usize>,
    /// The matching bracket, or else the token itself.
    partner: usize,
    /// The opening bracket of the group around the token.
    parent: Option<usize>,
}

pub struct Tokens<'a> {
    pub text: &'a str,
    list: Vec<Token>,
}

/// Leaves out the keywords that are part of a path or are values.
#[rustfmt::skip]
pub fn is_keyword(word: &str) -> bool {
    matches!(word,
        "as" | "async" | "await" | "box" | "break" | "const" | "continue" | "dyn" | "else" | "enum"
        | "extern" | "fn" | "for" | "if" | "impl" | "in" | "let" | "loop" | "match" | "mod" | "move"
        | "mut" | "pub" | "ref" | "return" | "static" | "struct" | "trait" | "type" | "unsafe"
        | "use" | "where" | "while" | "yield")
}

impl Index<usize> for Tokens<'_> {
    type Output = str;

    fn index(&self, i: usize) -> &str {
        self.list.get(i).map_or("", |t| &self.text[t.bytes.clone()])
    }
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a Source) -> Result<Self> {
        let text = &source.text;
        let stream = text.parse::<TokenStream>().map_err(|error| {
            let origin = source.origin(error.span().byte_range().start);
            anyhow!("{origin}: this is not a Rust token")
        })?;
        let list = Vec::new();
        let mut tokens = Tokens { text, list };
        tokens.flatten(stream, None);
        Ok(tokens)
    }

    fn flatten(&mut self, stream: TokenStream, parent: Option<usize>) {
        for tree in stream {
            let bytes = tree.span().byte_range();
            let text = &self.text[bytes.clone()];
            let last = self.len().wrapping_sub(1);
            let end = self.list.last().map_or(0, |token| token.bytes.end);
            let glued = match (&self[last], text) {
                (":", ":") | ("-" | "=", ">") | (".", ".") => Some(Kind::Punct),
                ("'", _) => Some(Kind::Lifetime),
                _ => None,
            };
            match (tree, glued) {
                // The lexer spells a doc comment as several tokens in one place.
                _ if bytes.start < end && glued.is_none() => {}
                (_, Some(kind)) if bytes.start <= end => {
                    self.list[last].kind = kind;
                    self.list[last].bytes.end = bytes.end;
                }
                (TokenTree::Group(group), _) => {
                    let open = self.push(Kind::Bracket, bytes.start..bytes.start + 1, parent);
                    self.flatten(group.stream(), Some(open));
                    let close = self.push(Kind::Bracket, bytes.end - 1..bytes.end, parent);
                    (self.list[open].partner, self.list[close].partner) = (close, open);
                }
                (TokenTree::Ident(_), _) => _ = self.push(Kind::Word, bytes, parent),
                (TokenTree::Literal(_), _) => _ = self.push(Kind::Literal, bytes, parent),
                _ if text.len() > 1 => _ = self.push(Kind::Doc, bytes, parent),
                _ => _ = self.push(Kind::Punct, bytes, parent),
            }
        }
    }

    fn push(&mut self, kind: Kind, bytes: Range<usize>, parent: Option<usize>) -> usize {
        let partner = self.len();
        self.list.push(Token { kind, bytes, partner, parent });
        partner
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn all(&self) -> Range<usize> {
        0..self.len()
    }

    /// Where these tokens occur in a row.
    pub fn find<'s>(&'s self, row: &'s [&str]) -> impl Iterator<Item = usize> + 's {
        self.all().filter(move |&i| (i..).zip(row).all(|(j, text)| &self[j] == *text))
    }

    pub fn is(&self, i: usize, kind: Kind) -> bool {
        self.list.get(i).is_some_and(|token| token.kind == kind)
    }

    /// The text of the token `n` places before `i`.
    pub fn back(&self, i: usize, n: usize) -> &str {
        &self[i.wrapping_sub(n)]
    }

    /// An identifier without its `r#`.
    pub fn name(&self, i: usize) -> &str {
        self[i].strip_prefix("r#").unwrap_or(&self[i])
    }

    /// The value of a string literal.
    pub fn string(&self, i: usize) -> Option<String> {
        Some(syn::parse_str::<syn::LitStr>(&self[i]).ok()?.value())
    }

    pub fn start(&self, i: usize) -> usize {
        self.list.get(i).map_or(self.text.len(), |t| t.bytes.start)
    }

    pub fn end(&self, i: usize) -> usize {
        self.list.get(i).map_or(self.text.len(), |t| t.bytes.end)
    }

    /// The bytes from token `first` to token `last`, both included.
    pub fn bytes(&self, first: usize, last: usize) -> Range<usize> {
        self.start(first)..self.end(last)
    }

    /// The white space and plain comments before token `i`, which may be `len`.
    pub fn gap(&self, i: usize) -> Range<usize> {
        i.checked_sub(1).map_or(0, |before| self.end(before))..self.start(i)
    }

    pub fn spelling(&self, tokens: Range<usize>) -> &str {
        match tokens.is_empty() {
            true => "",
            false => &self.text[self.bytes(tokens.start, tokens.end - 1)],
        }
    }

    /// The first token that ends after a byte offset.
    pub fn at(&self, offset: usize) -> usize {
        self.list.partition_point(|token| token.bytes.end <= offset)
    }

    pub fn partner(&self, i: usize) -> usize {
        self.list.get(i).map_or(i, |token| token.partner)
    }

    /// The tokens between two brackets, and none if `open` opens nothing.
    pub fn inside(&self, open: usize) -> Range<usize> {
        if self.partner(open) > open {
            open + 1..self.partner(open)
        } else {
            0..0
        }
    }

    pub fn parent(&self, i: usize) -> Option<usize> {
        self.list.get(i)?.parent
    }

    /// The opening brackets around a token, innermost first.
    pub fn ancestors(&self, i: usize) -> impl Iterator<Item = usize> + '_ {
        successors(self.parent(i), |&open| self.parent(open))
    }

    /// Token `i` and those after it in its group, stepping over nested groups.
    pub fn siblings(&self, i: usize) -> impl Iterator<Item = usize> + '_ {
        successors(Some(i), |&i| Some(self.partner(i) + 1))
            .take_while(|&i| i < self.len() && self.partner(i) >= i)
    }

    /// The comma-separated parts of a group. The comma of `$(…),*` is no divider.
    pub fn arguments(&self, open: usize) -> Vec<Range<usize>> {
        let divides = |&i: &usize| &self[i] == "," && self.back(self.partner(i - 1), 1) != "$";
        let Range { mut start, end } = self.inside(open);
        let parts = self.siblings(start).take_while(|&i| i < end).filter(divides).chain([end]);
        let parts = parts.map(|end| std::mem::replace(&mut start, end + 1)..end);
        parts.filter(|part| !part.is_empty()).collect()
    }

    /// If an attribute starts at `i`, its `[`.
    pub fn attribute(&self, i: usize) -> Option<usize> {
        let open = i + 1 + usize::from(&self[i + 1] == "!");
        (&self[i] == "#" && &self[open] == "[").then_some(open)
    }

    /// Where the item with its keyword at `i` starts, and the `[` of each of
    /// its outer attributes.
    pub fn item(&self, mut i: usize) -> (usize, Vec<usize>) {
        let mut attributes = Vec::new();
        while let Some(last) = i.checked_sub(1) {
            let open = self.partner(last);
            i = match (self.back(open, 1), &self[last]) {
                ("#", "]") => {
                    attributes.insert(0, open);
                    open - 1
                }
                ("pub", ")") => open - 1,
                (_, "pub") => last,
                (_, doc) if self.is(last, Kind::Doc) && &doc[2..3] != "!" => last,
                _ => break,
            };
        }
        (i, attributes)
    }

    /// The `[` of an item's attribute with this name.
    pub fn attribute_of(&self, keyword: usize, name: &str) -> Option<usize> {
        let (_, attributes) = self.item(keyword);
        attributes.into_iter().find(|&open| &self[open + 1] == name)
    }

    /// If `i` is the name in `name!(…)`, the bracket that opens the arguments.
    pub fn call(&self, i: usize) -> Option<usize> {
        let called = self.is(i, Kind::Word) && self.partner(i + 2) > i + 2 && &self[i + 1] == "!";
        (called && !is_keyword(&self[i])).then_some(i + 2)
    }

    /// The names of the macros whose arguments hold `i`, innermost first.
    pub fn calls_around(&self, i: usize) -> impl Iterator<Item = &str> + '_ {
        let names = self.ancestors(i).filter_map(|open| open.checked_sub(2));
        names.filter(|&n| self.call(n).is_some()).map(|n| &self[n])
    }

    /// Whether `i` is only text, in the arguments of `stringify!`.
    pub fn in_stringify(&self, i: usize) -> bool {
        self.calls_around(i).any(|name| name == "stringify")
    }

    fn opens_rules(&self, open: usize) -> bool {
        let name = 1 + usize::from(self.back(open, 2) == "$");
        self.back(open, name + 2) == "macro_rules" && self.back(open, name + 1) == "!"
    }

    /// The name of the outermost `macro_rules!` whose rules hold `i`.
    pub fn definition_around(&self, i: usize) -> Option<&str> {
        let rules = self.ancestors(i).filter(|&open| self.opens_rules(open));
        rules.last().map(|open| &self[open - 1])
    }

    /// Whether `i` is on the left of a `=>` of a `macro_rules!`.
    pub fn in_matcher(&self, i: usize) -> bool {
        self.ancestors(i).any(|open| {
            &self[self.partner(open) + 1] == "=>"
                && self.parent(open).is_some_and(|rules| self.opens_rules(rules))
        })
    }

    pub fn in_macro(&self, i: usize) -> bool {
        self.definition_around(i).is_some() || self.calls_around(i).next().is_some()
    }

    /// The `{` of each module around a token, innermost first.
    pub fn modules_around(&self, i: usize) -> impl Iterator<Item = usize> + '_ {
        self.ancestors(i).filter(|&open| self.back(open, 2) == "mod")
    }
}
