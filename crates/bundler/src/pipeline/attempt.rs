//! One try at a bundle: prune, flatten, print and check.

use super::evidence::Evidence;
use super::{Bundle, Request};
use crate::emit::{self, licence, shorten, Text};
use crate::flatten::{self, Notes, Part};
use crate::ir::Unreadable;
use crate::judges;
use crate::load::Suspect;
use crate::prune::{self, Hints, Keep, Kept, Level};
use crate::syntax::items::Role;
use crate::syntax::{editions, CrateId, Tokens};
use crate::verify::systems::Systems;
use anyhow::anyhow;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

pub enum Failure {
    /// It does not compile. `is_news` says that the errors gave new hints.
    Rejected {
        message: String,
        is_news: bool,
    },
    Differs(String),
    Unreadable(Unreadable),
    /// Pruning less would not help.
    Final(anyhow::Error),
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::Final(error)
    }
}

pub fn refusal(Suspect { place, reason }: &Suspect) -> Failure {
    Failure::Final(anyhow!("{place}: {reason}"))
}

pub struct Attempt<'a> {
    pub request: &'a Request<'a>,
    pub evidence: &'a Evidence,
    pub level: Level,
    pub kept: Kept,
    pub parts: Vec<Part>,
    pub notes: Notes,
    pub head: String,
    pub body: Text,
    /// What each shortened name stands for.
    pub originals: BTreeMap<&'static str, &'static str>,
    pub warnings: Vec<String>,
}

impl<'a> Attempt<'a> {
    pub fn new(request: &'a Request, evidence: &'a Evidence, hints: &Hints, level: Level) -> Self {
        (request.step)(if level == Level::Bold { "pruning" } else { "pruning less" });
        let mut kept = prune::run(request.build, &evidence.tree, &evidence.facts, hints, level);
        let (parts, mut notes) = flatten::run(request.build, &evidence.tree, &kept, request.root);
        notes.suspects.append(&mut kept.suspects);
        let obstacles = kept
            .nodes
            .keys()
            .map(|&id| &evidence.tree[id])
            .filter(|node| !node.is_for_other_target);
        notes.faults.extend(
            obstacles
                .filter_map(|node| node.obstacle.clone())
                .map(|(place, reason)| Suspect { place, reason }),
        );
        let head = format!("// {}, bundled for Rust edition {}.\n", request.name, request.edition);
        Self {
            request,
            evidence,
            level,
            kept,
            parts,
            notes,
            head,
            body: Text::default(),
            originals: BTreeMap::new(),
            warnings: Vec::new(),
        }
    }

    pub fn run(&mut self, hints: &mut Hints, may_shorten: bool) -> Result<Bundle, Failure> {
        let (request, evidence) = (self.request, self.evidence);
        if let Some(Suspect { place, reason }) = self.notes.faults.first() {
            let message = format!("{place}: {reason}");
            return Err(if self.level == Level::Bold {
                anyhow!(message).into()
            } else {
                Failure::Rejected { message, is_news: false }
            });
        }
        self.print(may_shorten)?;
        let is_for_windows = request.judge.is_some_and(|judge| judge.is_windows);
        if let Some(missing) = is_for_windows.then(|| self.systems().missing_on_windows()).flatten()
        {
            return Err(refusal(&missing));
        }
        // Pruning less would only add to it, so the user need not wait for the compiler.
        if !request.fits(self.size()) {
            return Ok(self.finish(false));
        }

        let mut lints = self.check(hints)?;
        self.warnings.extend(self.systems().warnings());
        lints.extend(self.link(self.systems().native_library())?);
        // Lints still fire on a field that nothing reads, say, or on a stub's parameters.
        lints.retain(|code| {
            code.starts_with(char::is_lowercase) && !editions::is_off_by_default(code)
        });
        if !lints.is_empty() {
            self.head += &format!("#![allow({})]\n", Vec::from_iter(lints).join(", "));
            // That moves every line, and nothing else.
            if self.body.text.contains("line!") {
                self.check(hints)?;
            }
        }
        if let Some(Unreadable(reason)) = &evidence.unreadable {
            self.warnings.push(format!(
                "cannot read this rustc's LLVM IR ({reason}), so `{}` is pruned only by name, \
                 and is not checked against the Cargo build",
                request.name
            ));
        }
        Ok(self.finish(evidence.unreadable.is_none()))
    }

    fn systems(&self) -> Systems<'_> {
        Systems { build: self.request.build, tree: &self.evidence.tree, kept: &self.kept }
    }

    fn size(&self) -> usize {
        self.head.len() + self.body.text.len()
    }

    /// Prints the parts, with short names if they may help and are needed.
    fn print(&mut self, may_shorten: bool) -> anyhow::Result<()> {
        let (request, build) = (self.request, self.request.build);
        let crates = Vec::from_iter(self.parts.iter().map(|part| part.krate));
        let notices = licence::notices(build, &crates, &mut self.warnings)?;
        // Other people's crates are there to be compiled, not read.
        let print = |parts: &[Part]| {
            emit::print(parts, |krate| request.minify || build[krate].is_foreign(), &notices)
        };
        self.body = print(&self.parts);
        // Room is left for the line of allowed lints.
        let is_too_large = self.size() + 200 > judges::limit(request.judge);
        if may_shorten
            && request.minify
            && is_too_large
            && self.evidence.unreadable.is_none()
            && self.outside().is_empty()
        {
            let (outside, taken) = self.outside_names();
            self.originals = shorten::run(&mut self.parts, &outside, &taken);
            self.body = print(&self.parts);
        }
        Ok(())
    }

    fn finish(&mut self, is_checked: bool) -> Bundle {
        let build = self.request.build;
        let is_named = |id: &CrateId| {
            self.parts.iter().any(|part| part.tokens.holds(|token| token.text == build[*id].name))
        };
        let outside = self.outside().into_iter().filter(is_named);
        Bundle {
            outside: outside.map(|id| build[id].package.name.clone()).collect(),
            head: take(&mut self.head),
            body: take(&mut self.body),
            is_checked,
            warnings: take(&mut self.warnings),
        }
    }

    /// The methods that may be `std`'s, and all the words in the Cargo build's symbols.
    fn outside_names(&self) -> (BTreeSet<&'static str>, BTreeSet<&'static str>) {
        let (tree, facts) = (&self.evidence.tree, &self.evidence.facts);
        let mut outside = facts.outside_functions.clone();
        for (&id, &kind) in &self.kept.nodes {
            let is_run = tree[id].role == Role::Function
                && kind == Keep::Seen
                && !tree[id].header().holds(|token| token.text == "const");
            tree[id].tokens.walk(&mut |t, i| {
                let is_method = t.back(i, 1) == "." && matches!(t.text(i + 1), "(" | "::");
                outside.extend((is_method && !is_run).then_some(t[i].text));
            });
        }
        (outside, facts.short_words.clone())
    }

    /// The excluded crates that the bundle may name.
    pub fn outside(&self) -> BTreeSet<CrateId> {
        let (build, tree) = (self.request.build, &self.evidence.tree);
        let dependencies =
            self.parts.iter().flat_map(|part| build[part.krate].dependencies.values());
        dependencies.copied().filter(|id| tree.excluded.contains(id)).collect()
    }
}
