//! The crates of one program, as Cargo really builds them.
//!
//! `cargo metadata` merges features over the whole workspace and runs no build
//! script, so it only supplies the edges. The rest is read off a `cargo check`
//! of this one program: features and build-script `cfg`s from its messages,
//! and the value of each `env!` from the dep-info files that rustc leaves.

use crate::predicate::is_the_judges;
use crate::rustc::stdout;
use crate::workspace::Entry;
use anyhow::{Context, Result};
use cargo_metadata::{
    Artifact, BuildScript, DependencyKind, Message, Metadata, Package, PackageId, Target,
};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

pub struct Crate<'a> {
    pub package: &'a Package,
    pub name: String,
    pub root: PathBuf,
    pub edition: u16,
    /// The options that hold, spelled as `rustc --print cfg` does.
    pub cfg: BTreeSet<String>,
    pub env: BTreeMap<String, String>,
    /// Direct dependencies, by the name this crate knows them by.
    pub deps: BTreeMap<String, usize>,
    /// What `cargo check` made of it.
    pub built: Option<PathBuf>,
    pub obstacle: Option<Obstacle>,
}

/// Why a crate cannot be inlined.
#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    ProceduralMacro,
    NativeLibrary,
}

impl Crate<'_> {
    /// Whether it came from a registry or a repository, not from a local path.
    pub fn is_foreign(&self) -> bool {
        self.package.source.is_some()
    }

    /// Whether `name` is a dependency that only other targets have.
    pub fn lacks(&self, name: &str) -> bool {
        let mut conditional = self
            .package
            .dependencies
            .iter()
            .filter(|dep| dep.target.is_some() && dep.kind == DependencyKind::Normal);
        conditional.any(|dep| dep.rename.as_ref().unwrap_or(&dep.name).replace('-', "_") == name)
            && !self.deps.contains_key(name)
    }
}

/// Whether crate `from` is `to` or depends on it, however indirectly.
pub fn sees(crates: &[Crate], from: usize, to: usize) -> bool {
    from == to || crates[from].deps.values().any(|&dep| sees(crates, dep, to))
}

/// The program is crate 0.
pub fn resolve<'a>(
    workspace: &'a Metadata,
    entry: &Entry<'a>,
    host: &str,
) -> Result<Vec<Crate<'a>>> {
    let cargo = |arguments: &[&str]| {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        let (package, target) = (entry.package, entry.target);
        cargo.current_dir(package.manifest_path.with_file_name(""));
        cargo.args(arguments).arg("--quiet");
        cargo.args(["--manifest-path", package.manifest_path.as_str()]);
        cargo.args(["--target-dir", workspace.target_directory.as_str()]);
        cargo.args(["--package", &package.id.repr]);
        cargo.args([&format!("--{}", target.kind[0]), &target.name]);
        cargo.args(["--features", &target.required_features.join(",")]);
        // Naming the target sets the program's crates apart from build tools.
        cargo.args(["--target", host]);
        cargo
    };
    let json = "--message-format=json-render-diagnostics";
    let messages = stdout(&mut cargo(&["check", "--release", json]))?;
    let mut graph =
        Graph { workspace, artifacts: Vec::new(), scripts: Vec::new(), crates: Vec::new() };
    let shipped = |path: &str| path.split(['/', '\\']).rev().take(6).any(|p| p == host);
    for message in Message::parse_stream(messages.as_bytes()) {
        match message? {
            Message::CompilerArtifact(artifact) => {
                let shipped = artifact.filenames.iter().any(|file| shipped(file.as_str()));
                if shipped || artifact.target.is_proc_macro() {
                    graph.artifacts.push(artifact);
                }
            }
            Message::BuildScriptExecuted(script) if shipped(script.out_dir.as_str()) => {
                graph.scripts.push(script);
            }
            _ => {}
        }
    }
    graph.add(entry.package, entry.target)?;

    // What else the program's `cfg` holds came from `rustflags`, for all crates.
    let printed = stdout(cargo(&["rustc", "--profile=check"]).args(["--", "--print=cfg"]))?;
    let own = graph.crates[0].cfg.clone();
    let flags = printed.lines().filter(|option| !own.contains(*option));
    let flags = flags.filter(|option| !is_the_judges(option));
    for krate in &mut graph.crates {
        krate.cfg.extend(flags.clone().map(String::from));
    }
    Ok(graph.crates)
}

struct Graph<'a> {
    workspace: &'a Metadata,
    artifacts: Vec<Artifact>,
    scripts: Vec<BuildScript>,
    crates: Vec<Crate<'a>>,
}

