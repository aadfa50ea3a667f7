//! Reads a crate into one text, following `mod name;` and `include!`.
//!
//! The file of a module depends on two folders: that of the current file, for a
//! `#[path]` at its top level, and the one its submodules live in, for all else.
//! Both are followed here as rustc follows them. A module without a readable
//! file is left as it is: Cargo built the crate, so some `cfg` must turn it off.

use crate::doubts::Doubts;
use crate::edition::{Fixes, Migration};
use crate::graph::Crate;
use crate::layout;
use crate::passes::builtins::{constant, path_start};
use crate::predicate::{self, Predicate};
use crate::source::{Edits, Source};
use crate::tokens::{Kind, Tokens};
use anyhow::{ensure, Context, Result};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The text of each crate. One that no loaded crate names is left empty.
pub fn run(migration: &Migration) -> Result<Vec<Source>> {
    let crates = migration.crates;
    let empty = |index: usize| Source::new(index, &crates[index].root, String::new());
    let mut sources: Vec<Source> = (0..crates.len()).map(empty).collect();
    let (mut pending, mut seen) = (vec![0], BTreeSet::new());
    while let Some(index) = pending.pop() {
        let loader = Loader {
            index,
            krate: &crates[index],
            fixes: migration.upgrade(index)?,
            doubts: migration.doubts,
        };
        sources[index] = loader.file(&loader.krate.root, true, &[])?;
        for (name, &dep) in &loader.krate.deps {
            let is_named = sources.iter().any(|source| source.text.contains(name));
            if is_named && crates[dep].obstacle.is_none() && seen.insert(dep) {
                pending.push(dep);
            }
        }
    }
    Ok(sources)
}

struct Loader<'a> {
    index: usize,
    krate: &'a Crate<'a>,
    fixes: Fixes,
    doubts: &'a Doubts,
}

/// A file being read.
struct File<'a> {
    tokens: Tokens<'a>,
    folder: PathBuf,
    /// Where its submodules are.
    children: PathBuf,
    /// It and the files that led to it.
    trail: Vec<PathBuf>,
}

