//! Judging `highjump`.

mod card;
mod families;
mod search;

pub use families::{input, simulate};
pub use search::{rank, search, Card};

use crate::checker::same;
use crate::Problem;
use itertools::Itertools;
use judge_io::{Error, Reader};

/// A size is the most attempts that the record may have.
pub const PROBLEM: Problem = Problem {
    solver: highjump_bin::PROGRAM,
    sample: ("5 18\n1 2 3 4 5 2 3 4 5 2 3 5 1 4 1 4 1 4\n", "1 4 2\n"),
    edges: families::edges,
    mixed: families::MIXED,
    worst_cases: families::WORST_CASES,
    sizes: 9..=100_000,
    max_size: 10_000_000,
    reference,
    check: |_, output, answer| same(["first place", "second place", "third place"], output, answer),
    explain: card::explain,
};

/// The number of jumpers and the whole record.
pub fn read(input: &mut Reader) -> Result<(u32, Vec<u32>), Error> {
    let start = |jumpers| Ok::<_, Error>((jumpers, Vec::new()));
    highjump_bin::read(input, start, |mut contest, attempts| {
        contest.1.extend(attempts);
        Ok(contest)
    })
}

fn reference(input: &mut Reader) -> Result<String, Error> {
    let (jumpers, record) = read(input)?;
    let card = search(jumpers, &record).map_err(|attempt| {
        format!("attempt {attempt}: expected a height that follows the rules, found none")
    })?;
    Ok(rank(&card)[..3].iter().join(" ") + "\n")
}
