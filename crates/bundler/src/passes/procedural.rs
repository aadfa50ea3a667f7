//! Removes the imports of procedural macros that the program never calls.
//!
//! No bundle can hold such a macro, and `paths` refuses any mention of its crate.
//! But a library often just passes one on, as `proconio` does `fastout`, and that
//! should not stop the programs that do without it.

use super::Unit;
use crate::graph::{Crate, Obstacle};
use crate::scopes::all_imports;
use crate::source::{Edits, Source};
use crate::tokens::Tokens;
use anyhow::{Context, Result};
use std::fs;

pub fn run(unit: &Unit, edits: &mut Edits) -> Result<()> {
    let t = unit.tokens();
    for (name, &dep) in &unit.krate.deps {
        let krate = &unit.program.crates[dep];
        if krate.obstacle != Some(Obstacle::ProceduralMacro) {
            continue;
        }
        let offered = offered(krate)?;
        if offered.is_empty() || unit.program.tokens.iter().any(|t| uses_any(t, &offered)) {
            continue;
        }
        for i in t.find(&["use", name]) {
            if let Some(end) = t.siblings(i).find(|&j| &t[j] == ";") {
                edits.remove(t.text, t.bytes(t.item(i).0, end));
            }
        }
    }
    Ok(())
}

/// The names of a crate's macros, which Rust requires to be in its root.
fn offered(krate: &Crate) -> Result<Vec<String>> {
    let text = fs::read_to_string(&krate.root)
        .with_context(|| format!("cannot read {}", krate.root.display()))?;
    let source = Source::new(0, &krate.root, text);
    let t = Tokens::new(&source)?;
    let name = |i: usize| match (t.back(i, 1), &t[i]) {
        ("[", "proc_macro_derive") => Some(i + 2),
        ("[", "proc_macro" | "proc_macro_attribute") => {
            (i..t.len()).find(|&j| t.back(j, 1) == "fn")
        }
        _ => None,
    };
    Ok(t.all().filter_map(name).map(|i| t[i].to_owned()).collect())
}

/// Whether a crate does more with one of these names than import it.
fn uses_any(t: &Tokens, names: &[String]) -> bool {
    let imported: Vec<usize> = all_imports(t).map(|import| import.last).collect();
    t.all().any(|i| names.iter().any(|name| *name == t[i]) && !imported.contains(&i))
}
