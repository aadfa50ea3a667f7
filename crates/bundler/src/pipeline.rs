//! From a Cargo target to the text of its bundle.

use crate::doubts::Doubts;
use crate::graph::{self, Crate};
use crate::load::Loader;
use crate::rustc::{self, Rustc};
use crate::source::Source;
use crate::tokens::Tokens;
use crate::workspace::Entry;
use crate::{assemble, edition, layout, licence, minify, passes, prune};
use anyhow::Result;
use cargo_metadata::Metadata;
use std::collections::BTreeSet;

pub struct Pipeline<'a> {
    pub workspace: &'a Metadata,
    /// Cargo's own compiler, which migrates and prunes.
    pub rustc: &'a Rustc,
    /// The compiler that must accept the result.
    pub checker: &'a Rustc,
    pub edition: u16,
    pub minify: bool,
}

impl Pipeline<'_> {
    pub fn run(&self, entry: &Entry) -> Result<String> {
        let (root, doubts) = (self.workspace.workspace_root.as_ref(), &Doubts::default());
        let crates = &graph::resolve(self.workspace, entry, &self.rustc.host)?;
        let sources = self.load(crates, doubts)?;
        let modules = passes::run(root, crates, sources, doubts)?;
        let whole = assemble::run(&modules)?;
        let pruned = prune::run(&whole, crates, self.edition, self.rustc, doubts)?;
        doubts.check(&pruned)?;
        warn_of_absent_crates(&pruned, crates)?;
        let mut bundle = layout::tidy(&pruned)?;
        edition::check_downgrade(&bundle, crates, self.edition, self.rustc)?;
        bundle = self.allow_lints(&bundle)?;
        // Other people's crates are there to be compiled, not read.
        bundle = minify::run(&bundle, |krate| self.minify || crates[krate].is_foreign())?;
        bundle = licence::run(&bundle, crates)?;
        let (name, edition) = (&entry.target.name, self.edition);
        bundle = bundle.between(
            &format!("// {name}, bundled for Rust edition {edition}.\n"),
            "",
        );

        let diagnostics = self.checker.compile(&bundle.text, edition, &[])?;
        match diagnostics.iter().find(|found| rustc::is_error(found)) {
            Some(error) => Err(rustc::explain(error, &bundle)),
            None => Ok(bundle.text),
        }
    }

    /// The text of each crate. One that no loaded crate names is left empty.
    fn load(&self, crates: &[Crate], doubts: &Doubts) -> Result<Vec<Source>> {
        let empty =
            |(index, krate): (usize, &Crate)| Source::new(index, &krate.root, String::new());
        let mut sources: Vec<Source> = crates.iter().enumerate().map(empty).collect();
        let (mut pending, mut seen) = (vec![0], BTreeSet::new());
        while let Some(index) = pending.pop() {
            let krate = &crates[index];
            let fixes = edition::upgrade(crates, index, self.edition, self.rustc, doubts)?;
            let loader = Loader {
                index,
                krate,
                fixes,
                doubts,
            };
            sources[index] = loader.load()?;
            for (name, &dep) in &krate.deps {
                let is_named = sources.iter().any(|source| source.text.contains(name));
                if is_named && crates[dep].obstacle.is_none() && seen.insert(dep) {
                    pending.push(dep);
                }
            }
        }
        Ok(sources)
    }

    /// Allows, by name, the lints that still fire: on a field that nothing reads,
    /// say, or on a helper that only another target calls.
    fn allow_lints(&self, bundle: &Source) -> Result<Source> {
        let flags = ["--emit=metadata", "--cap-lints=warn"];
        let found = self.checker.compile(&bundle.text, self.edition, &flags)?;
        let mut lints: BTreeSet<&str> = found.iter().map(rustc::code).collect();
        lints.retain(|code| code.starts_with(char::is_lowercase));
        Ok(match Vec::from_iter(lints).join(", ") {
            lints if lints.is_empty() => bundle.clone(),
            lints => bundle.between(&format!("#![allow({lints})]\n"), ""),
        })
    }
}

/// Cargo does not build another target's dependencies, so they are not inlined.
fn warn_of_absent_crates(bundle: &Source, crates: &[Crate]) -> Result<()> {
    let t = Tokens::new(bundle)?;
    let mut warned = BTreeSet::new();
    for i in t.all().filter(|&i| &t[i + 1] == "::") {
        let (name, origin) = (&t[i], bundle.origin(t.start(i)));
        if crates[origin.krate].lacks(name) && warned.insert(name) {
            eprintln!("warning: {origin}: `{name}` is for another target and is not in the bundle");
        }
    }
    Ok(())
}
