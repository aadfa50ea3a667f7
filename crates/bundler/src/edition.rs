//! Moves a crate to the bundle's edition.
//!
//! One file has one edition, and some code means different things in two of
//! them: `array.into_iter()`, `panic!("{}")`, the moment a temporary is dropped.
//! rustc's migration lints know every such place. An older crate is checked
//! with them on, and their fixes are applied as its files are read, much as
//! `cargo fix --edition` would. A change of meaning without a fix is refused.

use crate::doubts::Doubts;
use crate::graph::Crate;
use crate::rustc::{self, Rustc};
use crate::source::{Origin, Source};
use anyhow::{bail, Result};
use cargo_metadata::diagnostic::{Applicability::MachineApplicable, Diagnostic, DiagnosticSpan};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

/// The lints for code that compiles on both sides of an edition, differently.
const SILENT_CHANGES: [(u16, &str); 7] = [
    (2021, "array_into_iter"),
    (2021, "non_fmt_panics"),
    (2021, "rust_2021_incompatible_closure_captures"),
    (2024, "boxed_slice_into_iter"),
    (2024, "if_let_rescope"),
    (2024, "never_type_fallback_flowing_into_unsafe"),
    (2024, "tail_expr_drop_order"),
];

/// The first is left to the `anchors` pass; the second is only a warning.
const NOT_FIXED: [&str; 2] = ["absolute_paths_not_starting_with_crate", "unsafe_op_in_unsafe_fn"];

/// For each file, the byte ranges to replace and their new text.
pub type Fixes = BTreeMap<PathBuf, BTreeSet<(usize, usize, String)>>;

/// The bundle's edition, and the means to bring crates to it.
pub struct Migration<'a> {
    pub crates: &'a [Crate<'a>],
    pub edition: u16,
    pub rustc: &'a Rustc,
    pub doubts: &'a Doubts,
}

impl Migration<'_> {
    /// The fixes for a crate of an older edition.
    pub fn upgrade(&self, krate: usize) -> Result<Fixes> {
        let mut fixes = Fixes::new();
        for lint in self.lints(&self.crates[krate])? {
            let mut sure: Vec<_> = lint.children.iter().flat_map(|help| &help.spans).collect();
            sure.retain(|span| span.suggestion_applicability == Some(MachineApplicable));
            for span in &sure {
                let text = span.suggested_replacement.clone().unwrap_or_default();
                let fix = (span.byte_start as usize, span.byte_end as usize, text);
                fixes.entry(file_of(span)).or_default().insert(fix);
            }
            if sure.is_empty() && silent_since(&lint).is_some() {
                for span in lint.spans.iter().filter(|span| span.is_primary) {
                    let (file, line) = (file_of(span).into(), span.line_start);
                    self.doubt(&lint, &Origin { krate, file, line });
                }
            }
        }
        Ok(fixes)
    }

    /// Doubts the code from a newer edition that the bundle's reads differently.
    pub fn check_downgrade(&self, bundle: &Source) -> Result<()> {
        if self.crates.iter().all(|krate| krate.edition <= self.edition) {
            return Ok(());
        }
        let mut flags = vec!["--emit=metadata", "--cap-lints=allow"];
        flags.extend(SILENT_CHANGES.iter().flat_map(|c| ["--force-warn", c.1]));
        for lint in self.rustc.compile(&bundle.text, self.edition, &flags)? {
            if let Some((since, origin)) = silent_since(&lint).zip(rustc::origin(&lint, bundle)) {
                if self.edition < since && since <= self.crates[origin.krate].edition {
                    self.doubt(&lint, origin);
                }
            }
        }
        Ok(())
    }

    /// Checks a crate as Cargo did, but with the migration lints on.
    fn lints(&self, krate: &Crate) -> Result<Vec<Diagnostic>> {
        if krate.edition >= self.edition {
            return Ok(Vec::new());
        }
        let folder = tempfile::tempdir()?;
        let mut command = self.rustc.command();
        command.arg(&krate.root).envs(&krate.env);
        command.args(["--crate-name", &krate.name, "--crate-type=lib", "-O"]);
        command.args(["--emit=metadata", "--cap-lints=allow", "--out-dir"]);
        command.arg(folder.path());
        command.arg(format!("--edition={}", krate.edition));
        command.args(krate.cfg.iter().map(|option| format!("--cfg={option}")));
        for (name, &dep) in &krate.deps {
            let file = self.crates[dep].built.iter();
            command.args(file.map(|file| format!("--extern={name}={}", file.display())));
        }
        let built = self.crates.iter().flat_map(|krate| &krate.built);
        for folder in BTreeSet::from_iter(built.filter_map(|file| file.parent())) {
            command.arg("-L").arg(folder);
        }
        for step in (krate.edition + 3..=self.edition).step_by(3) {
            command.arg(format!("--force-warn=rust-{step}-compatibility"));
        }
        let mut lints = rustc::diagnose(&mut command)?;
        if let Some(error) = lints.iter().find(|lint| rustc::is_error(lint)) {
            bail!("cannot migrate crate `{}`: {}", krate.name, error.message);
        }
        lints.retain(|lint| !NOT_FIXED.contains(&rustc::code(lint)));
        Ok(lints)
    }

    fn doubt(&self, lint: &Diagnostic, origin: &Origin) {
        let (own, edition) = (self.crates[origin.krate].edition, self.edition);
        let reason = format!(
            "this is edition {own} code and may behave differently in {edition} ({}); \
             try --edition {}",
            lint.message,
            own.max(2018)
        );
        // In generic code rustc can point to no destructor, and only fears one.
        let is_a_fear = matches!(rustc::code(lint), "if_let_rescope" | "tail_expr_drop_order")
            && lint
                .children
                .iter()
                .all(|note| !note.message.contains("destructor") || note.spans.is_empty());
        let given: &[&str] = if is_a_fear { &["Drop", "for"] } else { &[] };
        self.doubts.add_given(given, origin, reason);
    }
}

/// The edition in which the code that a lint points to changes its meaning.
fn silent_since(lint: &Diagnostic) -> Option<u16> {
    let change = SILENT_CHANGES.iter().find(|c| c.1 == rustc::code(lint));
    change.map(|&(edition, _)| edition)
}

fn file_of(span: &DiagnosticSpan) -> PathBuf {
    fs::canonicalize(&span.file_name).unwrap_or_default()
}
