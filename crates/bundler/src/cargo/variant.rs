//! The program as it is built under a judge's options or with debug assertions.
//!
//! Cargo's calls of rustc are repeated with the options added, for the crates
//! that test them and for those that depend on these. The results are kept
//! beside the plain ones.

use super::record::Record;
use super::Build;
use crate::syntax::CrateId;
use anyhow::{bail, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::BuildHasher;
use std::path::PathBuf;

pub struct Variant {
    /// The options that are on, such as `ONLINE_JUDGE`.
    pub options: Vec<&'static str>,
    /// The crates that are built differently.
    rebuilt: BTreeMap<CrateId, Record>,
}

impl Variant {
    /// Cargo's own build.
    pub const PLAIN: Self = Self { options: Vec::new(), rebuilt: BTreeMap::new() };

    /// Builds the crates that are `named` in the program, of which some are `affected`.
    pub fn new(
        build: &Build,
        options: Vec<&'static str>,
        named: &BTreeSet<CrateId>,
        affected: &BTreeSet<CrateId>,
    ) -> Result<Self> {
        let mut variant = Self { options, rebuilt: BTreeMap::new() };
        variant.visit(build, CrateId::PROGRAM, &mut named.clone(), affected)?;
        Ok(variant)
    }

    pub fn record<'a>(&'a self, build: &'a Build, krate: CrateId) -> &'a Record {
        self.rebuilt.get(&krate).unwrap_or(&build[krate].record)
    }

    /// The file by which others use a crate.
    pub fn file<'a>(&'a self, build: &'a Build, krate: CrateId) -> &'a PathBuf {
        self.record(build, krate).outputs.get("metadata").unwrap_or(&build[krate].file)
    }

    /// What tells rustc to turn the options on. Debug assertions come as a plain
    /// option, since their switch would also bring in `std`'s own checks.
    pub fn flags(&self) -> Vec<String> {
        let mut flags = Vec::from_iter(self.options.iter().map(|option| format!("--cfg={option}")));
        flags.extend(flags.first().map(|_| "--cap-lints=allow".into()));
        flags
    }

    /// Where rustc finds the crates' dependencies.
    pub fn search_paths(&self, build: &Build) -> Vec<String> {
        let plain = build.program().record.call.values("-L").map(|path| format!("-L{path}"));
        let folders = self.rebuilt.values().flat_map(|record| record.call.values("--out-dir="));
        plain.chain(folders.map(|folder| format!("-Ldependency={folder}"))).collect()
    }

    /// The crates that are linked into the program, itself first.
    pub fn linked(&self, build: &Build) -> Vec<CrateId> {
        self.linked_from(build, vec![CrateId::PROGRAM])
    }

    /// Some crates, and all that they bring along.
    pub fn linked_from(&self, build: &Build, mut linked: Vec<CrateId>) -> Vec<CrateId> {
        let mut done = 0;
        while let Some(&krate) = linked.get(done) {
            for (name, &dependency) in &build[krate].dependencies {
                let is_used = !self.record(build, krate).unused.contains(name);
                if is_used && !build[dependency].is_procedural && !linked.contains(&dependency) {
                    linked.push(dependency);
                }
            }
            done += 1;
        }
        linked
    }

    fn visit(
        &mut self,
        build: &Build,
        id: CrateId,
        left: &mut BTreeSet<CrateId>,
        affected: &BTreeSet<CrateId>,
    ) -> Result<()> {
        let krate = &build[id];
        if !left.remove(&id) {
            return Ok(());
        }
        let (mut call, mut stamps) = (krate.record.call.clone(), vec![krate.record.stamp.clone()]);
        for (name, &dependency) in &krate.dependencies {
            self.visit(build, dependency, left, affected)?;
            if let Some(record) = self.rebuilt.get(&dependency) {
                call.arguments
                    .retain(|argument| !argument.starts_with(&format!("--extern={name}=")));
                call.arguments.push(format!("--extern={name}={}", record.metadata()?.display()));
                stamps.push(record.stamp.clone());
            }
        }
        if stamps.len() == 1 && !affected.contains(&id) {
            return Ok(());
        }

        let folder: PathBuf = krate.record.metadata()?.with_extension(self.options.join("+"));
        let stamp = format!("{:x}", rustc_hash::FxBuildHasher.hash_one(stamps));
        let file = folder.join("record");
        if let Some(record) = Record::read(&file).ok().filter(|record| record.stamp == stamp) {
            self.rebuilt.insert(id, record);
            return Ok(());
        }
        fs::create_dir_all(&folder)?;
        call.arguments.retain(|a| !a.starts_with("--out-dir=") && !a.starts_with("--cap-lints="));
        call.arguments.push(format!("--out-dir={}", folder.display()));
        let (mut record, report) = call.run(&[self.flags(), self.search_paths(build)].concat())?;
        if !report.success {
            let error = report.errors().next().and_then(|error| error.rendered);
            let options = self.options.join(" and ");
            bail!(
                "`{}` does not compile with {options}:\n{}",
                krate.name,
                error.unwrap_or(report.stderr).trim()
            );
        }
        record.stamp = stamp;
        record.write(&file)?;
        self.rebuilt.insert(id, record);
        Ok(())
    }
}
