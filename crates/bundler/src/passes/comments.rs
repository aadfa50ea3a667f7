//! Keeps the comments that explain the solution, and no others.
//!
//! Those are all of the program's, and a library's module docs and plain comments.
//! Its front page and the docs of its items are for callers, and doctests are
//! tests. Other people's crates keep no docs, and are minified in the end.

use super::Unit;
use crate::source::Edits;
use crate::tokens::{Kind, Tokens};
use anyhow::Result;
use std::ops::Range;

pub fn run(unit: &Unit, edits: &mut Edits) -> Result<()> {
    let t = unit.tokens();
    let mut i = 0;
    while i < t.len() {
        // One comment is a run of lines with the same marker.
        let same = |&j: &usize| t.is(j, Kind::Doc) && t[j].get(..3) == t[i].get(..3);
        let lines = i..i + (i..).take_while(same).count();
        i = lines.end.max(i + 1);
        if lines.is_empty() || unit.program.macros.needs_attribute(t, lines.start) {
            continue;
        }
        let is_inner = &t[lines.start][2..3] == "!";
        let is_module_doc = is_inner && t.parent(lines.start).is_some();
        let kept = match unit.index == 0 || is_module_doc && !unit.krate.is_foreign() {
            true => without_doctests(t, lines.clone()),
            false => Vec::new(),
        };
        for line in lines.filter(|line| !kept.contains(line)) {
            edits.remove(t.text, t.bytes(line, line));
        }
    }
    Ok(())
}

/// The lines of a doc comment that are not Rust examples or their headings.
fn without_doctests(t: &Tokens, lines: Range<usize>) -> Vec<usize> {
    let text = |line: usize| t[line][3..].trim();
    let mut kept: Vec<usize> = Vec::new();
    // Inside a fence: whether it holds Rust.
    let mut fence = None;
    for line in lines {
        match (text(line).strip_prefix("```"), fence) {
            (Some(info), None) if is_rust(info) => {
                fence = Some(true);
                while kept
                    .pop_if(|&mut l| text(l).is_empty() || text(l).starts_with("# Example"))
                    .is_some()
                {}
            }
            (Some(_), Some(true)) => fence = None,
            (None, Some(true)) => {}
            (Some(_), _) => {
                fence = fence.xor(Some(false));
                kept.push(line);
            }
            (None, _) => kept.push(line),
        }
    }
    kept
}

fn is_rust(info: &str) -> bool {
    let tags = ["rust", "ignore", "no_run", "should_panic", "compile_fail", "edition"];
    info.trim().is_empty() || tags.iter().any(|tag| info.trim().starts_with(tag))
}
