//! `highjump` against simulated contests and a plain search.

use judge_core::highjump::{podium, standings, Error, Referee};
use judge_problems::highjump::{rank, search, simulate, Card};
use judge_problems::Rng;
use std::collections::HashMap;

/// Checks the ranking, and that the card is a contest that gives this record.
fn assert_read(jumpers: usize, record: &[u32], ranking: &[u32]) {
    assert_eq!(podium(jumpers as u32, record).unwrap(), ranking[..3], "{record:?}");
    let mut lines = standings(jumpers as u32, record).unwrap();
    assert_eq!(Vec::from_iter(lines.iter().map(|line| line.jumper)), ranking, "{record:?}");
    lines.sort_by_key(|line| line.jumper);
    let card: Card = lines.into_iter().map(|line| line.misses).collect();
    let replay = simulate(jumpers, usize::MAX, |height, jumper| card[jumper][height]);
    assert_eq!((&replay.0[..], &replay.1), (record, &card));
    assert_eq!(rank(&card), ranking);
}

/// Every record of at most `size` attempts, with its ranking.
fn all_contests(jumpers: usize, size: usize) -> HashMap<Vec<u32>, Vec<u32>> {
    let mut contests = HashMap::new();
    let mut unfinished = vec![(vec![Vec::new(); jumpers], size - 3 * jumpers)];
    while let Some((card, spare)) = unfinished.pop() {
        if let Some(jumper) = card.iter().position(|misses: &Vec<u8>| misses.last() != Some(&3)) {
            for (misses, attempts) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                let mut card = card.clone();
                card[jumper].push(misses);
                unfinished.extend(spare.checked_sub(attempts).map(|spare| (card, spare)));
            }
        } else {
            let (record, _) = simulate(jumpers, size, |height, jumper| card[jumper][height]);
            let ranking = contests.entry(record).or_insert_with(|| rank(&card));
            assert_eq!(*ranking, rank(&card), "one record, two rankings");
        }
    }
    contests
}

fn random_contest(rng: &mut Rng) -> (usize, Vec<u32>, Card) {
    let (jumpers, size) = (3 + rng.below(7), 30 + rng.below(900));
    // Where misses are rare, ties reach back over many words of runs.
    let (out, miss) = (3 + rng.below(60), 1 + rng.below(5).pow(3));
    let (record, card) = simulate(jumpers, size, |_, _| match (rng.below(out), rng.below(miss)) {
        (0, _) => 3,
        (_, 0) => rng.below(3) as u8,
        _ => 0,
    });
    (jumpers, record, card)
}

#[test]
fn every_small_contest_is_read() {
    for (jumpers, size) in [(3, 19), (4, 20), (5, 22)] {
        for (record, ranking) in all_contests(jumpers, size) {
            assert_read(jumpers, &record, &ranking);
            assert_eq!(search(jumpers as u32, &record).map(|card| rank(&card)), Ok(ranking));
        }
    }
}

#[test]
fn every_short_record_is_accepted_exactly_if_a_contest_gives_it() {
    let contests = all_contests(3, 12);
    for len in 0..=12 {
        for code in 0..3_u32.pow(len) {
            let record: Vec<u32> = (0..len).map(|i| code / 3_u32.pow(i) % 3 + 1).collect();
            let valid = contests.contains_key(&record);
            assert_eq!(podium(3, &record).is_ok(), valid, "{record:?}");
            assert_eq!(search(3, &record).is_ok(), valid, "{record:?}");
        }
    }
}

#[test]
fn simulated_contests_are_read_in_pieces_of_any_size() {
    let mut rng = Rng::new(1);
    for _ in 0..4000 {
        let (jumpers, record, card) = random_contest(&mut rng);
        assert_read(jumpers, &record, &rank(&card));
        let referee = Referee::new(jumpers as u32).unwrap();
        let referee = record.chunks(1 + rng.below(50)).try_fold(referee, Referee::watch);
        assert_eq!(referee.and_then(Referee::podium).unwrap(), rank(&card)[..3]);
    }
}

#[test]
fn damaged_records_are_accepted_exactly_if_the_search_finds_a_contest() {
    let mut rng = Rng::new(2);
    let mut accepted = 0;
    for _ in 0..60_000 {
        let (jumpers, mut record, _) = random_contest(&mut rng);
        for _ in 0..=rng.below(2) {
            let (at, id) = (rng.below(record.len()), 1 + rng.below(jumpers) as u32);
            match rng.below(5) {
                0 => record[at] = id,
                1 => record.insert(at, id),
                2 if at > 0 => drop(record.remove(at)),
                3 => record.swap(at, at.saturating_sub(1)),
                _ => record.truncate(at + 1),
            }
        }
        match (search(jumpers as u32, &record), podium(jumpers as u32, &record)) {
            (Ok(card), _) => {
                assert_read(jumpers, &record, &rank(&card));
                accepted += 1;
            }
            (Err(_), Err(Error::Skipped { attempt, found, .. })) => {
                assert_eq!(record.get(attempt - 1).copied(), found, "{record:?}");
            }
            (
                Err(_),
                Err(Error::Unfinished { attempt, jumper } | Error::AlreadyOut { attempt, jumper }),
            ) => {
                assert_eq!(record[attempt - 1], jumper, "{record:?}");
            }
            (Err(_), other) => panic!("{other:?} for {record:?}"),
        }
    }
    assert!((3000..30_000).contains(&accepted), "{accepted} is not a fair mix");
}

#[test]
fn errors_name_the_place() {
    let error = |record: &[u32]| podium(3, record).unwrap_err();
    let skipped = |attempt, jumper, found| Error::Skipped { attempt, jumper, found };
    assert_eq!(error(&[]), skipped(1, 1, None));
    assert_eq!(error(&[1, 3, 1, 3, 1, 3]), skipped(2, 2, Some(3)));
    assert_eq!(error(&[1, 2, 3, 1, 2, 3, 1, 2]), Error::Unfinished { attempt: 6, jumper: 3 });
    assert_eq!(error(&[1, 2, 4]), Error::Unknown { attempt: 3, jumper: 4 });
    assert_eq!(error(&[0]), Error::Unknown { attempt: 1, jumper: 0 });
    assert_eq!(podium(2, &[1, 2, 1, 2, 1, 2]), Err(Error::FieldSize { jumpers: 2 }));
    for alone in 4..200 {
        let record = [&[1, 2, 3, 1, 2, 1, 2][..], &vec![3; alone], &[2, 3, 3, 3]].concat();
        assert_eq!(error(&record), Error::AlreadyOut { attempt: alone + 8, jumper: 2 });
    }
}
