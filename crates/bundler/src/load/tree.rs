//! The items of all crates.

use super::procedural::KnownFiles;
use super::resolve::Memo;
use crate::syntax::imports::Import;
use crate::syntax::items::Role;
use crate::syntax::{attributes, CrateId, Place, Token, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(usize);

#[derive(Clone)]
pub struct Node {
    pub role: Role,
    pub krate: CrateId,
    /// Empty if it has none.
    pub name: &'static str,
    /// From its first attribute. If it has children, its body holds only `#![…]`.
    pub tokens: Vec<Token>,
    /// Where its keyword is among them.
    pub keyword: usize,
    /// A comment that ends its last line.
    pub remark: &'static str,
    pub parent: Option<NodeId>,
    /// The items in its body, a `use`'s imports, or what a macro call expands to.
    pub children: Vec<NodeId>,
    /// The module or block that it is in. A crate's root is in itself.
    pub scope: NodeId,
    /// The latest `macro_rules!` in scope here, which leads to the earlier ones.
    pub macros: Option<NodeId>,
    /// The module outside which it is private.
    pub visible_in: Option<NodeId>,
    /// Whether a `cfg` of its own is left to the judge.
    pub is_conditional: bool,
    /// Whether only other targets compile it.
    pub is_for_other_target: bool,
    /// The macro call in a file that it came from.
    pub site: Option<Place>,
    pub import: Option<Import>,
    pub form: Form,
    /// Why no bundle can hold it.
    pub obstacle: Option<(Place, String)>,
}

/// How a macro call can be written in a bundle. A later reason beats an earlier.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Form {
    Either,
    /// Its output tests the crate's options.
    BetterExpanded,
    /// Its output relies on hygiene.
    BetterCalled,
    /// Its output needs files or procedural macros.
    Expanded,
    /// The bundler cannot expand it. It may be `std`'s, such as `thread_local!`.
    Called,
}

/// What a name in the outermost scope stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Extern {
    Crate(CrateId),
    /// One of Rust's own, such as `alloc`.
    Builtin(&'static str),
}

/// A line that may mean something else in a bundle.
#[derive(Clone)]
pub struct Suspect {
    pub place: Place,
    pub reason: String,
}

#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    /// Crates that nothing names are not read.
    pub roots: BTreeMap<CrateId, NodeId>,
    /// The crates that the judge supplies.
    pub excluded: BTreeSet<CrateId>,
    pub procedural: BTreeSet<CrateId>,
    pub externs: FxHashMap<(CrateId, &'static str), Extern>,
    /// Each crate's `#[macro_use] extern crate`s.
    pub macro_uses: FxHashMap<CrateId, Vec<NodeId>>,
    /// What each module defines or imports under each name, `*` and `_` included.
    bindings: FxHashMap<(NodeId, &'static str), Vec<NodeId>>,
    /// The same by name alone.
    by_name: FxHashMap<&'static str, Vec<NodeId>>,
    /// Which of the options that are left to the judge each crate tests.
    pub tested_options: FxHashSet<(CrateId, &'static str)>,
    /// The files that have been read, each with every crate that it is part of.
    pub files: KnownFiles,
    pub suspects: Vec<Suspect>,
    pub(super) memo: Memo,
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl IndexMut<NodeId> for Tree {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0]
    }
}

impl Tree {
    pub fn ids(&self) -> impl Iterator<Item = NodeId> {
        (0..self.nodes.len()).map(NodeId)
    }

    pub(super) fn next_id(&self) -> NodeId {
        NodeId(self.nodes.len())
    }

    pub(super) fn add(&mut self, node: Node) -> NodeId {
        let id = self.next_id();
        if let Some(parent) = node.parent {
            self[parent].children.push(id);
        }
        self.nodes.push(node);
        id
    }

    pub(super) fn bind(&mut self, scope: NodeId, name: &'static str, id: NodeId) {
        self.bindings.entry((scope, name)).or_default().push(id);
        self.by_name.entry(name).or_default().push(id);
        self.memo.forget();
    }

    pub fn bound(&self, scope: NodeId, name: &'static str) -> &[NodeId] {
        self.bindings.get(&(scope, name)).map_or(&[], Vec::as_slice)
    }

    /// What any module binds to this name.
    pub fn named(&self, name: &str) -> &[NodeId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The node and all around it, innermost first.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        successors(Some(id), |&id| self[id].parent)
    }

    /// The module that a scope is, or is in.
    pub fn module(&self, scope: NodeId) -> NodeId {
        self.lineage(scope).find(|&id| self[id].role == Role::Module).unwrap_or(scope)
    }

    /// The trait or `impl` of a member.
    pub fn holder(&self, id: NodeId) -> Option<NodeId> {
        let holder = self.lineage(id).skip(1).find(|&up| self[up].role != Role::Call);
        holder.filter(|&up| matches!(self[up].role, Role::Trait | Role::Impl))
    }

    /// The members of a trait or an `impl`, whether or not macros make them.
    pub fn members(&self, id: NodeId) -> Vec<NodeId> {
        let each = |&child: &NodeId| match self[child].role {
            Role::Call if self[child].form != Form::Called => self.members(child),
            _ => vec![child],
        };
        self[id].children.iter().flat_map(each).collect()
    }
}

impl Node {
    pub fn place(&self) -> Place {
        self.tokens[self.keyword].place
    }

    /// Where the braces of a function, a module or the like are.
    pub fn body(&self) -> Option<usize> {
        let last = self.tokens.len().saturating_sub(1 + usize::from(self.role == Role::Block));
        (self.tokens.text(last) == "{").then_some(last)
    }

    /// What comes between its attributes and its body.
    pub fn header(&self) -> &[Token] {
        &self.tokens[attributes::skip(&self.tokens, 0)..self.body().unwrap_or(self.tokens.len())]
    }

    /// The predicates of its own `cfg`s, with a module's inner ones.
    pub fn conditions(&self) -> impl Iterator<Item = &[Token]> {
        let body = self.body().filter(|_| self.role == Role::Module);
        let inner = attributes::all(body.map_or(&[][..], |body| self.tokens.inside(body)));
        let all = attributes::all(&self.tokens).chain(inner);
        all.filter(|meta| meta.text(0) == "cfg").map(|meta| meta.inside(1))
    }

    /// Whether it is an allocator, assembly, an exported symbol or `#[used]`.
    pub fn acts_by_itself(&self) -> bool {
        let exports = ["export_name", "global_allocator", "link_section", "no_mangle", "used"];
        let is_exported = attributes::all(&self.tokens).any(|meta| {
            exports.contains(&meta.text(0))
                || matches!(meta.text(0), "unsafe" | "cfg_attr")
                    && meta.holds(|token| exports.contains(&token.text))
        });
        is_exported || self.role == Role::Call && self.tokens.back(self.keyword, 1) == "global_asm"
    }

    pub fn rules(&self) -> &[Token] {
        self.tokens.rules_of(self.keyword).map_or(&[], |rules| self.tokens.inside(rules))
    }
}
