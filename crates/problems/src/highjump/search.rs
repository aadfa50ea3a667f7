//! The reference solver: search for a way to cut the record into heights, then apply the
//! statement's ranking word for word.

use std::cmp::Reverse;

/// For each jumper, by ID, the misses at each height attempted. The last is 3.
pub type Card = Vec<Vec<u8>>;

/// The IDs from first place to last.
pub fn rank(card: &Card) -> Vec<u32> {
    let mut ids: Vec<u32> = (1..=card.len() as u32).collect();
    ids.sort_by_cached_key(|&id| {
        let misses = &card[id as usize - 1];
        let latest_first: Vec<u8> = misses.iter().rev().copied().collect();
        (Reverse(misses.len()), latest_first, id)
    });
    ids
}

/// Some contest that matches `record`, whose IDs are from 1 to `jumpers`. If there is none,
/// the error is the attempt that opens the furthest height reached.
pub fn search(jumpers: u32, record: &[u32]) -> Result<Card, usize> {
    let end = record.len();
    // From each position on: how many jumpers appear, and for how long the IDs rise.
    let (mut field, mut rise) = (vec![0; end + 1], vec![0; end + 1]);
    let mut seen = vec![false; jumpers as usize + 1];
    for (i, &id) in record.iter().enumerate().rev() {
        field[i] = field[i + 1] + usize::from(!std::mem::replace(&mut seen[id as usize], true));
        rise[i] = 1 + if record.get(i + 1) > Some(&id) { rise[i + 1] } else { 0 };
    }
    if field[0] != jumpers as usize {
        return Err(1);
    }

    // For each position where a height can end: where it starts.
    let mut heights = vec![None; end + 1];
    let mut furthest = 0;
    for first in 0..end {
        if (first > 0 && heights[first].is_none()) || rise[first] < field[first] {
            continue;
        }
        furthest = first;
        let second = first + field[first];
        // A second round is never followed by a higher ID, so it is empty or all of the rise.
        for third in [second, second + rise[second]] {
            if field[third] < field[first] {
                continue; // Somebody stopped before a third attempt.
            }
            let missed_once = |id: &&u32| record[second..third].binary_search(id).is_ok();
            let longest = record[third..][..rise[third]].iter().take_while(missed_once).count();
            heights[third..=third + longest].fill(Some(first));
        }
    }

    let mut card = vec![Vec::new(); jumpers as usize];
    let mut next = end;
    while next > 0 {
        let first = heights[next].ok_or(furthest + 1)?;
        let (opening, retries) = record[first..next].split_at(field[first]);
        for &id in opening {
            card[id as usize - 1].push(0);
        }
        for &id in retries {
            *card[id as usize - 1].last_mut().expect("just pushed") += 1;
        }
        next = first;
    }
    for misses in &mut card {
        misses[0] = 3;
        misses.reverse();
    }
    Ok(card)
}
