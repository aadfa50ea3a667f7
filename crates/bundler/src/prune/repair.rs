//! Reads the errors that a round of cuts caused.
//!
//! Live code never names a dead item, so each error is in more dead code. Some
//! of it exists only for what was cut, and follows it. For the rest, such as
//! one function among several that a macro makes, the cut is taken back.

use super::names::Survey;
use super::tree::{words, Tree};
use super::Nodes;
use crate::outline::Role;
use crate::rustc;
use cargo_metadata::diagnostic::Diagnostic;
use std::ops::Range;

/// The imports, `impl`s and macro calls that only served what is gone.
pub fn orphans(survey: &Survey, errors: &[Diagnostic]) -> Nodes {
    let suspects = errors.iter().flat_map(|error| {
        let places = error.spans.iter().map(|span| survey.tree.tokens_of(span));
        places.filter_map(move |place| orphan(survey, error, place))
    });
    let mut orphans: Nodes = suspects.collect();
    orphans.retain(|&n| {
        let is_call = survey.tree.nodes[n].role == Role::Call;
        !survey.gone[n] && survey.may_cut(n) && (!is_call || survey.makes_nothing_used(n))
    });
    orphans
}

fn orphan(survey: &Survey, error: &Diagnostic, place: Range<usize>) -> Option<usize> {
    let (tree, t) = (survey.tree, survey.tree.tokens);
    let n = (*tree.owners.get(place.start)?)?;
    let was = |word: &str, role: &dyn Fn(Role) -> bool| {
        tree.definitions(word).any(|m| survey.gone[m] && role(tree.nodes[m].role))
    };
    let follows_a_cut = || words(&error.message).any(|word| was(word, &|_| true));
    let is_orphan = match tree.nodes[n].role {
        Role::Import | Role::Call => follows_a_cut(),
        Role::Impl | Role::TraitImpl => {
            // An alias may be unused while the type behind it is not.
            let last = (place.start..).step_by(2).find(|&i| &t[i + 1] != "::")?;
            was(t.name(last), &|role| matches!(role, Role::Type | Role::Trait))
                && !was(t.name(last), &|role| role == Role::Alias)
        }
        // "… is not a member of trait …", for a method, a type and a constant.
        Role::Member => {
            tree.nodes[n].name.is_some()
                && matches!(rustc::code(error), "E0407" | "E0437" | "E0438")
        }
        _ => false,
    };
    is_orphan.then_some(n)
}

/// Which of the `recent` cuts to take back: those that an error names, or else
/// those that have no name to go by, or else all.
pub fn needed(tree: &Tree, recent: &Nodes, errors: &[Diagnostic]) -> Nodes {
    let quoted = errors.iter().filter_map(|error| error.message.split('`').nth(1));
    let named = quoted.flat_map(words).flat_map(|word| tree.definitions(word));
    let was_cut =
        |&n: &usize| recent.contains(&n) || tree.ancestors(n).any(|m| recent.contains(&m));
    let mut needed: Nodes = named.filter(was_cut).collect();
    // Imports and the members of `impl`s come back with what they stand for.
    let is_original = |&n: &usize| tree.nodes[n].role != Role::Import && !tree.implements(n);
    if needed.iter().any(is_original) {
        needed.retain(is_original);
    }
    for roles in [&[Role::Call][..], &[Role::Module, Role::Import]] {
        if needed.is_empty() {
            needed.extend(recent.iter().filter(|&&n| roles.contains(&tree.nodes[n].role)));
        }
    }
    if needed.is_empty() {
        needed.clone_from(recent);
    }
    needed
}
