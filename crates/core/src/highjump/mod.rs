//! The podium of a high jump, from nothing but the order of attempts.
//!
//! **Runs.** Cut the record wherever the ID fails to rise. Each *run* is one round, with one
//! exception: a third round in which everyone misses can rise straight into the next height's
//! first round (`1 | 2 3`). Such a run holds everyone who is still in, leavers first.
//!
//! **Ranking needs no reading.** Whoever leaves in a later run cleared more heights. Take two who
//! leave in the same run. First rounds hold both, and a third round is a subset of the second, so
//! their misses differ at a height exactly when one of its runs holds just one of them, the one
//! with more misses. The last run that tells them apart therefore ranks them. This speaks of runs
//! alone, so every contest that matches the record has the same ranking.
//!
//! **One bit per run.** Give each jumper a word whose bit `j` says "jumped in run `j`". The loop
//! over attempts only sets bits. When the words are full, a stable sort by them is one digit of a
//! radix sort, and bitwise operations check all their runs at once. One run in three holds the
//! whole field, so that work is spread over some twenty attempts per jumper.

mod error;
mod rules;
mod standings;

pub use error::Error;
pub use standings::{standings, Standing};

use std::ops::RangeInclusive;

/// How many jumpers a contest may have.
pub const JUMPERS: RangeInclusive<u32> = 3..=100_000;

/// A run is checked against this many before and after it, so successive words overlap.
const BEHIND: u32 = 2;
const AHEAD: u32 = 3;
/// The word of a jumper who left before these runs.
const OUT: u64 = 1;

/// The first, second and third of `jumpers`, who are numbered from 1, in O(M) time.
///
/// # Errors
///
/// No contest matches `record`, or `jumpers` is outside [`JUMPERS`].
///
/// ```
/// use judge_core::highjump::podium;
///
/// let record = [1, 2, 3, 4, 5, 2, 3, 4, 5, 2, 3, 5, 1, 4, 1, 4, 1, 4];
/// assert_eq!(podium(5, &record), Ok([1, 4, 2]));
/// assert!(podium(5, &record[..17]).is_err());
/// ```
pub fn podium(jumpers: u32, record: &[u32]) -> Result<[u32; 3], Error> {
    Referee::new(jumpers)?.watch(record)?.podium()
}

/// Follows a record piece by piece, in O(N) memory.
///
/// ```
/// use judge_core::highjump::Referee;
///
/// let referee = Referee::new(3)?.watch(&[1, 2, 3, 1, 2])?;
/// assert_eq!(referee.watch(&[1, 2, 3, 3, 3])?.podium()?, [3, 1, 2]);
/// # Ok::<(), judge_core::highjump::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Referee {
    /// Each jumper's word. Here jumpers are numbered from 0.
    words: Vec<u64>,
    /// Those who are not `OUT`, by ID.
    field: Vec<u32>,
    /// Everyone, best first, as of the runs sorted so far.
    ranking: Vec<u32>,
    /// The bit of the current run.
    run: u32,
    previous: u32,
    attempts: usize,
}

impl Referee {
    /// A contest about to start. Fails if `jumpers` is outside [`JUMPERS`].
    pub fn new(jumpers: u32) -> Result<Self, Error> {
        if !JUMPERS.contains(&jumpers) {
            return Err(Error::FieldSize { jumpers });
        }
        Ok(Self {
            words: vec![0; jumpers as usize],
            field: (0..jumpers).collect(),
            ranking: (0..jumpers).collect(),
            run: BEHIND - 1,
            previous: u32::MAX,
            attempts: 0,
        })
    }

    /// Takes the next attempts. A fault may surface only in a later call.
    pub fn watch(mut self, attempts: &[u32]) -> Result<Self, Error> {
        let (mut run, mut previous) = (self.run, self.previous);
        for (before, &jumper) in (self.attempts..).zip(attempts) {
            run += u32::from(jumper <= previous);
            previous = jumper;
            if run == u64::BITS {
                self.settle(run - AHEAD, before)?;
                run = BEHIND + AHEAD;
                self.slide(u64::BITS - run);
            }
            let attempt = before + 1;
            match self.words.get_mut((jumper as usize).wrapping_sub(1)) {
                None => return Err(Error::Unknown { attempt, jumper }),
                Some(&mut OUT) => {
                    self.settle(run - AHEAD, before)?;
                    return Err(Error::AlreadyOut { attempt, jumper });
                }
                Some(word) => *word |= 1 << run,
            }
        }
        (self.run, self.previous) = (run, previous);
        self.attempts += attempts.len();
        Ok(self)
    }

    /// Ends the record. Fails if no contest matches it.
    pub fn podium(self) -> Result<[u32; 3], Error> {
        let ranking = self.finish()?;
        Ok([0, 1, 2].map(|place| ranking[place] + 1))
    }

    fn finish(mut self) -> Result<Vec<u32>, Error> {
        self.settle(self.run.max(BEHIND) + 1, self.attempts)?;
        Ok(self.ranking)
    }

    /// Checks the runs before bit `end`, and brings the ranking up to date.
    fn settle(&mut self, end: u32, attempts: usize) -> Result<(), Error> {
        rules::check(&self.words, &self.field, end, attempts)?;
        self.ranking[..self.field.len()].sort_by_key(|&jumper| {
            let word = self.words[jumper as usize];
            (word.leading_zeros(), word)
        });
        Ok(())
    }

    /// Forgets the oldest `runs`, and with them the jumpers who have left.
    fn slide(&mut self, runs: u32) {
        self.field.retain(|&jumper| {
            let word = &mut self.words[jumper as usize];
            let recent = *word >> runs;
            *word = recent.max(OUT);
            recent != 0
        });
    }
}
