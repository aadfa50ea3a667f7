//! Three fighters share missions; the healthiest takes each and pays its cost.
//!
//! All start equal, so the healthiest is whoever has *spent* least. Spending only grows: a
//! mission is one addition and at most two comparisons of numbers without signs. Health itself
//! is worked out at the end. The rule is generic over the number; the speed comes from a number
//! that never converts to binary.

use std::fmt;
use std::ops::{AddAssign, SubAssign};

/// Missions between two deductions of what all three have spent.
const REBASE: u32 = 4096;

/// The fighters, in the order in which they go when their health is equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Fighter {
    Inosuke,
    Tanjiro,
    Zenitsu,
}

/// The initial health or a cost is below zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Negative;

impl fmt::Display for Negative {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("expected a health or cost of at least 0, found a negative one")
    }
}

impl std::error::Error for Negative {}

/// The three fighters, in memory that does not grow with the missions.
///
/// `N` is any signed integer whose default is zero and that can hold the sum of the costs, such
/// as [`Decimal`](crate::decimal::Decimal) or `num_bigint::BigInt`.
///
/// ```
/// use judge_core::slayers::{Fighter, Squad};
///
/// let mut squad = Squad::new(10)?;
/// assert_eq!(squad.send(&3)?, Fighter::Inosuke);
/// assert_eq!(squad.send(&12)?, Fighter::Tanjiro);
/// assert_eq!(squad.health(), [-2, 10, 7]);
/// # Ok::<(), judge_core::slayers::Negative>(())
/// ```
#[derive(Clone, Debug)]
pub struct Squad<N> {
    /// A fighter's health is this, less what they have spent.
    base: N,
    /// What each has spent, next to go first.
    queue: [(N, Fighter); 3],
    missions: u32,
}

impl<N> Squad<N>
where
    N: Clone + Default + Ord + for<'a> AddAssign<&'a N> + for<'a> SubAssign<&'a N>,
{
    /// Three fighters with the same `health`, of any size. Takes one comparison of `N`s.
    ///
    /// # Errors
    ///
    /// `health` is negative.
    pub fn new(health: N) -> Result<Self, Negative> {
        if health < N::default() {
            return Err(Negative);
        }
        let fighters = [Fighter::Inosuke, Fighter::Tanjiro, Fighter::Zenitsu];
        Ok(Self {
            base: health,
            queue: fighters.map(|fighter| (N::default(), fighter)),
            missions: 0,
        })
    }

    /// Sends the healthiest fighter on a mission, and tells who that was.
    ///
    /// There may be any number of missions. Each takes one addition and at most three comparisons
    /// of `N`s, and one in 4096 takes three subtractions too.
    ///
    /// # Errors
    ///
    /// `cost` is negative. The squad is then unchanged.
    pub fn send(&mut self, cost: &N) -> Result<Fighter, Negative> {
        if *cost < N::default() {
            return Err(Negative);
        }
        let sent = self.queue[0].1;
        self.queue[0].0 += cost;
        // With costs of like size, whoever has just gone ends up last. So try that first.
        if self.queue[0] > self.queue[2] {
            self.queue.swap(0, 1);
            self.queue.swap(1, 2);
        } else if self.queue[0] > self.queue[1] {
            self.queue.swap(0, 1);
        }

        // Otherwise three huge early costs would make every later comparison a long one.
        self.missions = (self.missions + 1) % REBASE;
        if self.missions == 0 {
            let common = std::mem::take(&mut self.queue[0].0);
            self.base -= &common;
            self.queue[1].0 -= &common;
            self.queue[2].0 -= &common;
        }
        Ok(sent)
    }

    /// The health of Tanjiro, Zenitsu and Inosuke, in that order. It may be negative.
    ///
    /// Takes three clones and three subtractions of `N`s, and cannot fail.
    pub fn health(&self) -> [N; 3] {
        [Fighter::Tanjiro, Fighter::Zenitsu, Fighter::Inosuke].map(|fighter| {
            let mut health = self.base.clone();
            for (spent, _) in self.queue.iter().filter(|entry| entry.1 == fighter) {
                health -= spent;
            }
            health
        })
    }
}
