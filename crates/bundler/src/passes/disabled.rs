//! Removes the items and statements whose `cfg` came out false, and tests.
//!
//! Finding where a piece of code ends takes a real parse. Whatever that does not
//! reach keeps its `#[cfg(any())]`, which is merely longer.

use super::Unit;
use crate::outline;
use crate::source::Edits;
use anyhow::Result;

pub fn run(unit: &Unit, edits: &mut Edits) -> Result<()> {
    let t = unit.tokens();
    let is_off = |open| matches!(t.spelling(t.inside(open)), "cfg(any())" | "test" | "bench");
    if outline::inner_attributes(t, 0).any(is_off) {
        edits.replace(0..t.text.len(), "");
        return Ok(());
    }
    for node in outline::parse(unit.source, t)? {
        if node.attributes(t).any(is_off) {
            edits.remove(t.text, node.bytes_with_comments(t));
        }
    }
    Ok(())
}
