//! Checks programs' answers, then times them in shuffled rounds.

use crate::build::Program;
use anyhow::{ensure, Result};
use judge::runner::{self, End, Limits};
use judge_problems::{Family, Problem, Rng};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::NamedTempFile;

pub struct Input {
    file: NamedTempFile,
    answer: String,
}

impl Input {
    pub fn new(problem: &Problem, family: &Family, size: usize) -> Result<Self> {
        let (text, file) = (family.generate(1, size), NamedTempFile::new()?);
        std::fs::write(&file, &text)?;
        file.as_file().sync_all()?;
        Ok(Self { file, answer: problem.answer(text.as_bytes()).map_err(anyhow::Error::msg)? })
    }
}

pub struct Entrant<'a> {
    pub program: &'a Program,
    pub input: &'a Input,
}

pub struct Timing {
    /// One for each round.
    times: Vec<f64>,
    pub mebibytes: f64,
}

impl Timing {
    pub fn milliseconds(&self) -> f64 {
        1e3 * median(self.times.clone())
    }

    /// The median of the ratios within each round, which a machine's slow spells hardly move.
    pub fn over(&self, other: &Self) -> f64 {
        median(self.times.iter().zip(&other.times).map(|(a, b)| a / b).collect())
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// One timing for each entrant.
pub fn race(entrants: &[Entrant], rounds: usize) -> Result<Vec<Timing>> {
    let start = |entrant: &Entrant| Ok(Timing { times: Vec::new(), mebibytes: entrant.check()? });
    let mut timings: Vec<Timing> = entrants.iter().map(start).collect::<Result<_>>()?;
    // A fixed order would give each program the same predecessor's caches, and the same core.
    let mut lanes: Vec<_> = entrants.iter().zip(&mut timings).collect();
    let mut rng = Rng::new(1);
    for _ in 0..rounds {
        rng.shuffle(&mut lanes);
        for (entrant, timing) in &mut lanes {
            timing.times.push(entrant.time()?);
        }
    }
    Ok(timings)
}

impl Entrant<'_> {
    /// Checks the answer, and returns the peak memory.
    fn check(&self) -> Result<f64> {
        let Program { path, answers } = self.program;
        let limits = Limits::time(Duration::from_secs(60));
        let run = runner::run(&[path.into()], self.input.file.path(), limits)?;
        ensure!(matches!(run.end, End::Success), "{path:?} ended with {:?}", run.end);
        ensure!(
            !answers || run.output == self.input.answer.as_bytes(),
            "{path:?} gave a wrong answer"
        );
        Ok(run.mebibytes)
    }

    fn time(&self) -> Result<f64> {
        let mut command = Command::new(&self.program.path);
        command.stdin(self.input.file.reopen()?).stdout(Stdio::null());
        let start = Instant::now();
        let status = command.status()?;
        let time = start.elapsed();
        ensure!(status.success(), "{:?} ended with {status}", self.program.path);
        Ok(time.as_secs_f64())
    }
}
