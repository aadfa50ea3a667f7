//! Inputs for `slayers` that reach the statement's bound of 10^1200, or are decided by a last digit.
//!
//! Fewer than 35 missions get a smaller power of ten as their bound.

use super::families::{input, number, power_of_ten, width};
use super::send;
use crate::{Family, Rng};
use num_bigint::BigInt;

pub(super) const EXTREMES: &[Family] = &[
    Family {
        name: "full-range",
        about: "health starts at 10^1200, as do the first costs, and ends just above -10^1200",
        make: |rng, n| {
            let ends = [3, 2, 1].map(|above| above - big(&bound(n)));
            ending_at(rng, n, vec![bound(n); 3], ends)
        },
    },
    Family {
        name: "around-zero",
        about: "health starts at 10^1200, and ends at 1, 0 and -1",
        make: |rng, n| ending_at(rng, n, Vec::new(), [1, 0, -1].map(BigInt::from)),
    },
    Family {
        name: "largest-last",
        about: "the last three costs are 10^1200",
        make: |rng, n| {
            let cost = |i| if i + 3 < n { number(rng, width(n)) } else { bound(n) };
            input(&bound(n), (0..n).map(cost))
        },
    },
    Family {
        name: "last-digit",
        about: "costs of one digit, so the 1200th digit of health decides each mission",
        make: |rng, n| input(&bound(n), (0..n).map(|_| number(rng, 1))),
    },
    Family {
        name: "last-digit-below",
        about:
            "costs of one digit after three of 899...9, so a carry crosses 1199 digits below zero",
        make: |rng, n| {
            let plunge = format!("8{}", "9".repeat(width(n) + 2));
            input("0", (0..n).map(|i| if i < 3 { plunge.clone() } else { number(rng, 1) }))
        },
    },
    Family {
        name: "last-tie",
        about: "all three are level before the last three missions, whose costs differ",
        make: |rng, n| {
            let shared = number(rng, width(n));
            let cost = |i| match n - i {
                left @ 1..=3 => left.to_string(),
                _ if i < n % 3 => "0".into(),
                _ => shared.clone(),
            };
            input(&bound(n), (0..n).map(cost))
        },
    },
];

/// From the highest health: the `costs` given, random ones, and three that leave health at `ends`.
fn ending_at(rng: &mut Rng, n: usize, mut costs: Vec<String>, ends: [BigInt; 3]) -> String {
    costs.resize_with(n.saturating_sub(3), || number(rng, width(n)));
    let mut health = [(); 3].map(|()| big(&bound(n)));
    for cost in &costs {
        send(&mut health, &big(cost));
    }
    for end in ends.iter().take(n) {
        let highest = health.iter().max().expect("three fighters");
        let cost = (highest - end).max(BigInt::ZERO);
        send(&mut health, &cost);
        costs.push(cost.to_string());
    }
    input(&bound(n), costs)
}

fn bound(missions: usize) -> String {
    power_of_ten(width(missions) + 3)
}

fn big(digits: &str) -> BigInt {
    digits.parse().expect("digits")
}
