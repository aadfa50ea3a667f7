//! `highjump`: the podium, from the order of attempts.

mod extremes;
mod families;
mod search;

pub use families::{input, simulate};
pub use search::{rank, search, Card};

use crate::{text::Numbers, Problem};
use itertools::Itertools;

/// A size is the most attempts that the record may have.
pub const PROBLEM: Problem = Problem {
    name: "highjump",
    sample: ("5 18\n1 2 3 4 5 2 3 4 5 2 3 5 1 4 1 4 1 4\n", "1 4 2\n"),
    edges: families::edges,
    mixed: families::MIXED,
    worst_cases: families::WORST_CASES,
    extremes: extremes::EXTREMES,
    sizes: 9..=100_000,
    max_size: 10_000_000,
    reference,
};

/// The number of jumpers and the whole record.
pub fn read(input: &[u8]) -> Result<(u32, Vec<u32>), String> {
    let mut numbers = Numbers::new(input);
    let n = numbers.within(3..=100_000, format_args!("the number of jumpers"))?;
    let m = numbers.within(0..=PROBLEM.max_size as u64, format_args!("the number of attempts"))?;
    let jumper = |i| numbers.within(1..=n, format_args!("the jumper of attempt {i} of {m}"));
    Ok((n as u32, (1..=m).map(jumper).map_ok(|id| id as u32).try_collect()?))
}

fn reference(input: &[u8]) -> Result<String, String> {
    let (jumpers, record) = read(input)?;
    let card = search(jumpers, &record).map_err(|attempt| {
        format!("attempt {attempt}: expected a height that follows the rules, found none")
    })?;
    Ok(rank(&card)[..3].iter().join(" ") + "\n")
}
