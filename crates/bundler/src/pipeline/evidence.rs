//! The program's source, and what its builds show of it.

use super::Request;
use crate::cargo::variant::Variant;
use crate::cargo::Build;
use crate::ir::{Module, Program, Unreadable};
use crate::judges::JUDGE_OPTIONS;
use crate::load::{self, Tree};
use crate::prune::{self, Facts, Hints, Level};
use crate::syntax::CrateId;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

pub const DEBUG: &str = "debug_assertions";

pub struct Evidence {
    pub tree: Tree,
    pub facts: Facts,
    /// Cargo's own build is first.
    pub variants: Vec<Variant>,
    /// Why the IR cannot be used, if it cannot.
    pub unreadable: Option<Unreadable>,
    modules: BTreeMap<PathBuf, Rc<Module>>,
}

impl Evidence {
    pub fn gather(
        request: &Request,
        excluded: &BTreeSet<CrateId>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let build = request.build;
        (request.step)("reading the sources");
        let variants = vec![Variant::PLAIN];
        let tree = load::run(build, &variants, excluded, request.edition)?;
        let mut evidence = Self {
            facts: Facts::new(build, &tree),
            tree,
            variants,
            unreadable: None,
            modules: BTreeMap::new(),
        };
        evidence.learn(build, 0);

        let mut sets = vec![Vec::new()];
        for option in JUDGE_OPTIONS {
            let affected = evidence.testing(&[option]);
            if !affected.is_empty() {
                sets.push(vec![option]);
                evidence.add(request, vec![option], &affected, warnings)?;
            }
        }
        // Most crates have a `debug_assert!` somewhere, but few in code that is kept.
        let mut affected = BTreeSet::new();
        while evidence.unreadable.is_none() {
            let kept =
                prune::run(build, &evidence.tree, &evidence.facts, &Hints::default(), Level::Bold);
            let mut wanted = &evidence.testing(&[DEBUG]) | &kept.asserting;
            wanted.retain(|krate| kept.has(evidence.tree.roots[krate]));
            if wanted.is_subset(&affected) {
                break;
            }
            affected.extend(wanted);
            evidence.variants.retain(|variant| !variant.options.contains(&DEBUG));
            for set in &sets {
                let affected = &evidence.testing(set) | &affected;
                evidence.add(request, [&set[..], &[DEBUG]].concat(), &affected, warnings)?;
            }
        }

        // Code under an option may call procedural macros that the plain build does not.
        let is_new = |variant: &Variant, id| {
            variant.record(build, id).expansions.iter().any(|call| {
                !build[id].record.expansions.iter().any(|known| known.site == call.site)
            })
        };
        if evidence.variants.iter().any(|variant| build.ids().any(|id| is_new(variant, id))) {
            evidence.tree = load::run(build, &evidence.variants, excluded, request.edition)?;
            evidence.facts = Facts::new(build, &evidence.tree);
            (0..evidence.variants.len()).for_each(|i| evidence.learn(build, i));
        }
        Ok(evidence)
    }

    /// The crates that test any of these options.
    fn testing(&self, options: &[&str]) -> BTreeSet<CrateId> {
        self.tree
            .tested_options
            .iter()
            .filter(|(_, option)| options.contains(option))
            .map(|tested| tested.0)
            .collect()
    }

    fn add(
        &mut self,
        request: &Request,
        options: Vec<&'static str>,
        affected: &BTreeSet<CrateId>,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        (request.step)(&format!("building with {}", options.join(" and ")));
        let is_the_judges = request.judge.and_then(|judge| judge.option).as_slice() == options;
        match Variant::new(
            request.build,
            options,
            &self.tree.roots.keys().copied().collect(),
            affected,
        ) {
            Ok(variant) => {
                self.variants.push(variant);
                self.learn(request.build, self.variants.len() - 1);
            }
            Err(error) if is_the_judges => return Err(error),
            Err(error) => warnings.push(error.to_string()),
        }
        Ok(())
    }

    fn learn(&mut self, build: &Build, index: usize) {
        let variant = &self.variants[index];
        let linked = variant.linked(build);
        for &id in &linked {
            let Some(file) = variant.record(build, id).outputs.get("llvm-ir") else { continue };
            // A variant that is built again has the same file.
            if id == CrateId::PROGRAM
                || !self.modules.contains_key(file)
                || variant.record(build, id).stamp != build[id].record.stamp
            {
                match Module::read(file) {
                    Ok(module) => _ = self.modules.insert(file.clone(), module.into()),
                    Err(reason) => self.unreadable = Some(reason),
                }
            }
        }
        let functions =
            self.program(build, variant, &linked, None).map(|program| program.functions());
        self.facts.add(&self.tree, functions.as_deref().unwrap_or_default());
        self.facts.linked.extend(linked.iter().filter(|_| !variant.options.contains(&DEBUG)));
        self.unreadable = self.unreadable.take().or(functions.err());
    }

    /// The IR of some crates, after that of a bundle if one is given.
    pub fn program(
        &self,
        build: &Build,
        variant: &Variant,
        crates: &[CrateId],
        bundle: Option<Module>,
    ) -> Result<Program, Unreadable> {
        let modules = crates.iter().map(|&id| {
            let file = variant.record(build, id).outputs.get("llvm-ir");
            file.and_then(|file| self.modules.get(file).cloned())
                .ok_or(Unreadable("rustc wrote none".into()))
        });
        Program::new(
            bundle
                .map(|module| Ok(module.into()))
                .into_iter()
                .chain(modules)
                .collect::<Result<_, _>>()?,
        )
    }
}
