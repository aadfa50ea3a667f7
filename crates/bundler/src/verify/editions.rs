//! Compares a function that two editions compile differently.
//!
//! An edition changes how `panic!` is called, what a closure holds and when a
//! temporary is dropped. That moves loads and stores about, and mostly nothing else.
//! So such a function is the same if it does the same arithmetic, and if every path
//! through it makes the same calls in the same order. Dropping a `Vec` is not counted
//! as a call, since nobody can tell when memory is freed. Any `Drop` of the user's is.

use super::compare::{is_data, short, Outcome, Pair, Walk};
use super::messages::{classify, Callee};
use crate::ir::{line, Item};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

impl<'a> Walk<'a> {
    /// The pairs that two functions name, if only their editions set them apart.
    pub fn across_editions(
        &self,
        pair @ [a, b]: Pair<'a>,
        is_own: bool,
    ) -> Option<Vec<(Pair<'a>, &'a str)>> {
        let crosses = |year| {
            self.rules.editions.iter().any(|&own| (own < year) != (self.rules.edition < year))
        };
        let mentions = |words: &[&str]| {
            pair.iter()
                .flat_map(|item| line::globals(item.text))
                .any(|symbol| words.iter().any(|word| self.name(symbol).contains(word)))
        };
        // The scope of a temporary can shape the blocks even if it has nothing to drop.
        let operations = |item: Item<'a>| {
            let all = line::instructions(item.text)
                .into_iter()
                .map(|(_, pieces)| line::operation(&pieces));
            let mut all = Vec::from_iter(all.filter(|&operation| !matches!(operation, "" | "br")));
            all.sort();
            all
        };
        // Before 2021, `panic!` also differs between `core` and `std`.
        let has_cause = (crosses(2021) || self.rules.edition < 2021) && mentions(&["panic"])
            || crosses(2021) && mentions(&["{closure", "into_iter"])
            || crosses(2021) && a.text.contains("closure@") | b.text.contains("closure@")
            || crosses(2024) && operations(a) == operations(b)
            || (crosses(2021) || crosses(2024))
                && mentions(&["drop_in_place", "drop_glue", "into_iter"]);
        match is_own {
            _ if !has_cause => None,
            true => self.same_paths(pair),
            false => self.by_name(pair).ok(),
        }
    }

    /// Two functions of `std`'s with one name have one source. What they call may differ.
    pub fn by_name(&self, pair: Pair<'a>) -> Outcome<'a> {
        let [ours, theirs] = [0, 1].map(|side| {
            let mut named: BTreeMap<String, Vec<Item>> = BTreeMap::new();
            for symbol in line::globals(pair[side].text).filter(|symbol| !is_data(symbol)) {
                let item = self.programs[side].item(pair[side].module, symbol);
                let is_plain = item.text.is_empty()
                    || classify(&self.name(symbol)) != Callee::Other
                    || self.is_harmless_drop(side, item);
                if !is_plain || item == pair[side] {
                    let namesakes = named.entry(self.label(symbol)).or_default();
                    namesakes.extend((!namesakes.contains(&item)).then_some(item));
                }
            }
            named
        });
        let counts = |named: &BTreeMap<String, Vec<Item>>| {
            Vec::from_iter(named.iter().map(|(name, items)| (name.clone(), items.len())))
        };
        if counts(&ours) != counts(&theirs) {
            return Err((pair[0].first_line(), None));
        }
        Ok(ours
            .into_values()
            .flatten()
            .zip(theirs.into_values().flatten())
            .map(|(a, b)| ([a, b], ""))
            .collect())
    }

    pub fn label(&self, symbol: &'a str) -> String {
        if symbol.starts_with("vtable") {
            "vtable".into()
        } else {
            short(&self.name(symbol))
        }
    }

    /// Follows all paths through both functions at once.
    fn same_paths(&self, pair: Pair<'a>) -> Option<Vec<(Pair<'a>, &'a str)>> {
        let [ours, theirs] = self.summarise(pair);
        if ours.arithmetic != theirs.arithmetic
            || self.label(pair[0].symbol) != self.label(pair[1].symbol)
        {
            return None;
        }
        let (mut pending, mut seen, mut named) =
            (vec![(vec![0], vec![0])], FxHashSet::default(), Vec::new());
        while let Some((our_last, their_last)) = pending.pop() {
            let (our_next, their_next) =
                (ours.next_events(&our_last), theirs.next_events(&their_last));
            if !our_next.keys().eq(their_next.keys()) {
                return None;
            }
            for (ours_at, theirs_at) in our_next.into_values().zip(their_next.into_values()) {
                for n in 0..ours_at.len().max(theirs_at.len()) {
                    let [i, j] = [&ours_at, &theirs_at].map(|at| at[n.min(at.len() - 1)]);
                    let text = ours.flow.instructions[i].0;
                    for (&a, &b) in ours.events[&i].items.iter().zip(&theirs.events[&j].items) {
                        if self.follows(pair[0], text, [a.symbol, b.symbol], true, false).ok()? {
                            named.push(([a, b], text));
                        }
                    }
                }
                if seen.insert((ours_at.clone(), theirs_at.clone())) {
                    pending.push((ours_at, theirs_at));
                }
            }
        }
        Some(named)
    }
}
