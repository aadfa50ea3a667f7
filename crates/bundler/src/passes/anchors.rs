//! Gives the paths of a 2015 crate their modern spelling.
//!
//! In that edition `use a::b` and `::a::b` start at the crate's root, so both
//! become `crate::a::b`. rustc has a fix for this too, but it misses macro bodies
//! and other targets' code.

use super::paths::starts_path;
use super::Unit;
use crate::scopes::all_imports;
use crate::source::Edits;
use crate::tokens::Kind;
use anyhow::Result;
use std::collections::BTreeSet;

pub fn run(unit: &Unit, edits: &mut Edits) -> Result<()> {
    if unit.krate.edition > 2015 {
        return Ok(());
    }
    let t = unit.tokens();
    let needs_anchor = |i: usize| {
        let is_anchored = matches!(&t[i], "self" | "super" | "crate" | "std" | "core");
        t.is(i, Kind::Word) && !is_anchored && t.back(i, 1) != "$" && !t.in_matcher(i)
    };
    let heads: BTreeSet<usize> = all_imports(t).map(|import| import.path[0]).collect();
    for i in t.all().filter(|&i| needs_anchor(i)) {
        if t.back(i, 1) == "::" && starts_path(t, i - 1) {
            edits.insert(t.start(i - 1), "crate");
        } else if heads.contains(&i) {
            edits.insert(t.start(i), "crate::");
        }
    }
    Ok(())
}
