//! The longer subcommands.

pub mod check;
pub mod generate;
pub mod options;
pub mod stress;
pub mod test;
