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

/// One program's time in each round, in milliseconds.
pub struct Timing(Vec<f64>);

impl Timing {
    pub fn milliseconds(&self) -> f64 {
        median(self.0.clone())
    }

    /// The median of the ratios within each round, which a machine's slow spells hardly move.
    pub fn over(&self, other: &Self) -> f64 {
        self.beside(other, |mine, theirs| mine / theirs)
    }

    /// `(self - floor) / (other - floor)`, of the median differences within each round. It is
    /// negative if `self` beats the floor, and `None` if `other` cannot be told from it.
    pub fn over_above(&self, other: &Self, floor: &Self) -> Option<f64> {
        let [mine, theirs] = [self, other].map(|timing| timing.beside(floor, |a, b| a - b));
        (theirs > 0.0).then(|| mine / theirs)
    }

    fn beside(&self, other: &Self, compare: fn(f64, f64) -> f64) -> f64 {
        median(self.0.iter().zip(&other.0).map(|(&a, &b)| compare(a, b)).collect())
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// One timing for each entrant.
pub fn race(entrants: &[Entrant], rounds: usize) -> Result<Vec<Timing>> {
    let mut timings = Vec::from_iter(entrants.iter().map(|_| Timing(Vec::new())));
    // A fixed order would give each program the same predecessor's caches, and the same core.
    let mut lanes: Vec<_> = entrants.iter().zip(&mut timings).collect();
    let mut rng = Rng::new(1);
    for _ in 0..rounds {
        rng.shuffle(&mut lanes);
        for (entrant, timing) in &mut lanes {
            timing.0.push(entrant.time()?);
        }
    }
    Ok(timings)
}

impl Entrant<'_> {
    /// Checks the answer, and returns the peak memory in MiB.
    pub fn check(&self) -> Result<f64> {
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
        Ok(1e3 * time.as_secs_f64())
    }
}

#[test]
fn ratios_compare_times_within_a_round() {
    // The second round falls in a slow spell, and the rival alone stalls in the third.
    let floor = Timing(vec![1.0, 3.0, 1.0]);
    let ours = Timing(vec![2.0, 4.0, 2.0]);
    let rival = Timing(vec![6.0, 8.0, 90.0]);
    assert_eq!(rival.over(&ours), 3.0);
    assert_eq!(rival.over_above(&ours, &floor), Some(5.0));
    assert_eq!(floor.over_above(&rival, &ours), Some(-0.25));
    assert_eq!(rival.over_above(&floor, &ours), None);
}
