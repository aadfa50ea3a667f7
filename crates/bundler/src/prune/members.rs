//! The methods and associated constants that code names.
//!
//! Only types can tell what `x.len()` calls. Where the IR has not told, every `len`
//! of a kept type is kept.

use super::headers::{Header, Types};
use super::reach::Reach;
use super::{Keep, Level};
use crate::load::resolve::Target;
use crate::load::{NodeId, Tree};
use crate::syntax::items::Role;
use crate::syntax::{CrateId, Tokens};
use std::collections::{BTreeMap, BTreeSet};

/// A name after `.`, or after a type and `::`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub name: &'static str,
    /// The type before the `::`, if it is in the tree.
    pub owner: Option<NodeId>,
    /// The type before the `::`, if it is one of the language's own.
    pub qualifier: &'static str,
    /// Whether it follows a `.`.
    pub is_method: bool,
    /// Whose code it is in.
    pub item: NodeId,
    pub kind: Keep,
}

#[derive(Default)]
pub struct Members {
    pub mentions: BTreeSet<Mention>,
    /// The operators in each unseen item, and in the part of it that this machine compiles.
    pub signs: BTreeMap<NodeId, [BTreeMap<&'static str, usize>; 2]>,
    /// The `impl`s that such items have kept whole.
    pub whole: BTreeSet<NodeId>,
    fresh: Vec<Mention>,
    /// Each with a member that it may yet turn out to mean.
    waiting: Vec<(Mention, NodeId)>,
    /// The functions and constants that are defined inside kept items.
    pub declared: BTreeSet<&'static str>,
    /// The scopes with kept code.
    pub scopes: BTreeSet<NodeId>,
    /// For each item, the modules from which a `use` inside it imports everything.
    pub globs: BTreeMap<NodeId, BTreeSet<NodeId>>,
    /// For each imported name with a capital, the names that it is imported as.
    pub aliases: BTreeMap<&'static str, BTreeSet<&'static str>>,
    /// The traits whose imports have been kept, for each scope.
    pub imported: BTreeSet<(NodeId, Target)>,
    /// The methods of unseen code for which that has been done.
    pub unseen: BTreeSet<(NodeId, &'static str)>,
    in_scope: BTreeMap<(NodeId, NodeId), bool>,
    /// The user's crates that have unseen code.
    unseen_crates: BTreeSet<CrateId>,
}

impl Members {
    pub fn new(tree: &Tree) -> Self {
        let mut aliases: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for import in tree.ids().filter_map(|id| tree[id].import.as_ref()) {
            let original = import.path.last().map(|last| last.name());
            if let Some(original) =
                original.filter(|name| name.starts_with(char::is_uppercase) && import.name != "*")
            {
                aliases.entry(original).or_default().insert(import.name);
            }
        }
        Self { aliases, ..Self::default() }
    }

    pub fn note(&mut self, mention: Mention) {
        self.fresh.extend(self.mentions.insert(mention).then_some(mention));
    }
}

impl Reach<'_> {
    pub fn keep_members(&mut self) {
        let (tree, facts) = (self.tree, self.facts);
        let unseen = Vec::from_iter(
            self.kept.nodes.iter().filter(|(_, &kind)| kind == Keep::Unseen).map(|(&id, _)| id),
        );
        self.members.unseen_crates =
            unseen.iter().filter(|&&id| self.is_unbounded(id)).map(|&id| tree[id].krate).collect();
        // Each pair is looked at until the member is kept for it.
        for mention in std::mem::take(&mut self.members.fresh) {
            for &member in facts.members.get(mention.name).into_iter().flatten() {
                if self.fits(mention, member) && self.has_types_for(mention, member) {
                    self.members.waiting.push((mention, member));
                }
            }
        }
        for (mention, member) in std::mem::take(&mut self.members.waiting) {
            let Some(holder) = tree.holder(member) else { continue };
            let is_trait = tree[holder].role == Role::Trait;
            if !(is_trait || self.has_types_of(holder)) || !self.may_mean(mention, member) {
                self.members.waiting.push((mention, member));
                continue;
            }
            self.keep(member, mention.kind.max(Keep::Seen));
            self.uses(mention.item, member);
            if is_trait {
                self.bounds.note(mention.item, tree[holder].name, true);
            }
        }
        for &(holder, member) in self
            .members
            .declared
            .clone()
            .iter()
            .filter_map(|name| facts.declarations.get(name))
            .flatten()
        {
            if self.kept.has(holder) {
                self.keep(member, Keep::Stub);
            }
        }
        self.keep_hidden_calls(&unseen);
    }

    /// Whether a mention can be of a member that the IR has not shown, by their forms.
    fn fits(&self, mention: Mention, member: NodeId) -> bool {
        let (node, is_constant) = (&self.tree[member], self.is_constant(member));
        // In a published crate, a name that is called here means the same on other targets.
        let is_called = || {
            self.facts.callees.get(&mention.item).is_some_and(|names| names.contains(mention.name))
        };
        let is_shown = mention.kind < Keep::Idle
            || mention.kind == Keep::Unseen && !self.is_unbounded(mention.item) && is_called();
        let takes_self = || {
            node.header().iter().any(|token| {
                token.text == "(" && token.inner().iter().take(4).any(|token| token.text == "self")
            })
        };
        let is_for = |header: &Header| {
            let is_owner = |owner| {
                header.own_types.is_empty()
                    || header.own_types.iter().any(|choice| choice.contains(&owner))
            };
            (mention.qualifier.is_empty() || header.is_for(mention.qualifier))
                && mention.owner.is_none_or(is_owner)
        };
        (!is_shown || is_constant || node.is_for_other_target)
            && (!mention.is_method || takes_self())
            && self
                .tree
                .holder(member)
                .and_then(|holder| self.facts.headers.get(&holder))
                .is_none_or(is_for)
    }

    /// Whether it can be, given what is kept so far.
    fn may_mean(&mut self, mention: Mention, member: NodeId) -> bool {
        let Some(holder) = self.tree.holder(member) else { return false };
        let Some(header) = self.facts.headers.get(&holder) else {
            return self.is_in_scope(holder, mention.item);
        };
        let is_declared = header.own_trait.is_empty()
            || self.declaration(holder, mention.name).is_some()
                && header.own_trait.iter().any(|&own| self.is_in_scope(own, mention.item));
        // Even generic code cannot call a method of a type that its crate does not know.
        let is_known =
            !header.trait_name.is_empty() || self.depends_on(self.tree[mention.item].krate, holder);
        is_declared && is_known && self.can_see(mention.item, holder)
    }

    /// Whether the code around a mention has the types of a member's `impl`.
    fn has_types_for(&mut self, mention: Mention, member: NodeId) -> bool {
        let holder = self.tree.holder(member).unwrap_or(member);
        let Some(header) = self.facts.headers.get(&holder) else { return true };
        // A value of any type may be at hand, but only a path can name a function without `self`.
        let is_at_hand = mention.is_method || mention.owner.is_some() || self.is_constant(member);
        header.trait_name.is_empty() && is_at_hand || self.may_apply(holder, mention.item)
    }

    /// Whether an item can call the methods of a trait: by an import, or by a bound.
    fn is_in_scope(&mut self, own: NodeId, item: NodeId) -> bool {
        let (tree, scope) = (self.tree, self.tree[item].scope);
        let has_own_imports = || {
            tree[item]
                .tokens
                .holds(|token| matches!(token.text, "use" | "dyn") || token.text == tree[own].name)
        };
        let implements = || {
            tree.holder(item)
                .and_then(|holder| self.facts.headers.get(&holder))
                .is_some_and(|header| header.own_trait.contains(&own))
        };
        if self.kept.has(own)
            && self.depends_on(tree[item].krate, own)
            && (self.is_unbounded(item)
                || self.is_generic(item)
                || implements()
                || has_own_imports())
        {
            return true;
        }
        if !self.members.in_scope.contains_key(&(scope, own)) {
            let found = self
                .routes_to_trait(scope, tree[own].name)
                .iter()
                .any(|route| route.node() == Some(own));
            self.members.in_scope.insert((scope, own), found);
        }
        self.members.in_scope[&(scope, own)]
    }

    fn depends_on(&self, krate: CrateId, item: NodeId) -> bool {
        self.facts.below[&krate].contains(&self.tree[item].krate)
    }

    /// Code meets what its own crate depends on. Generic code also meets the types
    /// that the IR shows it with, and any that unseen code can hand it.
    pub fn can_see(&self, item: NodeId, other: NodeId) -> bool {
        let (tree, facts) = (self.tree, self.facts);
        let sees = |krate: &CrateId| self.depends_on(*krate, other);
        let is_given = |header: &Header| {
            let mut instances = facts.live.get(&item).into_iter().flatten();
            instances.any(|types| {
                header.own_types.iter().flatten().any(|&id| types.contains(tree[id].name))
            })
        };
        sees(&tree[item].krate)
            || self.is_generic(item)
                && (!self.is_unbounded(item)
                    || self.members.unseen_crates.iter().any(sees)
                    || facts.headers.get(&other).is_some_and(is_given))
    }

    /// Whether the code of `item` may use a trait's `impl`. Code that can run for
    /// another target may use any, if it is the user's. Else it must have its types.
    pub fn may_apply(&mut self, id: NodeId, item: NodeId) -> bool {
        let types = &self.facts.headers[&id].types;
        let has_types =
            |instance: &Types| types.iter().all(|name| *name == "&" || instance.contains(name));
        self.is_unbounded(item) || self.instances(item, true).iter().any(has_types)
    }

    pub fn is_unbounded(&self, item: NodeId) -> bool {
        let is_local = !self.build[self.tree[item].krate].is_foreign();
        self.kept.nodes[&item] == Keep::Unseen && (is_local || self.level >= Level::ByName)
    }

    /// The kept member of an `impl`'s trait that has this name.
    pub fn declaration(&self, id: NodeId, name: &str) -> Option<NodeId> {
        let traits = &self.facts.headers[&id].own_trait;
        let mut namesakes = self.facts.declarations.get(name)?.iter();
        namesakes
            .find(|(holder, member)| traits.contains(holder) && self.kept.has(*member))
            .map(|found| found.1)
    }
}
