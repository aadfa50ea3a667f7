//! Re-roots paths and visibilities, now that each crate is a module.
//!
//! | In library `lib`     | becomes              |
//! |----------------------|----------------------|
//! | `crate::a`           | `crate::lib::a`      |
//! | `$crate::a`          | `$crate::lib::a`     |
//! | `dep::a`, `::dep::a` | `crate::dep::a`      |
//! | `extern crate dep`   | `use crate::dep`     |
//! | `pub(crate)`         | `pub(in crate::lib)` |
//! | `pub use`            | `pub(crate) use`     |
//!
//! Narrowing `pub(crate)` matters: were it left to mean the whole bundle, a
//! library's private method could take over a call meant for a trait's.

use super::Unit;
use crate::graph::{Crate, Obstacle};
use crate::scopes::{all_imports, Import, Scopes};
use crate::source::Edits;
use crate::tokens::{is_keyword, Kind, Tokens};
use anyhow::{bail, Result};
use std::collections::BTreeMap;

/// A free name in the bundle's root for each crate. The program's is empty.
pub fn module_names(crates: &[Crate], scopes: &Scopes) -> Vec<String> {
    let mut names = vec![String::new()];
    for krate in &crates[1..] {
        let is_free = |name: &String| {
            let reserved =
                is_keyword(name) || ["std", "core", "alloc", "gen", "try"].contains(&&**name);
            let mut program_deps = crates[0].deps.iter();
            let is_alias = program_deps.any(|(alias, &dep)| alias == name && dep != names.len());
            !(reserved || is_alias || names.contains(name) || scopes.is_taken(name))
        };
        let numbered = (2..).map(|n| format!("{}_{n}", krate.name));
        let name = [krate.name.clone()].into_iter().chain(numbered).find(is_free);
        names.extend(name);
    }
    names
}

/// Whether the `::` at `i` starts a path, and does not continue one.
pub fn starts_path(t: &Tokens, i: usize) -> bool {
    match t.back(i, 1) {
        // `impl<T> ::a::B` and `x > ::a::B`, but not `<T>::a`.
        ">" => !t.gap(i).is_empty() && t.start(i + 1) == t.end(i),
        // `$($segment)::+` and `$($segment)::*::a`.
        ")" | "*" | "+" if matches!(&t[i + 1], "*" | "+") || t.back(i, 2) == "::" => false,
        word => !t.is(i.wrapping_sub(1), Kind::Word) || is_keyword(word) && t.back(i, 2) != "$",
    }
}

pub fn run(unit: &Unit, scopes: &Scopes, modules: &[String], edits: &mut Edits) -> Result<()> {
    let t = unit.tokens();
    let mut paths = Paths { unit, t, edits, scopes, modules, aliases: BTreeMap::new() };
    for i in t.find(&["extern", "crate"]) {
        paths.extern_crate(i)?;
    }
    let imports: Vec<Import> = all_imports(t).collect();
    for i in t.all().filter(|&i| t.is(i, Kind::Word)) {
        match &t[i] {
            "pub" => paths.publicity(i),
            "crate" if t.back(i, 1) != "extern" => paths.own_crate(i),
            _ => paths.dependency(i, &imports)?,
        }
    }
    Ok(())
}

struct Paths<'a> {
    unit: &'a Unit<'a>,
    t: &'a Tokens<'a>,
    edits: &'a mut Edits,
    scopes: &'a Scopes,
    modules: &'a [String],
    /// What `extern crate` in the root lets every module name, and its path.
    aliases: BTreeMap<&'a str, String>,
}

