//! Drops the attributes that a bundle has no use for, or must not have.
//!
//! One crate's `deny` would fall on all the others, and an `allow(dead_code)`
//! would hide from pruning just what it looks for. Attributes for rustdoc, Clippy
//! and rustfmt only cost bytes. The rest change the program and stay.

use super::Unit;
use crate::source::Edits;
use crate::tokens::Tokens;
use anyhow::Result;
use std::ops::Range;

/// Two lints that are off anyway, those that pruning listens to, and their groups.
const NEEDLESS: [&str; 7] = [
    "missing_docs",
    "unsafe_code",
    "dead_code",
    "unused_imports",
    "unused_macros",
    "unused",
    "warnings",
];

pub fn run(unit: &Unit, edits: &mut Edits) -> Result<()> {
    let t = unit.tokens();
    for i in t.all() {
        let Some(open) = t.attribute(i) else { continue };
        // `$(#[doc = $text])*` cannot lose the variable that it repeats over.
        let has_variable = t.inside(open).any(|i| &t[i] == "$");
        if has_variable || unit.program.macros.needs_attribute(t, i) {
            continue;
        }
        if &t[open + 1] == "link" {
            let name = &unit.krate.name;
            unit.doubt(i, format!("crate `{name}` links a native library here"));
        }
        let bytes = t.bytes(i, t.partner(open));
        let on_library = unit.index > 0 && &t[i + 1] == "!" && t.parent(i).is_none();
        match trimmed(t, t.inside(open), on_library) {
            None => edits.remove(t.text, bytes),
            Some(meta) if meta == t.spelling(t.inside(open)) => {}
            Some(meta) => edits.replace(bytes, format!("{}[{meta}]", t.spelling(i..open))),
        }
    }
    Ok(())
}

/// What is worth keeping of one attribute.
fn trimmed(t: &Tokens, meta: Range<usize>, on_library: bool) -> Option<String> {
    let arguments = t.arguments(meta.start + 1);
    let list = |parts: Vec<String>| (!parts.is_empty()).then(|| parts.join(", "));
    match &t[meta.start] {
        "doc" | "path" | "must_use" | "deprecated" | "warn" | "deny" | "forbid" => None,
        "clippy" | "rustfmt" | "crate_name" | "crate_type" => None,
        "no_std" | "no_builtins" | "macro_use" if on_library => None,
        "allow" | "expect" => {
            let lints = arguments.iter().filter(|lint| lint.len() == 1);
            let lints = lints.map(|lint| &t[lint.start]).filter(|l| !NEEDLESS.contains(l));
            Some(format!("allow({})", list(lints.map(String::from).collect())?))
        }
        "cfg_attr" => {
            let (condition, rest) = arguments.split_first()?;
            let rest = rest.iter().filter_map(|meta| trimmed(t, meta.clone(), on_library));
            let condition = t.spelling(condition.clone());
            Some(format!("cfg_attr({condition}, {})", list(rest.collect())?))
        }
        _ => Some(t.spelling(meta).to_owned()),
    }
}
