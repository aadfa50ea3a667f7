//! Judging `coupon`, where any valid order is right.

mod families;

pub use families::input;

use crate::checker::{bad_input, excerpt, Rejection};
use crate::problem::{Problem, Triple};
use itertools::Itertools;
use judge_io::{Error, Reader};
use std::cmp::Ordering;

/// Sizes count books.
pub const PROBLEM: Problem = Problem {
    solver: coupon_bin::PROGRAM,
    sample: ("8 600\n136\n411\n211\n200\n275\n189\n232\n375\n", "136\n189\n275\n"),
    edges: families::edges,
    mixed: families::MIXED,
    worst_cases: families::WORST_CASES,
    sizes: 3..=8000,
    max_size: 100_000,
    reference,
    check,
    explain,
};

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

fn reference(input: &mut Reader) -> Result<String, Error> {
    let (costs, coupon) = coupon_bin::read(input)?;
    let [a, b, c] = two_pointers(costs, coupon).unwrap_or_default();
    Ok(format!("{a}\n{b}\n{c}\n"))
}

fn check(input: &mut Reader, output: &Triple, answer: &Triple) -> Result<(), Rejection> {
    let (costs, coupon) = coupon_bin::read(input).map_err(bad_input)?;
    let known = order(answer, &costs, coupon);
    let known = known.map_err(|why| Rejection::Jury(format!("the jury's answer: {why}")))?;
    match (known, order(output, &costs, coupon).map_err(Rejection::Wrong)?) {
        (Some([a, b, c]), None) => {
            Err(Rejection::Wrong(format!("expected an order such as {a} {b} {c}, found 0 0 0")))
        }
        (None, Some([a, b, c])) => {
            Err(Rejection::Jury(format!("the jury has no order, but {a} {b} {c} is one")))
        }
        _ => Ok(()),
    }
}

/// The valid order that `claim` names, or `None` for three zeros.
fn order(claim: &Triple, costs: &[u64], coupon: u64) -> Result<Option<[u64; 3]>, String> {
    if *claim == Triple::default() {
        return Ok(None);
    }
    let mut shelf = costs.to_vec();
    let mut order = [0; 3];
    for (i, claimed) in claim.iter().enumerate() {
        let Some(book) = shelf.iter().position(|&cost| *claimed == cost.into()) else {
            let used = claim[..i].contains(claimed);
            let fault = if used { "a book used twice" } else { "which is not on sale" };
            let found = excerpt(&claimed.to_string(), 0);
            return Err(format!(
                "number {}: expected the cost of a book, found {found}, {fault}",
                i + 1
            ));
        };
        order[i] = shelf.swap_remove(book);
    }
    let total: u128 = order.iter().copied().map(u128::from).sum();
    if total != coupon.into() {
        Err(format!("expected a total of {coupon}, found {} = {total}", order.iter().join(" + ")))
    } else if !order.is_sorted() {
        Err(format!("expected ascending costs, found {}", order.iter().join(" ")))
    } else {
        Ok(Some(order))
    }
}

fn explain(input: &mut Reader) -> Result<String, Error> {
    let (costs, coupon) = coupon_bin::read(input)?;
    let books = costs.len();
    Ok(match judge_core::coupon::order(costs, coupon) {
        Some([a, b, c]) => format!("{a} + {b} + {c} = {coupon}\n"),
        None => format!("No three of the {books} books add up to {coupon}.\n"),
    })
}
