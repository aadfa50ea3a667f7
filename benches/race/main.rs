//! Races the bundles against their rivals, as whole processes.

mod build;
mod bundler;
mod chart;
mod heat;
mod measure;
mod rivals;
mod table;

use anyhow::{Context, Result};
use build::Builder;
use clap::Parser;
use heat::Heat;
use judge_problems::{Problem, PROBLEMS};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Races the bundles against their rivals on every worst-case family, and prints the results.
#[derive(Parser)]
#[command(name = "bench", bin_name = "scripts/bench")]
struct Cli {
    /// The problems to race, or `bundler` for its sizes and times [default: all]
    #[arg(value_name = "PROBLEM", value_parser = [&PROBLEMS.map(Problem::name)[..], &["bundler"]].concat())]
    problems: Vec<String>,
    /// Timed runs of each program on each input
    #[arg(long, value_name = "N", default_value_t = 101, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Where to draw the chart [default: target/performance.svg]
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// The prefix that holds libmpdec's include and lib folders [default: where cc looks]
    #[arg(long, value_name = "DIR")]
    mpdec: Option<PathBuf>,
}

fn main() -> Result<()> {
    judge::runner::supervise_if_asked();
    let cli = Cli::parse();
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("no workspace")?;
    let (folder, mpdec) = (tempfile::tempdir()?, cli.mpdec.map(std::path::absolute).transpose()?);
    let builder = Builder { workspace, folder: folder.path(), mpdec: mpdec.as_deref() };
    let is_chosen =
        |name: &str| cli.problems.is_empty() || cli.problems.iter().any(|one| one == name);
    let chosen = |problem: &&Problem| is_chosen(problem.name());

    if is_chosen("bundler") {
        eprintln!("Timing the bundler");
        writeln!(io::stdout(), "{}", bundler::table(workspace, cli.runs.min(7).into())?)?;
    }
    if !PROBLEMS.iter().any(chosen) {
        return Ok(());
    }

    let mut fields = Vec::new();
    for problem in PROBLEMS.into_iter().filter(chosen) {
        eprintln!("Building {} and its rivals", problem.name());
        fields.push((problem, builder.field(problem.name())?));
    }
    eprintln!("Checking every answer");
    let mut heats = Vec::new();
    for (problem, field) in &fields {
        for family in problem.worst_cases {
            let heat = Heat::check(problem, family, field);
            heats.push(heat.with_context(|| format!("{} {}", problem.name(), family.name))?);
        }
    }
    eprintln!("Racing");
    let results = heats.iter().map(|heat| heat.race(cli.runs.into()));
    let results = results.collect::<Result<Vec<_>>>()?;

    let mut out = io::stdout();
    writeln!(out, "{}", table::families(&results))?;
    writeln!(out, "{}", table::rivals(&results))?;
    writeln!(out, "docs/performance.md explains the columns.")?;
    for note in fields.iter().flat_map(|(_, field)| &field.missing) {
        writeln!(out, "{note}")?;
    }
    let chart = cli.chart.unwrap_or_else(|| workspace.join("target/performance.svg"));
    chart::draw(&results, &chart).with_context(|| format!("cannot write {chart:?}"))?;
    Ok(writeln!(out, "Chart: {}", chart.display())?)
}
