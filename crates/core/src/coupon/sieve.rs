//! For each `a`, proposes the `x`s for which `a + x` may be one of the wanted sums.
//!
//! **Classes.** Sort the `x`s and the sums into classes modulo a prime, some fourteen of each to
//! a class. Given `a`, the `x`s of one class can only reach the sums of one class.
//!
//! **Digits.** Hash by multiplying, so that `hash(a) + hash(x) = hash(a + x)`. Then each
//! hexadecimal digit of a sum's hash comes from adding two digits, and perhaps a carry:
//!
//! ```text
//! hash(a)       3 A 0 7 C 1 ...
//! hash(x)       4 9 2 F 1 5 ...
//! digits added  7 3 2 6 D 6       modulo 16, with no carries
//! hash(a + x)   8 3 3 6 D 6 ...   each the same, or one more
//! ```
//!
//! **Tables.** A class has a table for each of the first six places, with a byte for each digit.
//! Its sums take turns to join eight *teams*, one for each bit of a byte. The sum above sets its
//! team's bit under 7 and 8 in the first table, under 2 and 3 in the second, and so on. A pair
//! passes if one team is in all six bytes that its added digits point to. A true pair always
//! does, and about one in five hundred of the rest.

use super::hasher::Hasher;
use super::kernel::{Grid, Kernel, Query, Row, DIGITS, EMPTY, GROUP, LANES};

/// The `x`s and sums in a class, together. Fewer leave lanes empty, and more crowd the teams.
const CLASS_SIZE: usize = 28;

/// Far more was proposed than chance predicts. The first `tried` of the `a`s make no order.
pub(super) struct Clogged {
    pub(super) tried: usize,
}

pub(super) struct Sieve {
    hasher: Hasher,
    /// In order of class.
    xs: Vec<u64>,
    /// Where each class starts in `xs`, and where the last one ends.
    starts: Vec<usize>,
    /// For each class, twice over, so that adding two classes needs no modulo.
    tables: Vec<Grid>,
    /// A bit for each sum, under another hash. It spares most false pairs a binary search.
    filter: Vec<u64>,
    retries: usize,
}

impl Sieve {
    /// A sieve for these `xs` and wanted `sums`.
    ///
    /// Each of the `retries` means another prime, another hash, and twice the patience.
    pub(super) fn new(
        xs: &[u64],
        sums: impl ExactSizeIterator<Item = u64>,
        retries: usize,
    ) -> Self {
        let hasher = Hasher::new((xs.len() + sums.len()) / CLASS_SIZE, retries);
        let classes = hasher.prime as usize;

        let mut filter = vec![0; (sums.len() / 4).next_power_of_two()];
        let mut tables = Vec::with_capacity(2 * classes);
        tables.resize(classes, Grid([[0; 16]; DIGITS]));
        let mut next_team = vec![1_u8; classes];
        for sum in sums {
            let class = hasher.class(sum);
            let team = next_team[class];
            next_team[class] = team.rotate_left(1);
            for (table, digit) in tables[class].0.iter_mut().zip(hasher.digits(sum)) {
                table[usize::from(digit)] |= team;
            }
            let (word, bit) = hasher.place_in(&filter, sum);
            filter[word] |= bit;
        }
        // Allow for a carry: what is under each digit goes under the digit before it too.
        for table in tables.iter_mut().flat_map(|grid| &mut grid.0) {
            let bytes = u128::from_le_bytes(*table);
            *table = (bytes | bytes.rotate_right(8)).to_le_bytes();
        }
        tables.extend_from_within(..);

        let (xs, starts) = hasher.sort_by_class(xs);
        Self { hasher, xs, starts, tables, filter, retries }
    }

    /// The smallest order that `complete` makes of an `a` and a proposed `x`. The `a`s ascend.
    pub(super) fn search(
        &self,
        batch: &[u64],
        kernel: Kernel,
        complete: impl Fn(u64, u64) -> Option<[u64; 3]>,
    ) -> Result<Option<[u64; 3]>, Clogged> {
        let rows = self.rows();
        // Checking this many pairs takes about as long as the pass that proposed them.
        let allowance = (rows.len() / 2 + GROUP) << self.retries;
        let mut budget = 8 * allowance;
        let (mut hits, mut tried) = (vec![(0, 0); rows.len()], 0);

        for group in batch.chunks(GROUP) {
            tried += group.len();
            // A short last group repeats its first `a`s.
            let group: [u64; GROUP] = std::array::from_fn(|i| group[i % group.len()]);
            let count = kernel(&rows, &group.map(|a| self.query(a)), &mut hits);
            let (mut best, mut proposed) = (None, 0);
            for &(row, failed) in &hits[..count] {
                let mut passed = !failed;
                while passed != 0 {
                    let bit = passed.trailing_zeros() as usize;
                    let (a, x) = (group[bit / LANES], rows[row].xs[bit % LANES]);
                    if self.may_hold(a.wrapping_add(x)) {
                        best = best.into_iter().chain(complete(a, x)).min();
                    }
                    passed &= passed - 1;
                    proposed += 1;
                }
            }
            if best.is_some() {
                return Ok(best);
            }
            budget = (budget + allowance).checked_sub(proposed).ok_or(Clogged { tried })?;
        }
        Ok(None)
    }

    /// A class takes as many rows as it needs, which may be none.
    fn rows(&self) -> Vec<Row<'_>> {
        let mut rows = Vec::with_capacity(self.starts.len() + self.xs.len() / LANES);
        for (class, ends) in self.starts.windows(2).enumerate() {
            for xs in self.xs[ends[0]..ends[1]].chunks(LANES) {
                let mut digits = Grid([[EMPTY; LANES]; DIGITS]);
                for (lane, &x) in xs.iter().enumerate() {
                    for (lanes, digit) in digits.0.iter_mut().zip(self.hasher.digits(x)) {
                        lanes[lane] = digit;
                    }
                }
                rows.push(Row { class, xs, digits });
            }
        }
        rows
    }

    fn query(&self, a: u64) -> Query<'_> {
        Query {
            tables: &self.tables[self.hasher.class(a)..][..self.tables.len() / 2],
            digits: Grid(self.hasher.digits(a).map(|digit| [digit; LANES])),
        }
    }

    fn may_hold(&self, sum: u64) -> bool {
        let (word, bit) = self.hasher.place_in(&self.filter, sum);
        self.filter[word] & bit != 0
    }
}
