//! What names alone can tell about the code that is left.
//!
//! A name that occurs nowhere else is unused, on every target. This finds what
//! rustc cannot see or will not report, and most of a large library before the
//! first compile. One refinement keeps namesakes apart: if nothing outside a
//! module spells the module's name, nothing outside it reaches its items.

use super::tree::Tree;
use super::{impls, Nodes};
use crate::outline::Role;
use crate::tokens::Tokens;
use std::ops::Range;

/// Whether `i` is an attribute that puts an item to use without anything naming it.
pub fn is_entry_point(t: &Tokens, i: usize) -> bool {
    let exports = matches!(&t[i], "export_name" | "link_section" | "no_mangle" | "used");
    (exports || matches!(&t[i], "global_allocator" | "panic_handler"))
        && t.ancestors(i).any(|open| t.back(open, 1) == "#")
}

/// The tree as it stands after some cuts.
pub struct Survey<'a> {
    pub tree: &'a Tree<'a>,
    pub cut: &'a Nodes,
    kept: &'a Nodes,
    pub gone: Vec<bool>,
    /// For each node, whether it is a module that nothing outside it names.
    sealed: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub fn new(tree: &'a Tree, cut: &'a Nodes, kept: &'a Nodes) -> Self {
        let mut gone = vec![false; tree.nodes.len()];
        for &n in cut {
            gone[n..tree.nodes[n].descendants.end].fill(true);
        }
        let sealed = Vec::new();
        let mut survey = Survey { tree, cut, kept, gone, sealed };
        survey.sealed = (0..tree.nodes.len()).map(|n| survey.is_sealed(n)).collect();
        survey
    }

    pub fn alive(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.gone.len()).filter(|&n| !self.gone[n])
    }

    pub fn has_token(&self, i: usize) -> bool {
        self.tree.owners[i].is_none_or(|n| !self.gone[n])
    }

    pub fn may_cut(&self, n: usize) -> bool {
        let (node, t) = (&self.tree.nodes[n], self.tree.tokens);
        let is_main = node.parent.is_none() && self.tree.name(n) == Some("main");
        let mut attributes = node.attributes(t).flat_map(|open| t.inside(open));
        !is_main
            && !attributes.any(|i| is_entry_point(t, i))
            && self.kept.range(n..node.descendants.end).next().is_none()
            && !self.hides_namesake(n)
    }

    /// Whether rustc must be told that a node is used.
    pub fn is_root(&self, n: usize) -> bool {
        use Role::{Alias, Member, Trait, Type, Value};
        let tree = self.tree;
        matches!(tree.nodes[n].role, Type | Trait | Alias | Value | Member)
            && !tree.implements(n)
            && (self.kept.contains(&n) || self.users(n).any(|i| tree.dormant[i]))
    }

    /// Whether dormant code may need a node.
    pub fn is_pinned(&self, n: usize) -> bool {
        let (tree, node) = (self.tree, &self.tree.nodes[n]);
        let is_dormant = |i: usize| tree.dormant[i] && self.has_token(i) && tree.can_name(i, n);
        self.users(n).any(is_dormant)
            || match node.role {
                Role::Trait => self.children(n).any(|member| self.is_pinned(member)),
                Role::Import => self.works_unnamed(n) && self.scope(n).any(is_dormant),
                _ => false,
            }
    }

    pub fn is_unused(&self, n: usize) -> bool {
        let (tree, node) = (self.tree, &self.tree.nodes[n]);
        let is_empty = || self.children(n).next().is_none();
        let is_unnamed = || self.users(n).next().is_none();
        match (node.role, tree.name(n)) {
            (Role::Module, _) if self.sealed[n] => self.is_self_contained(n),
            (Role::Module, _) => is_empty() && !self.is_pinned(n),
            (Role::Impl | Role::Import, None) => is_empty(),
            (Role::Call, _) => self.makes_nothing_used(n),
            (_, None | Some("_")) => false,
            (Role::Import, _) => is_unnamed() && !self.works_unnamed(n),
            (Role::Type, name) => {
                let is_own = |i| self.subject_around(i) == name;
                self.users(n).all(is_own) && !self.is_pinned(n)
            }
            (Role::Trait, _) => is_unnamed() && self.children(n).all(|m| self.is_unused(m)),
            _ => !self.tree.implements(n) && is_unnamed(),
        }
    }

    fn children(&self, n: usize) -> impl Iterator<Item = usize> + '_ {
        let nodes = &self.tree.nodes;
        let descendants = nodes[n].descendants.clone();
        descendants.filter(move |&m| nodes[m].parent == Some(n) && !self.gone[m])
    }

    /// Whether an import may be a glob or a trait, which need not be spelled.
    fn works_unnamed(&self, n: usize) -> bool {
        let (tree, t) = (self.tree, self.tree.tokens);
        let Some(name) = tree.nodes[n].name else {
            return false;
        };
        let original = t.back(name, if tree.is_rename(n) { 2 } else { 0 });
        let roles = || tree.definitions(original).map(|m| tree.nodes[m].role);
        let is_std = self.statement(n).any(|i| matches!(&t[i], "std" | "core"));
        let is_unknown = is_std || roles().all(|role| role == Role::Import);
        original == "*"
            || is_unknown && original.starts_with(char::is_uppercase)
            || roles().any(|role| role == Role::Trait)
    }

    /// The tokens of the whole `use` that an import is part of.
    fn statement(&self, n: usize) -> Range<usize> {
        let (tree, nodes) = (self.tree, &self.tree.nodes);
        let wholes = tree.ancestors(n).filter(|&m| nodes[m].role == Role::Import);
        nodes[wholes.last().unwrap_or(n)].tokens.clone()
    }

    /// The tokens outside a node that spell its name, wherever they are.
    pub fn spellers(&self, n: usize) -> impl Iterator<Item = usize> + '_ {
        let tree = self.tree;
        let mentions = tree.mentions(tree.name(n).unwrap_or_default());
        mentions.filter(move |&i| {
            self.has_token(i) && !tree.nodes[n].tokens.contains(&i) && tree.can_name(i, n)
        })
    }

    /// The tokens that may refer to a node. A macro may be expanded anywhere.
    fn users(&self, n: usize) -> impl Iterator<Item = usize> + '_ {
        let (scope, t) = (self.scope(n), self.tree.tokens);
        let spellers = self.spellers(n);
        spellers.filter(move |&i| scope.contains(&i) || t.definition_around(i).is_some())
    }

    fn is_sealed(&self, n: usize) -> bool {
        let (tree, t) = (self.tree, self.tree.tokens);
        let in_import =
            |i: usize| tree.owners[i].is_some_and(|n| tree.nodes[n].role == Role::Import);
        let in_path = |i: usize| &t[i + 1] == "::" || in_import(i) || t.in_macro(i);
        tree.nodes[n].role == Role::Module && !self.spellers(n).any(in_path)
    }

    /// The tokens from which a node can be reached.
    fn scope(&self, n: usize) -> Range<usize> {
        let (tree, t) = (self.tree, self.tree.tokens);
        let seal = |m| tree.ancestors(m).find(|&up| self.sealed[up]);
        let bound = match tree.nodes[n].role {
            Role::Macro => None,
            // Values travel, so a method is out of reach only if its type is.
            Role::Member => self.home(n).and_then(seal),
            Role::Import if self.statement(n).all(|i| &t[i] != "pub") => tree.module_of(n),
            _ => seal(n),
        };
        bound.map_or(t.all(), |m| tree.nodes[m].tokens.clone())
    }

    /// The type that an `impl` is for, if that is a plain name.
    fn subject(&self, n: usize) -> Option<&str> {
        let (node, t) = (&self.tree.nodes[n], self.tree.tokens);
        let keyword = node.tokens.clone().find(|&i| &t[i] == "impl")?;
        let (_, header) = impls::header(t, keyword);
        let name = header.clone().find(|&i| t.back(i, 1) == "for").unwrap_or(header.start);
        (&t[name + 1] != "::").then(|| t.name(name))
    }

    fn subject_around(&self, token: usize) -> Option<&str> {
        let owner = self.tree.owners[token]?;
        let mut around = [owner].into_iter().chain(self.tree.ancestors(owner));
        around
            .find(|&n| matches!(self.tree.nodes[n].role, Role::Impl | Role::TraitImpl))
            .and_then(|n| self.subject(n))
    }

    /// The trait or type of a member, if it is defined beside it.
    fn home(&self, member: usize) -> Option<usize> {
        let tree = self.tree;
        let holder = tree.nodes[member].parent?;
        if tree.nodes[holder].role == Role::Trait {
            return Some(holder);
        }
        let name = self.subject(holder)?;
        tree.definitions(name).find(|&m| {
            tree.nodes[m].role == Role::Type && tree.nodes[m].parent == tree.nodes[holder].parent
        })
    }
}
