//! The set of kept items, as it grows.

use super::bounds::Bounds;
use super::members::Members;
use super::{stays_a_call, Facts, Hints, Keep, Kept, Level};
use crate::cargo::Build;
use crate::load::resolve::{Namespace, Position, Route, Step, NAMESPACES};
use crate::load::{Form, NodeId, Tree};
use crate::syntax::items::Role;
use crate::syntax::{CrateId, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub struct Reach<'a> {
    pub build: &'a Build,
    pub tree: &'a Tree,
    pub facts: &'a Facts,
    pub level: Level,
    pub kept: Kept,
    pub members: Members,
    pub bounds: Bounds,
    /// Kept, and not yet scanned.
    pending: Vec<NodeId>,
    /// The macros that have been scanned for each item.
    pub scanned: BTreeSet<(NodeId, Keep, Option<NodeId>)>,
    /// The items that differ between targets.
    varying: FxHashSet<NodeId>,
    /// For each constant and alias, the items that name it.
    users: FxHashMap<NodeId, Vec<NodeId>>,
}

impl<'a> Reach<'a> {
    pub fn new(build: &'a Build, tree: &'a Tree, facts: &'a Facts, level: Level) -> Self {
        let (kept, bounds, pending, scanned, varying, users) = Default::default();
        Self {
            build,
            tree,
            facts,
            level,
            kept,
            members: Members::new(tree),
            bounds,
            pending,
            scanned,
            varying,
            users,
        }
    }

    pub fn run(mut self, hints: &Hints) -> Kept {
        let (tree, root) = (self.tree, self.tree.roots[&CrateId::PROGRAM]);
        self.keep(root, Keep::Seen);
        for route in tree.look_up(Position { scope: root, macros: None }, "main", Namespace::Value)
        {
            self.take(&route, Keep::Seen);
        }
        for id in tree.ids().filter(|&id| self.is_root(id)).collect::<Vec<_>>() {
            match self.level {
                Level::Everything => self.keep_whole(id, Keep::Unseen),
                _ => self.keep(id, Keep::Seen),
            }
        }
        self.facts.provided.iter().for_each(|(name, types)| self.bounds.demand(name, types));
        loop {
            while let Some(id) = self.pending.pop() {
                self.scan_item(id);
            }
            let demands = self.bounds.count();
            self.follow_hints(hints);
            self.keep_members();
            self.keep_impls();
            self.keep_trait_imports();
            self.keep_unknown_calls();
            if self.pending.is_empty()
                && demands == self.bounds.count()
                && self.bounds.fresh.is_empty()
            {
                return self.kept;
            }
        }
    }

    /// Whether an item runs, or acts without being named.
    fn is_root(&self, id: NodeId) -> bool {
        let node = &self.tree[id];
        if !self.facts.linked.contains(&node.krate) {
            return self.facts.live.contains_key(&id);
        }
        let may_hold_impl = || {
            node.role != Role::Macro
                && node.role != Role::Impl
                && node.children.is_empty()
                && self.holds_impl(id)
        };
        self.facts.live.contains_key(&id)
            || node.acts_by_itself()
            || self.level == Level::ByName && may_hold_impl()
            || self.level == Level::Everything && node.parent.is_none()
    }

    /// Whether a body has an `impl … for …`, which counts even if the body never runs.
    fn holds_impl(&self, id: NodeId) -> bool {
        let mut found = false;
        self.tree[id].tokens.walk(&mut |t, i| {
            found |= t[i].text == "impl"
                && matches!(t.back(i, 1), "" | ";" | "{" | "[" | "unsafe")
                && t[i..].iter().any(|token| token.text == "{");
        });
        found
    }

    /// Keeps what a path leads to, for code of the kind `by`.
    pub fn take(&mut self, route: &Route, by: Keep) {
        for &step in &route.steps {
            match step {
                Step::Node(id) => self.keep(id, Keep::Seen),
                _ => _ = self.kept.steps.insert(step),
            }
        }
        if let Some(id) = route.node() {
            self.keep(id, by);
        }
    }

    /// Keeps an item for code of the kind `by`, and all that it is inside.
    pub fn keep(&mut self, id: NodeId, by: Keep) {
        let kind = self.kind(id, by);
        if self.kept.nodes.get(&id).is_some_and(|&known| known >= kind) {
            return;
        }
        let is_new = self.kept.nodes.insert(id, kind).is_none();
        self.pending.push(id);
        if let Some(parent) = self.tree[id].parent.filter(|_| is_new) {
            self.keep(parent, Keep::Seen);
        }
        if is_new && stays_a_call(self.tree, id, self.level) {
            self.kept.calls.insert(id);
            self.keep_whole(id, Keep::Seen);
        }
    }

