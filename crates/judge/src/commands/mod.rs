//! The longer subcommands.

pub mod check;
pub mod generate;
pub mod options;
mod search;
pub mod stress;
pub mod test;
