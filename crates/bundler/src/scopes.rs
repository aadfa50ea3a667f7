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
        for i in t
            .siblings(start)
            .take_while(|&i| !matches!(&t[i], "," | ";"))
        {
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
        found.extend(
            last.filter(|_| !path.is_empty())
                .map(|last| Import { path, last }),
        );
    }
    let mut found = Vec::new();
    if &t[i] == "use" && &t[i + 1] != "<" {
        walk(t, i + 1, Vec::new(), &mut found);
    }
    found
}

struct Binding {
    name: String,
    /// What an import names. A definition has no path.
    path: Vec<String>,
    public: bool,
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
            scopes
                .modules
                .entry(name.clone())
                .or_default()
                .push((dep, None));
        }
        for (krate, t) in tokens.iter().enumerate() {
            t.all().for_each(|i| scopes.note(krate, t, i));
        }
        scopes
    }

    fn note(&mut self, krate: usize, t: &Tokens, i: usize) {
        let mut bind = |name: usize, path: &[usize]| {
            let binding = Binding {
                name: t[name].to_owned(),
                path: path.iter().map(|&i| t[i].to_owned()).collect(),
                public: t.back(i, 1) == "pub" || t.back(i, 1) == ")",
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
        let defines = matches!(
            &t[i],
            "mod" | "struct" | "enum" | "union" | "trait" | "type"
        );
        if defines && t.is(i + 1, Kind::Word) {
            bind(i + 1, &[]);
        }
        if &t[i] == "mod" && &t[i + 2] == "{" {
            let (name, place) = (t[i + 1].to_owned(), (krate, Some(i + 2)));
            self.modules.entry(name).or_default().push(place);
            self.parents
                .insert(place, (krate, t.modules_around(i).next()));
        }
    }

    /// Whether the word at `i` is a name from its own module or blocks.
    pub fn hides(&self, krate: usize, t: &Tokens, i: usize) -> bool {
        let module = t.modules_around(i).next();
        let blocks = t.ancestors(i).map(Some).take_while(|&open| open != module);
        let mut places = blocks.chain([module]);
        places.any(|open| self.binds((krate, open), (krate, module), &t[i], true, &mut Vec::new()))
    }

    /// Whether the program's root already has a module or type of this name.
    pub fn is_taken(&self, name: &str) -> bool {
        let mut bindings = self.bindings.get(&(0, None)).into_iter().flatten();
        bindings.any(|binding| binding.name == name && binding.path.len() <= 1)
            || self.binds((0, None), (0, None), name, true, &mut Vec::new())
    }

    fn binds(
        &self,
        at: Place,
        module: Place,
        name: &str,
        inside: bool,
        seen: &mut Vec<(Place, String)>,
    ) -> bool {
        let question = (at, name.to_owned());
        if seen.contains(&question) {
            return false;
        }
        seen.push(question);
        let bindings = self.bindings.get(&at).into_iter().flatten();
        let visible =
            bindings.filter(|b| (inside || b.public) && (b.name == name || b.name == "*"));
        visible.into_iter().any(|binding| match &binding.path[..] {
            [] => true,
            // `use dep;` names the dependency itself.
            [only] => only != name || !inside,
            [head, ..] if ["std", "core", "alloc"].contains(&&**head) => binding.name == name,
            [.., from, last] => {
                let name = if last == "*" { name } else { last };
                let (places, inside) = match &**from {
                    "crate" => (vec![(at.0, None)], true),
                    "self" => (vec![module], true),
                    "super" => (Vec::from_iter(self.parents.get(&module).copied()), true),
                    _ => (self.modules.get(from).cloned().unwrap_or_default(), false),
                };
                places
                    .iter()
                    .any(|&to| self.binds(to, to, name, inside, seen))
            }
        })
    }
}
