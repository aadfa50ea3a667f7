//! Inputs for `highjump` that are decided by the outermost jumpers, heights and attempts.
//!
//! A height cleared at once takes one attempt, so ties without misses are the deepest that fit.
//! Jumpers and heights are counted from 0 here.

use super::families::{contest, crowd};
use crate::Family;

pub(super) const EXTREMES: &[Family] = &[
    Family {
        name: "deepest-tie",
        about: "two jumpers differ only at the first of 49,995 heights",
        make: |rng, size| {
            let first = [[3, 1, 0], [1, 3, 0], [1, 0, 3]][rng.below(3)];
            decided_at_first(&first, size)
        },
    },
    Family {
        name: "deep-podium",
        about: "three jumpers differ only at the first of 33,330 heights",
        make: |_, size| decided_at_first(&[1, 0, 0], size),
    },
    Family {
        name: "deep-third-place",
        about: "the first height alone decides which of four jumpers misses the podium",
        make: |_, size| decided_at_first(&[0, 0, 1, 0][..(size / 3).min(4)], size),
    },
    Family {
        name: "deep-field",
        about: "the last three of 1000 jumpers win at the first height, and nobody misses again",
        make: |_, size| {
            let mut first = vec![1; crowd(size)];
            first[..3].fill(2);
            first[crowd(size) - 3..].fill(0);
            decided_at_first(&first, size)
        },
    },
    Family {
        name: "dead-heat",
        about: "1000 jumpers tie at every height, so their IDs decide",
        make: |_, size| decided_at_first(&vec![0; crowd(size)], size),
    },
    Family {
        name: "most-heights",
        about: "the last of three jumpers clears 99,991 heights alone",
        make: |_, size| decided_at_first(&[3, 3, 0], size),
    },
    Family {
        name: "middle-height",
        about: "jumpers 1000, 1 and 999 part at a middle height, which reverses the ones before",
        make: |rng, size| {
            let jumpers = crowd(size);
            let middle = rng.within(size as u64 / 8..=size as u64 / 6) as usize;
            let podium = [jumpers - 1, 0, jumpers - 2];
            contest(jumpers, size, |height, jumper| {
                match podium.iter().position(|&finalist| finalist == jumper) {
                    None => 3,
                    Some(place) if height == middle => place as u8,
                    Some(place) if height == 0 || height + 1 == middle => 2 - place as u8,
                    Some(_) => 0,
                }
            })
        },
    },
    Family {
        name: "last-height",
        about: "two jumpers differ only at the last of 49,995 heights",
        make: |_, size| {
            let heights = size.saturating_sub(10) / 2;
            contest(3, size, |height, jumper| match jumper {
                2 => 3,
                _ if height == heights => 3,
                _ => u8::from(jumper == 0 && height + 1 == heights),
            })
        },
    },
    Family {
        name: "one-height-more",
        about: "the winner clears one height more than the runner-up, with more misses",
        make: |_, size| {
            let heights = size.saturating_sub(12) / 2;
            contest(3, size, |height, jumper| match jumper {
                0 => 3,
                1 if height == heights => 3,
                2 if height == heights + 1 => 3,
                _ => u8::from(jumper == 2 && height + 1 >= heights),
            })
        },
    },
    Family {
        name: "runaway-winner",
        about: "the winner clears over 2^16 heights, and the runner-up under 2^15",
        make: |_, size| {
            let cleared = [0, size * 3 / 10, usize::MAX];
            contest(3, size, |height, jumper| if height < cleared[jumper] { 0 } else { 3 })
        },
    },
];

/// Each jumper has these misses at the first height, and none until the record is full.
fn decided_at_first(first: &[u8], size: usize) -> String {
    contest(first.len(), size, |height, jumper| if height == 0 { first[jumper] } else { 0 })
}
