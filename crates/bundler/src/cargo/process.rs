//! Runs Cargo and other tools.

use anyhow::{bail, ensure, Context, Result};
use std::env;
use std::path::Path;
use std::process::Command;

/// The first Cargo that names packages as the bundler reads them.
const OLDEST_CARGO: u64 = 77;

/// The Cargo of the package in `folder`, where its toolchain file and its
/// configuration are found.
pub fn cargo(folder: &Path) -> Command {
    // Under `cargo judge-bundle`, rustup has already chosen for the caller's folder.
    let source = env::var("RUSTUP_TOOLCHAIN_SOURCE").unwrap_or_default();
    let by_folder = matches!(&*source, "default" | "path-override" | "toolchain-file");
    let named = env::var_os("CARGO").filter(|_| !by_folder);
    let mut cargo = Command::new(named.unwrap_or("cargo".into()));
    if by_folder {
        cargo.env_remove("RUSTUP_TOOLCHAIN").env_remove("CARGO");
    }
    cargo.current_dir(folder);
    cargo
}

/// Explains a failure of Cargo's, if its age is the cause.
pub fn require_recent_cargo(folder: &Path) -> Result<()> {
    let about = stdout(cargo(folder).arg("--version")).unwrap_or_default();
    match about.split(['.', ' ']).nth(2).and_then(|minor| minor.parse::<u64>().ok()) {
        Some(minor) if minor < OLDEST_CARGO => {
            bail!("bundling needs Cargo 1.{OLDEST_CARGO} or later, and this is 1.{minor}")
        }
        _ => Ok(()),
    }
}

/// Runs a tool that must succeed, and returns what it printed.
pub fn stdout(command: &mut Command) -> Result<String> {
    let tool = command.get_program().to_string_lossy().into_owned();
    let output = command.output().with_context(|| format!("cannot run {tool}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{tool} failed:\n{}", stderr.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The `x` of a compiler's version 1.x.
pub fn minor_version(rustc: &mut Command) -> Result<u64> {
    let about = stdout(rustc.arg("-vV"))?;
    let release = about.lines().find_map(|line| line.strip_prefix("release: 1."));
    let minor = release.and_then(|release| release.split('.').next()?.parse().ok());
    minor.with_context(|| format!("{:?} is not a Rust compiler", rustc.get_program()))
}
