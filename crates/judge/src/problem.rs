//! What the judge knows about a problem.

use crate::checker::Rejection;
use crate::Rng;
use judge_io::{Error, Program, Reader};
use std::ops::RangeInclusive;

/// A problem's solver, inputs and checks.
pub struct Problem {
    /// Our solver.
    pub solver: Program,
    /// The statement's sample: input and answer.
    pub sample: (&'static str, &'static str),
    /// Small named inputs, each at a boundary or in a trap.
    pub edges: fn() -> Vec<(&'static str, String)>,
    /// Small inputs of every shape.
    pub mixed: Family,
    /// The inputs that are slowest to solve.
    pub worst_cases: &'static [Family],
    /// The sizes that the statement allows.
    pub sizes: RangeInclusive<usize>,
    /// The largest size that our solver takes.
    pub max_size: usize,
    /// A plain solver that shares no logic with ours.
    pub reference: fn(&mut Reader) -> Result<String, Error>,
    /// Judges an output, given the input and the jury's answer.
    pub check: fn(&mut Reader, &Triple, &Triple) -> Result<(), Rejection>,
    /// Shows the working.
    pub explain: fn(&mut Reader) -> Result<String, Error>,
}

/// Each of the three problems is answered by three integers.
pub type Triple = [num_bigint::BigInt; 3];

impl Problem {
    /// The problem's name, which is also its solver's.
    pub fn name(&self) -> &'static str {
        self.solver.name
    }

    /// The mixed family, then the worst cases.
    pub fn families(&self) -> impl Iterator<Item = &Family> + Clone {
        std::iter::once(&self.mixed).chain(self.worst_cases)
    }

    /// The largest size that the statement allows.
    pub fn full_size(&self) -> usize {
        *self.sizes.end()
    }

    /// The reference solver's answer.
    pub fn answer(&self, input: &[u8]) -> Result<String, Error> {
        (self.reference)(&mut Reader::new(input))
    }
}

/// A seeded generator. Its bytes are frozen: to change one, add a family under a new name.
pub struct Family {
    /// Says what the trap is.
    pub name: &'static str,
    /// A line on what the inputs look like.
    pub about: &'static str,
    pub(crate) make: fn(&mut Rng, usize) -> String,
}

impl Family {
    /// The input for a seed and a size, which is at least the statement's smallest.
    pub fn generate(&self, seed: u64, size: usize) -> String {
        (self.make)(&mut Rng::new(seed), size)
    }
}
