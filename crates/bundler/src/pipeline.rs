//! From a Cargo target to the text of its bundle.

use crate::doubts::Doubts;
use crate::edition::Migration;
use crate::graph::{self, Crate};
use crate::rustc::{self, Rustc};
use crate::source::Source;
use crate::tokens::Tokens;
use crate::workspace::Entry;
use crate::{assemble, layout, licence, load, minify, passes, prune};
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
        let (workspace, rustc, edition) = (self.workspace, self.rustc, self.edition);
        let crates = &graph::resolve(workspace, entry, &rustc.host)?;
        let doubts = &Doubts::default();
        let migration = Migration { crates, edition, rustc, doubts };

        let sources = load::run(&migration)?;
        let modules = passes::run(workspace.workspace_root.as_ref(), crates, sources, doubts)?;
        let bundle = assemble::run(&modules)?;
        let bundle = prune::run(&bundle, crates, edition, rustc, doubts)?;

        migration.check_downgrade(&bundle)?;
        doubts.check(&bundle)?;
        warn_of_absent_crates(&bundle, crates)?;

        let bundle = layout::tidy(&bundle)?;
        // Other people's crates are there to be compiled, not read.
        let bundle = minify::run(&bundle, |krate| self.minify || crates[krate].is_foreign())?;
        let bundle = licence::run(&bundle, crates)?;
        let bundle = self.allow_lints(&bundle)?;
        let title = format!("// {}, bundled for Rust edition {edition}.\n", entry.target.name);
        self.verify(bundle.between(&title, ""))
    }

    /// Compiles and links the very text that will be submitted.
    fn verify(&self, bundle: Source) -> Result<String> {
        let diagnostics = self.checker.compile(&bundle.text, self.edition, &[])?;
        match diagnostics.iter().find(|found| rustc::is_error(found)) {
            Some(error) => Err(rustc::explain(error, &bundle)),
            None => Ok(bundle.text),
        }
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
