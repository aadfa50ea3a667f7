//! Three books whose costs add up to a coupon: 3SUM.
//!
//! Fix the cheapest book `a`; the others must satisfy `b + c = coupon - a`. Two pointers would
//! walk the sorted costs one dependent step at a time. We ask the question modulo a prime
//! instead, where it is an AND of two bitsets, 256 residues to an instruction. The few residues
//! that survive only propose a book; the sorted costs have the last word.
//!
//! As `a` grows, `b` and `c` are confined to shrinking windows on either side of
//! `(coupon - a) / 2`, so each batch of `a`s gets a fresh sieve just large enough for them.
//!
//! Costs can be chosen to collide modulo any given prime. A sieve that proposes far more than
//! chance predicts is dropped for the next prime and the allowance doubles, so such costs waste
//! little time. The answer never depends on the prime.

mod kernel;
mod sieve;

use kernel::Kernel;
use sieve::{Clogged, Sieve};

/// How many cheapest books share one sieve.
const BATCH: usize = 512;

/// The lexicographically smallest ascending costs of three different books that add up to
/// `coupon`, if there are any. Books of equal cost are different books, and no sum overflows.
///
/// Takes O(N²) time with a small constant, and O(N) memory. A `Vec` is sorted in place.
///
/// ```
/// use judge_core::coupon::order;
///
/// let costs = [136, 411, 211, 200, 275, 189, 232, 375];
/// assert_eq!(order(costs, 600), Some([136, 189, 275]));
/// assert_eq!(order([200, 100, 250], 600), None);
/// ```
pub fn order(costs: impl Into<Vec<u64>>, coupon: u64) -> Option<[u64; 3]> {
    search(costs.into(), coupon, &mut Kernel::default())
}

fn search(mut costs: Vec<u64>, coupon: u64, kernel: &mut Kernel) -> Option<[u64; 3]> {
    costs.sort_unstable();
    let repeated = with_repeated_cost(&costs, coupon);
    costs.dedup();
    let distinct = with_distinct_costs(&costs, coupon, kernel);
    repeated.into_iter().chain(distinct).min()
}

/// Two books of one cost leave no choice for the third.
fn with_repeated_cost(costs: &[u64], coupon: u64) -> Option<[u64; 3]> {
    let twins = costs.windows(2).filter(|pair| pair[0] == pair[1]);
    let orders = twins.filter_map(|pair| {
        let twin = pair[0];
        let third = coupon.checked_sub(twin)?.checked_sub(twin)?;
        let copies = if third == twin { 3 } else { 1 };
        let last_copy = costs.get(below(costs, third) + copies - 1)?;
        (*last_copy == third).then_some([twin.min(third), twin, twin.max(third)])
    });
    orders.min()
}

fn with_distinct_costs(costs: &[u64], coupon: u64, kernel: &mut Kernel) -> Option<[u64; 3]> {
    let dearest = *costs.last()?;
    let between = |low, high| {
        let from_low = &costs[below(costs, low)..];
        &from_low[..from_low.partition_point(|&cost| cost <= high)]
    };
    let least = coupon.saturating_sub(dearest).saturating_sub(dearest);
    let mut retries = 0;

    for batch in between(least, coupon / 3).chunks(BATCH) {
        // `b + c` lies between `low` and `high`.
        let (first, last) = (batch[0], batch[batch.len() - 1]);
        let (low, high) = (coupon - last, coupon - first);
        let middle = between(low.saturating_sub(dearest).max(first + 1), high / 2);
        let dear = between((low / 2).max(first + 1), high - first);
        let (few, many) = if middle.len() <= dear.len() { (middle, dear) } else { (dear, middle) };
        let complete = |a: u64, x: u64| {
            let y = (coupon - a).saturating_sub(x);
            let (b, c) = (x.min(y), x.max(y));
            (a < b && b < c && many.binary_search(&y).is_ok()).then_some([a, b, c])
        };
        loop {
            match Sieve::new(few, many, retries).search(batch, coupon, kernel, complete) {
                Ok(Some(order)) => return Some(order),
                Ok(None) => break,
                Err(Clogged) => retries += 1,
            }
        }
    }
    None
}

fn below(costs: &[u64], limit: u64) -> usize {
    costs.partition_point(|&cost| cost < limit)
}

#[cfg(test)]
mod tests;
