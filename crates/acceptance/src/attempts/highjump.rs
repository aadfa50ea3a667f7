//! Cut the record into rounds, count the misses, and sort.

use super::Mistake;
use std::cmp::Reverse;

pub(super) fn solve(input: &[usize], mistake: Mistake) -> String {
    let (jumpers, record) = (input[0], &input[2..]);
    let record = &record[..record.len().min(mistake.room("attempts"))];
    let misses = misses(jumpers, record, mistake);

    let mut ids: Vec<usize> =
        (1 + mistake.slip("first-unranked")..=jumpers.min(mistake.room("jumpers"))).collect();
    if mistake.is("highest-id-first") {
        ids.reverse();
    }
    let key = |id: usize, depth: usize| {
        let cleared = &misses[id][..misses[id].len() - 1];
        let heights = cleared.len().min(mistake.room("count")) % mistake.room("count-wraps");
        let kept = &cleared[..cleared.len().min(mistake.room("heights"))];
        let latest_first = kept.iter().rev().take(depth).copied();
        let tie_break: Vec<u32> = match mistake.0 {
            "total-misses" => vec![latest_first.sum()],
            "earliest-first" => latest_first.rev().collect(),
            "ends-only" => latest_first.clone().take(1000).chain(kept.first().copied()).collect(),
            _ => latest_first.collect(),
        };
        (Reverse(heights), tie_break)
    };
    // Each place is found afresh, so that each can look back too little.
    let podium = ["depth-1st", "depth-2nd", "depth-3rd"].map(|place| {
        let depth = mistake.room(place).min(mistake.room(&format!("depth-of-{jumpers}")));
        let best = (0..ids.len()).min_by_key(|&i| key(ids[i], depth));
        best.map_or(0, |i| ids.remove(i)).to_string()
    });
    podium.join(" ")
}

/// For each ID, the misses at each height attempted, counting the last as two.
fn misses(jumpers: usize, record: &[usize], mistake: Mistake) -> Vec<Vec<u32>> {
    let mut left = vec![0; jumpers + 1];
    record.iter().for_each(|&id| left[id] += 1);
    let mut misses = vec![Vec::new(); jumpers + 1];
    let (mut field, mut round) = (jumpers, 0);
    let runs: Vec<&[usize]> = record.chunk_by(|a, b| a < b).collect();
    for (i, &run) in runs.iter().enumerate() {
        let mut rounds = vec![run];
        let leavers = run.iter().take_while(|&&id| left[id] == 1).count();
        let rest_stay = run[leavers..].iter().all(|&id| left[id] > 1);
        if !mistake.is("cut-at-descents") && run.len() == field && rest_stay && leavers > 0 {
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
    misses
}
