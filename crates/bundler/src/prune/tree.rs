//! The bundle, parsed once. Pruning only ever grows or shrinks a set of its nodes.

use super::{dormant, impls, Nodes};
use crate::graph::{sees, Crate};
use crate::layout;
use crate::macros::is_wrapped;
use crate::outline::{self, Node, Role};
use crate::rustc::Rustc;
use crate::source::{Edits, Source};
use crate::tokens::{Kind, Tokens};
use anyhow::Result;
use cargo_metadata::diagnostic::DiagnosticSpan;
use std::collections::{HashMap, HashSet};
use std::iter::successors;
use std::ops::Range;

pub struct Tree<'a> {
    source: &'a Source,
    pub tokens: &'a Tokens<'a>,
    pub nodes: Vec<Node>,
    /// For each token, the innermost node that holds it.
    pub owners: Vec<Option<usize>>,
    /// For each token, whether some target may compile it though ours does not.
    pub dormant: Vec<bool>,
    pub made_types: HashMap<&'a str, Vec<usize>>,
    definitions: HashMap<&'a str, Vec<usize>>,
    /// The tokens that use each name, format strings included.
    mentions: HashMap<&'a str, Vec<usize>>,
    sees: Vec<Vec<bool>>,
}

impl<'a> Tree<'a> {
    pub fn new(source: &'a Source, t: &'a Tokens, crates: &[Crate], rustc: &Rustc) -> Result<Self> {
        let all = || 0..crates.len();
        let mut tree = Tree {
            source,
            tokens: t,
            nodes: outline::parse(source, t)?,
            owners: vec![None; t.len()],
            dormant: Vec::new(),
            made_types: HashMap::new(),
            definitions: HashMap::new(),
            mentions: HashMap::new(),
            sees: all().map(|a| all().map(|b| sees(crates, a, b)).collect()).collect(),
        };
        for (n, node) in tree.nodes.iter().enumerate() {
            tree.owners[node.tokens.clone()].fill(Some(n));
            if let Some(name) = tree.name(n) {
                tree.definitions.entry(name).or_default().push(n);
            }
        }
        for i in t.all() {
            let defines = |n: usize| tree.nodes[n].role != Role::Import || tree.is_rename(n);
            if t.is(i, Kind::Word) && !tree.defined_by(i).is_some_and(defines) {
                tree.mentions.entry(t.name(i)).or_default().push(i);
            } else if t.is(i, Kind::Literal) && t[i].contains('{') {
                for word in words(&t[i]) {
                    tree.mentions.entry(word).or_default().push(i);
                }
            }
        }
        tree.dormant = dormant::find(&tree, rustc)?;
        // No error would show that a dormant `impl` has a member which its trait lost.
        for n in 0..tree.nodes.len() {
            if let Some(i) = tree.nodes[n].name.filter(|&i| tree.dormant[i] && tree.implements(n)) {
                tree.mentions.entry(t.name(i)).or_default().push(i);
            }
        }
        tree.made_types = impls::made_types(&tree);
        Ok(tree)
    }

    /// The name that a node defines or imports.
    pub fn name(&self, n: usize) -> Option<&'a str> {
        let (t, name) = (self.tokens, self.nodes[n].name?);
        match (&t[name], t.parent(name)) {
            ("self", Some(open)) => Some(t.name(open.saturating_sub(2))),
            _ => Some(t.name(name)),
        }
    }

    /// Whether a node is an import with `as`.
    pub fn is_rename(&self, n: usize) -> bool {
        self.nodes[n].name.is_some_and(|name| self.tokens.back(name, 1) == "as")
    }

    pub fn may_be_macro(&self, n: usize) -> bool {
        self.nodes[n].role == Role::Macro || self.is_rename(n)
    }

    pub fn defined_by(&self, token: usize) -> Option<usize> {
        self.owners[token].filter(|&n| self.nodes[n].name == Some(token))
    }

    pub fn definitions(&self, name: &str) -> impl Iterator<Item = usize> + '_ {
        self.definitions.get(name).into_iter().flatten().copied()
    }

    pub fn mentions(&self, name: &str) -> impl Iterator<Item = usize> + '_ {
        self.mentions.get(name).into_iter().flatten().copied()
    }

    pub fn ancestors(&self, n: usize) -> impl Iterator<Item = usize> + '_ {
        successors(self.nodes[n].parent, |&n| self.nodes[n].parent)
    }

    pub fn module_of(&self, n: usize) -> Option<usize> {
        self.ancestors(n).find(|&m| self.nodes[m].role == Role::Module)
    }

    /// Whether a node is a member of a trait's `impl`.
    pub fn implements(&self, n: usize) -> bool {
        let holder = self.nodes[n].parent.map(|m| self.nodes[m].role);
        holder == Some(Role::TraitImpl)
    }

    pub fn tokens_of(&self, span: &DiagnosticSpan) -> Range<usize> {
        let [start, end] = [span.byte_start, span.byte_end].map(|at| self.tokens.at(at as usize));
        start..end
    }

    /// Whether the crate of a token can name a node. An exported macro can name
    /// whatever its callers can.
    pub fn can_name(&self, token: usize, n: usize) -> bool {
        let t = self.tokens;
        let krate = |i| self.source.origin(t.start(i)).krate;
        self.sees[krate(token)][krate(self.nodes[n].tokens.start)] || is_wrapped(t, token)
    }

    /// Some ranges of tokens: the given one, and every macro that it may call.
    pub fn with_macros(&self, tokens: Range<usize>) -> Vec<Range<usize>> {
        let (mut found, mut done) = (vec![tokens], 0);
        while let Some(range) = found.get(done).cloned() {
            for n in range.flat_map(|i| self.definitions(self.tokens.name(i))) {
                let node = &self.nodes[n];
                if self.may_be_macro(n) && !found.contains(&node.tokens) {
                    found.push(node.tokens.clone());
                }
            }
            done += 1;
        }
        found
    }

    /// The names of the macros that hold such a token, or call one that does.
    pub fn macros_holding(&self, wanted: impl Fn(usize) -> bool) -> HashSet<&'a str> {
        let t = self.tokens;
        let mut pending: Vec<usize> = t.all().filter(|&i| wanted(i)).collect();
        let mut names = HashSet::new();
        while let Some(i) = pending.pop() {
            if let Some(name) = t.definition_around(i).filter(|&name| names.insert(name)) {
                pending.extend(self.mentions(name));
            }
        }
        names
    }

    pub fn without(&self, cut: &Nodes) -> Result<Source> {
        let mut edits = Edits::default();
        for &n in cut {
            edits.remove(self.tokens.text, self.nodes[n].bytes_with_comments(self.tokens));
        }
        layout::tidy_imports(&self.source.edited(edits))
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    parts.filter(|word| !word.is_empty())
}
