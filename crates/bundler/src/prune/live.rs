//! Finds the items that the functions in the IR were written as.
//!
//! A function is known by its name, file and line. All that one macro makes share
//! those, and are told apart by the types in the function's full name.

use super::headers::{each_type, Header, Types};
use crate::cargo::Build;
use crate::ir::Function;
use crate::load::{NodeId, Tree};
use crate::syntax::items::Role;
use crate::syntax::{extent, leak, lexer, words, CrateId, Place, Token, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// What every attempt at pruning starts from.
pub struct Facts {
    pub(super) headers: BTreeMap<NodeId, Header>,
    /// The members of all traits and `impl`s, by name.
    pub(super) members: FxHashMap<&'static str, Vec<NodeId>>,
    /// Those of traits alone, each after its trait.
    pub(super) declarations: FxHashMap<&'static str, Vec<(NodeId, NodeId)>>,
    /// The items that are or hold a function that runs, with the types of each instance.
    pub(super) live: BTreeMap<NodeId, BTreeSet<Types>>,
    /// The names of the functions in each of those that do run.
    running: FxHashSet<(NodeId, &'static str)>,
    /// The crates that hold any of those.
    pub(super) running_crates: BTreeSet<CrateId>,
    /// The names of the functions that each of those calls.
    pub(super) callees: FxHashMap<NodeId, FxHashSet<&'static str>>,
    /// Each crate with all that it depends on.
    pub(super) below: BTreeMap<CrateId, BTreeSet<CrateId>>,
    /// For each method that is called, the traits that it may be of.
    pub(super) traits_of: FxHashMap<&'static str, BTreeSet<&'static str>>,
    /// The traits whose provided methods run, each with the types that they run on.
    pub(super) provided: BTreeSet<(&'static str, Types)>,
    /// The crates whose allocator and exported symbols count.
    pub linked: BTreeSet<CrateId>,
    /// The names of the functions that run and are not in the tree.
    pub outside_functions: BTreeSet<&'static str>,
    /// The words of one or two letters in the full names of all that run.
    pub short_words: BTreeSet<&'static str>,
    /// Each `fn` in the tree by name, with the places that the IR may give for it.
    written: FxHashMap<&'static str, Vec<(NodeId, Vec<Place>)>>,
}

impl Facts {
    pub fn new(build: &Build, tree: &Tree) -> Self {
        let mut facts = Self {
            headers: BTreeMap::new(),
            members: FxHashMap::default(),
            declarations: FxHashMap::default(),
            live: BTreeMap::new(),
            running: FxHashSet::default(),
            running_crates: BTreeSet::new(),
            callees: FxHashMap::default(),
            below: tree.roots.keys().map(|&krate| (krate, build.below(krate))).collect(),
            traits_of: FxHashMap::default(),
            provided: BTreeSet::new(),
            linked: BTreeSet::new(),
            outside_functions: BTreeSet::new(),
            short_words: BTreeSet::new(),
            written: FxHashMap::default(),
        };
        for id in tree.ids() {
            let node = &tree[id];
            if node.role == Role::Impl {
                facts.headers.insert(id, Header::new(tree, id));
            } else if let Some(holder) = tree.holder(id) {
                facts.members.entry(node.name).or_default().push(id);
                if tree[holder].role == Role::Trait {
                    facts.declarations.entry(node.name).or_default().push((holder, id));
                }
            }
            if node.role == Role::Macro || !node.children.is_empty() {
                continue;
            }
            node.tokens.walk(&mut |t, i| {
                if t.back(i, 1) == "fn" && t.is_name(i) {
                    let mut places =
                        Vec::from_iter(t[i.saturating_sub(5)..=i].iter().map(|token| token.place));
                    places.extend(node.site);
                    facts.written.entry(t[i].name()).or_default().push((id, places));
                }
            });
        }
        facts
    }

    /// Whether an item holds a function that never runs, such as a method of a local type.
    pub(super) fn holds_idle(&self, tree: &Tree, id: NodeId) -> bool {
        let mut found = false;
        tree[id].tokens.walk(&mut |t, i| {
            found |=
                t.back(i, 1) == "fn" && t.is_name(i) && !self.running.contains(&(id, t[i].name()))
        });
        found
    }

    /// Adds what one build shows.
    pub fn add(&mut self, tree: &Tree, functions: &[Function]) {
        // What a closure calls counts for the function around it.
        let mut callees: FxHashMap<&str, Vec<&'static str>> = FxHashMap::default();
        for function in functions {
            callees
                .entry(without_closures(&function.full_name))
                .or_default()
                .extend(&function.callees);
        }
        for function in functions {
            let full_name = leak(function.full_name.clone());
            let Ok(name) = lexer::file(full_name, tree[tree.roots[&CrateId::PROGRAM]].place().file)
            else {
                continue;
            };
            let name = Name::new(name.inner());
            if !name.of_trait.is_empty() {
                self.traits_of.entry(name.method).or_default().insert(name.of_trait);
                self.provided
                    .extend(function.is_provided.then(|| (name.of_trait, name.types.clone())));
            }
            let types = &name.types;
            self.short_words.extend(words(full_name).filter(|word| word.len() <= 2));
            if function.location.as_ref().is_none_or(|at| !tree.files.contains_key(&*at.file)) {
                self.outside_functions.extend([function.name, name.method]);
            }

            let (Some(at), Some(written)) = (&function.location, self.written.get(function.name))
            else {
                continue;
            };
            let matching = |same: &dyn Fn(&Place) -> bool| {
                let is_here = |place: &Place| same(place) && *place.file.path == *at.file;
                Vec::from_iter(written.iter().filter(|(_, places)| places.iter().any(is_here)))
            };
            let mut found = matching(&|place| place.line == at.line);
            let is_exact = !found.is_empty();
            if !is_exact {
                // Pieced together by several macros, it may have the line of any call.
                found = matching(&|_| true);
                found.retain(|(id, _)| tree[*id].site.is_some());
            }
            let fits = |id: NodeId| match tree
                .holder(id)
                .map(|holder| (holder, self.headers.get(&holder)))
            {
                Some((_, Some(header))) => {
                    header.types.is_subset(types)
                        && (header.trait_name.is_empty() || types.contains(header.trait_name))
                }
                Some((holder, None)) => words(full_name).any(|word| word == tree[holder].name),
                None => {
                    let module = tree[tree.module(tree[id].scope)].name;
                    module.is_empty() || words(full_name).any(|word| word == module)
                }
            };
            let mut found = Vec::from_iter(
                found.iter().map(|(id, _)| *id).filter(|&id| !tree[id].is_for_other_target),
            );
            if !is_exact || found.iter().any(|&id| fits(id)) {
                found.retain(|&id| fits(id));
            }
            let is_spelled = |id: &NodeId| {
                tree.holder(*id)
                    .and_then(|holder| self.headers.get(&holder))
                    .is_some_and(|header| name.is_spelled(&header.spelling))
            };
            if found.iter().any(is_spelled) {
                found.retain(is_spelled);
            }
            for id in found {
                self.live.entry(id).or_default().insert(types.clone());
                self.running.insert((id, function.name));
                self.running_crates.insert(tree[id].krate);
                self.callees.entry(id).or_default().extend(&callees[without_closures(full_name)]);
            }
        }
    }
}

fn without_closures(mut name: &str) -> &str {
    while let Some((outer, _)) =
        name.rsplit_once("::{closure#").filter(|(_, rest)| !rest.contains(['>', ':']))
    {
        name = outer;
    }
    name
}

/// The parts of a full name such as `<&lib::Big as core::ops::Add<u8>>::add`.
#[derive(Default)]
struct Name {
    /// `Add`
    of_trait: &'static str,
    /// `add`
    method: &'static str,
    /// `&`, `Big` and `u8`
    header: Vec<&'static str>,
    /// How many of those come before the `as`.
    subject: usize,
    types: Types,
}

impl Name {
    fn new(t: &[Token]) -> Self {
        let mut name = Self::default();
        each_type(t, &mut |word, _| _ = name.types.insert(word));
        let Some(end) = extent::angles(t, 0).filter(|_| t.text(0).starts_with('<')) else {
            // `std` may spell a provided method as `a::Trait::method`.
            (name.of_trait, name.method) = (t.back(t.len(), 3), t.back(t.len(), 1));
            return name;
        };
        // A `<<` opens the subject's own brackets too.
        let inner = if t[0].text == "<<" {
            (1..end).rfind(|&i| t[i].text == "as").unwrap_or(end)
        } else {
            extent::until(&t[..end], 1, &["as"])
        };
        let arguments = (inner..end).find(|&i| t[i].text.starts_with(['<', '>'])).unwrap_or(end);
        each_type(&t[..inner], &mut |word, _| name.header.push(word));
        name.subject = name.header.len();
        each_type(&t[arguments..end], &mut |word, _| name.header.push(word));
        (name.of_trait, name.method) =
            (if inner < end { t[arguments - 1].text } else { "" }, t.text(end + 1));
        name
    }

    /// rustc leaves out an argument that is the default, as in `Big as Add<Big>`.
    fn is_spelled(&self, spelling: &[&str]) -> bool {
        !spelling.is_empty()
            && (self.header == spelling
                || self.subject == self.header.len() && self.header.repeat(2) == spelling)
    }
}
