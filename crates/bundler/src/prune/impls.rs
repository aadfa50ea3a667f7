//! Whether a module or a macro call can go, `impl`s and all.
//!
//! An `impl` acts without being named: lose a `Drop` and the program still
//! compiles. But by the orphan rule each one names a type or trait of the
//! bundle, and it is harmless to lose if that type or trait is going too.

use super::names::{Survey, ENTRY_POINTS};
use super::tree::Tree;
use crate::outline::Role;
use crate::tokens::{Kind, Tokens};
use std::collections::HashMap;
use std::ops::Range;

/// The generic parameters of the `impl` at `keyword`, and its `Trait for Type`.
pub fn header(t: &Tokens, keyword: usize) -> (Range<usize>, Range<usize>) {
    let mut depth = 0;
    let after_generics = t.siblings(keyword + 1).find(|&i| {
        let outside = depth == 0 && (i > keyword + 1 || &t[i] != "<");
        depth += i32::from(&t[i] == "<") - i32::from(&t[i] == ">");
        outside
    });
    let start = after_generics.unwrap_or(keyword + 1);
    let ends = |&i: &usize| matches!(&t[i], "where" | "{" | ";");
    let end = t.siblings(start).find(ends).or(t.siblings(start).last());
    (keyword + 1..start, start..end.unwrap_or(start))
}

impl Survey<'_> {
    /// Whether removing node `n` takes nothing from the code outside it, unless
    /// that code names something in it.
    pub fn is_self_contained(&self, n: usize) -> bool {
        let (tree, t) = (self.tree, self.tree.tokens);
        let node = &tree.nodes[n];
        let lends_macro = node.descendants.clone().any(|m| {
            let is_outside = |i| !node.tokens.contains(&i);
            tree.nodes[m].role == Role::Macro && !self.gone[m] && self.spellers(m).any(is_outside)
        });
        let code = tree.with_macros(node.tokens.clone());
        let code = || {
            code.iter()
                .cloned()
                .flatten()
                .filter(|&i| self.has_token(i))
        };
        let is_entry_point =
            |i: usize| ENTRY_POINTS.contains(&&t[i]) && t.back(i, 1).ends_with(['[', '(', ',']);
        if lends_macro || code().any(is_entry_point) {
            return false;
        }
        let calls = code().filter(|&i| {
            tree.definitions(&t[i])
                .any(|m| tree.nodes[m].role == Role::Macro)
        });
        let mut arguments = calls
            .filter_map(|i| t.call(i))
            .flat_map(|open| t.inside(open));
        let passes_survivor = arguments.any(|i| self.survives(i, n));
        let starts_item = |i| {
            matches!(
                t.back(i, 1),
                ";" | "}" | "]" | "{" | "(" | "unsafe" | "*" | "+" | "?"
            ) || t.is(i.wrapping_sub(1), Kind::Doc)
        };
        // `name!(impl Trait for Type)` is only an argument: the macro has the real one.
        let has_body = |i| t.siblings(i).any(|j| &t[j] == "{");
        let mut impls = code().filter(|&i| &t[i] == "impl" && starts_item(i) && has_body(i));
        impls.all(|keyword| {
            let (generics, header) = header(t, keyword);
            let is_parameter =
                |i: usize| t.back(i, 1) == "$" || generics.clone().any(|g| t[g] == t[i]);
            let is_open = header.clone().any(|i| &t[i] == "$");
            header
                .clone()
                .any(|i| !is_parameter(i) && self.is_doomed(i, n))
                || is_open && !passes_survivor && !header.clone().any(|i| self.survives(i, n))
        })
    }

    /// Whether token `i` names only types or traits that go with node `n`.
    fn is_doomed(&self, i: usize, n: usize) -> bool {
        let tree = self.tree;
        let mut namesakes = tree.definitions(tree.tokens.name(i));
        namesakes.any(|m| matches!(tree.nodes[m].role, Role::Type | Role::Trait))
            && !self.survives(i, n)
    }

    /// Whether token `i` may name a type or trait that outlives node `n`.
    fn survives(&self, i: usize, n: usize) -> bool {
        let (tree, t) = (self.tree, self.tree.tokens);
        let is_outside = |&j: &usize| self.has_token(j) && !tree.nodes[n].tokens.contains(&j);
        let stands_for_type = |m: usize| match tree.nodes[m].role {
            Role::Type | Role::Trait => tree.nodes[m].name.iter().any(is_outside),
            Role::Alias => true,
            _ => tree.nodes[m]
                .name
                .is_some_and(|name| t.back(name, 1) == "as"),
        };
        let mut made = tree.made_types.get(t.name(i)).into_iter().flatten();
        tree.definitions(t.name(i)).any(stands_for_type) || made.any(is_outside)
    }
}

/// The tokens that may name a type or trait made by a macro, by name: those
/// after `struct` and its kin, and the arguments of a macro that has `struct $`.
pub fn made_types<'a>(tree: &Tree<'a>) -> HashMap<&'a str, Vec<usize>> {
    let t = tree.tokens;
    let declares = |i: usize| matches!(&t[i], "struct" | "enum" | "union" | "trait" | "type");
    let makers = tree.macros_holding(|i| declares(i) && &t[i + 1] == "$");
    let calls = t
        .all()
        .filter(|&i| makers.contains(&t[i]))
        .filter_map(|i| t.call(i));
    let declared = t
        .all()
        .filter(|&i| declares(i) && t.in_macro(i))
        .map(|i| i + 1);
    let mut made: HashMap<_, Vec<_>> = HashMap::new();
    for i in calls.flat_map(|open| t.inside(open)).chain(declared) {
        if t.is(i, Kind::Word) {
            made.entry(t.name(i)).or_default().push(i);
        }
    }
    made
}
