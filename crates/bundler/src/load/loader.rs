//! Reads each crate that the program names, and each file of it.

use super::files::Files;
use super::modules::Folders;
use super::procedural::Recorded;
use super::{options, settle, Extern, Node, NodeId, Tree};
use crate::cargo::variant::Variant;
use crate::cargo::Build;
use crate::syntax::items::Role;
use crate::syntax::{leak, lexer, CrateId, File, Kind, Place, Token, Tokens};
use anyhow::{ensure, Context, Result};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::rc::Rc;

/// Reads the program and each crate that it names, except the `excluded`.
pub fn run(
    build: &Build,
    variants: &[Variant],
    excluded: &BTreeSet<CrateId>,
    edition: u16,
) -> Result<Tree> {
    let mut tree = Tree::default();
    tree.excluded = excluded.clone();
    tree.procedural = build.ids().filter(|&id| build[id].is_procedural).collect();
    let mut loader = Loader {
        build,
        variants,
        edition,
        tree,
        crates: BTreeMap::new(),
        named: FxHashSet::default(),
        postponed: Vec::new(),
        overlaps: Vec::new(),
        expansions: 0,
    };
    loader.krate(CrateId::PROGRAM)?;
    // A macro may name a crate that only its caller depends on.
    for id in Vec::from_iter(loader.tree.roots.keys().copied()) {
        for (name, &dependency) in &build[id].dependencies {
            if loader.named.contains(name.as_str()) {
                loader.krate(dependency)?;
            }
        }
    }
    Ok(loader.tree)
}

pub struct Loader<'a> {
    pub build: &'a Build,
    variants: &'a [Variant],
    pub edition: u16,
    pub tree: Tree,
    pub crates: BTreeMap<CrateId, Rc<(Files, Recorded<'a>)>>,
    /// The words in exported macros.
    pub named: FxHashSet<&'static str>,
    /// Calls of macros that are not defined yet.
    pub postponed: Vec<(NodeId, Vec<Token>, Around)>,
    /// Lines on which two fixes for the edition overlap.
    pub overlaps: Vec<(&'static File, u32)>,
    pub expansions: u32,
}

/// What surrounds the items being read.
#[derive(Clone)]
pub struct Around {
    pub krate: CrateId,
    pub parent: NodeId,
    pub scope: NodeId,
    pub macros: Option<NodeId>,
    pub folders: Rc<Folders>,
    pub site: Option<Place>,
    pub depth: usize,
}

impl Loader<'_> {
    fn krate(&mut self, id: CrateId) -> Result<()> {
        let (build, krate) = (self.build, &self.build[id]);
        if self.crates.contains_key(&id) || krate.is_procedural || self.tree.excluded.contains(&id)
        {
            return Ok(());
        }
        let records = Vec::from_iter(self.variants.iter().map(|variant| variant.record(build, id)));
        let is_excluded = |name: &str| self.tree.excluded.iter().any(|&id| build[id].name == name);
        let recorded = Recorded::new(&records, |call| !is_excluded(&call.krate));
        let files = Files::new(id, krate, self.edition, &mut self.tree.suspects);
        self.crates.insert(id, Rc::new((files, recorded)));
        for (name, &dependency) in &krate.dependencies {
            self.tree.externs.insert((id, leak(name.clone())), Extern::Crate(dependency));
        }

        let outer = std::mem::take(&mut self.postponed);
        let (body, folders) = self.read(id, &Folders::default(), &krate.root, true)?;
        let root = self.tree.next_id();
        let around = Around {
            krate: id,
            parent: root,
            scope: root,
            macros: None,
            folders: folders.into(),
            site: None,
            depth: 0,
        };
        let tokens = [lexer::quote("pub mod root", body.place), vec![body]].concat();
        self.tree.roots.insert(id, root);
        self.tree.add(Node {
            parent: None,
            name: "",
            ..self.node(Role::Module, tokens, 1, &around)
        });
        self.body(root, around)?;

        // Each round may define the macro that another call waits for.
        loop {
            let waiting = std::mem::take(&mut self.postponed);
            let mut progress = false;
            for (call, arguments, mut around) in waiting {
                match self.expand(call, &arguments, &mut around)? {
                    true => progress = true,
                    false => self.postponed.push((call, arguments, around)),
                }
            }
            if !progress {
                break;
            }
        }
        for (call, _, around) in std::mem::replace(&mut self.postponed, outer) {
            self.leave_as_call(call, &around);
        }
        self.tree.resolve_globs(id, false);
        self.tree.resolve_globs(id, true);
        Ok(())
    }

    /// A file as one group, after loading the crates that it names.
    pub fn read(
        &mut self,
        krate: CrateId,
        folders: &Folders,
        path: &Path,
        owns_folder: bool,
    ) -> Result<(Token, Folders)> {
        let real =
            fs::canonicalize(path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(!folders.trail.contains(&real), "{} holds itself", path.display());
        let file = File::new(krate, &real);
        self.tree.files.entry(real.clone()).or_default().push(file);
        let (body, overlaps) = self.crates[&krate].0.read(file)?;
        self.overlaps.extend(overlaps.into_iter().map(|line| (file, line)));
        let body = body.holding(self.settled(body.inner(), krate));

        let mut named = BTreeSet::new();
        body.inner().walk(&mut |t, i| {
            if !t.is(i, Kind::Word) {
            } else if options::is_switch(t[i].text) {
                self.tree.tested_options.insert((krate, t[i].text));
            } else if let Some(Extern::Crate(id)) = self.tree.externs.get(&(krate, t[i].name())) {
                named.insert(*id);
            }
        });
        named.into_iter().try_for_each(|id| self.krate(id))?;
        Ok((body, folders.in_file(path, owns_folder, &real)))
    }

    pub fn settled(&self, t: &[Token], krate: CrateId) -> Vec<Token> {
        settle::code(t, &|option| options::for_certain(self.build, krate, option))
    }
}
