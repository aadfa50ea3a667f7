//! `judge gen`: print an input, or list the families.

use anyhow::{bail, ensure, Result};
use itertools::Itertools;
use judge_problems::Problem;
use std::io::{self, Write};
use std::process::ExitCode;

pub fn run(
    problem: &Problem,
    name: Option<String>,
    seed: u64,
    size: Option<usize>,
) -> Result<ExitCode> {
    let mut out = io::stdout().lock();
    let Some(name) = name else {
        for family in problem.families() {
            writeln!(out, "{:18}{}", family.name, family.about)?;
        }
        return Ok(ExitCode::SUCCESS);
    };
    let Some(family) = problem.families().find(|family| family.name == name) else {
        let names = problem.families().map(|family| family.name).join(", ");
        bail!("expected a family of {} ({names}), found {name:?}", problem.name());
    };
    let (min, max) = (*problem.sizes.start(), problem.max_size);
    let size = size.unwrap_or(problem.full_size());
    ensure!((min..=max).contains(&size), "expected a size from {min} to {max}, found {size}");
    out.write_all(family.generate(seed, size).as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