impl Loader<'_> {
    /// Submodules are beside a file that `owns` its folder, as `mod.rs` does.
    fn file(&self, path: &Path, owns: bool, trail: &[PathBuf]) -> Result<Source> {
        let unreadable = || format!("cannot read {}", path.display());
        let real = fs::canonicalize(path).with_context(unreadable)?;
        ensure!(!trail.contains(&real), "{} holds itself", path.display());
        let source = self.read(&real).with_context(unreadable)?;
        let folder = path.with_file_name("");
        let file = File {
            tokens: Tokens::new(&source)?,
            children: if owns { folder.clone() } else { path.with_extension("") },
            folder,
            trail: [trail, &[real]].concat(),
        };
        let (t, mut edits) = (&file.tokens, Edits::default());
        for i in t.all() {
            if &t[i] == "mod" && t.is(i + 1, Kind::Word) && &t[i + 2] == ";" && !t.in_matcher(i) {
                self.module(&file, i, &mut edits);
            } else if &t[i] == "include" && t.call(i).is_some() {
                if let Err(error) = self.include(&file, i, &mut edits) {
                    self.doubts.add(source.origin(t.start(i)), format!("{error:#}"));
                }
            }
        }
        Ok(source.edited(edits))
    }

    /// A file as rustc's lexer sees it: no byte order mark, shebang or CRLF.
    fn read(&self, path: &Path) -> Result<Source> {
        let source = Source::new(self.index, path, fs::read_to_string(path)?);
        let (text, mut edits) = (&source.text, Edits::default());
        for (start, end, fix) in self.fixes.get(path).into_iter().flatten() {
            ensure!(text.get(*start..*end).is_some(), "it changed meanwhile");
            edits.replace(*start..*end, fix);
        }
        let mut code = text.trim_start_matches('\u{feff}');
        if code.starts_with("#!") && !code[2..].trim_start().starts_with('[') {
            code = code.trim_start_matches(|c| c != '\n');
        }
        edits.replace(0..text.len() - code.len(), "");
        for (at, _) in text.match_indices("\r\n") {
            edits.replace(at..at + 1, "");
        }
        Ok(source.edited(edits))
    }

    fn module(&self, file: &File, i: usize, edits: &mut Edits) {
        let t = &file.tokens;
        let (start, attributes) = t.item(i);
        let is_off = |&open: &usize| {
            &t[open + 1] == "cfg" && self.condition(t, open + 2) == Predicate::Known(false)
        };
        if attributes.iter().any(is_off) {
            return;
        }
        let (mut base, mut children) = (file.folder.clone(), file.children.clone());
        for open in Vec::from_iter(t.modules_around(i)).into_iter().rev() {
            children = match self.paths(t, open - 2).pop() {
                Some((_, Some(path))) => base.join(path),
                _ => children.join(t.name(open - 1)),
            };
            base.clone_from(&children);
        }
        // Each file that some target would choose becomes a module of its own.
        let (choices, mut taken) = (self.paths(t, i), Vec::new());
        let mut modules = Vec::new();
        for (condition, path) in &choices {
            let flat = children.join(format!("{}.rs", t.name(i + 1)));
            let nested = children.join(t.name(i + 1)).join("mod.rs");
            let body = match path {
                Some(path) => self.file(&base.join(path), true, &file.trail),
                None if nested.exists() => self.file(&nested, true, &file.trail),
                None => self.file(&flat, false, &file.trail),
            };
            let mut head = t.spelling(start..i + 2).to_owned();
            if choices.len() > 1 {
                let earlier = taken.join(", ");
                head = format!("#[cfg(all({condition}, not(any({earlier}))))]\n{head}");
                taken.push(condition.to_string());
            }
            if let Ok(body) = body {
                modules.push(layout::module(&head, &t[i + 1], &body));
            }
        }
        let joined = modules.into_iter().reduce(|mut all, next| {
            all.append(&next);
            all
        });
        if let Some(joined) = joined {
            edits.splice(t.bytes(start, i + 2), joined);
        }
    }

    /// The `#[path]`s of a module with their conditions. The last always holds.
    fn paths(&self, t: &Tokens, keyword: usize) -> Vec<(Predicate, Option<String>)> {
        let mut choices = Vec::new();
        for open in t.item(keyword).1 {
            let (condition, list) = match &t[open + 1] {
                "cfg_attr" => (self.condition(t, open + 2), open + 2),
                _ => (Predicate::Known(true), open),
            };
            let Some(path) = t.arguments(list).into_iter().find(|a| &t[a.start] == "path") else {
                continue;
            };
            let choice = (condition, t.string(path.start + 2));
            match choice.0 {
                Predicate::Known(false) => {}
                Predicate::Known(true) => return [choices, vec![choice]].concat(),
                Predicate::Open(_) => choices.push(choice),
            }
        }
        choices.push((Predicate::Known(true), None));
        choices
    }

    fn condition(&self, t: &Tokens, open: usize) -> Predicate {
        let first = t.arguments(open).into_iter().next().unwrap_or_default();
        predicate::in_crate(t, first, &self.krate.cfg)
    }

    fn include(&self, file: &File, i: usize, edits: &mut Edits) -> Result<()> {
        let t = &file.tokens;
        let name =
            constant(t, i + 3, self.krate).context("cannot tell which file this includes")?;
        let depends_on_caller = t.definition_around(i).is_some() && Path::new(&name).is_relative();
        ensure!(!depends_on_caller, "`include!` in a macro reads from the folder of each call");
        let body = self.file(&file.folder.join(name), true, &file.trail)?;
        let (start, close) = (path_start(t, i), t.partner(i + 2));
        if syn::parse_file(&body.text).is_err() {
            edits.splice(t.bytes(start, close), body.between("(", "\n)"));
            return Ok(());
        }
        // Attributes on the call hold for all the items, so these need a wrapper.
        let end = close + usize::from(&t[close + 1] == ";");
        let body = match t.item(start) {
            (_, attributes) if attributes.is_empty() => body.between("", "\n"),
            (first, _) => {
                let wrapper = "macro_rules! included { ($($t:tt)*) => { $($t)* } }\n";
                edits.insert(t.start(first), wrapper);
                body.between("included! {\n", "\n}")
            }
        };
        edits.splice(t.bytes(start, end), body);
        Ok(())
    }
}
