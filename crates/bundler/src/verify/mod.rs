//! Checks that a bundle is the same program as the Cargo build.
//!
//! Invariant: nothing here trusts the bundler's other parts, and nothing runs the
//! program. The verdict comes from what rustc made of the two.
//!
//! `compare` walks both programs from their `roots`, in pairs, and `lines` compares each
//! instruction. It overlooks what `messages` finds to be the text of a panic. For a
//! function that two editions compile differently it turns to `editions`, which
//! compares a `summary` of each, without the `drops` that nobody can observe.
//! `explain` words a difference. `systems` looks at the code for other systems,
//! of which the IR shows nothing.

mod compare;
mod drops;
mod editions;
pub mod explain;
mod lines;
mod messages;
mod roots;
mod summary;
pub mod systems;
#[cfg(test)]
mod tests;

pub use compare::{compare, Difference, Rules};
