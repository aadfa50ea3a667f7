//! The parts of the `judge` command. Only the command is a stable interface.
//!
//! Every problem is judged the same way, from three parts that are each built in or the user's:
//!
//! | Part | Gives | Built in | The user's |
//! |---|---|---|---|
//! | [`cases`] | Inputs, some with answers | Edge cases and families | `--cases`, `--gen` |
//! | [`jury::Oracle`] | The missing answers | A reference solver | `--reference` |
//! | [`jury::Checker`] | Whether an output is right | A problem's own, or tokens | `--checker` |
//!
//! A [`trial`] gives one input to the contestant, through the [`runner`], and asks the jury.

pub mod builtin;
pub mod cases;
mod commands;
pub mod jury;
pub mod runner;
pub mod show;
pub mod tool;
pub mod trial;

pub use commands::main;
