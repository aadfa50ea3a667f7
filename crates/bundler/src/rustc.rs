//! Runs a compiler and reads its diagnostics.

use crate::source::{Origin, Source};
use anyhow::{anyhow, bail, ensure, Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use std::iter::successors;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const FILE: &str = "bundle.rs";

pub struct Rustc {
    path: PathBuf,
    pub version: cargo_metadata::semver::Version,
    pub host: String,
}

impl Rustc {
    /// The compiler at `path`, or else the one that Cargo uses.
    pub fn new(path: Option<PathBuf>) -> Result<Self> {
        let path = path.or_else(|| env::var_os("RUSTC").map(PathBuf::from));
        let path = path.unwrap_or("rustc".into());
        let about = stdout(Command::new(&path).arg("-vV"))?;
        let field = |name| {
            let value = about.lines().find_map(|line| line.strip_prefix(name));
            value.with_context(|| format!("{} is not a Rust compiler", path.display()))
        };
        let (version, host) = (field("release: ")?.parse()?, field("host: ")?.into());
        Ok(Self { path, version, host })
    }

    pub fn command(&self) -> Command {
        Command::new(&self.path)
    }

    /// Compiles `text` alone in an empty folder, as a judge would.
    pub fn compile(&self, text: &str, edition: u16, flags: &[&str]) -> Result<Vec<Diagnostic>> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let file = folder.path().join(FILE);
        fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
        let mut command = self.command();
        command.arg(format!("--edition={edition}")).arg("-O");
        command.args(flags).arg("--out-dir").arg(folder.path());
        let mut found = diagnose(command.arg(&file))?;
        for diagnostic in &mut found {
            // Only places in the bundle are of use, not those in `std`'s macros.
            let spans = diagnostic.spans.iter().filter(|span| span.is_primary);
            let spans = spans.flat_map(|span| {
                successors(Some(span), |span| Some(&span.expansion.as_ref()?.span))
            });
            let ours = |span: &&DiagnosticSpan| file.as_os_str() == span.file_name.as_str();
            diagnostic.spans = spans.filter(ours).cloned().collect();
        }
        Ok(found)
    }
}

/// Runs a compiler. If it failed, at least one diagnostic is an error.
pub fn diagnose(command: &mut Command) -> Result<Vec<Diagnostic>> {
    let output = command.arg("--error-format=json").output();
    let output = output.with_context(|| format!("cannot run {:?}", command.get_program()))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    let parsed = stderr.lines().filter_map(|l| serde_json::from_str(l).ok());
    let mut found: Vec<Diagnostic> = parsed.collect();
    found.retain(|diagnostic| !diagnostic.message.starts_with("aborting due to"));
    if !output.status.success() && !found.iter().any(is_error) {
        bail!("rustc failed ({}): {}", output.status, stderr.trim());
    }
    Ok(found)
}

/// Runs a tool that must succeed, and returns what it printed.
pub fn stdout(command: &mut Command) -> Result<String> {
    let tool = command.get_program().to_string_lossy().into_owned();
    let output = command.output().context(format!("cannot run {tool}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{tool} failed:\n{}", stderr.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.level == DiagnosticLevel::Error
}

/// The name of a lint, or the number of an error.
pub fn code(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

pub fn origin<'a>(diagnostic: &Diagnostic, source: &'a Source) -> Option<&'a Origin> {
    Some(source.origin(diagnostic.spans.first()?.byte_start as usize))
}

/// Words a compile error in a bundle in terms of the original files.
pub fn explain(error: &Diagnostic, source: &Source) -> anyhow::Error {
    let message = &error.message;
    match origin(error, source) {
        Some(origin) => anyhow!("{origin}: this does not compile once bundled: {message}"),
        None => {
            let rendered = error.rendered.as_ref().unwrap_or(message);
            anyhow!("the bundle does not compile: {}", rendered.trim())
        }
    }
}
