//! The imports that no path names, but that bring a method's trait into scope.

use super::reach::Reach;
use super::{std_traits, Keep};
use crate::load::resolve::{Namespace, Position, Route, Target};
use crate::load::NodeId;
use crate::syntax::items::Role;
use std::collections::BTreeSet;

impl Reach<'_> {
    /// A method is found only if its trait is in scope, under any name.
    pub fn keep_trait_imports(&mut self) {
        let tree = self.tree;
        let mut wanted = BTreeSet::new();
        let mut unseen = BTreeSet::new();
        let mentions = self.members.mentions.iter().flat_map(|mention| {
            let globs = self.members.globs.get(&mention.item).into_iter().flatten().copied();
            globs.chain([tree[mention.item].scope]).map(move |scope| (mention, scope))
        });
        for (mention, scope) in mentions {
            let outside = self.facts.traits_of.get(mention.name).into_iter().flatten();
            wanted.extend(outside.map(|name| (scope, Target::Outside(name))));
            if mention.kind >= Keep::Idle
                && unseen.insert((scope, mention.name))
                && !self.members.unseen.contains(&(scope, mention.name))
            {
                let names = self
                    .members
                    .aliases
                    .keys()
                    .filter(|name| std_traits::may_have(name, mention.name));
                wanted.extend(names.map(|name| (scope, Target::Outside(name))));
            }
            let declarations = self.facts.declarations.get(mention.name).into_iter().flatten();
            let kept = declarations.filter(|(_, member)| self.kept.has(*member));
            wanted.extend(kept.map(|&(id, _)| (scope, Target::Node(id))));
        }
        self.members.unseen = unseen;
        wanted.extend(self.members.scopes.iter().map(|&scope| (scope, Target::Outside("*"))));
        for (scope, target) in wanted {
            if !self.members.imported.insert((scope, target)) {
                continue;
            }
            let name = match target {
                Target::Node(id) => tree[id].name,
                Target::Outside(name) => name,
                Target::Procedural(_) => continue,
            };
            for route in self.routes_to_trait(scope, name) {
                if route.target == target
                    || name == "*" && matches!(route.target, Target::Outside(_))
                {
                    self.take(&route, Keep::Seen);
                }
            }
        }
    }

    pub fn routes_to_trait(&self, scope: NodeId, name: &'static str) -> Vec<Route> {
        let (mut names, mut done) = (vec![name], 0);
        while let Some(&name) = names.get(done) {
            let aliases = self.members.aliases.get(name).into_iter().flatten();
            names.extend(Vec::from_iter(aliases.filter(|alias| !names.contains(alias))));
            done += 1;
        }
        let blocks = std::iter::successors(Some(scope), |&id| {
            (self.tree[id].role == Role::Block).then(|| self.tree[id].scope)
        });
        let each = blocks.flat_map(|scope| {
            names.iter().flat_map(move |name| {
                self.tree.look_up(Position { scope, macros: None }, name, Namespace::Type)
            })
        });
        each.collect()
    }
}
