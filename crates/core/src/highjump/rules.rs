//! Whether any contest matches, for a word of runs at a time.
//!
//! A jumper who sits out three runs has missed a first round, and so has left. Say that a run
//! *opens* a height if it holds everyone still in, with its leavers, if any, in front. Reading
//! every such run as a first round loses nothing, as a height that all clear may go anywhere.
//! So a contest matches exactly when:
//!
//! 1. any other run is a subset of the run before, and is the second or third of its height;
//! 2. a leaver's last run is the third of a height, and the leaver jumped in the second;
//! 3. nobody comes back.

use super::{Error, BEHIND};

/// Checks the runs from bit `BEHIND` up to `end`. The words reach to attempt number `attempts`.
pub(super) fn check(words: &[u64], field: &[u32], end: u32, attempts: usize) -> Result<(), Error> {
    let [mut absent, mut joined, mut exits, mut sudden] = [0; 4];
    let [mut stayed, mut overtaken, mut returned] = [0; 3];
    for &jumper in field {
        let word = words[jumper as usize];
        let (exit, inside) = career(word);
        absent |= inside & !word;
        joined |= word & !(word << 1);
        exits |= exit;
        sudden |= exit & !(word << 1);
        overtaken |= exit & stayed;
        stayed |= inside >> 1;
        returned |= word & !inside;
    }
    let opens = !(absent | overtaken);
    let third = opens << 2 & !(exits << 1);
    let misplaced = !opens & (joined | !(opens << 1 | third));
    let early = sudden | exits & !third;
    let due = u64::MAX >> (u64::BITS - end) & u64::MAX << BEHIND;
    let faults = (misplaced | early) & due | returned;
    if faults == 0 {
        return Ok(());
    }

    // Find the first bad run's culprit, and count back to that place in the record.
    let run = faults.trailing_zeros();
    let has = |word: u64| word >> run & 1 == 1;
    let skipped = has(misplaced & absent);
    let guilt = |word: u64| match career(word) {
        (_, inside) if has(returned) => word & !inside,
        (_, inside) if skipped => inside & !word,
        (exit, _) if has(sudden) => exit & !(word << 1),
        (exit, _) => exit,
    };
    let culprit = field.iter().find(|&&jumper| has(guilt(words[jumper as usize])));
    let culprit = *culprit.expect("some jumper set the fault's bit");
    let mut onward = (run..u64::BITS)
        .flat_map(|bit| field.iter().map(move |&jumper| (bit, jumper)))
        .filter(|&(bit, jumper)| words[jumper as usize] >> bit & 1 == 1)
        .skip_while(|&place| place < (run, culprit))
        .map(|(_, jumper)| jumper + 1);
    let (attempt, jumper) = (attempts + 1 - onward.clone().count(), culprit + 1);
    Err(match onward.next() {
        _ if has(returned) => Error::AlreadyOut { attempt, jumper },
        found if skipped => Error::Skipped { attempt, jumper, found },
        _ => Error::Unfinished { attempt, jumper },
    })
}

/// The run in which a jumper leaves, and all the runs up to and including it.
fn career(word: u64) -> (u64, u64) {
    let before_gap = word & !(word >> 1 | word >> 2 | word >> 3);
    let inside = before_gap ^ before_gap.wrapping_sub(1);
    (before_gap & inside, inside)
}
