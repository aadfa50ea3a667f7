//! Learns from the errors of a bundle that was cut too far.
//!
//! The item at each error's span is no longer trusted to be fully shown by the IR.
//! A missing `impl` has no span of its own, so for that the names that the error
//! quotes are taken, whatever the words around them.

use super::headers::each_type;
use super::reach::Reach;
use super::{Keep, Kept};
use crate::cargo::record::code;
use crate::load::{NodeId, Tree};
use crate::syntax::items::Role;
use crate::syntax::{leak, lexer, words, CrateId, Place, Tokens};
use cargo_metadata::diagnostic::Diagnostic;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Hints {
    distrusted: BTreeSet<NodeId>,
    /// The names in each error: some trait, and the types that lack it.
    quoted: BTreeSet<BTreeSet<&'static str>>,
    /// Names that could not be found.
    missing: BTreeSet<&'static str>,
    /// The names in each error about a missing method: its own, and its type's.
    methods: BTreeSet<BTreeSet<&'static str>>,
}

/// rustc's codes for a path or an import that leads nowhere. That for a macro has none.
const NOT_FOUND: [&str; 9] =
    ["", "E0405", "E0412", "E0422", "E0425", "E0432", "E0433", "E0531", "E0574"];

/// Its code for a method or an associated item that a type lacks.
const NO_MEMBER: &str = "E0599";

impl Hints {
    /// Takes in an error that points at some places. Says whether it is news.
    pub fn add(
        &mut self,
        tree: &Tree,
        kept: &Kept,
        error: &Diagnostic,
        places: &[Place],
        originals: &BTreeMap<&'static str, &'static str>,
    ) -> bool {
        let before = self.count();
        let is_at_fault = |id: &NodeId| {
            tree[*id].role == Role::Function
                && tree[*id].tokens.holds(|token| places.contains(&token.place))
        };
        self.distrusted.extend(kept.nodes.keys().copied().filter(is_at_fault));

        let labels = error.spans.iter().filter_map(|span| span.label.as_ref());
        let notes = error
            .children
            .iter()
            .map(|note| &note.message)
            .filter(|note| !note.contains('\n') || note.lines().count() < 4);
        for text in [&error.message].into_iter().chain(labels).chain(notes) {
            let quotes = leak(text.clone()).split('`').skip(1).step_by(2);
            let mut names = BTreeSet::new();
            for quote in quotes {
                names.extend(words(quote).map(|word| originals.get(word).copied().unwrap_or(word)));
                // Tuples have no word.
                if let Ok(ty) = lexer::file(quote, tree[tree.roots[&CrateId::PROGRAM]].place().file)
                {
                    each_type(ty.inner(), &mut |name, path| {
                        names.extend(path.is_empty().then_some(name))
                    });
                }
            }
            if *text == error.message && NOT_FOUND.contains(&code(error)) {
                self.missing.extend(&names);
            } else if *text == error.message && code(error) == NO_MEMBER {
                self.methods.insert(names.clone());
            }
            self.quoted.insert(names);
        }
        self.count() > before
    }

    fn count(&self) -> usize {
        self.distrusted.len() + self.quoted.len() + self.missing.len() + self.methods.len()
    }
}

impl Reach<'_> {
    pub fn follow_hints(&mut self, hints: &Hints) {
        hints.distrusted.iter().for_each(|&id| self.distrust(id));
        for names in &hints.quoted {
            let types = names.iter().copied().chain(["&", "[", "(0)", "(2)"]).collect();
            // No error names these, though a method or a conversion may go through them.
            let unnamed = ["Deref", "DerefMut", "From", "Index", "IndexMut", "IntoIterator"];
            for name in names
                .iter()
                .chain(&unnamed)
                .flat_map(|name| [name].into_iter().chain(super::std_traits::companions(name)))
            {
                self.bounds.demand(name, &types);
            }
        }
        let (tree, facts) = (self.tree, self.facts);
        for names in &hints.methods {
            for &member in names.iter().filter_map(|name| facts.members.get(name)).flatten() {
                let is_named = |holder: NodeId| {
                    facts.headers.get(&holder).is_some_and(|header| {
                        !header.types.is_empty()
                            && header.types.is_subset(names)
                            && self.has_types_of(holder)
                    })
                };
                if tree.holder(member).is_some_and(is_named) {
                    self.keep(member, Keep::Idle);
                }
            }
        }
        for &id in hints.missing.iter().flat_map(|name| self.tree.named(name)) {
            match self.tree[id].role {
                Role::Import => self.keep_whole(id, Keep::Seen),
                _ => self.keep(id, Keep::Seen),
            }
        }
    }
}
