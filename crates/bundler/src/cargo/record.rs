//! One call of rustc on one crate, and what came of it.

use anyhow::{Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The variable that names the file where procedural macros note their work.
pub const EXPANSIONS: &str = "JUDGE_BUNDLE_EXPANSIONS";

/// The options that make rustc write its plainest IR: each function as it was
/// written, under a name that spells out its types, with its file and line.
pub fn ir_options(minor: u64) -> Vec<&'static str> {
    let mut options = vec![
        "--emit=llvm-ir",
        "-Copt-level=0",
        "-Ccodegen-units=1",
        "-Cno-prepopulate-passes",
        "-Cdebug-assertions=off",
        "-Coverflow-checks=off",
        "-Cdebuginfo=line-tables-only",
        "-Csymbol-mangling-version=v0",
    ];
    options.extend((minor >= 80).then_some("-Ccollapse-macro-debuginfo=no"));
    options
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Call {
    /// The compiler, after any wrappers of the user's.
    pub program: Vec<String>,
    /// The `x` of its version 1.x.
    pub minor: u64,
    /// Each option is one argument, as in `--cfg=unix`.
    pub arguments: Vec<String>,
    pub folder: PathBuf,
    pub env: BTreeMap<String, String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    pub call: Call,
    /// Differs whenever the crate is compiled again.
    pub stamp: String,
    /// The files that rustc wrote, by their kind in `--emit`.
    pub outputs: BTreeMap<String, PathBuf>,
    /// The files that it read.
    pub inputs: Vec<PathBuf>,
    /// The dependencies that it had no need to load.
    pub unused: Vec<String>,
    /// What the lints for later editions found.
    pub migrations: Vec<Diagnostic>,
    pub expansions: Vec<Expansion>,
}

/// A call of a procedural macro.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Expansion {
    /// The crate that defines it.
    pub krate: String,
    pub name: String,
    /// The attributes that a derive reads.
    pub helpers: Vec<String>,
    pub site: Span,
    pub input: String,
    /// Each token, whether the next is joined to it, and where it came from.
    pub output: Vec<(String, bool, Span)>,
}

/// A file, a line and a column.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Span(pub PathBuf, pub u32, pub u32);

/// What a compiler said.
pub struct Report {
    pub success: bool,
    pub stderr: String,
}

impl Report {
    pub fn of(command: &mut Command) -> Result<Self> {
        let output = command.output();
        let output = output.with_context(|| format!("cannot run {:?}", command.get_program()))?;
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        Ok(Self { success: output.status.success(), stderr })
    }

    /// The lines that are JSON of one shape.
    pub fn messages<'a, T: Deserialize<'a>>(&'a self) -> impl Iterator<Item = T> + use<'a, T> {
        self.stderr.lines().filter_map(|line| serde_json::from_str(line).ok())
    }

    /// The errors that have a place in the source.
    pub fn errors(&self) -> impl Iterator<Item = Diagnostic> + '_ {
        let is_error = |found: &Diagnostic| found.level == DiagnosticLevel::Error;
        self.messages().filter(is_error).filter(|error| !error.spans.is_empty())
    }
}

/// The name of a lint, or the number of an error.
pub fn code(diagnostic: &Diagnostic) -> &str {
    match diagnostic.code.as_ref().map_or("", |code| &code.code) {
        // This lint goes by the number of the error that it resembles.
        "E0133" if diagnostic.level == DiagnosticLevel::Warning => "unsafe_op_in_unsafe_fn",
        code => code,
    }
}

impl Call {
    /// The compiler alone, in the crate's surroundings.
    pub fn compiler(&self) -> Command {
        let mut command = Command::new(&self.program[0]);
        command.args(&self.program[1..]).current_dir(&self.folder).envs(&self.env);
        command
    }

    /// The values of one option, such as `--cfg=`.
    pub fn values<'a>(&'a self, option: &'a str) -> impl Iterator<Item = &'a str> {
        self.arguments.iter().filter_map(move |argument| argument.strip_prefix(option))
    }

    /// Compiles the crate with more options, to IR if the compiler can.
    pub fn run(&self, options: &[String]) -> Result<(Record, Report)> {
        let folder = Path::new(self.values("--out-dir=").next().context("no --out-dir")?);
        let name = self.values("--crate-name=").chain(self.values("-Cextra-filename="));
        let notes = folder.join(name.collect::<String>() + ".expansions");
        let compile = |ir: &[&str]| {
            fs::write(&notes, "")?;
            let mut command = self.compiler();
            Report::of(command.args(&self.arguments).args(options).args(ir).env(EXPANSIONS, &notes))
        };
        let mut report = compile(&ir_options(self.minor))?;
        if !report.success && report.errors().next().is_none() {
            report = compile(&["-Cdebug-assertions=off"])?;
        }

        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Message {
            Output { artifact: PathBuf, emit: String },
            Unused { unused_extern_names: Vec<String> },
        }
        let stamp = format!("{:?}", std::time::SystemTime::now());
        let mut record = Record { call: self.clone(), stamp, ..Record::default() };
        for message in report.messages() {
            match message {
                Message::Output { artifact, emit } => {
                    _ = record.outputs.insert(emit, self.folder.join(artifact))
                }
                Message::Unused { unused_extern_names } => record.unused = unused_extern_names,
            }
        }
        if report.success {
            let lines = fs::read_to_string(&notes)?;
            record.expansions =
                lines.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
            record.read_dep_info()?;
        }
        Ok((record, report))
    }
}

impl Record {
    /// Where the record of the crate with this metadata file is kept.
    pub fn path(metadata: &Path) -> PathBuf {
        metadata.with_extension("record")
    }

    pub fn read(path: &Path) -> Result<Self> {
        let read = || anyhow::Ok(serde_json::from_slice(&fs::read(path)?)?);
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let written = fs::write(path, serde_json::to_vec(self)?);
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn metadata(&self) -> Result<&PathBuf> {
        self.outputs.get("metadata").context("rustc wrote no metadata")
    }

    /// Reads lines such as `src/my\ file.rs:` and `# env-dep:NAME=two\nlines`.
    fn read_dep_info(&mut self) -> Result<()> {
        let path = self.outputs.get("dep-info").context("rustc listed no sources")?;
        for line in fs::read_to_string(path)?.lines() {
            if let Some((name, value)) =
                line.strip_prefix("# env-dep:").and_then(|v| v.split_once('='))
            {
                let unescape = |part: &str| part.replace(r"\n", "\n").replace(r"\r", "\r");
                let parts: Vec<_> = value.split(r"\\").map(unescape).collect();
                self.call.env.insert(name.into(), parts.join("\\"));
            } else if let Some(file) = line.strip_suffix(':').filter(|_| !line.starts_with('#')) {
                self.inputs
                    .extend(fs::canonicalize(self.call.folder.join(file.replace(r"\ ", " "))));
            }
        }
        Ok(())
    }
}
