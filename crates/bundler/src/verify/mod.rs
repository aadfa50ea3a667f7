//! Checks that a bundle is the same program as the Cargo build.
//!
//! Invariant: nothing here trusts the bundler's other parts, and nothing runs the
//! program. The verdict comes from what rustc made of the two.
//!
//! `compare` walks both programs from their roots, in pairs, instruction by
//! instruction. It overlooks what `messages` finds to be the text of a panic, and
//! turns to `editions` for a function that two editions compile differently.
//! `explain` words a difference. `systems` looks at the code for other systems,
//! of which the IR shows nothing.

mod compare;
mod editions;
pub mod explain;
mod messages;
pub mod systems;
#[cfg(test)]
mod tests;

pub use compare::{compare, Difference, Rules};
