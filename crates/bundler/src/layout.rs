//! White space: indentation and blank lines.
//!
//! A judge counts each byte, so bundles are indented with tabs, and a file keeps
//! its own margin when it becomes a module. Only the gaps between tokens are
//! touched, which keeps multi-line literals whole.

use crate::source::{Edits, Source};
use crate::tokens::Tokens;
use anyhow::Result;
use std::ops::Range;

/// Makes a file the body of `head`, which ends with `mod name`.
pub fn module(head: &str, name: &str, body: &Source) -> Source {
    body.between(&format!("{head} {{\n"), &format!("\n}} // mod {name}\n"))
}

/// Adds a margin to the lines that start in the gaps before some tokens.
pub fn indent(t: &Tokens, tokens: Range<usize>, margin: &str, edits: &mut Edits) {
    for gap in tokens.map(|i| t.gap(i)) {
        for (at, _) in t.text[gap.clone()].match_indices('\n') {
            edits.insert(gap.start + at + 1, margin);
        }
    }
}

/// Turns leading spaces into tabs, and closes the holes that removals left.
pub fn tidy(source: &Source) -> Result<Source> {
    let source = &source.between("\n", "\n");
    let tokens = Tokens::new(source)?;
    let mut edits = Edits::default();
    for i in 0..=tokens.len() {
        let gap = &source.text[tokens.gap(i)];
        let lines: Vec<&str> = gap.split('\n').collect();
        let [first, middle @ .., last] = &lines[..] else {
            continue;
        };
        let mut tidied = format!("{}\n", first.trim_end());
        let mut blank = i == 0 || tokens.back(i, 1) == "{";
        for line in middle.iter().map(|line| line.trim_end()) {
            if !(blank && line.is_empty()) {
                tidied += &(with_tabs(line) + "\n");
            }
            blank = line.is_empty();
        }
        if matches!(&tokens[i], "}" | "") && tidied.ends_with("\n\n") {
            tidied.pop();
        }
        tidied += &with_tabs(last);
        if i == 0 {
            tidied = tidied.trim_start().to_owned();
        }
        if tidied != gap {
            edits.replace(tokens.gap(i), tidied);
        }
    }
    Ok(source.edited(edits))
}

fn with_tabs(line: &str) -> String {
    let (margin, rest) = line.split_at(line.len() - line.trim_start().len());
    margin.replace("    ", "\t") + rest
}

/// Mends the lists that pruning thinned: `{a, b, }` and `{a}`.
pub fn tidy_imports(source: &Source) -> Result<Source> {
    let t = Tokens::new(source)?;
    let mut edits = Edits::default();
    for open in t.find(&["::", "{"]).map(|i| i + 1).filter(|&i| !t.in_macro(i)) {
        let (close, branches) = (t.partner(open), t.arguments(open));
        let Some(last) = branches.last() else {
            continue;
        };
        if branches.len() == 1 && &t[last.start] != "self" {
            edits.replace(t.start(open)..t.start(last.start), "");
            edits.replace(t.end(last.end - 1)..t.end(close), "");
        } else if !t.spelling(open..close + 1).contains('\n') {
            edits.replace(t.end(last.end - 1)..t.start(close), "");
        }
    }
    Ok(source.edited(edits))
}
