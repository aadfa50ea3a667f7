//! Words what went wrong in terms of the user's own files.

use super::Difference;
use crate::ir::Location;
use crate::load::{Suspect, Tree};
use crate::prune::Kept;
use crate::syntax::items::Role;
use crate::syntax::{CrateId, Place, Tokens};

fn is_at(place: Place, at: &Location) -> bool {
    place.line == at.line && *place.file.path == *at.file
}

/// The suspects that are in kept code.
pub fn remaining(tree: &Tree, kept: &Kept, suspects: &[Suspect]) -> Vec<Suspect> {
    let is_kept = |suspect: &&Suspect| {
        let is_on_line = |place: Place| {
            place.line == suspect.place.line && place.file.path == suspect.place.file.path
        };
        kept.nodes.keys().any(|&id| tree[id].tokens.holds(|token| is_on_line(token.place)))
    };
    suspects.iter().filter(is_kept).cloned().collect()
}

/// `other_edition` is a sentence for code that is not of the bundle's edition.
pub fn difference(
    tree: &Tree,
    kept: &Kept,
    difference: &Difference,
    suspects: &[Suspect],
    other_edition: impl Fn(Place) -> Option<String>,
) -> String {
    let Difference { function, start, at, cause } = difference;
    let holds = |id: &&_, at: &Location| tree[**id].tokens.holds(|token| is_at(token.place, at));
    let item = start.as_ref().and_then(|start| {
        kept.nodes.keys().rfind(|id| tree[**id].role == Role::Function && holds(id, start))
    });
    let is_in = |id, suspect: &Suspect| {
        let line = Location {
            file: suspect.place.file.path.as_path().into(),
            line: suspect.place.line,
            column: 0,
        };
        holds(&id, &line)
    };
    let macros = Vec::from_iter(kept.nodes.keys().filter(|&&id| tree[id].role != Role::Function));
    let suspect = suspects
        .iter()
        .find(|suspect| at.as_ref().is_some_and(|at| is_at(suspect.place, at)))
        .or(suspects.iter().find(|suspect| item.is_some_and(|id| is_in(id, suspect))))
        .or(suspects.iter().find(|suspect| macros.iter().any(|id| is_in(id, suspect))));

    let place = |at: &Location| format!("{}:{}", at.file.display(), at.line);
    let head = format!("`{function}` would not be the same as in the Cargo build");
    let mut nodes = kept.nodes.keys().map(|&id| &tree[id]);
    let root =
        nodes.find(|node| node.acts_by_itself()).unwrap_or(&tree[tree.roots[&CrateId::PROGRAM]]);
    let head = format!("{}: {head}", start.as_ref().map_or(root.place().to_string(), place));
    let near = at.as_ref().map_or(String::new(), |at| format!(", at {}", place(at)));
    match (cause, suspect) {
        (Some(cause), _) => format!("{head}\nThe cause{near}: {cause}"),
        (None, Some(Suspect { place, reason })) => {
            format!("{head}\nThe likely cause, at {place}: {reason}")
        }
        (None, None) => {
            let general =
                "a name, a macro or a `pub(crate)` means something else once all crates are one";
            let reason = item.and_then(|&id| other_edition(tree[id].place()));
            format!("{head}\nThe likely cause{near}: {}", reason.as_deref().unwrap_or(general))
        }
    }
}

/// A suspect on the same line knows better than rustc why it does not compile.
pub fn error(message: &str, places: &[Place], suspects: &[Suspect]) -> String {
    let is_there = |suspect: &&Suspect| {
        places.iter().any(|place| {
            (&place.file.path, place.line) == (&suspect.place.file.path, suspect.place.line)
        })
    };
    match (suspects.iter().find(is_there), places.first()) {
        (Some(Suspect { place, reason }), _) => format!("{place}: {reason} ({message})"),
        (None, Some(place)) => format!("{place}: this does not compile once bundled: {message}"),
        (None, None) => format!("the bundle does not compile: {message}"),
    }
}
