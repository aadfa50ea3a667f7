//! Reads the program and its libraries into one tree of items.
//!
//! Invariant: the tree holds every item that some judge could compile, and `resolve`
//! finds every item that a path could mean there. What cannot be read becomes an
//! obstacle on its node, which matters only if that node is kept.
//!
//! The order is rustc's own. A file is brought to the bundle's edition (`files`).
//! Its `cfg`s are settled (`settle`), since they decide which macros and modules
//! exist. Procedural macros are replaced with their output (`procedural`). Then
//! each item joins the tree (`nodes`, `leaves`), and a macro call (`calls`) or a module
//! (`modules`) brings more tokens, which take the same steps.

mod calls;
pub mod constants;
mod files;
mod leaves;
mod loader;
mod modules;
mod nodes;
pub mod options;
mod procedural;
pub mod resolve;
pub mod settle;
mod tree;

pub use loader::run;
pub use tree::{Extern, Form, Node, NodeId, Suspect, Tree};
