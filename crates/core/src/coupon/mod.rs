//! Three books whose costs add up to a coupon: 3SUM.
//!
//! Fix the cheapest book `a`; the others must satisfy `b + c = coupon - a`. Two pointers would
//! walk the sorted costs one dependent step at a time. We compare short hashes instead, sixteen
//! books at a time, in a sieve. The few pairs that pass only propose an order; the sorted costs
//! have the last word.
//!
//! As `a` grows, `b` and `c` are confined to moving windows on either side of `(coupon - a) / 2`.
//! A batch of `a`s shares one sieve, which covers the windows of them all. A batch is halved for
//! as long as the tighter windows pay for the extra sieve.
//!
//! Costs can be chosen to collide under any given hash. A sieve that proposes far more than
//! chance predicts is dropped for one with another hash and twice the allowance, so such costs
//! waste little time. The answer never depends on the hash.

mod hasher;
mod kernel;
mod sieve;

use kernel::Kernel;
use sieve::{Clogged, Sieve};

/// Building a sieve takes about as long as passing this many `a`s through it.
const SIEVE_COST: usize = 128;

/// The lexicographically smallest ascending costs of three different books that add up to
/// `coupon`, if there are any. Books of equal cost are different books, and no sum overflows.
///
/// Any number of books and any `u64` are allowed, and nothing can fail. Takes O(N²) time with a
/// small constant, and O(N) memory. A `Vec` is sorted in place.
///
/// ```
/// use judge_core::coupon::order;
///
/// let costs = [136, 411, 211, 200, 275, 189, 232, 375];
/// assert_eq!(order(costs, 600), Some([136, 189, 275]));
/// assert_eq!(order([200, 100, 250], 600), None);
/// ```
pub fn order(costs: impl Into<Vec<u64>>, coupon: u64) -> Option<[u64; 3]> {
    let kernel = kernel::available().next().expect("the portable kernel runs anywhere");
    search(costs.into(), coupon, kernel)
}

fn search(mut costs: Vec<u64>, coupon: u64, kernel: Kernel) -> Option<[u64; 3]> {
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

fn with_distinct_costs(costs: &[u64], coupon: u64, kernel: Kernel) -> Option<[u64; 3]> {
    let dearest = *costs.last()?;
    let least = coupon.saturating_sub(dearest).saturating_sub(dearest);
    Batch::new(costs, coupon, between(costs, least, coupon / 3))?.search(kernel)
}

/// Some consecutive `a`s, and the two windows that hold their `b`s and `c`s.
struct Batch<'a> {
    costs: &'a [u64],
    coupon: u64,
    cheap: &'a [u64],
    /// The smaller window. Whether that is the `b`s or the `c`s makes no difference to the sieve.
    xs: &'a [u64],
    ys: &'a [u64],
}

impl<'a> Batch<'a> {
    /// `None` if there are no `cheap` books.
    fn new(costs: &'a [u64], coupon: u64, cheap: &'a [u64]) -> Option<Self> {
        let (first, last, dearest) = (*cheap.first()?, *cheap.last()?, *costs.last()?);
        // `b + c` lies between `low` and `high`.
        let (low, high) = (coupon - last, coupon - first);
        let bs = between(costs, low.saturating_sub(dearest).max(first + 1), high / 2);
        let cs = between(costs, (low / 2).max(first + 1), high - first);
        let (xs, ys) = if bs.len() <= cs.len() { (bs, cs) } else { (cs, bs) };
        Some(Self { costs, coupon, cheap, xs, ys })
    }

    fn search(&self, kernel: Kernel) -> Option<[u64; 3]> {
        if self.xs.is_empty() {
            return None;
        }
        let (front, back) = self.cheap.split_at(self.cheap.len() / 2);
        match [front, back].map(|half| Self::new(self.costs, self.coupon, half)) {
            [Some(front), Some(back)] if front.effort() + back.effort() < self.effort() => {
                front.search(kernel).or_else(|| back.search(kernel))
            }
            _ => self.sift(kernel),
        }
    }

    /// The time that one sieve would take, in no particular unit.
    fn effort(&self) -> u64 {
        (SIEVE_COST + self.cheap.len()) as u64 * (self.xs.len() + self.ys.len()) as u64
    }

    fn sift(&self, kernel: Kernel) -> Option<[u64; 3]> {
        let (mut untried, mut retries) = (self.cheap, 0);
        loop {
            let sums = self.ys.iter().map(|y| self.coupon - y);
            let sieve = Sieve::new(self.xs, sums, retries);
            match sieve.search(untried, kernel, |a, x| self.complete(a, x)) {
                Ok(order) => return order,
                Err(Clogged { tried }) => (untried, retries) = (&untried[tried..], retries + 1),
            }
        }
    }

    /// The order of `a`, `x` and a `y`, if there is one with `a` as its cheapest book.
    fn complete(&self, a: u64, x: u64) -> Option<[u64; 3]> {
        let y = (self.coupon - a).saturating_sub(x);
        let (b, c) = (x.min(y), x.max(y));
        (a < b && b < c && self.ys.binary_search(&y).is_ok()).then_some([a, b, c])
    }
}

/// The costs from `low` to `high`, inclusive.
fn between(costs: &[u64], low: u64, high: u64) -> &[u64] {
    let from_low = &costs[below(costs, low)..];
    &from_low[..from_low.partition_point(|&cost| cost <= high)]
}

/// How many costs are less than `limit`.
fn below(costs: &[u64], limit: u64) -> usize {
    costs.partition_point(|&cost| cost < limit)
}

#[cfg(test)]
mod tests;
