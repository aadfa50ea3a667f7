//! Pairs up all that acts without being called, where the comparison starts.

use super::compare::{short, Difference, Pair, Walk};
use crate::ir::{demangle, Item, Program};

impl<'a> Walk<'a> {
    pub fn roots(&self) -> Result<Vec<Pair<'a>>, Difference> {
        let name = |root: &Item<'a>| short(&self.name(root.symbol));
        let [ours, theirs] = self.programs.map(|program| {
            let mut roots = program.roots();
            // Statics of one name, from several modules, are told apart by their values.
            roots.sort_by_cached_key(|root| {
                let value = root.text.split_once(" = ").filter(|_| !root.is_function());
                (name(root), value.map(|text| text.1), self.name(root.symbol))
            });
            roots
        });
        if !ours.iter().map(name).eq(theirs.iter().map(name)) {
            let lone = |one: &[Item<'a>], other: &[Item<'a>]| {
                one.iter().copied().find(|root| other.iter().all(|other| name(other) != name(root)))
            };
            let lost = lone(&ours, &theirs);
            let root = lost.or(lone(&theirs, &ours));
            return Err(Difference {
                function: root.map_or("main".into(), |root| demangle(root.symbol)),
                start: lost.and_then(|root| root.location()),
                at: None,
                cause: Some("an allocator or an exported symbol is in only one of the two"),
            });
        }
        if assembly(self.programs[0]) != assembly(self.programs[1]) {
            return Err(Difference {
                function: "global_asm!".into(),
                cause: Some("the assembly differs"),
                ..Difference::default()
            });
        }
        Ok(ours.into_iter().zip(theirs).map(Pair::from).collect())
    }
}

/// The words of each line of global assembly, with symbols by their short names.
fn assembly(program: &Program) -> Vec<Vec<String>> {
    let plain =
        |word: &str| if word.starts_with("_R") { short(&demangle(word)) } else { word.into() };
    let words = |line: &str| line.split([' ', '"', '[', ']', ',', '@', '+']).map(plain).collect();
    let mut lines = Vec::from_iter(program.assembly().map(words));
    lines.sort();
    lines
}
