//! The crates of one program, as Cargo really builds them.

use super::cache::Cache;
use super::package::{Package, Requirement, Source};
use super::record::Record;
use super::workspace::Entry;
use super::{process, wrapper};
use crate::syntax::CrateId;
use anyhow::{bail, Context, Result};
use cargo_metadata::{Artifact, BuildScript, Message};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub struct Build {
    /// The program is first.
    crates: Vec<Crate>,
    /// What `rustc --print cfg` says of this machine.
    pub host_options: BTreeSet<String>,
    /// Whether the user has named the judge.
    pub is_for_judge: bool,
}

pub struct Crate {
    pub name: String,
    pub package: Package,
    pub root: PathBuf,
    pub edition: u16,
    /// Its features and other options, spelled as `rustc --print cfg` does.
    pub options: BTreeSet<String>,
    pub features: Vec<String>,
    /// Direct dependencies, by the name this crate knows them by.
    pub dependencies: BTreeMap<String, CrateId>,
    pub is_procedural: bool,
    /// Empty for a procedural macro.
    pub record: Record,
    /// Its metadata, or a procedural macro's library.
    pub(super) file: PathBuf,
    /// Its build script.
    script: Option<PathBuf>,
}

impl Crate {
    /// Whether it came from a registry or a repository, not from a local path.
    pub fn is_foreign(&self) -> bool {
        self.package.source != Source::Path
    }

    pub fn env(&self) -> &BTreeMap<String, String> {
        &self.record.call.env
    }
}

impl Index<CrateId> for Build {
    type Output = Crate;

    fn index(&self, id: CrateId) -> &Crate {
        &self.crates[id.0]
    }
}

impl Build {
    /// Has Cargo check a program, with some options about features.
    pub fn new(entry: Entry, features: &[String], cache: &Cache) -> Result<Self> {
        let messages = check(entry, features, cache)?;
        messages.graph(entry).or_else(|_| {
            // Cargo trusts outputs whose record is gone.
            cache.clear()?;
            check(entry, features, cache)?.graph(entry)
        })
    }

    pub fn ids(&self) -> impl Iterator<Item = CrateId> {
        (0..self.crates.len()).map(CrateId)
    }

    pub fn program(&self) -> &Crate {
        &self[CrateId::PROGRAM]
    }

    /// A crate, and all that it depends on.
    pub fn below(&self, id: CrateId) -> BTreeSet<CrateId> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![id]);
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(self[id].dependencies.values());
            }
        }
        found
    }

    /// Whether a crate is published, even if a `[patch]` takes it from a local path.
    pub fn is_someone_elses(&self, id: CrateId) -> bool {
        let mut users =
            self.ids().filter(|&user| self[user].dependencies.values().any(|&used| used == id));
        self[id].is_foreign()
            || users.any(|user| {
                let mut requirements = self[user].package.requirements().into_iter();
                let is_by_path = |line: &Requirement| {
                    line.details.detail().is_some_and(|detail| detail.path.is_some())
                };
                requirements
                    .any(|line| line.package() == self[id].package.name && !is_by_path(&line))
            })
    }

    /// Every file that the build read, as far as Cargo and rustc tell.
    pub fn inputs(&self) -> impl Iterator<Item = PathBuf> + '_ {
        self.crates.iter().flat_map(|krate| {
            let named =
                [&krate.root, &krate.package.manifest_path].into_iter().chain(&krate.script);
            named.flat_map(fs::canonicalize).chain(krate.record.inputs.iter().cloned())
        })
    }
}

#[derive(Default)]
struct Messages {
    artifacts: Vec<Artifact>,
    scripts: Vec<BuildScript>,
}

