//! Makes each library's exported macros reachable as `library::name!`.
//!
//! `#[macro_export]` would put them all in the bundle's root, to collide with
//! each other and with the program's imports. Instead each definition gets a
//! module to itself, where `use name` can mean nothing but the macro:
//!
//! ```text
//! #[macro_use]
//! mod __macro_input {
//!     macro_rules! input { … }
//!     pub(crate) use input;
//! }
//! pub(crate) use self::__macro_input::input;
//! ```
//!
//! Textual scope is as it was, and imports hand the macro up to the library's
//! root. Calls that relied on `#[macro_use] extern crate` or on
//! `local_inner_macros` get a path.

use super::Unit;
use crate::macros::{export_attribute, WRAPPER};
use crate::scopes::{all_imports, imports};
use crate::source::{indentation, Edits};
use crate::tokens::Tokens;
use crate::{layout, outline};
use anyhow::Result;
use std::collections::BTreeMap;

/// `use warn;` is ambiguous, since macros and attributes share a namespace. Such
/// a macro is defined as `warn_`, and always called by path.
const ATTRIBUTES: &str = "allow cfg cold deny deprecated doc expect feature forbid ignore inline \
    link path repr used warn";

fn is_attribute(name: &str) -> bool {
    ATTRIBUTES.split(' ').any(|attribute| attribute == name)
}

pub fn run(unit: &Unit, edits: &mut Edits) -> Result<()> {
    let t = unit.tokens();
    for definition in t.find(&["macro_rules", "!"]).filter(|&i| !t.in_matcher(i)) {
        let Some(export) = export_attribute(t, definition) else {
            continue;
        };
        let rules = definition + 3 + usize::from(&t[definition + 2] == "$");
        qualify_helpers(unit, rules, export, edits);
        if unit.index == 0 {
            continue;
        }
        edits.replace(t.start(export - 1)..t.start(t.partner(export) + 1), "");
        let close = t.partner(rules);
        let end = t.end(close + usize::from(&t[close + 1] == ";"));
        if t.ancestors(definition).eq(t.modules_around(definition)) {
            wrap(t, definition, end, edits);
        } else if t.in_macro(definition) {
            // Where another macro will put it is unknown. The root is likeliest.
            let name = t.spelling(definition + 2..rules);
            edits.insert(end, format!(" pub use {name};"));
        }
    }
    let imported = imported_wholesale(unit);
    let is_exported = |name| unit.index > 0 && unit.program.macros.exports(unit.index, name);
    let is_done = |i| t.definition_around(i).is_some_and(is_exported);
    for i in t.all().filter(|&i| is_bare_call(t, i)) {
        if let Some(krate) = imported.get(&t[i]) {
            edits.insert(t.start(i), format!("::{krate}::"));
        } else if is_attribute(&t[i]) && is_exported(&t[i]) && !is_done(i) {
            edits.insert(t.start(i), "crate::");
        }
    }
    Ok(())
}

fn is_bare_call(t: &Tokens, i: usize) -> bool {
    t.call(i).is_some() && !matches!(t.back(i, 1), "::" | "$") && !t.in_matcher(i)
}

/// Wraps the definition that runs from token `definition` to byte `end`.
fn wrap(t: &Tokens, definition: usize, mut end: usize, edits: &mut Edits) {
    let conditions = |keyword: usize| -> String {
        let inner = outline::inner_attributes(t, keyword + 3);
        let attributes = t.item(keyword).1.into_iter().chain(inner);
        let attributes = attributes.filter(|&open| &t[open + 1] == "cfg");
        attributes.map(|open| format!("#[{}] ", t.spelling(t.inside(open)))).collect()
    };
    let name = &t[definition + 2];
    let module = format!("{WRAPPER}{}", t.name(definition + 2));
    let mut cfg = conditions(definition);
    let margin = indentation(t.text, t.start(definition));
    let (start, _) = t.item(definition);
    edits.insert(
        t.start(start),
        format!("{cfg}#[macro_use]\n{margin}pub(crate) mod {module} {{\n{margin}\t"),
    );
    layout::indent(t, start + 1..t.at(end), "\t", edits);
    let mut import = name.to_owned();
    if is_attribute(name) {
        edits.insert(t.end(definition + 2), "_");
        import = format!("{name}_ as {name}");
    }
    edits.insert(end, format!("\n{margin}\tpub use {import};\n{margin}}}"));

    let mut path = module.clone();
    for open in t.modules_around(definition) {
        if path != module {
            let margin = indentation(t.text, end - 1);
            edits.insert(end, format!("\n{margin}{cfg}pub(crate) use self::{path};"));
        }
        cfg += &conditions(open - 2);
        path = format!("{}::{module}", &t[open - 1]);
        end = t.end(t.partner(open));
    }
    edits.insert(end, format!("\n{cfg}pub use self::{path}::{name};"));
}

/// Points an exported macro's calls of its own crate's macros at that crate.
/// Without `local_inner_macros`, a caller may supply a namesake instead.
fn qualify_helpers(unit: &Unit, rules: usize, export: usize, edits: &mut Edits) {
    let (t, macros) = (unit.tokens(), &unit.program.macros);
    let local = t.inside(export).any(|i| &t[i] == "local_inner_macros");
    for i in t.inside(rules).filter(|&i| is_bare_call(t, i)) {
        let is_own = || unit.index > 0 && macros.exports(unit.index, &t[i]);
        let is_supplied = || {
            let hosts = unit.hosts(i);
            macros.named(&t[i]).any(|m| m.krate != unit.index && hosts.contains(&m.krate))
        };
        if local || is_own() && !is_supplied() {
            edits.insert(t.start(i), "$crate::");
        }
    }
}

/// The macros that `#[macro_use] extern crate` brings in and that nothing in the
/// crate hides, each with the name of its dependency.
fn imported_wholesale<'a>(unit: &Unit<'a>) -> BTreeMap<&'a str, &'a str> {
    let (t, macros) = (unit.tokens(), &unit.program.macros);
    let mut found = BTreeMap::new();
    for i in t.find(&["extern", "crate"]) {
        let attribute = t.attribute_of(i, "macro_use");
        let (Some(open), Some(&dep)) = (attribute, unit.krate.deps.get(t.name(i + 2))) else {
            continue;
        };
        let library = &unit.program.tokens[dep];
        let public = library.siblings(0).filter(|&j| library.back(j, 1) == "pub");
        let passed_on: Vec<_> = public.flat_map(|j| imports(library, j)).collect();
        for m in macros.all.iter().filter(|m| m.exported) {
            let offered = m.krate == dep || passed_on.iter().any(|p| library[p.last] == m.name);
            let asked = &t[open + 2] != "(" || t.inside(open + 2).any(|j| t[j] == m.name);
            if offered && asked {
                found.insert(&*m.name, &t[i + 2]);
            }
        }
    }
    found.retain(|name, _| macros.named(name).all(|m| m.krate != unit.index));
    // An import hides the macro only if another crate has one of that name.
    for import in all_imports(t) {
        if macros.named(&t[import.last]).filter(|m| m.exported).count() > 1 {
            found.remove(&t[import.last]);
        }
    }
    found
}
