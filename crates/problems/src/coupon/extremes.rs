//! Inputs for `coupon` that are decided at the ends of the catalogue.
//!
//! Random costs are about 60 bits wide, so three of them add up only where we make them.

use super::families::{distinct, input};
use crate::{Family, Rng};

/// Three of the dearest books still add up to less than 2^63.
const DEAREST: u64 = i64::MAX as u64 / 3;

pub(super) const EXTREMES: &[Family] = &[
    Family {
        name: "three-cheapest",
        about: "a single order: the three cheapest books, listed last",
        make: |rng, n| single_order(rng, n, [0, 1, 2], [n - 1, n - 2, n - 3]),
    },
    Family {
        name: "three-dearest",
        about: "a single order: the three dearest books, listed first",
        make: |rng, n| single_order(rng, n, [n - 3, n - 2, n - 1], [2, 1, 0]),
    },
    Family {
        name: "two-cheapest",
        about: "a single order: the two cheapest books, listed first, and the dearest, listed last",
        make: |rng, n| single_order(rng, n, [0, 1, n - 1], [0, 1, n - 1]),
    },
    Family {
        name: "two-dearest",
        about: "a single order: the two dearest books, listed first, and the cheapest, listed last",
        make: |rng, n| single_order(rng, n, [0, n - 2, n - 1], [n - 1, 0, 1]),
    },
    Family {
        name: "ends-and-middle",
        about: "a single order: the cheapest, the middle and the dearest book",
        make: ends_and_middle,
    },
    Family {
        name: "consecutive",
        about: "a single order: the three dearest of the costs from 1 to N",
        make: |rng, n| input(&distinct(rng, n, |_, i| i + 1), 3 * n as u64 - 3),
    },
    Family {
        name: "false-orders",
        about: "two books match the coupon, as do books taken twice or thrice; no order",
        make: |rng, n| {
            let third = rng.within(DEAREST / 5..=DEAREST / 4);
            let [x, y, z] = [(); 3].map(|()| rng.within(1..=third / 8));
            let thrice = [third];
            let cheap_twice = [third - x, third + 2 * x];
            let dear_twice = [third - 2 * y, third + y];
            let pair = [z, 3 * third - z];
            let traps = [&thrice[..], &cheap_twice, &dear_twice, &pair].concat();
            let cost = |rng: &mut Rng, i| match traps.get(i as usize) {
                Some(&trap) => trap,
                None => rng.within(1..=3 * third),
            };
            input(&distinct(rng, n, cost), 3 * third)
        },
    },
];

pub(super) fn ends_and_middle(rng: &mut Rng, n: usize) -> String {
    single_order(rng, n, [0, n / 2, n - 1], [n - 1, n / 2, 0])
}

/// The order is the books with these `ranks` by cost, and they are listed at these `places`.
fn single_order(rng: &mut Rng, n: usize, ranks: [usize; 3], places: [usize; 3]) -> String {
    let mut costs = distinct(rng, n, |rng, i| match i {
        0 => 1,
        1 => DEAREST,
        _ => rng.within(1..=DEAREST),
    });
    let mut sorted = costs.clone();
    sorted.sort_unstable();
    let order = ranks.map(|rank| sorted[rank]);
    for (book, place) in order.into_iter().zip(places) {
        let listed = costs.iter().position(|&cost| cost == book).expect("one of the costs");
        costs.swap(listed, place);
    }
    input(&costs, order.iter().sum())
}