fn check(Entry { package, target }: Entry, features: &[String], cache: &Cache) -> Result<Messages> {
    let folder = package.manifest_path.with_file_name("").into_std_path_buf();
    let config = cargo_config2::Config::load_with_cwd(&folder).ok();
    let own_wrapper = config.and_then(|config| config.build.rustc_wrapper);
    let own_wrapper = own_wrapper.filter(|path| !path.as_os_str().is_empty());

    let mut cargo = process::cargo(&folder);
    cargo.args(["check", "--release", "--quiet", "--message-format=json-render-diagnostics"]);
    cargo.args(["--manifest-path", package.manifest_path.as_str(), "--package", &package.id.repr]);
    cargo.args([&format!("--{}", target.kind[0]), &target.name]);
    cargo.args(["--features", &target.required_features.join(",")]).args(features);
    cargo.arg("--target-dir").arg(cache.builds()).env("CARGO_BUILD_BUILD_DIR", cache.builds());
    cargo.env("RUSTC_WRAPPER", env::current_exe()?).env("TMPDIR", cache.scratch());
    cargo.env(
        wrapper::ROLE,
        own_wrapper.map_or("alone".into(), |path| format!("with {}", path.display())),
    );

    let mut messages = Messages::default();
    for message in Message::parse_stream(process::stdout(&mut cargo)?.as_bytes()) {
        match message? {
            Message::CompilerArtifact(artifact) => messages.artifacts.push(artifact),
            Message::BuildScriptExecuted(script) => messages.scripts.push(script),
            _ => {}
        }
    }
    Ok(messages)
}

impl Messages {
    fn graph(&self, Entry { package, target }: Entry) -> Result<Build> {
        let is_program = |a: &&Artifact| a.package_id == package.id && a.target.kind == target.kind;
        let program = self.artifacts.iter().find(is_program).context("Cargo did not build it")?;
        let (mut artifacts, mut crates) = (vec![program], Vec::new());
        while let Some(artifact) = artifacts.get(crates.len()) {
            let mut krate = self.describe(artifact)?;
            let externs =
                krate.record.call.values("--extern=").filter_map(|value| value.split_once('='));
            for (name, file) in externs {
                let wrote_it = |a: &&Artifact| a.filenames.iter().any(|own| own == Path::new(file));
                let Some(artifact) = self.artifacts.iter().find(wrote_it) else {
                    bail!("Cargo did not say which crate {file} is");
                };
                let known = artifacts.iter().position(|known| std::ptr::eq(*known, artifact));
                let name = name.rsplit(':').next().unwrap_or(name);
                krate.dependencies.insert(name.into(), CrateId(known.unwrap_or(artifacts.len())));
                artifacts.extend(known.is_none().then_some(artifact));
            }
            crates.push(krate);
        }

        let call = &crates[0].record.call;
        let mut print = call.compiler();
        print
            .args(["-O", "--print=cfg"])
            .args(call.values("--target=").map(|t| format!("--target={t}")));
        let host_options = process::stdout(&mut print)?.lines().map(String::from).collect();
        Ok(Build { crates, host_options, is_for_judge: false })
    }

    fn describe(&self, artifact: &Artifact) -> Result<Crate> {
        let target = &artifact.target;
        let mut record = Record::default();
        if !target.is_proc_macro() {
            let mut files = artifact.filenames.iter();
            let metadata = files.find(|file| file.extension() == Some("rmeta"));
            record =
                Record::read(&Record::path(metadata.context("Cargo named no metadata")?.as_ref()))?;
        }
        let out_dir = record.call.env.get("OUT_DIR").cloned();
        let script =
            self.scripts.iter().find(|script| out_dir.as_deref() == Some(script.out_dir.as_str()));
        record.call.env.extend(script.into_iter().flat_map(|script| script.env.clone()));
        let options = record.call.values("--cfg=").map(|option| match option.split_once('=') {
            Some((name, value)) => format!("{}={}", name.trim(), value.trim()),
            None => option.trim().to_owned(),
        });
        let is_script =
            |a: &&Artifact| a.package_id == artifact.package_id && a.target.is_custom_build();
        Ok(Crate {
            name: target.name.replace('-', "_"),
            package: Package::new(&artifact.package_id.repr, artifact.manifest_path.clone().into()),
            root: target.src_path.clone().into(),
            edition: target.edition.as_str().parse()?,
            options: options.collect(),
            features: artifact.features.clone(),
            dependencies: BTreeMap::new(),
            file: artifact.filenames.first().map(PathBuf::from).unwrap_or_default(),
            is_procedural: target.is_proc_macro(),
            script: self.artifacts.iter().find(is_script).map(|a| a.target.src_path.clone().into()),
            record,
        })
    }
}
