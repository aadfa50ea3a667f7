//! A contestant's solutions, right but for one classic mistake: `attempt PROBLEM MISTAKE`.

use num_bigint::BigInt;
use std::cmp::Reverse;
use std::str::FromStr;

fn main() {
    let args: Vec<String> = std::env::args().collect();
    match (args[1].as_str(), args[2].as_str()) {
        ("coupon", mistake) => coupon(&numbers(), mistake),
        ("highjump", mistake) => highjump(&numbers(), mistake),
        (_, mistake) => slayers(&numbers(), mistake),
    }
}

fn numbers<T: FromStr>() -> Vec<T> {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

/// Looks for the largest order, which the judge must accept as readily as the smallest.
fn coupon(input: &[u64], mistake: &str) {
    let (coupon, mut costs) = (input[1], input[2..].to_vec());
    costs.sort_unstable();
    let apart = usize::from(mistake != "book-reused");
    let mask = if mistake == "32-bit-sums" { u32::MAX.into() } else { u64::MAX };
    for a in (0..costs.len()).rev() {
        let (mut b, mut c) = (a + apart, costs.len() - 1);
        while b + apart <= c {
            match (costs[a] + costs[b] + costs[c]) & mask {
                sum if sum == coupon => return println!("{} {} {}", costs[a], costs[b], costs[c]),
                sum if sum < coupon || b == c => b += 1,
                _ => c -= 1,
            }
        }
    }
    println!("0 0 0");
}

fn highjump(input: &[usize], mistake: &str) {
    let (jumpers, record) = (input[0], &input[2..]);
    let mut left = vec![0; jumpers + 1];
    record.iter().for_each(|&id| left[id] += 1);
    let mut misses = vec![Vec::new(); jumpers + 1];
    let (mut field, mut round) = (jumpers, 0);
    let runs: Vec<&[usize]> = record.chunk_by(|a, b| a < b).collect();
    for (i, &run) in runs.iter().enumerate() {
        let mut rounds = vec![run];
        let leavers = run.iter().take_while(|&&id| left[id] == 1).count();
        let rest_stay = run[leavers..].iter().all(|&id| left[id] > 1);
        if mistake != "cut-at-descents" && run.len() == field && rest_stay && leavers > 0 {
            rounds = vec![&run[..leavers], &run[leavers..]];
        }
        for jumping in rounds {
            let last = |ids: &[usize], turns| ids.iter().any(|&id| left[id] == turns);
            let second = runs
                .get(i + 1)
                .is_some_and(|next| next.iter().any(|&id| left[id] == 2 && run.contains(&id)));
            let opens =
                round == 3 || (jumping.len() == field && !last(jumping, 1) && !second) || i == 0;
            round = if opens { 1 } else { round + 1 };
            for &id in jumping {
                match misses[id].last_mut() {
                    Some(count) if !opens => *count += 1,
                    _ => misses[id].push(0),
                }
                left[id] -= 1;
                field -= usize::from(left[id] == 0);
            }
        }
    }
    let mut ids: Vec<usize> = (1..=jumpers).collect();
    ids.sort_by_cached_key(|&id| {
        let latest_first = misses[id].iter().rev().skip(1).copied();
        let tie_break: Vec<u32> = match mistake {
            "total-misses" => vec![latest_first.sum()],
            _ => latest_first.collect(),
        };
        (Reverse(misses[id].len()), tie_break)
    });
    println!("{} {} {}", ids[0], ids[1], ids[2]);
}

fn slayers(input: &[BigInt], mistake: &str) {
    let mut health = vec![input[1].clone(); 3];
    let order = if mistake == "tie-order" { [0, 1, 2] } else { [2, 0, 1] };
    for cost in &input[2..] {
        let sent = order.into_iter().min_by_key(|&fighter| Reverse(&health[fighter])).unwrap();
        health[sent] -= cost;
    }
    for left in health {
        // Taking a number from its equal is where a careless subtraction flips the sign.
        let flipped = mistake == "minus-zero" && left == BigInt::ZERO && left != input[1];
        println!("{}{left}", if flipped { "-" } else { "" });
    }
}
