use super::sieve::Sieve;
use super::{search, Kernel};
use judge_problems::coupon::{two_pointers, PROBLEM};
use judge_problems::Rng;

fn kernels() -> [Kernel; 2] {
    [false, true].map(|portable| {
        let mut kernel = Kernel::default();
        kernel.portable = portable;
        kernel
    })
}

fn agree(costs: &[u64], coupon: u64, expected: Option<[u64; 3]>) {
    for mut kernel in kernels() {
        let found = search(costs.to_vec(), coupon, &mut kernel);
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

#[test]
fn the_hash_collisions_family_clogs_the_first_two_sieves() {
    let family = PROBLEM.families().find(|family| family.name == "hash-collisions").unwrap();
    let (mut costs, coupon) = parse(&family.generate(1, 8000));
    costs.sort_unstable();
    let (cheap, rest) = costs.split_at(2667);
    let (middle, dear) = rest.split_at(2667);
    let clogged = [0, 1, 2].map(|retries| {
        let sieve = Sieve::new(middle, dear, retries);
        sieve.search(&cheap[..512], coupon, &mut Kernel::default(), |_, _| None).is_err()
    });
    assert_eq!(clogged, [true, true, false]);
}

#[test]
fn both_kernels_find_exactly_the_common_bits() {
    let mut rng = Rng::new(4);
    for sparseness in 1..8 {
        let mut set = || -> Vec<u8> {
            let byte = |_| (0..sparseness).fold(u8::MAX, |bits, _| bits & rng.bits() as u8);
            (0..2048).map(byte).collect()
        };
        let (x, y) = (set(), set());
        let has = |set: &[u8], bit: usize| set[bit / 8] >> (bit % 8) & 1 == 1;
        let below = |bit: usize| (bit & !63..bit).filter(|&lower| has(&x, lower)).count() as u32;
        let common = (0..8 * x.len()).filter(|&bit| has(&x, bit) && has(&y, bit));
        let expected: Vec<_> = common.map(|bit| (bit / 64, below(bit))).collect();
        for mut kernel in kernels() {
            let mut found = Vec::new();
            let count = kernel.intersect([&x, &y], |word, below| found.push((word, below)));
            assert_eq!((count, &found), (expected.len(), &expected));
        }
    }
}
