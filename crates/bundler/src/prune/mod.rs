//! Removes what the program does not use.
//!
//! In one private crate, rustc's `dead_code` lint knows exactly which items no
//! running code can reach, and removing those cannot change what runs. So: cut
//! what rustc reports, and what nothing even names, compile, and repeat.
//!
//! A cut may leave other dead code dangling, such as an `impl` for a type that
//! is gone. That is cut in turn where this is safe; otherwise the round is
//! undone and the item is kept. Pruning therefore ends on a text that compiled.
//!
//! Fields and variants are never cut, nor is an `impl` of a live trait for a
//! live type. They bear on layout, discriminants, `Drop` and method lookup even
//! when nothing names them.

mod dormant;
mod impls;
mod names;
mod repair;
mod tree;

use crate::doubts::Doubts;
use crate::graph::Crate;
use crate::outline::Role;
use crate::rustc::{self, Rustc};
use crate::source::Source;
use crate::tokens::Tokens;
use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use names::Survey;
use std::collections::BTreeSet;
use tree::Tree;

/// Indices into the tree's nodes.
type Nodes = BTreeSet<usize>;

pub fn run(
    source: &Source,
    crates: &[Crate],
    edition: u16,
    rustc: &Rustc,
    doubts: &Doubts,
) -> Result<Source> {
    let tokens = Tokens::new(source)?;
    let tree = Tree::new(source, &tokens, crates, rustc)?;
    // What is cut now, what was cut when it last compiled, and what must stay.
    let (mut cut, mut proven, mut kept) = (Nodes::new(), Nodes::new(), Nodes::new());
    sweep(&tree, &mut cut, &kept);
    loop {
        let survey = Survey::new(&tree, &cut, &kept);
        let (errors, lints): (Vec<_>, Vec<_>) =
            probe(&survey, edition, rustc)?.into_iter().partition(rustc::is_error);
        if errors.is_empty() {
            let dead: Vec<_> = lints.iter().flat_map(|lint| reported(&survey, lint)).collect();
            proven.clone_from(&cut);
            cut.extend(dead);
            sweep(&tree, &mut cut, &kept);
            if cut == proven {
                return tree.without(&cut);
            }
            continue;
        }
        let orphans = repair::orphans(&survey, &errors);
        if !orphans.is_empty() {
            cut.extend(orphans);
        } else if cut != proven {
            let needed = repair::needed(&tree, &(&cut - &proven), &errors);
            kept.extend(needed);
            cut.clone_from(&proven);
        } else {
            // A doubt about the same line knows better why it does not compile.
            rustc::origin(&errors[0], source).map_or(Ok(()), |origin| doubts.check_line(origin))?;
            return Err(rustc::explain(&errors[0], source));
        }
    }
}

/// Cuts all that can be seen to be unused without asking the compiler.
fn sweep(tree: &Tree, cut: &mut Nodes, kept: &Nodes) {
    loop {
        let survey = Survey::new(tree, cut, kept);
        let unused = survey.alive().filter(|&n| survey.is_unused(n) && survey.may_cut(n));
        let unused: Vec<_> = unused.collect();
        if unused.is_empty() {
            return;
        }
        cut.extend(unused);
    }
}

/// Checks what is left, with the nodes that must stay marked as used. Cuts are
/// blanked out and marks are counted back, so spans are those of the whole text.
fn probe(survey: &Survey, edition: u16, rustc: &Rustc) -> Result<Vec<Diagnostic>> {
    const MARK: &str = "#[allow(dead_code)]";
    let (tree, t) = (survey.tree, survey.tree.tokens);
    let mut blanked = t.text.as_bytes().to_vec();
    for &n in survey.cut {
        blanked[tree.nodes[n].bytes(t)].fill(b' ');
    }
    let (mut text, mut marks, mut done) = (Vec::new(), Vec::new(), 0);
    for n in survey.alive().filter(|&n| survey.is_root(n)) {
        let at = tree.nodes[n].bytes(t).start;
        text.extend(&blanked[std::mem::replace(&mut done, at)..at]);
        text.extend(MARK.bytes());
        marks.push(text.len() as u32);
    }
    text.extend(&blanked[done..]);
    let flags = ["--emit=metadata", "--cap-lints=warn"];
    let mut found = rustc.compile(&String::from_utf8(text)?, edition, &flags)?;
    for span in found.iter_mut().flat_map(|diagnostic| &mut diagnostic.spans) {
        for offset in [&mut span.byte_start, &mut span.byte_end] {
            *offset -= (marks.partition_point(|mark| mark <= offset) * MARK.len()) as u32;
        }
    }
    Ok(found)
}

/// The nodes that a lint calls unused. What a macro made has no node.
fn reported(survey: &Survey, lint: &Diagnostic) -> Vec<usize> {
    let (tree, code) = (survey.tree, rustc::code(lint));
    let tokens = lint.spans.iter().flat_map(|span| tree.tokens_of(span));
    let is_meant = |n: usize| match tree.nodes[n].role {
        Role::Import => code == "unused_imports",
        Role::Macro => code == "unused_macros",
        _ => code == "dead_code",
    };
    let named = tokens.filter_map(|i| tree.defined_by(i));
    named.filter(|&n| is_meant(n) && survey.may_cut(n) && !survey.is_pinned(n)).collect()
}
