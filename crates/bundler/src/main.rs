//! `bundle` flattens a Cargo binary and its dependencies into one file for an
//! online judge. The manual is `docs/bundling.md`; the code starts at `pipeline`.

mod assemble;
mod doubts;
mod edition;
mod graph;
mod judges;
mod layout;
mod licence;
mod load;
mod macros;
mod minify;
mod outline;
mod output;
mod passes;
mod pipeline;
mod predicate;
mod prune;
mod rustc;
mod scopes;
mod source;
mod tokens;
mod workspace;

use anyhow::{ensure, Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::Parser;
use judges::{Judge, JUDGES};
use pipeline::Pipeline;
use rustc::Rustc;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use workspace::WrongCall;

/// Flattens a Cargo binary and its dependencies into one file for an online judge
#[derive(Parser)]
#[command(name = "bundle", version)]
struct Options {
    /// The binaries to bundle [default: all that are not marked `skip`]
    #[arg(value_name = "BIN")]
    bins: Vec<String>,
    /// Bundle an example
    #[arg(long, value_name = "NAME")]
    example: Vec<String>,
    /// The workspace's Cargo.toml [default: the one around the current folder]
    #[arg(long, value_name = "PATH", env = "BUNDLE_MANIFEST_PATH")]
    manifest_path: Option<PathBuf>,
    /// Where to write NAME.rs [default: dist/ in the workspace's root]
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Print one bundle instead of writing it
    #[arg(long, conflicts_with = "out_dir")]
    stdout: bool,
    /// Remove comments and spaces
    #[arg(long)]
    minify: bool,
    /// Take the edition and the size limit from this judge
    #[arg(long, value_name = "NAME", value_parser = judge_parser())]
    judge: Option<&'static Judge>,
    /// The bundle's edition [default: the judge's, or else the binary's own]
    #[arg(long, value_name = "YEAR", value_parser = edition_parser())]
    edition: Option<u16>,
    /// The compiler that must accept each bundle [default: Cargo's]
    #[arg(long, value_name = "PATH")]
    rustc: Option<PathBuf>,
}

fn judge_parser() -> impl TypedValueParser<Value = &'static Judge> {
    PossibleValuesParser::new(JUDGES.iter().map(|judge| judge.name))
        .try_map(|name| JUDGES.iter().find(|j| j.name == name).ok_or("unknown"))
}

fn edition_parser() -> impl TypedValueParser<Value = u16> {
    PossibleValuesParser::new(["2018", "2021", "2024"]).try_map(|year| year.parse::<u16>())
}

fn main() -> ExitCode {
    let Err(error) = run(Options::parse()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error:#}");
    ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
}

fn run(options: Options) -> Result<()> {
    let (rustc, checker) = (&Rustc::new(None)?, &Rustc::new(options.rustc)?);
    let workspace = &workspace::read(options.manifest_path.as_deref(), &rustc.host)?;
    let entries = workspace::select(workspace, &options.bins, &options.example)?;
    let count = entries.len();
    ensure!(
        !options.stdout || count == 1,
        WrongCall(format!("--stdout prints one bundle, not {count}: name one"))
    );
    let judge = options.judge;
    if let Some(Judge { name, rustc, .. }) = judge.filter(|j| j.rustc < checker.version.minor) {
        let ours = &checker.version;
        eprintln!(
            "warning: {name} has rustc 1.{rustc}, older than the checking {ours}; see --rustc"
        );
    }

    let folder = options.out_dir.unwrap_or(workspace.workspace_root.join("dist").into());
    let (mut files, mut report) = (output::Files::default(), String::new());
    for entry in &entries {
        let name = &entry.target.name;
        let own = entry.target.edition.as_str().parse::<u16>()?.max(2018);
        let pipeline = Pipeline {
            workspace,
            rustc,
            checker,
            edition: options.edition.unwrap_or(judge.map_or(own, |judge| judge.edition(own))),
            minify: options.minify,
        };
        let text = pipeline.run(entry).with_context(|| format!("cannot bundle `{name}`"))?;
        let verdict = judges::verdict(text.len(), judge);
        let advice = if options.minify { "" } else { "; try --minify" };
        let fits = judge.is_none_or(|judge| text.len() <= judge.limit);
        ensure!(fits, "`{name}` is over the limit, at {verdict}{advice}");
        if options.stdout {
            eprintln!("{name}: {verdict}");
            return Ok(io::stdout().write_all(text.as_bytes())?);
        }
        let file = format!("{name}.rs");
        report += &format!("{}: {verdict}\n", folder.join(&file).display());
        files.add(file.into(), text.into())?;
        entry.extra_files.iter().try_for_each(|file| files.copy(file))?;
    }
    files.write(&folder)?;
    Ok(io::stdout().write_all(report.as_bytes())?)
}
