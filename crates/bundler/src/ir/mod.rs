//! Reads the LLVM IR that rustc writes.
//!
//! Invariant: IR is no stable interface, so a line of a shape that is not known
//! here makes the whole program `Unreadable`, and nothing is concluded from it.
//!
//! `module` indexes one crate's file, `line` splits an instruction into pieces, and
//! `program` joins the modules by symbol and finds all that the program can reach.

pub mod line;
mod module;
mod program;

pub use module::{Location, Module};
pub use program::{Function, Item, Program};

/// Why the IR cannot be used.
#[derive(Debug)]
pub struct Unreadable(pub String);

/// A symbol as Rust spells it, such as `<lib::Big as core::ops::Add<u8>>::add`.
pub fn demangle(symbol: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol.trim_matches('"')))
}
