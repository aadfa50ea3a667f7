//! Seeded generators and plain reference solvers, shared by the tests, the benches and the judge.
//!
//! This crate depends on none of the workspace's others, so a fault in a solver or in its reader
//! cannot hide in the reference too. It is not a stable interface, but each family's bytes are.

pub mod coupon;
pub mod highjump;
mod rng;
pub mod slayers;
mod text;

pub use rng::Rng;
pub use text::decode;

use std::ops::RangeInclusive;

/// Every problem.
pub const PROBLEMS: [&Problem; 3] = [&coupon::PROBLEM, &highjump::PROBLEM, &slayers::PROBLEM];

/// A problem's inputs and reference solver.
pub struct Problem {
    name: &'static str,
    /// The statement's sample: input and answer.
    pub sample: (&'static str, &'static str),
    /// Small named inputs, each at a boundary or in a trap.
    pub edges: fn() -> Vec<(&'static str, String)>,
    /// Small inputs of every shape.
    pub mixed: Family,
    /// The inputs that are slowest to solve.
    pub worst_cases: &'static [Family],
    /// The inputs whose answer hangs on a bound of the statement, an end, or the deepest tie.
    pub extremes: &'static [Family],
    /// The sizes that the statement allows.
    pub sizes: RangeInclusive<usize>,
    /// The largest size that our solver takes.
    pub max_size: usize,
    reference: fn(&[u8]) -> Result<String, String>,
}

impl Problem {
    /// The problem's name, which is also its solver's.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The mixed family, the worst cases, then the extremes.
    pub fn families(&self) -> impl Iterator<Item = &Family> + Clone {
        std::iter::once(&self.mixed).chain(self.worst_cases).chain(self.extremes)
    }

    /// The largest size that the statement allows.
    pub fn full_size(&self) -> usize {
        *self.sizes.end()
    }

    /// The reference solver's answer, or where the input goes wrong.
    pub fn answer(&self, input: &[u8]) -> Result<String, String> {
        (self.reference)(input)
    }
}

/// A seeded generator. Its bytes are frozen: to change one, add a family under a new name.
pub struct Family {
    /// Says what the trap is.
    pub name: &'static str,
    /// A line on what the inputs look like.
    pub about: &'static str,
    make: fn(&mut Rng, usize) -> String,
}

impl Family {
    /// The input for a seed and a size, which is at least the statement's smallest.
    pub fn generate(&self, seed: u64, size: usize) -> String {
        (self.make)(&mut Rng::new(seed), size)
    }
}