impl<'a> Graph<'a> {
    fn add(&mut self, package: &'a Package, target: &Target) -> Result<usize> {
        let index = self.crates.len();
        self.crates.push(self.describe(package, target)?);
        if self.crates[index].obstacle.is_some() {
            return Ok(index);
        }
        let nodes = self.workspace.resolve.iter().flat_map(|r| &r.nodes);
        let edges = nodes.filter(|n| n.id == package.id).flat_map(|n| &n.deps);
        let applies = |kind| {
            kind == DependencyKind::Normal
                || kind == DependencyKind::Development && target.is_example()
        };
        let edges = edges.filter(|edge| edge.dep_kinds.iter().any(|info| applies(info.kind)));
        let mut edges: Vec<_> = edges.map(|edge| (edge.name.clone(), &edge.pkg)).collect();
        if let (0, Some(own)) = (index, self.library(&package.id)) {
            edges.insert(0, (own.name.replace('-', "_"), &package.id));
        }
        for (name, id) in edges {
            let Some(library) = self.library(id) else {
                continue;
            };
            let known = (1..self.crates.len()).find(|&i| self.crates[i].package.id == *id);
            let dep = known.map_or_else(|| self.add(&self.workspace[id], &library), Ok)?;
            self.crates[index].deps.insert(name, dep);
        }
        Ok(index)
    }

    /// A package's library, if this build has it.
    fn library(&self, id: &PackageId) -> Option<Target> {
        let built = self.artifacts.iter().filter(|a| a.package_id == *id);
        let mut targets = built.map(|artifact| &artifact.target);
        let library = targets.find(|t| !(t.is_bin() || t.is_example() || t.is_custom_build()));
        library.cloned()
    }

    fn describe(&self, package: &'a Package, target: &Target) -> Result<Crate<'a>> {
        let mut built = self.artifacts.iter().filter(|a| a.package_id == package.id);
        let artifact = built.find(|a| a.target.name == target.name && a.target.kind == target.kind);
        let artifact = artifact.with_context(|| format!("Cargo did not build {}", target.name))?;
        let script = self.scripts.iter().find(|s| s.package_id == package.id);
        let features = artifact.features.iter().map(|f| format!("feature={f:?}"));
        let options = script.iter().flat_map(|script| &script.cfgs);
        let options = options.map(|option| match option.split_once('=') {
            Some((name, value)) => format!("{}={}", name.trim(), value.trim()),
            None => option.trim().to_owned(),
        });
        let mut files = artifact.filenames.iter();
        let metadata = files.find(|file| file.extension() == Some("rmeta"));
        let name = target.name.replace('-', "_");

        let mut env = package_env(package, &name);
        env.extend(script.iter().flat_map(|script| script.env.clone()));
        env.extend(script.map(|script| ("OUT_DIR".into(), script.out_dir.to_string())));
        if let Some(file) = metadata {
            let stem = file.file_stem().and_then(|stem| stem.strip_prefix("lib"));
            let path = file.with_file_name(format!("{}.d", stem.unwrap_or_default()));
            let info = fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?;
            env.extend(info.lines().filter_map(env_dep));
        }
        let obstacle = if target.is_proc_macro() {
            Some(Obstacle::ProceduralMacro)
        } else if script.is_some_and(|script| !script.linked_libs.is_empty()) {
            Some(Obstacle::NativeLibrary)
        } else {
            None
        };
        Ok(Crate {
            package,
            name,
            root: target.src_path.clone().into(),
            edition: target.edition.as_str().parse()?,
            cfg: features.chain(options).collect(),
            env,
            deps: BTreeMap::new(),
            built: metadata.or(artifact.filenames.first()).map(PathBuf::from),
            obstacle,
        })
    }
}

/// Cargo's variables, for code that only another target compiles.
fn package_env(package: &Package, name: &str) -> BTreeMap<String, String> {
    let version = &package.version;
    let or_empty = |field: &Option<String>| field.clone().unwrap_or_default();
    let variables = [
        ("CRATE_NAME", name.to_owned()),
        ("MANIFEST_DIR", package.manifest_path.with_file_name("").into()),
        ("PKG_NAME", package.name.to_string()),
        ("PKG_VERSION", version.to_string()),
        ("PKG_VERSION_MAJOR", version.major.to_string()),
        ("PKG_VERSION_MINOR", version.minor.to_string()),
        ("PKG_VERSION_PATCH", version.patch.to_string()),
        ("PKG_VERSION_PRE", version.pre.to_string()),
        ("PKG_AUTHORS", package.authors.join(":")),
        ("PKG_DESCRIPTION", or_empty(&package.description)),
        ("PKG_HOMEPAGE", or_empty(&package.homepage)),
        ("PKG_LICENSE", or_empty(&package.license)),
        ("PKG_REPOSITORY", or_empty(&package.repository)),
    ];
    variables.map(|(k, v)| (format!("CARGO_{k}"), v)).into()
}

/// Reads a dep-info line such as `# env-dep:NAME=two\nlines`.
fn env_dep(line: &str) -> Option<(String, String)> {
    let (name, value) = line.strip_prefix("# env-dep:")?.split_once('=')?;
    let unescape = |part: &str| part.replace(r"\n", "\n").replace(r"\r", "\r");
    let parts: Vec<_> = value.split(r"\\").map(unescape).collect();
    Some((name.to_owned(), parts.join("\\")))
}
