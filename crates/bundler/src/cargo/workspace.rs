//! The workspace, and which of its programs to bundle.

use super::process;
use anyhow::{bail, ensure, Result};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};
use std::fs;
use std::path::{self, Path};

/// A binary or an example.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub package: &'a Package,
    pub target: &'a Target,
}

/// A fault in the command line, such as a name that picks no program.
#[derive(Debug)]
pub struct WrongCall(pub String);

impl std::fmt::Display for WrongCall {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// The workspace of a manifest, or else the one around a folder.
pub fn read(manifest: Option<&Path>, folder: &Path) -> Result<Metadata> {
    let start = match manifest {
        Some(manifest) => path::absolute(manifest)?.with_file_name(""),
        None => path::absolute(folder)?,
    };
    let mut cargo = process::cargo(&start);
    cargo.args(["metadata", "--no-deps", "--format-version=1"]);
    if let Some(manifest) = manifest {
        ensure!(manifest.is_file(), "{} is not a file", manifest.display());
        cargo.arg("--manifest-path").arg(path::absolute(manifest)?);
    }
    let read = process::stdout(&mut cargo).and_then(|json| Ok(MetadataCommand::parse(json)?));
    // An old Cargo's names for packages hold spaces.
    if read.as_ref().map_or(true, |read| read.packages.iter().any(|p| p.id.repr.contains(' '))) {
        process::require_recent_cargo(&start)?;
    }
    read
}

pub fn entries(workspace: &Metadata, wanted: fn(&Target) -> bool) -> Vec<Entry<'_>> {
    let packages = workspace.workspace_packages().into_iter();
    let all = packages
        .flat_map(|package| package.targets.iter().map(move |target| Entry { package, target }));
    all.filter(|entry| wanted(entry.target)).collect()
}

/// The programs with these names. A name that ends in `.rs` is the path of a
/// binary's or an example's main file.
pub fn select<'a>(
    workspace: &'a Metadata,
    bins: &[String],
    examples: &[String],
) -> Result<Vec<Entry<'a>>> {
    let mut chosen = Vec::new();
    for name in bins {
        chosen.extend(match name.ends_with(".rs") {
            true => at_path(workspace, name)?,
            false => named(entries(workspace, Target::is_bin), name, "binary")?,
        });
    }
    for name in examples {
        chosen.extend(named(entries(workspace, Target::is_example), name, "example")?);
    }
    Ok(chosen)
}

/// Sorts programs and drops repeats. Two of one name would share a file.
pub fn distinct(mut entries: Vec<Entry>) -> Result<Vec<Entry>> {
    entries.sort_by_key(|entry| &entry.target.name);
    entries.dedup_by_key(|entry| entry.target);
    if let Some([one, other]) =
        entries.windows(2).find(|pair| pair[0].target.name == pair[1].target.name)
    {
        let (name, one, other) = (&one.target.name, &one.package.name, &other.package.name);
        bail!("packages `{one}` and `{other}` both have a program called `{name}`");
    }
    Ok(entries)
}

fn named<'a>(mut entries: Vec<Entry<'a>>, name: &str, kind: &str) -> Result<Vec<Entry<'a>>> {
    let known = Vec::from_iter(entries.iter().map(|entry| &*entry.target.name)).join(", ");
    entries.retain(|entry| entry.target.name == name);
    let message = format!("no {kind} is called `{name}`; the workspace has [{known}]");
    ensure!(!entries.is_empty(), WrongCall(message));
    Ok(entries)
}

fn at_path<'a>(workspace: &'a Metadata, path: &str) -> Result<Vec<Entry<'a>>> {
    let Ok(file) = fs::canonicalize(path) else {
        bail!(WrongCall(format!("{path} is not a file")))
    };
    let mut entries = entries(workspace, |target| target.is_bin() || target.is_example());
    entries.retain(|entry| fs::canonicalize(&entry.target.src_path).is_ok_and(|main| main == file));
    let root = &workspace.workspace_root;
    let message = format!("{path} is not the main file of a binary or an example in {root}");
    ensure!(!entries.is_empty(), WrongCall(message));
    Ok(entries)
}
