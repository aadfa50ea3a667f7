//! Finds the code that this machine does not compile but a judge might.
//!
//! rustc never sees what is under `#[cfg(windows)]` here, and so calls dead
//! whatever only that code uses. Every name in dormant code counts as used.

use super::tree::Tree;
use crate::predicate::{reduce, Predicate::Known};
use crate::rustc::{stdout, Rustc};
use crate::tokens::Tokens;
use anyhow::Result;
use std::collections::HashSet;
use std::ops::Range;

pub fn find(tree: &Tree, rustc: &Rustc) -> Result<Vec<bool>> {
    let t = tree.tokens;
    let host = stdout(rustc.command().args(["-O", "--print=cfg"]))?;
    let here = |option: &str| Some(host.lines().any(|line| line == option));
    let mut dormant = vec![false; t.len()];
    let mut conditions = HashSet::new();
    for i in t.all() {
        if &t[i] == "cfg_select" {
            dormant[t.inside(i + 2)].fill(true);
        }
        let Some(open) = t.attribute(i).filter(|&open| &t[open + 1] == "cfg") else {
            continue;
        };
        let condition = t.inside(open + 2);
        if matches!(t.spelling(condition.clone()), "all()" | "any()") {
            continue;
        }
        if t.in_macro(i) {
            // Nothing says how far it reaches, or that the macro leaves it as it is.
            dormant[tree.owners[i].map_or(i..i, |n| tree.nodes[n].tokens.clone())].fill(true);
            conditions.insert(i);
        } else if reduce(t, condition, &here) != Known(true) {
            dormant[reach(tree, i, open)].fill(true);
        }
    }
    // A macro with a `cfg` in it may put its arguments to sleep.
    let conditional = tree.macros_holding(|i| conditions.contains(&i));
    let calls = t.all().filter(|&i| conditional.contains(&t[i]));
    for open in calls.filter_map(|i| t.call(i)) {
        dormant[t.inside(open)].fill(true);
    }
    wake_references(tree, t, &mut dormant);
    Ok(dormant)
}

/// The tokens that the attribute at `i` applies to, or a few more.
fn reach(tree: &Tree, i: usize, open: usize) -> Range<usize> {
    let t = tree.tokens;
    match tree.owners[i].map(|n| &tree.nodes[n]) {
        Some(node) if node.attributes(t).any(|own| own == open) => node.tokens.clone(),
        _ => i..t.parent(i).map_or(t.len(), |group| t.partner(group)),
    }
}

/// Dormant code also speaks through the macros it calls and the renames it uses.
fn wake_references(tree: &Tree, t: &Tokens, dormant: &mut [bool]) {
    let mut pending: Vec<usize> = t.all().filter(|&i| dormant[i]).collect();
    while let Some(i) = pending.pop() {
        for n in tree.definitions(t.name(i)).filter(|&n| tree.can_name(i, n)) {
            let node = &tree.nodes[n];
            if tree.may_be_macro(n) {
                let fresh = node.tokens.clone().filter(|&j| !dormant[j]);
                pending.extend(fresh);
                dormant[node.tokens.clone()].fill(true);
            }
        }
    }
}
