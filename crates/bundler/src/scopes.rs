//! Whether `name::…` means a dependency, or something nearer with its name.
//!
//! Dependencies sit in the outermost scope, so a module, a type or an import
//! hides one: after `use std::io`, `io::stdin` has nothing to do with a crate
//! called `io`. Functions, variables and macros hide nothing, being in other
//! namespaces. Only that one question is answered here, which takes far less
//! than resolving paths: an import is followed by its last module's name alone.

use crate::graph::Crate;
use crate::tokens::{Kind, Tokens};
use std::collections::BTreeMap;
use std::ops::Range;

/// A crate, and the `{` of a module or block in it (none for its root).
type Place = (usize, Option<usize>);

/// One name, or `*`, that a `use` brings in.
pub struct Import {
    /// The token of each segment, without a final `self`.
    pub path: Vec<usize>,
    /// The token that ends it: the last segment, `self`, or the name after `as`.
    pub last: usize,
}

/// The imports of the `use` keyword at `i`.
pub fn imports(t: &Tokens, i: usize) -> Vec<Import> {
    fn walk(t: &Tokens, start: usize, mut path: Vec<usize>, found: &mut Vec<Import>) {
        let mut last = None;
        for i in t.siblings(start).take_while(|&i| !matches!(&t[i], "," | ";")) {
            match &t[i] {
                "{" => {
                    let trees = t.arguments(i).into_iter();
                    return trees.for_each(|tree| walk(t, tree.start, path.clone(), found));
                }
                "::" | "as" | "$" => continue,
                "self" if !path.is_empty() => {}
                _ if t.back(i, 1) == "as" => {}
                _ => path.push(i),
            }
            last = Some(i);
        }
        found.extend(last.filter(|_| !path.is_empty()).map(|last| Import { path, last }));
    }
    let mut found = Vec::new();
    if &t[i] == "use" && &t[i + 1] != "<" {
        walk(t, i + 1, Vec::new(), &mut found);
    }
    found
}

/// The imports of a whole crate.
pub fn all_imports<'a>(t: &'a Tokens) -> impl Iterator<Item = Import> + 'a {
    t.all().flat_map(|i| imports(t, i))
}

struct Binding {
    name: String,
    /// What an import names. A definition has no path.
    path: Vec<String>,
    /// The tokens of its item, from the keyword on.
    item: Range<usize>,
    reach: Reach,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reach {
    Module,
    Crate,
    Public,
}

#[derive(Default)]
pub struct Scopes {
    bindings: BTreeMap<Place, Vec<Binding>>,
    /// Modules and crates by name.
    modules: BTreeMap<String, Vec<Place>>,
    parents: BTreeMap<Place, Place>,
}

impl Scopes {
    pub fn new(crates: &[Crate], tokens: &[Tokens]) -> Self {
        let mut scopes = Self::default();
        for (name, &dep) in crates.iter().flat_map(|krate| &krate.deps) {
            scopes.modules.entry(name.clone()).or_default().push((dep, None));
        }
        for (krate, t) in tokens.iter().enumerate() {
            t.all().for_each(|i| scopes.note(krate, t, i));
        }
        scopes
    }

    fn note(&mut self, krate: usize, t: &Tokens, i: usize) {
        let mut bind = |name: usize, path: &[usize]| {
            let end = t.siblings(i).find(|&j| &t[j] == ";").filter(|_| &t[i] == "use");
            let binding = Binding {
                name: t[name].to_owned(),
                path: path.iter().map(|&i| t[i].to_owned()).collect(),
                item: i..end.unwrap_or(i),
                reach: match t.back(i, 1) {
                    "pub" => Reach::Public,
                    ")" => Reach::Crate,
                    _ => Reach::Module,
                },
            };
            let place = (krate, t.parent(i));
            self.bindings.entry(place).or_default().push(binding);
        };
        for Import { path, last } in imports(t, i) {
            match &t[last] {
                "self" => bind(path[path.len() - 1], &[]),
                _ => bind(last, &path),
            }
        }
        let defines = matches!(&t[i], "mod" | "struct" | "enum" | "union" | "trait" | "type");
        if defines && t.is(i + 1, Kind::Word) {
            bind(i + 1, &[]);
        }
        if &t[i] == "mod" && &t[i + 2] == "{" {
            let (name, place) = (t[i + 1].to_owned(), (krate, Some(i + 2)));
            self.modules.entry(name).or_default().push(place);
            self.parents.insert(place, (krate, t.modules_around(i).next()));
        }
    }

    /// Whether the word at `i` is a name from its own module or blocks.
    pub fn hides(&self, krate: usize, t: &Tokens, i: usize) -> bool {
        let module = t.modules_around(i).next();
        let blocks = t.ancestors(i).map(Some).take_while(|&open| open != module);
        let places = blocks.chain([module]);
        // An import does not hide the crate that it imports from.
        let mut others =
            places.flat_map(|open| self.at((krate, open))).filter(|b| !b.item.contains(&i));
        others.any(|binding| self.binds(binding, (krate, module), &t[i], &mut Vec::new()))
    }

    /// Whether the program's root already has a module or type of this name.
    pub fn is_taken(&self, name: &str) -> bool {
        self.at((0, None)).any(|b| self.binds(b, (0, None), name, &mut Vec::new()))
    }

    fn at(&self, place: Place) -> impl Iterator<Item = &Binding> {
        self.bindings.get(&place).into_iter().flatten()
    }

    /// Whether a binding in `module` puts `name` among the modules and types.
    fn binds(&self, binding: &Binding, module: Place, name: &str, seen: &mut Vec<Place>) -> bool {
        if binding.name != name && binding.name != "*" {
            return false;
        }
        let [.., from, last] = &binding.path[..] else {
            return true;
        };
        if ["std", "core", "alloc"].contains(&&*binding.path[0]) {
            return binding.name == name;
        }
        let name = if last == "*" { name } else { last };
        let (sources, near) = match &**from {
            "crate" => (vec![(module.0, None)], Reach::Module),
            "self" => (vec![module], Reach::Module),
            "super" => (Vec::from_iter(self.parents.get(&module).copied()), Reach::Module),
            _ => (self.modules.get(from).cloned().unwrap_or_default(), Reach::Crate),
        };
        sources.into_iter().any(|source| {
            let needed = if source.0 == module.0 { near } else { Reach::Public };
            let is_new = !seen.contains(&source);
            seen.push(source);
            is_new
                && self.at(source).any(|b| b.reach >= needed && self.binds(b, source, name, seen))
        })
    }
}
