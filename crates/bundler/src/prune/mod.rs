//! Chooses the items that the bundle keeps.
//!
//! Invariant: whatever can run, in any configuration, keeps its body. Which
//! functions run is not guessed: the IR of the Cargo build lists them (`live`).
//! The rest of a bundle only lets those compile, and a mistake there shows as a
//! compile error or as a difference in the check, after which less is pruned.
//!
//! From the live functions, `scan` follows each path to the types, constants,
//! imports and macros that it needs. Then comes what no path names: the methods that
//! code for other targets may call (`members`, `hidden_calls`), the `impl`s that only
//! satisfy a bound (`bounds`), and the imports of traits (`trait_imports`). These may
//! name more, so `reach` repeats until nothing grows. `repair` learns from errors.

mod bounds;
mod demands;
mod headers;
mod hidden_calls;
mod live;
mod members;
mod reach;
mod repair;
mod scan;
mod std_traits;
mod trait_imports;

pub use live::Facts;
pub use repair::Hints;

use crate::cargo::Build;
use crate::load::resolve::Step;
use crate::load::{Form, NodeId, Suspect, Tree};
use crate::syntax::items::Role;
use crate::syntax::{CrateId, File};
use std::collections::{BTreeMap, BTreeSet};

/// How much to cut. Each level keeps more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Level {
    /// Only the `impl`s that run, or that some bound asks for.
    Bold,
    /// Every `impl` that could steer inference, with stubs for what does not run.
    AllImpls,
    /// Needs no IR: all that a name could mean is kept whole.
    ByName,
    /// Nothing is cut.
    Everything,
}

/// What is known of a kept item. Each kind needs more around it than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Keep {
    /// A method that a trait requires and nothing calls. It loses its body.
    Stub,
    /// The IR shows all that it calls.
    Seen,
    /// It never runs, but must compile.
    Idle,
    /// Another target may run it in ways that the IR does not show.
    Unseen,
}

#[derive(Default)]
pub struct Kept {
    pub nodes: BTreeMap<NodeId, Keep>,
    /// The item macro calls that stay calls. Others give way to their kept output.
    pub calls: BTreeSet<NodeId>,
    /// What paths need besides nodes.
    pub steps: BTreeSet<Step>,
    /// For each macro, the crates and files that call it.
    pub callers: BTreeMap<NodeId, Vec<(CrateId, &'static File)>>,
    /// The crates whose kept code has a `debug_assert!`.
    pub asserting: BTreeSet<CrateId>,
    pub suspects: Vec<Suspect>,
}

impl Kept {
    pub fn has(&self, id: NodeId) -> bool {
        self.nodes.contains_key(&id)
    }
}

pub fn run(build: &Build, tree: &Tree, facts: &Facts, hints: &Hints, level: Level) -> Kept {
    reach::Reach::new(build, tree, facts, level).run(hints)
}

/// Whether an item macro call is written as one. The program's own stay as the
/// user wrote them. A library's are expanded, so that part of their output can go.
fn stays_a_call(tree: &Tree, id: NodeId, level: Level) -> bool {
    tree[id].role == Role::Call
        && match tree[id].form {
            Form::Called | Form::BetterCalled => true,
            Form::Expanded | Form::BetterExpanded => false,
            Form::Either => tree[id].krate == CrateId::PROGRAM || level == Level::ByName,
        }
}
