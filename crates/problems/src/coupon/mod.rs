//! `coupon`: three books whose costs add up to a coupon.

mod extremes;
mod families;

pub use families::input;

use crate::{text::Numbers, Problem};
use std::cmp::Ordering;

/// Sizes count books.
pub const PROBLEM: Problem = Problem {
    name: "coupon",
    sample: ("8 600\n136\n411\n211\n200\n275\n189\n232\n375\n", "136\n189\n275\n"),
    edges: families::edges,
    mixed: families::MIXED,
    worst_cases: families::WORST_CASES,
    extremes: extremes::EXTREMES,
    sizes: 3..=8000,
    max_size: 100_000,
    reference,
};

/// The costs and the coupon.
pub fn read(input: &[u8]) -> Result<(Vec<u64>, u64), String> {
    let mut numbers = Numbers::new(input);
    let n = numbers.within(0..=PROBLEM.max_size as u64, format_args!("the number of books"))?;
    let coupon = numbers.within(1..=u64::MAX, format_args!("the value of the coupon"))?;
    let cost = |i| numbers.within(1..=u64::MAX, format_args!("the cost of book {i} of {n}"));
    Ok(((1..=n).map(cost).collect::<Result<_, _>>()?, coupon))
}

/// The lexicographically smallest order, by sorting and two pointers.
pub fn two_pointers(mut costs: Vec<u64>, coupon: u64) -> Option<[u64; 3]> {
    costs.sort_unstable();
    for (first, &a) in costs.iter().enumerate().take_while(|(_, &a)| a <= coupon / 3) {
        let mut rest = &costs[first + 1..];
        while let [b, .., c] = *rest {
            match (u128::from(a) + u128::from(b) + u128::from(c)).cmp(&coupon.into()) {
                Ordering::Less => rest = &rest[1..],
                Ordering::Greater => rest = &rest[..rest.len() - 1],
                Ordering::Equal => return Some([a, b, c]),
            }
        }
    }
    None
}

fn reference(input: &[u8]) -> Result<String, String> {
    let (costs, coupon) = read(input)?;
    let [a, b, c] = two_pointers(costs, coupon).unwrap_or_default();
    Ok(format!("{a}\n{b}\n{c}\n"))
}
