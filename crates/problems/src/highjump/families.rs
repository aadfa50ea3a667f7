//! Inputs for `highjump`, all from simulated contests.

use super::Card;
use crate::{Family, Rng};
use itertools::Itertools;

pub(super) const MIXED: Family = Family {
    name: "mixed",
    about: "any number of jumpers, who go out at any rate",
    make: |rng, size| {
        let jumpers = rng.within(3..=(size as u64 / 6).clamp(3, 1000)) as usize;
        let odds = 3 + rng.below(8);
        contest(jumpers, size, |_, _| if rng.below(odds) == 0 { 3 } else { clears(rng) })
    },
};

pub(super) const WORST_CASES: &[Family] = &[
    Family {
        name: "full-field",
        about: "1000 jumpers, who all stay in to the last height",
        make: |rng, size| contest(crowd(size), size, |_, _| clears(rng)),
    },
    Family {
        name: "slow-attrition",
        about: "1000 jumpers, of whom a few go out at each height",
        make: |rng, size| {
            let odds = (size / crowd(size)).max(3) * 2 / 3;
            contest(crowd(size), size, |_, _| if rng.below(odds) == 0 { 3 } else { clears(rng) })
        },
    },
    Family {
        name: "three-jumpers",
        about: "three jumpers, for thousands of heights",
        make: |rng, size| contest(3, size, |_, _| clears(rng)),
    },
    Family {
        name: "first-height-tie",
        about: "1000 jumpers, who differ only at the first height",
        make: |rng, size| {
            let mut first = vec![2; crowd(size)];
            first[..3].copy_from_slice(&[0, 1, 1]);
            rng.shuffle(&mut first);
            let later = |height| (height % 3) as u8;
            contest(
                first.len(),
                size,
                |height, i| if height == 0 { first[i] } else { later(height) },
            )
        },
    },
    Family {
        name: "long-survivor",
        about: "one of 1000 jumpers clears the first height, and jumps on alone",
        make: |rng, size| {
            let survivor = crowd(size) - 1 - rng.below(3);
            contest(crowd(size), size, |_, jumper| if jumper == survivor { 0 } else { 3 })
        },
    },
    Family {
        name: "merged-rounds",
        about: "the lowest ID goes out at each height, so third rounds rise into first ones",
        make: |rng, size| {
            let jumpers = (size * 4 / 3).isqrt().clamp(3, 1000);
            let misses = |height, jumper| {
                if jumper == height {
                    3
                } else {
                    rng.below(2) as u8
                }
            };
            contest(jumpers, size, misses)
        },
    },
];

pub(super) fn edges() -> Vec<(&'static str, String)> {
    let from = |card: &[&[u8]]| {
        let misses = |height: usize, jumper: usize| card[jumper][height];
        contest(card.len(), usize::MAX, misses)
    };
    vec![
        ("nobody-clears", from(&[&[3], &[3], &[3]])),
        ("last-id-wins", from(&[&[3], &[0, 3], &[0, 0, 3]])),
        ("third-round-rises", from(&[&[3], &[1, 3], &[0, 3]])),
        ("two-readings", from(&[&[3], &[2, 1, 3], &[2, 0, 3]])),
        ("latest-misses-count", from(&[&[0, 1, 3], &[2, 0, 3], &[0, 2, 3]])),
        ("earlier-height-decides", from(&[&[2, 1, 3], &[1, 1, 3], &[0, 1, 3]])),
        ("tie-for-third", from(&[&[1, 3], &[0, 0, 3], &[0, 3], &[0, 3], &[0, 1, 3]])),
        ("thousand-go-out", contest(1000, 3000, |_, _| 3)),
    ]
}

/// The text of an input.
pub fn input(jumpers: usize, record: &[u32]) -> String {
    format!("{jumpers} {}\n{}\n", record.len(), record.iter().join(" "))
}

/// Holds a contest, asking for the `misses` at each height of each jumper, both counted from 0.
/// Everyone goes out once another height would take the record past `size` attempts.
pub fn simulate(
    jumpers: usize,
    size: usize,
    mut misses: impl FnMut(usize, usize) -> u8,
) -> (Vec<u32>, Card) {
    let (mut record, mut card) = (Vec::new(), vec![Vec::new(); jumpers]);
    let mut field: Vec<usize> = (0..jumpers).collect();
    while let Some(&first) = field.first() {
        let height = card[first].len();
        let mut results: Vec<u8> = field.iter().map(|&jumper| misses(height, jumper)).collect();
        let needed = results.iter().map(|&n| if n == 3 { 3 } else { usize::from(n) + 4 });
        if record.len() + needed.sum::<usize>() > size {
            results.fill(3);
        }
        for round in 0..3 {
            let jumping = field.iter().zip(&results).filter(|(_, &n)| n >= round);
            record.extend(jumping.map(|(&jumper, _)| jumper as u32 + 1));
        }
        field.iter().zip(results).for_each(|(&jumper, n)| card[jumper].push(n));
        field.retain(|&jumper| card[jumper][height] < 3);
    }
    (record, card)
}

pub(super) fn contest(
    jumpers: usize,
    size: usize,
    misses: impl FnMut(usize, usize) -> u8,
) -> String {
    input(jumpers, &simulate(jumpers, size, misses).0)
}

/// 1000 jumpers, or as many as leave room for a few heights.
pub(super) fn crowd(size: usize) -> usize {
    (size / 10).clamp(3, 1000)
}

fn clears(rng: &mut Rng) -> u8 {
    rng.below(3) as u8
}
