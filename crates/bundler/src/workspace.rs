//! The workspace, and which of its programs to bundle.

use anyhow::{bail, ensure, Context, Result};
use cargo_metadata::{CargoOpt, Metadata, MetadataCommand, Package, Target};
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// The `[package.metadata.bundle]` table.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Settings {
    skip: bool,
    extra_files: Vec<PathBuf>,
}

/// A binary or an example.
pub struct Entry<'a> {
    pub package: &'a Package,
    pub target: &'a Target,
    pub extra_files: Vec<PathBuf>,
    skip: bool,
}

/// A name on the command line that picks no program, or more than one.
#[derive(Debug)]
pub struct WrongCall(pub String);

impl std::fmt::Display for WrongCall {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn read(manifest: Option<&Path>, host: &str) -> Result<Metadata> {
    let mut command = MetadataCommand::new();
    if let Some(manifest) = manifest {
        ensure!(manifest.is_file(), "{} is not a file", manifest.display());
        let manifest = std::path::absolute(manifest)?;
        // Cargo finds its configuration from the current folder.
        command.current_dir(manifest.parent().unwrap_or(&manifest));
        command.manifest_path(manifest);
    }
    command.other_options(["--filter-platform", host].map(String::from));
    let workspace = command.exec()?;
    // `required-features` may bring dependencies that the default ones do not.
    let mut targets = workspace.workspace_packages().into_iter().flat_map(|p| &p.targets);
    if targets.any(|target| !target.required_features.is_empty()) {
        return Ok(command.features(CargoOpt::AllFeatures).exec()?);
    }
    Ok(workspace)
}

/// The programs that were named, or else every binary that is not skipped.
pub fn select<'a>(
    workspace: &'a Metadata,
    bins: &[String],
    examples: &[String],
) -> Result<Vec<Entry<'a>>> {
    let mut chosen = named(entries(workspace, Target::is_bin)?, bins, "binary")?;
    let all_examples = entries(workspace, Target::is_example)?;
    chosen.extend(named(all_examples, examples, "example")?);
    if chosen.is_empty() {
        chosen = entries(workspace, Target::is_bin)?;
        chosen.retain(|entry| !entry.skip);
    }
    let root = &workspace.workspace_root;
    ensure!(!chosen.is_empty(), "{root} has no binary to bundle");
    chosen.sort_by_key(|entry| &entry.target.name);
    for pair in chosen.windows(2) {
        let (name, one, other) = (&pair[0].target.name, pair[0].package, pair[1].package);
        if *name == pair[1].target.name {
            let (one, other) = (&one.name, &other.name);
            bail!("packages `{one}` and `{other}` both have a program called `{name}`");
        }
    }
    Ok(chosen)
}

fn named<'a>(mut entries: Vec<Entry<'a>>, names: &[String], kind: &str) -> Result<Vec<Entry<'a>>> {
    let known: Vec<&str> = entries.iter().map(|entry| &*entry.target.name).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        let known = known.join(", ");
        bail!(WrongCall(format!("no {kind} is called `{name}`; the workspace has [{known}]")));
    }
    entries.retain(|entry| names.contains(&entry.target.name));
    Ok(entries)
}

fn entries(workspace: &Metadata, wanted: fn(&Target) -> bool) -> Result<Vec<Entry<'_>>> {
    let mut entries = Vec::new();
    for package in workspace.workspace_packages() {
        let manifest = package.manifest_path.as_std_path();
        let settings = Option::<Settings>::deserialize(&package.metadata["bundle"])
            .with_context(|| format!("{}: bad [package.metadata.bundle]", manifest.display()))?
            .unwrap_or_default();
        for target in package.targets.iter().filter(|target| wanted(target)) {
            let extras = settings.extra_files.iter().filter(|_| target.is_bin());
            entries.push(Entry {
                package,
                target,
                extra_files: extras.map(|file| manifest.with_file_name(file)).collect(),
                skip: settings.skip,
            });
        }
    }
    Ok(entries)
}
