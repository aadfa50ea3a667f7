//! Races the bundles against their rivals, as whole processes.

mod build;
mod chart;
mod measure;

use anyhow::{Context, Result};
use build::Field;
use clap::Parser;
use judge_problems::{Family, Problem, PROBLEMS};
use measure::{race, Entrant, Input, Timing};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Races the bundles against their rivals on every worst-case family, and prints a table.
#[derive(Parser)]
#[command(name = "bench", bin_name = "scripts/bench")]
struct Cli {
    /// The problems to race [default: all]
    #[arg(value_name = "PROBLEM", value_parser = PROBLEMS.map(Problem::name))]
    problems: Vec<String>,
    /// Timed runs of each program on each input
    #[arg(long, value_name = "N", default_value_t = 101, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Where to draw the chart [default: target/performance.svg]
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

/// Everything measured on one family.
struct Row {
    name: String,
    bundle: Timing,
    portable: Timing,
    floor: Timing,
    rival: Option<Timing>,
    others: Vec<(&'static str, Timing)>,
    /// How much longer the bundle takes at ten times the size.
    growth: f64,
}

const HEADER: &str = "\
| Input                      |    ms |  MiB | Floor ms |  MiB | × floor | Rival ms |  MiB | Speed-up | No AVX2 | 10× size | Speed-up over others |
|----------------------------|------:|-----:|---------:|-----:|--------:|---------:|-----:|---------:|--------:|---------:|----------------------|";

fn main() -> Result<()> {
    judge::runner::supervise_if_asked();
    let cli = Cli::parse();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("no workspace")?;
    let folder = tempfile::tempdir()?;
    let chosen = |problem: &&Problem| {
        cli.problems.is_empty() || cli.problems.iter().any(|name| name == problem.name())
    };
    let problems: Vec<&Problem> = PROBLEMS.into_iter().filter(chosen).collect();
    let fields = problems.iter().map(|problem| Field::build(problem.name(), root, folder.path()));
    let fields: Vec<Field> = fields.collect::<Result<_>>()?;

    let mut out = io::stdout();
    writeln!(out, "{HEADER}")?;
    let mut rows = Vec::new();
    for (problem, field) in problems.iter().zip(&fields) {
        for family in problem.worst_cases {
            let row = Row::measure(problem, family, field, cli.runs.into())
                .with_context(|| format!("{} {}", problem.name(), family.name))?;
            writeln!(out, "{}", row.line())?;
            rows.push(row);
        }
    }
    writeln!(out, "\nTimes are medians; docs/performance.md explains the columns.")?;
    for note in fields.iter().flat_map(|field| &field.notes) {
        writeln!(out, "{note}")?;
    }

    let chart = cli.chart.unwrap_or_else(|| root.join("target/performance.svg"));
    chart::draw(&rows, &chart).with_context(|| format!("cannot write {chart:?}"))?;
    Ok(writeln!(out, "Chart: {}", chart.display())?)
}

impl Row {
    fn measure(problem: &Problem, family: &Family, field: &Field, runs: usize) -> Result<Self> {
        let input = Input::new(problem, family, problem.full_size())?;
        let on = |program| Entrant { program, input: &input };
        let programs = [&field.bundle, &field.portable, &field.floor].into_iter();
        let programs =
            programs.chain(&field.rival).chain(field.others.iter().map(|other| &other.1));
        let mut timings = race(&Vec::from_iter(programs.map(on)), runs)?.into_iter();
        let mut next = || timings.next().expect("one for each entrant");

        let large = Input::new(problem, family, 10 * problem.full_size())?;
        let sizes = [on(&field.bundle), Entrant { program: &field.bundle, input: &large }];
        let sizes = race(&sizes, runs.div_ceil(10))?;
        Ok(Self {
            name: format!("{} {}", problem.name(), family.name),
            bundle: next(),
            portable: next(),
            floor: next(),
            rival: field.rival.as_ref().map(|_| next()),
            others: field.others.iter().map(|(name, _)| (*name, next())).collect(),
            growth: sizes[1].over(&sizes[0]),
        })
    }

    fn line(&self) -> String {
        let cost = |timing: Option<&Timing>, width: usize| match timing {
            Some(timing) => {
                format!("{:width$.2} | {:4.1}", timing.milliseconds(), timing.mebibytes)
            }
            None => format!("{:width$} |     ", ""),
        };
        let speed_up = |ours| {
            self.rival.as_ref().map_or(String::new(), |rival| format!("{:.2}", rival.over(ours)))
        };
        let other =
            |(name, timing): &(_, Timing)| format!("{name} {:.1}", timing.over(&self.bundle));
        format!(
            "| {:26} | {} | {} | {:7.2} | {} | {:>8} | {:>7} | {:8.1} | {:20} |",
            self.name,
            cost(Some(&self.bundle), 5),
            cost(Some(&self.floor), 8),
            self.bundle.over(&self.floor),
            cost(self.rival.as_ref(), 8),
            speed_up(&self.bundle),
            speed_up(&self.portable),
            self.growth,
            Vec::from_iter(self.others.iter().map(other)).join(", "),
        )
    }
}
