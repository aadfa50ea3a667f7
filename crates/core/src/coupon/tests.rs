use super::kernel::{self, Grid, Query, Row, EMPTY, LANES};
use super::search;
use super::sieve::Sieve;
use judge_problems::coupon::{two_pointers, PROBLEM};
use judge_problems::Rng;
use std::collections::HashSet;

fn agree(costs: &[u64], coupon: u64, expected: Option<[u64; 3]>) {
    for kernel in kernel::available() {
        let found = search(costs.to_vec(), coupon, kernel);
        assert_eq!(found, expected, "coupon {coupon}, costs {costs:?}");
    }
}

fn brute_force(costs: &[u64], coupon: u64) -> Option<[u64; 3]> {
    let mut orders = Vec::new();
    for (i, &a) in costs.iter().enumerate() {
        for (j, &b) in costs[..i].iter().enumerate() {
            for &c in &costs[..j] {
                let mut order = [a, b, c];
                order.sort_unstable();
                if a.checked_add(b).and_then(|sum| sum.checked_add(c)) == Some(coupon) {
                    orders.push(order);
                }
            }
        }
    }
    orders.into_iter().min()
}

fn parse(input: &str) -> (Vec<u64>, u64) {
    let numbers: Vec<u64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    (numbers[2..].to_vec(), numbers[1])
}

#[test]
fn few_books_of_any_size_match_brute_force() {
    const MAX: u64 = u64::MAX;
    let anchors = [0, 0, 1 << 32, MAX / 3 - 4, MAX / 2 - 4, MAX - 9];
    let mut rng = Rng::new(1);
    for round in 0..12_000 {
        // Few anchors and small offsets make for equal costs, and sums that wrap.
        let anchors = &anchors[..1 + round % anchors.len()];
        let books = rng.below(12);
        let mut cost = || anchors[rng.below(anchors.len())] + rng.within(0..=9);
        let costs: Vec<u64> = (0..books).map(|_| cost()).collect();
        let coupon = cost().wrapping_add(cost()).wrapping_add(cost());
        let expected = brute_force(&costs, coupon);
        agree(&costs, coupon, expected);
        assert_eq!(two_pointers(costs, coupon), expected);
    }
}

#[test]
fn an_order_is_found_wherever_it_lies_among_the_batches() {
    let mut rng = Rng::new(2);
    for round in 0..150 {
        // Odd rounds have many orders; even ones, little but the planted one.
        let top = [u64::MAX / 3, 1 << 24][round % 2];
        let costs: Vec<u64> = (0..1800).map(|_| rng.within(1..=top)).collect();
        let coupon = costs[..3].iter().sum();
        agree(&costs, coupon, two_pointers(costs.clone(), coupon));
    }
}

#[test]
fn either_window_may_be_the_smaller() {
    let mut rng = Rng::new(5);
    for round in 0..120 {
        // Costs lie in 1..=top, crowded at one end. A small `top` makes for many orders.
        let top = [1 << 60, 1 << 20][round / 2 % 2];
        let cost = |_| {
            let offset = rng.within(0..=top - 1) >> rng.below(8);
            [1 + offset, top - offset][round % 2]
        };
        let costs: Vec<u64> = (0..1200).map(cost).collect();
        let coupon = costs[..3].iter().sum();
        agree(&costs, coupon, two_pointers(costs.clone(), coupon));
    }
}

#[test]
fn every_family_matches_two_pointers_with_and_without_an_order() {
    for family in PROBLEM.families() {
        for size in [3, 100, 1500, PROBLEM.full_size()] {
            let (mut costs, coupon) = parse(&family.generate(3, size));
            agree(&costs, coupon, two_pointers(costs.clone(), coupon));
            costs.push(coupon.saturating_sub(costs[0] + costs[1]));
            agree(&costs, coupon, two_pointers(costs.clone(), coupon));
        }
    }
}

/// The first two primes that a sieve tries for 1400 books.
const PRIMES: u64 = 53 * 59;

