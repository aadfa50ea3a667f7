//! Rust source as trees of tokens, and the little grammar that the bundler needs.
//!
//! Invariant: a token keeps its text, the comments before it and its original
//! place. What no pass touches is therefore printed as it was written, and any
//! fault can be reported at a line of the user's. Nothing here reads a file.
//!
//! There is no syntax tree, because macros have none: their bodies and arguments
//! hold paths and `cfg`s like any other code, and tokens treat both alike. Cargo
//! has compiled all that is read here, so nothing is validated either.

pub mod attributes;
pub mod cfg;
pub mod editions;
pub mod extent;
pub mod imports;
pub mod items;
pub mod lexer;
pub mod macro_rules;
mod token;

pub use token::{leak, spell, CrateId, File, Kind, Place, Token, Tokens};

/// Whether a word is one of the language's own types.
#[rustfmt::skip]
pub fn is_primitive(word: &str) -> bool {
    matches!(word,
        "u8" | "u16" | "u32" | "u64" | "u128" | "usize" | "i8" | "i16" | "i32" | "i64" | "i128"
        | "isize" | "f32" | "f64" | "bool" | "char" | "str")
}

/// The names in a text that is not source, such as a message or a symbol.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
