//! What the kept code needs from one system or another.

use crate::cargo::Build;
use crate::flatten::rewrite::{rewrite, Edit, Within};
use crate::load::resolve::{segments, Route, Step, NAMESPACES};
use crate::load::{options, settle, NodeId, Suspect, Tree};
use crate::prune::{Keep, Kept};
use crate::syntax::cfg::{self, Predicate::Known};
use crate::syntax::items::Role;
use crate::syntax::{attributes, leak, lexer, CrateId, Token, Tokens};
use std::collections::BTreeSet;

pub struct Systems<'a> {
    pub build: &'a Build,
    pub tree: &'a Tree,
    pub kept: &'a Kept,
}

impl Systems<'_> {
    /// The paths in a node's tokens that have several segments, or that it imports.
    fn paths(&self, id: NodeId, t: &[Token]) -> Vec<Vec<Token>> {
        let mut paths =
            Vec::from_iter(self.tree[id].import.iter().map(|import| import.path.clone()));
        if matches!(self.tree[id].role, Role::Use | Role::Import | Role::Macro)
            || self.kept.nodes[&id] == Keep::Stub
        {
            return paths;
        }
        let is_own = !self.build[self.tree[id].krate].is_foreign();
        let t = rewrite(t, &Within::default(), &mut |t, i, _| {
            // Nothing says how far a `cfg` in a macro's arguments reaches.
            let is_configured = is_own && t.is_call(i) && settle::is_needed(t.inside(i + 2));
            is_configured.then(|| Edit::Replace(3, Vec::new()))
        });
        t.walk(&mut |t, i| {
            if t.is_name(i)
                && t.text(i + 1) == "::"
                && (t.back(i, 1) != "::" || t.starts_path(i - 1))
            {
                let length = t[i..]
                    .chunks(2)
                    .take_while(|pair| pair[0].is_name() && pair.text(1) == "::")
                    .count();
                paths.push(segments(&t[i..t.len().min(i + 2 * length + 1)]));
            }
        });
        paths
    }

    /// Whether a crate has a dependency of this name that Cargo did not build here.
    fn is_absent(&self, krate: CrateId, name: &str) -> bool {
        let mut requirements = self.build[krate].package.requirements().into_iter();
        !self.build[krate].dependencies.contains_key(name)
            && requirements
                .any(|line| line.platform.is_some() && line.key.replace('-', "_") == name)
    }

    /// What other targets would miss: dependencies that Cargo did not build, and
    /// modules that cannot be read.
    pub fn warnings(&self) -> Vec<String> {
        let (mut warnings, mut named) = (Vec::new(), BTreeSet::new());
        for (&id, &kind) in &self.kept.nodes {
            let node = &self.tree[id];
            warnings
                .extend(node.obstacle.iter().map(|(place, reason)| format!("{place}: {reason}")));
            // A published crate's other systems are not the user's concern.
            if (kind == Keep::Unseen || node.is_for_other_target)
                && !self.build[node.krate].is_foreign()
            {
                for first in self
                    .paths(id, &node.tokens)
                    .iter()
                    .filter_map(|path| path.iter().find(|token| token.text != "::"))
                {
                    if named.insert(first.text) && self.is_absent(node.krate, first.name()) {
                        warnings.push(format!(
                            "{}: `{}` is for another target and is not in the bundle",
                            first.place, first.text
                        ));
                    }
                }
            }
        }
        warnings
    }

    /// The first function of a native library that the bundle declares.
    pub fn native_library(&self) -> Option<Suspect> {
        self.kept.nodes.keys().find_map(|&id| {
            let (node, krate) = (&self.tree[id], &self.build[self.tree[id].krate]);
            let mut place = None;
            node.tokens.walk(&mut |t, i| {
                let is_block =
                    t[i].text == "extern" && (t.text(i + 1) == "{" || t.text(i + 2) == "{");
                let is_linked =
                    attributes::at(t, i).is_some_and(|open| t.inside(open).text(0) == "link");
                place = place
                    .or((is_linked || is_block && krate.record.call.values("-l").count() > 0)
                        .then_some(t[i].place));
            });
            let reason = format!(
                "crate `{}` links a native library, which one source file cannot hold",
                krate.package.name
            );
            Some(Suspect { place: place.filter(|_| !node.is_for_other_target)?, reason })
        })
    }

    /// The first line that Windows would compile, and that names what Windows lacks.
    pub fn missing_on_windows(&self) -> Option<Suspect> {
        let (tree, crates) = (self.tree, self.crates_on_windows());
        let exists = |id: NodeId| {
            let is_off = |t| cfg::reduce(t, &options::on_windows) == Known(false);
            crates.contains(&tree[id].krate)
                && tree.lineage(id).all(|up| !tree[up].conditions().any(is_off))
        };
        let is_open = |route: &Route| {
            route.node().is_none_or(exists)
                && route.steps.iter().all(|step| !matches!(*step, Step::Node(id) if !exists(id)))
        };
        for &id in self.kept.nodes.keys().filter(|&&id| exists(id)) {
            for path in self.paths(id, &settle::code(&tree[id].tokens, &options::on_windows)) {
                let Some(first) = path.iter().find(|token| token.text != "::") else { continue };
                let routes = Vec::from_iter(
                    NAMESPACES
                        .iter()
                        .flat_map(|&namespace| tree.resolve(tree.position(id), &path, namespace)),
                );
                let is_unix = path.windows(3).any(|t| {
                    t[0].text == "std"
                        && t[1].text == "os"
                        && matches!(t[2].text, "unix" | "linux" | "macos" | "fd")
                });
                let is_absent = routes.is_empty() && self.is_absent(tree[id].krate, first.name());
                if is_unix || is_absent || !routes.is_empty() && !routes.iter().any(is_open) {
                    let path = Vec::from_iter(
                        path.iter().map(|token| token.text).filter(|&text| text != "::"),
                    )
                    .join("::");
                    let reason = format!(
                        "the judge compiles on Windows, and the bundle has `{path}` \
                         only for other systems"
                    );
                    return Some(Suspect { place: first.place, reason });
                }
            }
        }
        None
    }

    fn crates_on_windows(&self) -> Vec<CrateId> {
        let (mut crates, mut done) = (vec![CrateId::PROGRAM], 0);
        while let Some(&user) = crates.get(done) {
            let requirements = self.build[user].package.requirements();
            for &id in self.build[user].dependencies.values() {
                let mut lines = requirements
                    .iter()
                    .filter(|line| line.package() == self.build[id].package.name)
                    .peekable();
                let is_there = lines.peek().is_none()
                    || lines
                        .any(|line| line.platform.is_none_or(|platform| self.is_windows(platform)));
                crates.extend((is_there && !crates.contains(&id)).then_some(id));
            }
            done += 1;
        }
        crates
    }

    /// `platform` is a `cfg(…)` or the name of a target.
    fn is_windows(&self, platform: &str) -> bool {
        let file = self.tree[self.tree.roots[&CrateId::PROGRAM]].place().file;
        match lexer::file(leak(platform.into()), file) {
            Ok(t) if t.inner().text(0) == "cfg" => {
                cfg::reduce(t.inner().inside(1), &options::on_windows) != Known(false)
            }
            _ => platform.contains("windows"),
        }
    }
}
