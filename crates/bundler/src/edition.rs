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
use cargo_metadata::diagnostic::{Applicability, Diagnostic};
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
const NOT_FIXED: [&str; 2] = [
    "absolute_paths_not_starting_with_crate",
    "unsafe_op_in_unsafe_fn",
];

/// For each file, the byte ranges to replace and their new text.
pub type Fixes = BTreeMap<PathBuf, BTreeSet<(usize, usize, String)>>;

pub fn upgrade(
    crates: &[Crate],
    krate: usize,
    edition: u16,
    rustc: &Rustc,
    doubts: &Doubts,
) -> Result<Fixes> {
    let mut fixes = Fixes::new();
    for lint in migration_lints(crates, &crates[krate], edition, rustc)? {
        let suggested = lint.children.iter().flat_map(|help| &help.spans);
        let sure = suggested
            .filter(|span| span.suggestion_applicability == Some(Applicability::MachineApplicable));
        let mut fixed = false;
        for span in sure {
            if let (Ok(file), Some(text)) = (
                fs::canonicalize(&span.file_name),
                span.suggested_replacement.clone(),
            ) {
                let fix = (span.byte_start as usize, span.byte_end as usize, text);
                fixes.entry(file).or_default().insert(fix);
                fixed = true;
            }
        }
        if !fixed && SILENT_CHANGES.iter().any(|c| c.1 == rustc::code(&lint)) {
            for span in lint.spans.iter().filter(|span| span.is_primary) {
                let (file, line) = (fs::canonicalize(&span.file_name)?.into(), span.line_start);
                let reason = differs(&lint, &crates[krate], edition);
                doubts.add(&Origin { krate, file, line }, reason);
            }
        }
    }
    Ok(fixes)
}

fn migration_lints(
    crates: &[Crate],
    krate: &Crate,
    edition: u16,
    rustc: &Rustc,
) -> Result<Vec<Diagnostic>> {
    if krate.edition >= edition {
        return Ok(Vec::new());
    }
    let folder = tempfile::tempdir()?;
    let mut command = rustc.command();
    command.arg(&krate.root).envs(&krate.env);
    command.args(["--crate-name", &krate.name, "--crate-type=lib", "-O"]);
    command.args(["--emit=metadata", "--cap-lints=allow", "--out-dir"]);
    command.arg(folder.path());
    command.arg(format!("--edition={}", krate.edition));
    command.args(krate.cfg.iter().map(|option| format!("--cfg={option}")));
    for (name, &dep) in &krate.deps {
        let file = crates[dep].built.iter();
        command.args(file.map(|file| format!("--extern={name}={}", file.display())));
    }
    let built = crates
        .iter()
        .filter_map(|krate| krate.built.as_ref()?.parent());
    for folder in BTreeSet::from_iter(built) {
        command.arg("-L").arg(folder);
    }
    for step in (krate.edition + 3..=edition).step_by(3) {
        command.arg(format!("--force-warn=rust-{step}-compatibility"));
    }
    let mut lints = rustc::diagnose(&mut command)?;
    if let Some(error) = lints.iter().find(|lint| rustc::is_error(lint)) {
        let (name, message) = (&krate.name, &error.message);
        bail!("cannot check crate `{name}` for edition {edition}: {message}");
    }
    lints.retain(|lint| !NOT_FIXED.contains(&rustc::code(lint)));
    Ok(lints)
}

/// Refuses code from a newer edition that the bundle's would read differently.
pub fn check_downgrade(
    bundle: &Source,
    crates: &[Crate],
    edition: u16,
    rustc: &Rustc,
) -> Result<()> {
    if crates.iter().all(|krate| krate.edition <= edition) {
        return Ok(());
    }
    let mut flags = vec!["--emit=metadata", "--cap-lints=allow"];
    flags.extend(SILENT_CHANGES.iter().flat_map(|c| ["--force-warn", c.1]));
    for lint in rustc.compile(&bundle.text, edition, &flags)? {
        let change = SILENT_CHANGES.iter().find(|c| c.1 == rustc::code(&lint));
        if let (Some(&(since, _)), Some(origin)) = (change, rustc::origin(&lint, bundle)) {
            let krate = &crates[origin.krate];
            if edition < since && since <= krate.edition {
                bail!("{origin}: {}", differs(&lint, krate, edition));
            }
        }
    }
    Ok(())
}

fn differs(lint: &Diagnostic, krate: &Crate, edition: u16) -> String {
    let (own, message) = (krate.edition, &lint.message);
    format!("this is edition {own} code and may behave differently in {edition} ({message}); try --edition {own}")
}