/// Three clusters of 700 even multiples of `PRIMES`, and an odd multiple as the coupon.
fn colliding(rng: &mut Rng) -> ([Vec<u64>; 3], u64) {
    let clusters =
        [(1 << 20, 8), (1 << 44, 1 << 30), (1 << 45, 1 << 30)].map(|(least, gap): (u64, u64)| {
            Vec::from_iter((0..700).map(|i| 2 * PRIMES * (least + i * gap + rng.within(1..=gap))))
        });
    let centres: u64 = clusters.iter().map(|cluster| cluster[350]).sum();
    (clusters, centres + PRIMES)
}

#[test]
fn colliding_costs_clog_a_sieve_at_once_until_the_prime_changes() {
    let ([cheap, middle, dear], coupon) = colliding(&mut Rng::new(6));
    let tried = [0, 1, 2].map(|retries| {
        let sieve = Sieve::new(&middle, dear.iter().map(|c| coupon - c), retries);
        let outcome = sieve.search(&cheap, kernel::available().next().unwrap(), |_, _| None);
        outcome.err().map(|clogged| clogged.tried)
    });
    assert_eq!(tried, [Some(4), Some(4), None]);
}

#[test]
fn no_order_is_lost_when_a_sieve_clogs() {
    let mut rng = Rng::new(7);
    for place in (0..16).chain([699]) {
        let ([mut cheap, middle, dear], _) = colliding(&mut rng);
        // Every order needs the one odd cost, which still collides with the rest.
        cheap[place] += PRIMES;
        let (a, coupon) = (cheap[place], cheap[place] + middle[350] + dear[350]);
        let costs = [cheap, middle, dear].concat();
        let expected = two_pointers(costs.clone(), coupon);
        assert_eq!(expected.map(|order| order[0]), Some(a));
        agree(&costs, coupon, expected);
    }
}

#[test]
fn a_sieve_proposes_every_true_pair_and_few_others() {
    let mut rng = Rng::new(8);
    let [cheap, xs] = [(); 2].map(|()| Vec::from_iter((0..1000).map(|_| rng.bits() >> 2)));
    let sums = cheap.iter().zip(&xs).map(|(a, x)| a + x);
    let proposed = std::cell::RefCell::new(HashSet::new());
    let note = |a, x| {
        proposed.borrow_mut().insert((a, x));
        None
    };
    let outcome =
        Sieve::new(&xs, sums, 0).search(&cheap, kernel::available().next().unwrap(), note);
    assert!(matches!(outcome, Ok(None)));
    let proposed = proposed.into_inner();
    assert!(cheap.into_iter().zip(xs).all(|pair| proposed.contains(&pair)));
    assert!(proposed.len() < 1000 + 500, "{} of a million pairs", proposed.len());
}

#[test]
fn every_kernel_matches_the_portable_one() {
    let mut rng = Rng::new(4);
    let (mut with_hits, mut without) = (0, 0);
    for round in 0..300 {
        // From tables that pass nearly every pair to tables that pass none.
        let mut byte = || (0..round % 4).fold(u8::MAX, |bits, _| bits & rng.bits() as u8);
        let tables = [(); 10].map(|()| Grid([(); 6].map(|()| [(); 16].map(|()| byte()))));
        let queries = [(); 4].map(|()| Query {
            tables: &tables[rng.below(5)..][..5],
            digits: Grid([(); 6].map(|()| [rng.below(16) as u8; LANES])),
        });
        let rows = [(); 20].map(|()| {
            let (class, xs) = (rng.below(5), &[0; LANES][rng.below(LANES)..]);
            let mut digit = |lane| if lane < xs.len() { rng.below(16) as u8 } else { EMPTY };
            Row { class, xs, digits: Grid([(); 6].map(|()| std::array::from_fn(&mut digit))) }
        });
        let lists = Vec::from_iter(kernel::available().map(|kernel| {
            let mut hits = [(0, 0); 20];
            let count = kernel(&rows, &queries, &mut hits);
            hits[..count].to_vec()
        }));
        let portable = lists.last().unwrap();
        assert!(lists.iter().all(|list| list == portable), "{lists:x?}");
        with_hits += portable.len();
        without += rows.len() - portable.len();
    }
    assert!(with_hits > 1000 && without > 1000);
}
