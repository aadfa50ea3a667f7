//! The methods of `std`'s traits that code for another target may call without naming them.

use super::reach::Reach;
use super::{std_traits, Keep, Level};
use crate::load::{options, settle, NodeId};
use crate::syntax::{Kind, Token, Tokens};
use std::collections::BTreeMap;

impl Reach<'_> {
    /// Operators, loops, formatting and `std`'s generic functions call methods
    /// without naming them.
    pub fn keep_hidden_calls(&mut self, unseen: &[NodeId]) {
        let (tree, facts, build) = (self.tree, self.facts, self.build);
        let all = facts
            .headers
            .iter()
            .filter(|(_, header)| !header.trait_name.is_empty() && header.own_trait.is_empty());
        let impls =
            Vec::from_iter(all.filter(|(&id, _)| !unseen.is_empty() && self.has_types_of(id)));
        let (unbounded, bounded): (Vec<_>, Vec<_>) =
            unseen.iter().partition(|&&item| self.is_unbounded(item));
        for &item in unseen {
            if !self.members.signs.contains_key(&item) {
                let macros = self
                    .scanned
                    .range((item, Keep::Stub, None)..)
                    .take_while(|scan| scan.0 == item);
                let rules = macros.filter_map(|scan| Some(tree[scan.2?].rules()));
                let code = Vec::from_iter(rules.chain([&tree[item].tokens[..]]).flatten().cloned());
                let compiled = match tree[item].is_for_other_target {
                    true => Vec::new(),
                    false => settle::code(&code, &|option| options::here(build, option)),
                };
                self.members.signs.insert(item, [signs(&code), signs(&compiled)]);
            }
        }
        for (&id, header) in impls {
            let members = tree.members(id);
            let sign = std_traits::operator(header.trait_name).unwrap_or(".");
            let calls = |this: &mut Self, item: NodeId, is_needed: bool| {
                let [all, compiled] = &this.members.signs[&item];
                (sign == "." || all.contains_key(sign))
                    && (is_needed || all.get(sign) != compiled.get(sign))
                    && this.can_see(item, id)
                    && this.may_apply(id, item)
            };
            // A published crate has hundreds. If this machine compiles the call, an error
            // will show which is missing.
            let is_needed = self.kept.has(id)
                || self.level >= Level::ByName
                || !build[tree[id].krate].is_foreign();
            if !self.members.whole.contains(&id)
                && unbounded.iter().any(|&item| calls(self, item, is_needed))
            {
                self.members.whole.insert(id);
                self.keep_whole(id, Keep::Unseen);
            }
            // For a published crate's own code, a provided method can stand in for an override.
            let stubs = Vec::from_iter(
                members
                    .into_iter()
                    .filter(|member| self.kept.nodes.get(member) == Some(&Keep::Stub)),
            );
            if !stubs.is_empty()
                && bounded
                    .iter()
                    .any(|&item| !facts.live.contains_key(&item) && calls(self, item, true))
            {
                stubs.into_iter().for_each(|stub| self.keep(stub, Keep::Unseen));
            }
        }
    }
}

/// How often each operator occurs, with `+=` as `+`. Any call counts as a `.`.
fn signs(t: &[Token]) -> BTreeMap<&'static str, usize> {
    let mut signs = BTreeMap::new();
    t.walk(&mut |t, i| {
        let is_call = t[i].text == "("
            && (t.back(i, 1) == "!" || t.is_name(i.wrapping_sub(1)))
            && !t.back(i, 1).starts_with("cfg");
        let sign = if is_call {
            Some(".")
        } else {
            t.is(i, Kind::Punct).then(|| t[i].text.trim_end_matches('='))
        };
        sign.into_iter().for_each(|sign| *signs.entry(sign).or_default() += 1);
    });
    signs
}
