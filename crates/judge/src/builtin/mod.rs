//! Our three problems.

mod coupon;
mod highjump;
mod slayers;
mod triple;

use crate::jury::Rejection;
use judge_io::{Error, Program, Reader};
use triple::{triple, Triple};

/// Every built-in problem.
pub const PROBLEMS: [&Problem; 3] = [&coupon::PROBLEM, &highjump::PROBLEM, &slayers::PROBLEM];

/// What the judge knows about a problem.
pub struct Problem {
    /// Its inputs and reference solver.
    pub spec: &'static judge_problems::Problem,
    /// The statement's memory limit, if it has one.
    pub mebibytes: Option<u64>,
    /// Our solver.
    pub solver: Program,
    /// Shows the working.
    pub explain: fn(&mut Reader) -> Result<String, Error>,
    /// Judges an output, given the input and the jury's answer.
    check: fn(&[u8], &Triple, &Triple) -> Result<(), Rejection>,
}

impl Problem {
    /// The problem with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        PROBLEMS.into_iter().find(|problem| problem.spec.name() == name)
    }

    /// The reference solver's answer.
    pub fn answer(&self, input: &[u8]) -> Result<Vec<u8>, Rejection> {
        self.spec.answer(input).map(Vec::from).map_err(bad_input)
    }

    /// Judges `output` against the jury's `answer`.
    pub fn check(&self, input: &[u8], output: &[u8], answer: &[u8]) -> Result<(), Rejection> {
        let answer = triple(answer).map_err(bad_answer)?;
        (self.check)(input, &triple(output).map_err(Rejection::Format)?, &answer)
    }
}

fn bad_input(why: String) -> Rejection {
    Rejection::Jury(format!("the input: {why}"))
}

fn bad_answer(why: String) -> Rejection {
    Rejection::Jury(format!("the jury's answer: {why}"))
}
