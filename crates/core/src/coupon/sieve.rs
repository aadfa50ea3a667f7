//! Proposes the `b`s for which `sum - b` may be a `c`.
//!
//! One bitset holds `b mod p`. Another holds `-c mod p`, twice over, so that sliding it by `-sum`
//! lines each `c` up with `sum - c`. With `p` some tens of times the number of books, their AND
//! is nearly empty. The rank of a surviving bit names its `b`, and a one-bit Bloom filter of the
//! `c`s turns away nearly all of those.

use super::kernel::{Kernel, BLOCK};

/// More residues mean a longer AND and fewer survivors.
const RESIDUES_PER_BOOK: usize = 16;
const FILTER_BITS_PER_BOOK: usize = 64;
/// An exact check costs about as much as this many probes of the filter.
const CHECK_COST: usize = 16;

#[derive(Default)]
pub(super) struct Sieve {
    prime: u64,
    middle: Vec<u64>,
    dear: Vec<u64>,
    /// For each word of `middle`, the bits set before it.
    ranks: Vec<u32>,
    /// One `b` for each bit of `middle`, in order.
    owners: Vec<u64>,
    /// The `b`s whose bit was taken. They are proposed for every sum.
    spare: Vec<u64>,
    filter: Vec<u64>,
    proposed: Vec<u64>,
    /// Probes that one sum may take, and how many are saved up.
    allowance: usize,
    credit: isize,
    rejected_primes: usize,
}

impl Sieve {
    pub(super) fn load(&mut self, middle: &[u64], dear: &[u64]) {
        self.rejected_primes += usize::from(self.is_clogged());
        let books = middle.len() + dear.len();
        let prime = prime_for(books, self.rejected_primes);
        self.prime = prime as u64;
        let words = (prime / (64 * BLOCK) + 1) * BLOCK;
        let residue = |cost: u64| (cost % prime as u64) as usize;

        reset(&mut self.middle, words);
        self.spare.clear();
        self.proposed.clear();
        for &b in middle {
            match set(&mut self.middle, residue(b)) {
                true => self.proposed.push(b),
                false => self.spare.push(b),
            }
        }
        reset(&mut self.ranks, words);
        for i in 1..words {
            self.ranks[i] = self.ranks[i - 1] + self.middle[i - 1].count_ones();
        }
        reset(&mut self.owners, self.proposed.len());
        for &b in &self.proposed {
            let bit = residue(b);
            let before = self.middle[bit / 64] & ((1 << (bit % 64)) - 1);
            self.owners[(self.ranks[bit / 64] + before.count_ones()) as usize] = b;
        }

        reset(&mut self.dear, 2 * words + 1);
        let filter_words = dear.len() * FILTER_BITS_PER_BOOK / 64;
        reset(&mut self.filter, filter_words.next_power_of_two());
        for &c in dear {
            let bit = prime - 1 - residue(c);
            set(&mut self.dear, bit);
            set(&mut self.dear, bit + prime);
            let bit = self.filter_bit(c);
            set(&mut self.filter, bit);
        }

        let by_chance = middle.len() * (books / RESIDUES_PER_BOOK) / (prime / RESIDUES_PER_BOOK);
        self.allowance = (2 * by_chance + 4 * CHECK_COST) << self.rejected_primes;
        self.credit = 16 * self.allowance as isize;
    }

    /// The smallest proposed `b` that `fits`.
    pub(super) fn smallest(
        &mut self,
        sum: u64,
        kernel: Kernel,
        fits: impl Fn(u64) -> bool,
    ) -> Option<u64> {
        let slide = (self.prime - 1 - sum % self.prime) as usize;
        let mut proposed = std::mem::take(&mut self.proposed);
        proposed.clear();
        kernel.intersect(&self.middle, &self.dear, slide, |word, before| {
            proposed.push(self.owners[(self.ranks[word] + before) as usize]);
        });
        let mut work = proposed.len() + self.spare.len();
        let mut best = None;
        for list in [&proposed, &self.spare] {
            for &b in list {
                let bit = self.filter_bit(sum.wrapping_sub(b));
                if self.filter[bit / 64] >> (bit % 64) & 1 == 1 {
                    work += CHECK_COST;
                    if b <= sum && best.map_or(true, |best| b < best) && fits(b) {
                        best = Some(b);
                    }
                }
            }
        }
        self.proposed = proposed;
        self.credit += self.allowance as isize - work as isize;
        best
    }

    /// Whether these costs have it in for this prime.
    pub(super) fn is_clogged(&self) -> bool {
        self.credit < 0
    }

    fn filter_bit(&self, cost: u64) -> usize {
        let hash = cost.wrapping_mul(self.prime.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        (hash >> 40) as usize & (self.filter.len() * 64 - 1)
    }
}

/// A prime that nearly fills a whole number of blocks.
fn prime_for(books: usize, skip: usize) -> usize {
    let blocks = books * RESIDUES_PER_BOOK / (64 * BLOCK) + 1;
    let is_prime = |n: &usize| (2..).take_while(|d| d * d <= *n).all(|d| n % d != 0);
    let mut primes = (blocks * 64 * BLOCK - 200..).filter(is_prime);
    primes.nth(skip).expect("primes never run out")
}

fn reset<T: Copy + Default>(table: &mut Vec<T>, len: usize) {
    table.clear();
    table.resize(len, T::default());
}

/// Sets a bit, and tells whether it was clear.
fn set(bits: &mut [u64], bit: usize) -> bool {
    let (word, mask) = (&mut bits[bit / 64], 1 << (bit % 64));
    let was_clear = *word & mask == 0;
    *word |= mask;
    was_clear
}
