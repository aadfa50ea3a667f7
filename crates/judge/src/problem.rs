//! What the judge knows about a problem.

use crate::checker::Rejection;
use judge_io::{Error, Program, Reader};

/// A problem's solver, inputs and checks.
pub struct Problem {
    /// Its inputs and reference solver.
    pub spec: &'static judge_problems::Problem,
    /// Our solver.
    pub solver: Program,
    /// Judges an output, given the input and the jury's answer.
    pub check: fn(&[u8], &Triple, &Triple) -> Result<(), Rejection>,
    /// Shows the working.
    pub explain: fn(&mut Reader) -> Result<String, Error>,
}

/// Each of the three problems is answered by three integers.
pub type Triple = [num_bigint::BigInt; 3];

impl std::ops::Deref for Problem {
    type Target = judge_problems::Problem;

    fn deref(&self) -> &Self::Target {
        self.spec
    }
}
