//! The longer subcommands, and the trial that `test` and `stress` share.

pub mod check;
pub mod generate;
pub mod stress;
pub mod test;
mod trial;

use anyhow::{Context, Result};
use std::path::Path;

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {path:?}"))
}
