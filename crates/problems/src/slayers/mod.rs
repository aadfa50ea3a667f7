//! `slayers`: three fighters' health, in big integers.

mod extremes;
mod families;

pub use families::input;

use crate::{text::Numbers, Problem};
use num_bigint::BigInt;

/// Sizes count missions.
pub const PROBLEM: Problem = Problem {
    name: "slayers",
    sample: (
        "3\n71227122712271227122\n123456789987654321\n91879487948794879487\n7122712200000000\n",
        "-20652365236523652365\n71220000000071227122\n71103665922283572801\n",
    ),
    edges: families::edges,
    mixed: families::MIXED,
    worst_cases: families::WORST_CASES,
    extremes: extremes::EXTREMES,
    sizes: 0..=2000,
    max_size: 1_000_000,
    reference,
};

const MAX_DIGITS: usize = 100_000;

/// One mission, as the statement has it. Returns who went, as an index into `health`.
pub fn send(health: &mut [BigInt; 3], cost: &BigInt) -> usize {
    let [tanjiro, zenitsu, inosuke] = &*health;
    let sent = if inosuke >= tanjiro && inosuke >= zenitsu {
        2
    } else if tanjiro >= zenitsu {
        0
    } else {
        1
    };
    health[sent] -= cost;
    sent
}

fn reference(input: &[u8]) -> Result<String, String> {
    let mut numbers = Numbers::new(input);
    let n = numbers.within(0..=PROBLEM.max_size as u64, format_args!("the number of missions"))?;
    let initial = numbers.big(MAX_DIGITS, format_args!("the initial health"))?;
    let mut health = [initial.clone(), initial.clone(), initial];
    for i in 1..=n {
        let cost = numbers.big(MAX_DIGITS, format_args!("the cost of mission {i} of {n}"))?;
        send(&mut health, &cost);
    }
    let [tanjiro, zenitsu, inosuke] = health;
    Ok(format!("{tanjiro}\n{zenitsu}\n{inosuke}\n"))
}