impl Paths<'_> {
    fn root_of(&self, krate: usize) -> String {
        match krate {
            0 => "crate".into(),
            _ => format!("crate::{}", self.modules[krate]),
        }
    }

    /// The path of a dependency that token `i` names.
    fn link(&self, i: usize, dep: usize) -> Result<String> {
        let krate = &self.unit.program.crates[dep];
        let obstacle = match krate.obstacle {
            None => return Ok(self.root_of(dep)),
            Some(Obstacle::ProceduralMacro) => "is a procedural macro",
            Some(Obstacle::NativeLibrary) => "links a native library",
        };
        let (origin, name) = (self.unit.origin(i), &krate.package.name);
        bail!("{origin}: crate `{name}` {obstacle}, which one source file cannot hold")
    }

    fn rewrite(&mut self, first: usize, last: usize, text: String) {
        let t = self.t;
        if text == t.spelling(first..last + 1) || t.in_stringify(first) {
            return;
        }
        if self.unit.program.macros.is_quoted(t, first)
            && &t[last + 1] == "::"
            && t.back(first, 1) != "$"
        {
            let reason =
                "bundling rewrites this path, and the macro around it prints its arguments";
            self.unit.doubt(first, reason);
        }
        self.edits.replace(t.bytes(first, last), text);
    }

    fn extern_crate(&mut self, i: usize) -> Result<()> {
        let (t, index) = (self.t, self.unit.index);
        let (name, last) = (&t[i + 2], if &t[i + 3] == "as" { i + 4 } else { i + 2 });
        let (alias, (start, _)) = (&t[last], t.item(i));
        let in_root = t.parent(i).is_none();
        let path = match self.unit.krate.deps.get(t.name(i + 2)) {
            Some(&dep) => Some(self.link(i, dep)?),
            None => (name == "self").then(|| self.root_of(index)),
        };
        if index == 0 && in_root && path == Some(format!("crate::{alias}")) {
            self.edits.remove(t.text, t.bytes(start, last + 1));
            return Ok(());
        }
        if index > 0 || path.is_some() {
            if let Some(open) = t.attribute_of(i, "macro_use") {
                self.edits.remove(t.text, t.bytes(open - 1, t.partner(open)));
            }
        }
        if let Some(path) = path {
            let rename = match path.ends_with(&format!("::{alias}")) {
                true => String::new(),
                false => format!(" as {alias}"),
            };
            self.edits.replace(t.bytes(i, last), format!("use {path}{rename}"));
            self.aliases.extend(in_root.then_some((alias, path)));
        } else if index > 0 && in_root && !(name == alias && matches!(name, "std" | "core")) {
            // One of Rust's own, such as `alloc`, all of which `std` has too.
            let path = if name == "alloc" { "::std".into() } else { format!("::{name}") };
            self.aliases.insert(alias, path);
        }
        Ok(())
    }

    /// Macros can be re-exported no further than the crate. And what is `pub` in
    /// the root counts as used, even in a binary.
    fn publicity(&mut self, i: usize) {
        let t = self.t;
        let in_root = self.unit.index == 0 && t.parent(i).is_none();
        match (&t[i + 1], &t[i + 2]) {
            ("mod" | "fn" | "const" | "static" | "use", _) if in_root => {
                self.edits.remove(t.text, t.bytes(i, i));
            }
            ("use", _) | ("extern", "crate") if !t.in_matcher(i) => {
                self.edits.insert(t.end(i), "(crate)");
            }
            _ => {}
        }
    }

    fn own_crate(&mut self, i: usize) {
        let (t, index) = (self.t, self.unit.index);
        if t.back(i, 1) == "$" {
            return self.rewrite(i, i, self.root_of(index));
        }
        if (t.back(i, 2), t.back(i, 1), &t[i + 1]) == ("pub", "(", ")") {
            if index == 0 || self.unit.hosts(i) != [index] {
                return;
            }
            match t.modules_around(i).count() {
                0 if !t.in_macro(i) => self.edits.remove(t.text, t.bytes(i - 2, i + 1)),
                1 if !t.in_macro(i) => self.rewrite(i, i, "super".into()),
                _ => self.rewrite(i, i, format!("in {}", self.root_of(index))),
            }
        } else if (matches!(&t[i + 1], "::" | "as") || t.back(i, 1) == "in") && !t.in_matcher(i) {
            self.rewrite(i, i, self.unit.meaning(i, |host| self.root_of(host)));
        }
    }

    fn dependency(&mut self, i: usize, imports: &[Import]) -> Result<()> {
        let (t, unit) = (self.t, self.unit);
        let (name, crates) = (t.name(i), unit.program.crates);
        if !self.aliases.contains_key(name) && !crates.iter().any(|k| k.deps.contains_key(name)) {
            return Ok(());
        }
        let absolute = t.back(i, 1) == "::" && starts_path(t, i - 1);
        let imports: Vec<_> = imports.iter().filter(|m| m.path.contains(&i)).collect();
        let is_head = match imports.first() {
            Some(import) => import.path[0] == i,
            None => &t[i + 1] == "::" && &t[i + 2] != "<" && (absolute || t.back(i, 1) != "::"),
        };
        let is_hidden = || !absolute && self.scopes.hides(unit.index, t, i);
        if !is_head || t.back(i, 1) == "$" || t.in_matcher(i) || is_hidden() {
            return Ok(());
        }
        let dep = unit.meaning(i, |host| crates[host].deps.get(name).or(unit.krate.deps.get(name)));
        let path = match (self.aliases.get(name), dep) {
            (Some(path), _) => path.clone(),
            (None, Some(&dep)) => self.link(i, dep)?,
            (None, None) => return Ok(()),
        };
        let keeps_name = path == format!("crate::{name}");
        let in_root = t.modules_around(i).next().is_none() && t.definition_around(i).is_none();
        if keeps_name && unit.index == 0 && in_root && !absolute {
            return Ok(());
        }
        self.rewrite(i - usize::from(absolute), i, path);
        for import in imports.iter().filter(|import| import.path.len() == 1) {
            if !keeps_name && t.back(import.last, 1) != "as" {
                self.edits.insert(t.end(import.last), format!(" as {}", &t[i]));
            }
        }
        Ok(())
    }
}
