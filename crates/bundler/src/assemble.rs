//! Puts the program first and each library after it, as a module.
//!
//! Order matters to nothing but `macro_rules!`, whose scope runs down the page.
//! Code is moved only where no macro of the program can spill into it.

use crate::layout;
use crate::macros::definitions;
use crate::outline::{self, Node, Role};
use crate::source::{Edits, Source};
use crate::tokens::Tokens;
use anyhow::Result;

/// `modules` has a name and a text for each crate, the program's first.
pub fn run(modules: &[(String, Source)]) -> Result<Source> {
    let program = &modules[0].1;
    let t = Tokens::new(program)?;
    let mut nodes = outline::parse(program, &t)?;
    nodes.retain(|node| node.parent.is_none());
    let mut edits = Edits::default();
    let end = program.text.len();

    let spills = |node: &Node| {
        let passes_on = node.attributes(&t).any(|open| &t[open + 1] == "macro_use");
        matches!(node.role, Role::Macro | Role::Call) || passes_on
    };
    let is_main = |node: &&Node| node.name.is_some_and(|name| &t[name] == "main");
    let movable = nodes.iter().rposition(spills).map_or(0, |last| last + 1);
    for node in nodes[movable..].iter().take_while(|node| !is_main(node)) {
        if node.role == Role::Module {
            let bytes = node.bytes_with_comments(&t);
            edits.splice(end..end, program.slice(bytes.clone()).between("\n\n", ""));
            edits.remove(t.text, bytes);
        }
    }

    let own_macros: Vec<&str> = definitions(&t).map(|i| &t[i + 2]).collect();
    let top = nodes.first().map_or(end, |node| node.bytes_with_comments(&t).start);
    for (name, source) in &modules[1..] {
        let library = Tokens::new(source)?;
        let is_captured = |i| library.call(i).is_some() && own_macros.contains(&&library[i]);
        let at = if library.all().any(is_captured) { top } else { end };

        let module = layout::module(&format!("mod {name}"), name, source);
        edits.splice(at..at, module.between("\n\n", "\n\n"));
    }
    hoist_recursion_limit(&program.edited(edits))
}

/// Only the root can set a recursion limit, so it gets the highest of them all.
fn hoist_recursion_limit(bundle: &Source) -> Result<Source> {
    let t = Tokens::new(bundle)?;
    let (mut edits, mut highest) = (Edits::default(), None);
    for i in t.find(&["#", "!", "[", "recursion_limit", "="]) {
        highest = highest.max(t.string(i + 5).and_then(|limit| limit.parse::<usize>().ok()));
        edits.remove(t.text, t.bytes(i, t.partner(i + 2)));
    }
    if let Some(limit) = highest {
        edits.insert(0, format!("#![recursion_limit = \"{limit}\"]\n"));
    }
    Ok(bundle.edited(edits))
}