    /// Keeps an item with all its children.
    pub fn keep_whole(&mut self, id: NodeId, by: Keep) {
        self.keep(id, by);
        if self.tree[id].role == Role::Import {
            for namespace in NAMESPACES {
                self.tree.imported(id, namespace).iter().for_each(|route| self.take(route, by));
            }
        }
        self.tree[id].children.iter().for_each(|&child| self.keep_whole(child, by));
    }

    fn kind(&self, id: NodeId, by: Keep) -> Keep {
        let node = &self.tree[id];
        let has_code = match node.role {
            Role::Function => node.body().is_some(),
            role => role == Role::Constant || role == Role::Call && node.form == Form::Called,
        };
        let is_live = self.facts.live.contains_key(&id);
        if !has_code {
            Keep::Seen
        } else if by == Keep::Stub && self.can_be_stub(id) {
            Keep::Stub
        } else if self.level >= Level::ByName
            || node.is_for_other_target
            || self.varying.contains(&id)
            || by == Keep::Unseen && (!is_live || self.is_generic(id))
        {
            Keep::Unseen
        } else if is_live && self.facts.holds_idle(self.tree, id) {
            Keep::Idle
        } else if is_live || node.role != Role::Function || self.is_constant(id) {
            Keep::Seen
        } else {
            Keep::Idle
        }
    }

    /// Keeps a function as one that the IR does not fully show.
    pub fn distrust(&mut self, id: NodeId) {
        if self.kept.nodes.get(&id) == Some(&Keep::Seen) {
            self.kept.nodes.insert(id, Keep::Idle);
            self.pending.push(id);
        }
    }

    fn can_be_stub(&self, id: NodeId) -> bool {
        let node = &self.tree[id];
        let is_inferred = node.header().holds(|token| matches!(token.text, "impl" | "async"));
        node.role == Role::Function
            && node.krate != CrateId::PROGRAM
            && !is_inferred
            && self.level < Level::ByName
    }

    /// Whether an item can be evaluated at compile time, which the IR does not show.
    pub fn is_constant(&self, id: NodeId) -> bool {
        let node = &self.tree[id];
        node.role != Role::Function
            || node.tokens[..node.keyword].iter().any(|token| token.text == "const")
    }

    pub fn is_generic(&self, id: NodeId) -> bool {
        let (node, holder) = (&self.tree[id], self.tree.holder(id));
        node.tokens.text(node.keyword + 2) == "<"
            || node.header().holds(|token| matches!(token.text, "impl" | "dyn"))
            || holder.is_some_and(|holder| {
                self.facts.headers.get(&holder).is_none_or(|header| header.is_generic)
            })
    }

    /// Notes that an item differs between targets. So then does all that names it,
    /// if it is a constant: the IR leaves out the branch of `if WIDE` that is not taken.
    pub fn varies(&mut self, id: NodeId) {
        if self.varying.insert(id) {
            self.keep(id, Keep::Seen);
            self.users.remove(&id).into_iter().flatten().for_each(|user| self.varies(user));
        }
    }

    /// Notes that `user` names an item.
    pub fn uses(&mut self, user: NodeId, id: NodeId) {
        let node = &self.tree[id];
        // The aliases of a published crate choose among `impl`s that do the same.
        let is_local_type =
            matches!(node.role, Role::Alias | Role::Type) && !self.build[node.krate].is_foreign();
        if !(node.role == Role::Constant
            || is_local_type
            || node.role == Role::Function && self.is_constant(id))
        {
            return;
        }
        match node.is_for_other_target && node.role != Role::Function || self.varying.contains(&id)
        {
            true => self.varies(user),
            false => self.users.entry(id).or_default().push(user),
        }
    }

    /// A call that cannot be expanded, and that seems to define nothing, goes with its module.
    fn keep_unknown_calls(&mut self) {
        let tree = self.tree;
        for id in tree.ids().filter(|&id| tree[id].form == Form::Called && tree[id].name.is_empty())
        {
            let is_wanted = self.level >= Level::ByName || tree[id].krate == CrateId::PROGRAM;
            let is_assertion = tree[tree[id].scope].role == Role::Block
                && tree[id].tokens.back(tree[id].keyword, 1).contains("assert");
            if is_assertion {
                continue;
            }
            if is_wanted || self.kept.has(tree.holder(id).unwrap_or(tree[id].scope)) {
                self.keep(id, Keep::Seen);
            }
        }
    }
}
