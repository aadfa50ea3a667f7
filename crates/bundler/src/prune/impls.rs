//! Whether a module or a macro call can go, `impl`s and all.
//!
//! An `impl` acts without being named: lose a `Drop` and the program still
//! compiles. But by the orphan rule each one names a type or trait of the
//! bundle, and it is harmless to lose if that type or trait is going too.

use super::names::{is_entry_point, Survey};
use super::tree::Tree;
use crate::outline::Role;
use crate::tokens::{Kind, Tokens};
use std::collections::{BTreeSet, HashMap};
use std::iter::successors;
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

/// Whether `i` starts an `impl` block. It may instead start a type, or be a mere
/// argument, as in `forward!(impl Add for Big)`.
fn is_impl(t: &Tokens, i: usize) -> bool {
    let follows_item =
        matches!(t.back(i, 1), ";" | "}" | "]" | "{" | "(" | "*" | "+" | "?" | "unsafe" | "")
            || t.is(i - 1, Kind::Doc);
    &t[i] == "impl" && follows_item && t.siblings(i).any(|j| &t[j] == "{")
}

/// Whether a token is in the body of a function or an `impl`.
fn is_local(t: &Tokens, i: usize) -> bool {
    t.ancestors(i).any(|open| {
        let before = successors(Some(open), |&j| Some(t.partner(j.checked_sub(1)?)));
        let mut head = before
            .skip(1)
            .take_while(|&j| t.parent(j) == t.parent(open) && !matches!(&t[j], ";" | "{"));
        &t[open] == "{" && head.any(|j| matches!(&t[j], "impl" | "fn"))
    })
}

impl Survey<'_> {
    /// Whether a module can go, given that nothing outside it spells its name.
    pub fn is_self_contained(&self, n: usize) -> bool {
        let (tree, node) = (self.tree, &self.tree.nodes[n]);
        let lends_macro = node.descendants.clone().any(|m| {
            let is_outside = |i| !node.tokens.contains(&i);
            tree.nodes[m].role == Role::Macro && !self.gone[m] && self.spellers(m).any(is_outside)
        });
        !lends_macro && self.has_no_effect(n, &self.code(n))
    }

    /// Whether a call of one of the bundle's macros makes nothing that is used.
    pub fn makes_nothing_used(&self, n: usize) -> bool {
        let (tree, t) = (self.tree, self.tree.tokens);
        let code = self.code(n);
        let is_used = |name: usize| {
            let mut mentions = tree.mentions(t.name(name));
            t.is(name, Kind::Word) && mentions.any(|i| self.has_token(i) && !code.contains(&i))
        };
        let mut outermost = code.iter().filter(|&&i| !t.in_matcher(i) && !is_local(t, i));
        let makes_used = outermost.any(|&i| match (&t[i], &t[i + 1]) {
            ("const", "fn" | "unsafe" | "_" | "{") => false,
            ("trait" | "use" | "extern", _) | ("static", "mut" | "ref") => true,
            ("struct" | "enum" | "union" | "type" | "fn" | "const" | "static" | "mod", name) => {
                match name {
                    "$" => self.arguments(&code).any(is_used),
                    _ => is_used(i + 1),
                }
            }
            // A macro that we cannot read, or one that defines another.
            (_, "!") if &t[i] == "macro_rules" => t.in_macro(i),
            (name, _) => t.call(i).is_some() && !self.is_macro(name),
        });
        !makes_used && self.has_no_effect(n, &code)
    }

    /// Whether cutting a type might hand its `impl`s to another of the same name,
    /// from a glob or an outer block, where it should leave them orphans.
    pub fn hides_namesake(&self, n: usize) -> bool {
        let (tree, nodes) = (self.tree, &self.tree.nodes);
        let is_type = |m: usize| matches!(nodes[m].role, Role::Type | Role::Trait | Role::Alias);
        let Some(name) = tree.name(n).filter(|_| is_type(n)) else {
            return false;
        };
        let module = |m| tree.module_of(m);
        let has_fallback = |user: usize| {
            let mut globs = tree.definitions("*").filter(|&glob| !self.gone[glob]);
            module(n) != nodes[n].parent || globs.any(|glob| module(glob) == module(user))
        };
        let mut users = self.spellers(n).filter_map(|i| tree.owners[i]);
        let is_impl = |m: usize| matches!(nodes[m].role, Role::Impl | Role::TraitImpl | Role::Call);
        let mut namesakes =
            tree.definitions(name).filter(|&m| m != n && is_type(m) && !self.gone[m]);
        (namesakes.next().is_some() || tree.made_types.contains_key(name))
            && users.any(|user| is_impl(user) && has_fallback(user))
    }

    /// The tokens of a node and of every macro that it may call.
    fn code(&self, n: usize) -> BTreeSet<usize> {
        let ranges = self.tree.with_macros(self.tree.nodes[n].tokens.clone());
        ranges.into_iter().flatten().filter(|&i| self.has_token(i)).collect()
    }

    fn is_macro(&self, name: &str) -> bool {
        self.tree.definitions(name).any(|m| self.tree.may_be_macro(m))
    }

    /// The tokens that some code hands to the bundle's macros.
    fn arguments<'a>(&'a self, code: &'a BTreeSet<usize>) -> impl Iterator<Item = usize> + 'a {
        let t = self.tree.tokens;
        let calls = code.iter().filter_map(|&i| t.call(i).filter(|_| self.is_macro(&t[i])));
        calls.flat_map(|open| t.inside(open)).filter(|&i| t.back(i, 1) != "$")
    }

    /// Whether the `code` of node `n` holds nothing that acts without being named.
    fn has_no_effect(&self, n: usize, code: &BTreeSet<usize>) -> bool {
        let t = self.tree.tokens;
        let passes_survivor = self.arguments(code).any(|i| self.survives(i, n));
        let is_harmless = |keyword: usize| {
            let (generics, header) = header(t, keyword);
            let is_parameter = |i| t.back(i, 1) == "$" || generics.clone().any(|g| t[g] == t[i]);
            let is_open = header.clone().any(|i| &t[i] == "$");
            header.clone().any(|i| !is_parameter(i) && self.is_doomed(i, n))
                || is_open && !passes_survivor && !header.clone().any(|i| self.survives(i, n))
        };
        code.iter().all(|&i| !is_entry_point(t, i) && (!is_impl(t, i) || is_harmless(i)))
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
            _ => tree.is_rename(m),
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
    let calls = t.all().filter(|&i| makers.contains(&t[i])).filter_map(|i| t.call(i));
    let declared = t.all().filter(|&i| declares(i) && t.in_macro(i)).map(|i| i + 1);
    let mut made: HashMap<_, Vec<_>> = HashMap::new();
    for i in calls.flat_map(|open| t.inside(open)).chain(declared) {
        if t.is(i, Kind::Word) {
            made.entry(t.name(i)).or_default().push(i);
        }
    }
    made
}
