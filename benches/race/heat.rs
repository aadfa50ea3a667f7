//! A problem's programs on one family of inputs.

use crate::build::Field;
use crate::measure::{race, Entrant, Input, Timing};
use anyhow::Result;
use judge_problems::{Family, Problem};

/// Checked, and ready to race.
pub struct Heat<'a> {
    problem: &'static str,
    family: &'static str,
    field: &'a Field,
    input: Input,
    /// Ten times the size.
    large: Input,
    floor_mebibytes: f64,
    mebibytes: f64,
}

pub struct Results {
    pub problem: &'static str,
    pub family: &'static str,
    pub floor: Timing,
    pub bundle: Timing,
    pub no_avx2: Timing,
    pub rivals: Vec<(&'static str, Timing)>,
    pub floor_mebibytes: f64,
    pub mebibytes: f64,
    /// How many times longer the bundle takes at ten times the size.
    pub growth: f64,
}

impl<'a> Heat<'a> {
    /// Fails if any program gives a wrong answer.
    pub fn check(problem: &Problem, family: &Family, field: &'a Field) -> Result<Self> {
        let input = Input::new(problem, family, problem.full_size())?;
        let large = Input::new(problem, family, 10 * problem.full_size())?;
        Entrant { program: &field.bundle, input: &large }.check()?;
        let peaks = entrants(field, &input).map(|entrant| entrant.check());
        let peaks = peaks.collect::<Result<Vec<_>>>()?;
        let (problem, family) = (problem.name(), family.name);
        Ok(Self {
            problem,
            family,
            field,
            input,
            large,
            floor_mebibytes: peaks[0],
            mebibytes: peaks[1],
        })
    }

    pub fn race(&self, rounds: usize) -> Result<Results> {
        let Self { problem, family, field, floor_mebibytes, mebibytes, .. } = *self;
        let mut timings = race(&Vec::from_iter(entrants(field, &self.input)), rounds)?.into_iter();
        let mut next = || timings.next().expect("one for each entrant");
        let (floor, bundle, no_avx2) = (next(), next(), next());
        let rivals = field.rivals.iter().map(|(name, _)| (*name, next())).collect();

        let sizes =
            [&self.input, &self.large].map(|input| Entrant { program: &field.bundle, input });
        let sizes = race(&sizes, rounds.div_ceil(10))?;
        let growth = sizes[1].over(&sizes[0]);
        Ok(Results {
            problem,
            family,
            floor,
            bundle,
            no_avx2,
            rivals,
            floor_mebibytes,
            mebibytes,
            growth,
        })
    }
}

/// The floor, the bundle, the bundle without AVX2, and then the rivals.
fn entrants<'a>(field: &'a Field, input: &'a Input) -> impl Iterator<Item = Entrant<'a>> {
    let ours = [&field.floor, &field.bundle, &field.no_avx2].into_iter();
    let rivals = field.rivals.iter().map(|(_, program)| program);
    ours.chain(rivals).map(move |program| Entrant { program, input })
}
