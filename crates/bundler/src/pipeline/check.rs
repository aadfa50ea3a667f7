//! Compiles an attempt's text, compares it with the Cargo build, and links it.

use super::attempt::{refusal, Attempt, Failure};
use super::evidence::DEBUG;
use crate::cargo::record::{self, code};
use crate::cargo::rustc::{self, Compiled, Rustc};
use crate::cargo::variant::Variant;
use crate::flatten::rewrite::{visit, Within};
use crate::ir::{Location, Module, Unreadable};
use crate::load::Suspect;
use crate::prune::{Hints, Level};
use crate::syntax::{editions, Place, Token, Tokens};
use crate::verify::{self, explain, Rules};
use anyhow::anyhow;
use cargo_metadata::diagnostic::Diagnostic;
use std::collections::BTreeSet;

impl Attempt<'_> {
    /// Compiles and compares the bundle under each set of options. Gives the lints that fire.
    pub fn check(&mut self, hints: &mut Hints) -> Result<BTreeSet<String>, Failure> {
        let (request, evidence) = (self.request, self.evidence);
        let rustc = Rustc::of(&request.build.program().record.call);
        let mut options = match evidence.unreadable {
            None => record::ir_options(rustc.minor),
            Some(_) => vec!["-O", "--emit=metadata"],
        };
        if self.editions().iter().any(|&own| own > request.edition) {
            options.extend(editions::SILENT_CHANGES.iter().flat_map(|lint| ["--force-warn", lint]));
        }
        let mut lints = BTreeSet::new();
        for variant in &evidence.variants {
            let is_debug = variant.options.contains(&DEBUG);
            if is_debug && !self.body.text.contains("debug_assert") {
                continue;
            }
            (request.step)("checking the bundle");
            let compiled = self.compile(&rustc, variant, &options)?;
            if let Some(first) = compiled.errors.first() {
                let is_news = compiled.errors.iter().fold(false, |news, error| {
                    hints.add(
                        &evidence.tree,
                        &self.kept,
                        error,
                        &self.places(error),
                        &self.originals,
                    ) | news
                });
                let message =
                    explain::error(&first.message, &self.places(first), &self.notes.suspects);
                return Err(Failure::Rejected { message, is_news });
            }
            lints.extend(compiled.lints.iter().map(|lint| code(lint).to_owned()));
            let suspects = || self.suspects(&compiled.lints);
            if evidence.unreadable.is_some() {
                suspects().first().map_or(Ok(()), |suspect| Err(refusal(suspect)))?;
            } else if let Some(difference) = self.compare(variant).map_err(Failure::Unreadable)? {
                let other_edition = |place: Place| {
                    let own = request.build[place.file.krate].edition;
                    (own != request.edition).then(|| {
                        editions::reason(
                            own,
                            request.edition,
                            "closures, temporaries and macro rules can",
                        )
                    })
                };
                let mut message = explain::difference(
                    &evidence.tree,
                    &self.kept,
                    &difference,
                    &suspects(),
                    other_edition,
                );
                if !variant.options.is_empty() {
                    message += &format!("\nThis is so with {}.", variant.options.join(" and "));
                }
                // Once inference has its `impl`s, pruning cannot change a `type_name` or a `caller`.
                let reflects = difference.cause.is_some() && difference.at.is_some();
                if reflects && !is_debug && self.level >= Level::AllImpls {
                    return Err(anyhow!(message).into());
                }
                // Few judges turn debug assertions on.
                if !is_debug || self.level < Level::ByName {
                    return Err(Failure::Differs(message));
                }
                self.warnings.push(message);
            }
        }
        Ok(lints)
    }

    fn compile(
        &self,
        rustc: &Rustc,
        variant: &Variant,
        options: &[&str],
    ) -> anyhow::Result<Compiled> {
        let build = self.request.build;
        let mut flags = variant.flags();
        flags.extend(variant.options.is_empty().then(|| "--cap-lints=warn".into()));
        flags.push(format!("--edition={}", self.request.edition));
        flags.extend(options.iter().map(|option| option.to_string()));
        for id in self.outside() {
            flags.push(format!(
                "--extern={}={}",
                build[id].name,
                variant.file(build, id).display()
            ));
        }
        flags
            .extend(variant.search_paths(build).into_iter().filter(|_| !self.outside().is_empty()));
        rustc.compile(
            &format!("{}{}", self.head, self.body.text),
            &self.request.cache.scratch(),
            &flags,
        )
    }

    fn places(&self, diagnostic: &Diagnostic) -> Vec<Place> {
        let offsets = diagnostic
            .spans
            .iter()
            .map(|span| (span.byte_start as usize).saturating_sub(self.head.len()));
        offsets.filter_map(|offset| self.body.place(offset)).collect()
    }

    fn editions(&self) -> Vec<u16> {
        self.parts.iter().map(|part| self.request.build[part.krate].edition).collect()
    }

    /// All kept lines that may mean something else in the bundle.
    fn suspects(&self, lints: &[Diagnostic]) -> Vec<Suspect> {
        let (tree, edition) = (&self.evidence.tree, self.request.edition);
        let downgraded = lints
            .iter()
            .filter(|lint| editions::SILENT_CHANGES.contains(&code(lint)))
            .filter_map(|lint| {
                let (place, since) =
                    (*self.places(lint).first()?, editions::of_lint(code(lint)).unwrap_or(2024));
                let own = self.request.build[place.file.krate].edition;
                (edition < since && since <= own).then(|| Suspect {
                    place,
                    reason: editions::reason(own, edition, &lint.message),
                })
            });
        let upgraded = explain::remaining(tree, &self.kept, &tree.suspects);
        self.notes.suspects.iter().cloned().chain(upgraded).chain(downgraded).collect()
    }

    fn compare(&self, variant: &Variant) -> Result<Option<verify::Difference>, Unreadable> {
        let (build, evidence) = (self.request.build, self.evidence);
        let mut crates = variant.linked(build);
        let cargo = evidence.program(build, variant, &crates, None)?;
        let sources = BTreeSet::from_iter(
            crates.iter().flat_map(|&id| &variant.record(build, id).inputs).map(|path| &**path),
        );
        // An excluded crate brings its own copy of any that is also inlined.
        let outside = variant.linked_from(
            build,
            crates.iter().copied().filter(|id| evidence.tree.excluded.contains(id)).collect(),
        );
        crates.retain(|id| outside.contains(id));
        let module = Module::read(&rustc::ir_file(&self.request.cache.scratch()))?;
        let bundle = evidence.program(build, variant, &crates, Some(module))?;
        let rules = Rules {
            is_own: &|file| sources.contains(file),
            is_in_message: &|at| self.is_in_message(at),
            published: &Vec::from_iter(
                build.ids().filter(|&id| build[id].is_foreign()).map(|id| &*build[id].name),
            ),
            originals: &self.originals,
            editions: &self.editions(),
            edition: self.request.edition,
        };
        Ok(verify::compare(&cargo, &bundle, &rules).err())
    }

    /// Whether the token nearest to a place is in the text of a panic or the like.
    /// Code that is not in the bundle is an excluded crate's, and is as the judge has it.
    fn is_in_message(&self, at: &Location) -> bool {
        let mut nearest = (u32::MAX, true);
        for part in &self.parts {
            visit(&part.tokens, &Within::default(), &mut |t, i, within| {
                if t[i].place.line == at.line && *t[i].place.file.path == *at.file {
                    nearest = nearest.min((t[i].place.column.abs_diff(at.column), within.message));
                }
            });
        }
        nearest.1
    }

    /// Links the bundle if it names foreign symbols, and shows it to the other compiler.
    pub fn link(&mut self, native: Option<Suspect>) -> Result<Vec<String>, Failure> {
        let request = self.request;
        let own = Rustc::of(&request.build.program().record.call);
        let needs_linker = self.evidence.unreadable.is_some()
            || self
                .parts
                .iter()
                .any(|part| names_symbols(&part.tokens, request.build[part.krate].is_foreign()));
        let Some(rustc) = request.checker.or(needs_linker.then_some(&own)) else {
            return Ok(Vec::new());
        };
        if !self.outside().is_empty() {
            // They were not built to be linked, and only their own compiler reads them.
            if rustc.minor != own.minor {
                self.warnings.push(format!(
                    "rustc 1.{} has not seen `{}`, since it cannot read the excluded crates",
                    rustc.minor, request.name
                ));
            }
            return native.map_or(Ok(Vec::new()), |native| Err(refusal(&native)));
        }
        (request.step)("linking the bundle");
        let options = [
            "-Cdebug-assertions=off",
            if needs_linker { "--emit=link" } else { "--emit=metadata" },
        ];
        let (variants, option) =
            (&self.evidence.variants, request.judge.and_then(|judge| judge.option));
        let variant = variants.iter().find(|variant| variant.options == option.as_slice());
        let compiled = self.compile(rustc, variant.unwrap_or(&variants[0]), &options)?;
        match (compiled.errors.first(), &native) {
            (Some(error), Some(native)) if error.spans.is_empty() => Err(refusal(native)),
            (Some(error), _) => {
                let text = error
                    .rendered
                    .as_ref()
                    .filter(|_| error.spans.is_empty())
                    .unwrap_or(&error.message);
                Err(anyhow!(
                    "{} (rustc 1.{})",
                    explain::error(text.trim(), &self.places(error), &[]),
                    rustc.minor
                )
                .into())
            }
            (None, _) => Ok(compiled.lints.iter().map(|lint| code(lint).to_owned()).collect()),
        }
    }
}

/// Whether code may name a symbol that only the linker can find: in `extern "C" { … }`
/// or in assembly. A published crate's inline assembly is trusted.
fn names_symbols(t: &[Token], is_published: bool) -> bool {
    let mut found = false;
    t.walk(&mut |t, i| {
        found |= match t[i].text {
            "extern" => t.text(i + 1) != "crate" && t.text(i + 1) != "fn" && t.text(i + 2) != "fn",
            "asm" => !is_published,
            word => word == "global_asm",
        };
    });
    found
}
