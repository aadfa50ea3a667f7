//! Races the bundles against their rivals, as whole processes.

mod build;
mod chart;
mod measure;

use anyhow::{bail, Context, Result};
use build::Field;
use clap::Parser;
use judge::{Family, Problem, PROBLEMS};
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
    num_bigint: Option<Timing>,
    /// How much longer the bundle takes at ten times the size.
    growth: f64,
}

const HEADER: &str = "\
| Input                      |    ms |  MiB | Floor ms |  MiB | × floor | Rival ms |  MiB | Speed-up | No AVX2 | num-bigint | 10× size |
|----------------------------|------:|-----:|---------:|-----:|--------:|---------:|-----:|---------:|--------:|-----------:|---------:|";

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
    writeln!(
        out,
        "\nTimes are medians. Speed-up is the rival's time over the bundle's; No AVX2 is the same"
    )?;
    writeln!(
        out,
        "with the portable kernels, and num-bigint the same with that crate as the rival."
    )?;
    for (problem, field) in problems.iter().zip(&fields) {
        writeln!(out, "The rival for {}: {}", problem.name(), field.about_rival)?;
    }

    let chart = cli.chart.unwrap_or_else(|| root.join("target/performance.svg"));
    chart::draw(&rows, &chart).with_context(|| format!("cannot write {chart:?}"))?;
    Ok(writeln!(out, "Chart: {}", chart.display())?)
}

impl Row {
    fn measure(problem: &Problem, family: &Family, field: &Field, runs: usize) -> Result<Self> {
        let input = Input::new(problem, family, problem.full_size())?;
        let on = |program| Entrant { program, input: &input };
        let Field { bundle, portable, floor, rival, num_bigint, .. } = field;
        let programs =
            [Some(bundle), Some(portable), Some(floor), rival.as_ref(), num_bigint.as_ref()];
        let timings = race(programs.map(|program| program.map(on)), runs)?;

        let large = Input::new(problem, family, 10 * problem.full_size())?;
        let both = [Some(on(bundle)), Some(Entrant { program: bundle, input: &large })];
        let (
            [Some(bundle), Some(portable), Some(floor), rival, num_bigint],
            [Some(small), Some(large)],
        ) = (timings, race(both, runs.div_ceil(10))?)
        else {
            bail!("a program was not timed");
        };
        let name = format!("{} {}", problem.name(), family.name);
        Ok(Self { name, bundle, portable, floor, rival, num_bigint, growth: large.over(&small) })
    }

    fn line(&self) -> String {
        let cost = |timing: Option<&Timing>, width: usize| match timing {
            Some(timing) => {
                format!("{:width$.2} | {:4.1}", timing.milliseconds(), timing.mebibytes)
            }
            None => format!("{:width$} |     ", ""),
        };
        let ratio = |slow: &Option<Timing>, fast| {
            slow.as_ref().map_or(String::new(), |slow| format!("{:.2}", slow.over(fast)))
        };
        format!(
            "| {:26} | {} | {} | {:7.2} | {} | {:>8} | {:>7} | {:>10} | {:8.1} |",
            self.name,
            cost(Some(&self.bundle), 5),
            cost(Some(&self.floor), 8),
            self.bundle.over(&self.floor),
            cost(self.rival.as_ref(), 8),
            ratio(&self.rival, &self.bundle),
            ratio(&self.rival, &self.portable),
            ratio(&self.num_bigint, &self.bundle),
            self.growth,
        )
    }
}
