//! For each `a` of a batch, proposes the `b`s for which `coupon - a - b` may be a `c`.
//!
//! One bitset holds `b mod p`. Another holds `-c mod p`, twice over, so that sliding it by
//! `a - coupon` lines each `c` up with its `b`. With `p` tens of times the number of books, their
//! AND is nearly empty. The rank of a surviving bit names its `b`, and a Bloom filter of the `c`s
//! turns away nearly all of those. The tables are small enough to stay in the first-level cache.

use super::kernel::{word, Kernel, BLOCK};

/// More residues mean a longer AND and fewer survivors.
const RESIDUES_PER_BOOK: usize = 16;
/// An exact check costs about as much as this many probes of the filter.
const CHECK_COST: usize = 16;

/// Far more was proposed than chance predicts.
pub(super) struct Clogged;

pub(super) struct Sieve {
    prime: u64,
    middle: Vec<u8>,
    dear: Vec<u8>,
    /// For each word of `middle`, the bits set before it.
    ranks: Vec<u32>,
    /// One `b` for each bit of `middle`, in order.
    owners: Vec<u64>,
    /// The `b`s whose bit was taken. They are proposed for every `a`.
    spare: Vec<u64>,
    filter: Vec<u64>,
    /// The probes that one `a` may take.
    allowance: usize,
}

impl Sieve {
    /// A sieve for these `b`s and `c`s. Each of the `retries` means a later prime, and twice the
    /// patience.
    pub(super) fn new(middle: &[u64], dear: &[u64], retries: usize) -> Self {
        let books = middle.len() + dear.len();
        let prime = prime_for(books, retries);
        let residue = |cost: u64| (cost % prime as u64) as usize;
        let bytes = (prime / (8 * BLOCK) + 1) * BLOCK;
        let by_chance = middle.len() / RESIDUES_PER_BOOK;
        let mut sieve = Self {
            prime: prime as u64,
            middle: vec![0; bytes],
            dear: vec![0; 2 * bytes],
            ranks: Vec::new(),
            owners: vec![0; middle.len()],
            spare: Vec::new(),
            filter: vec![0; (dear.len() / 2).next_power_of_two()],
            allowance: (2 * by_chance + CHECK_COST) << retries,
        };

        let bits: Vec<usize> = middle.iter().map(|&b| residue(b)).collect();
        bits.iter().for_each(|&bit| set(&mut sieve.middle, bit));
        let mut total = 0;
        sieve.ranks.extend((0..bytes / 8).map(|i| {
            let count = word(&sieve.middle, i).count_ones();
            total += count;
            total - count
        }));
        for (&b, bit) in middle.iter().zip(bits) {
            let before = word(&sieve.middle, bit / 64) & ((1 << (bit % 64)) - 1);
            let rank = sieve.ranks[bit / 64] + before.count_ones();
            // Zero marks a free place: a `b` is above its `a`, so it is never zero.
            match std::mem::replace(&mut sieve.owners[rank as usize], b) {
                0 => {}
                other => sieve.spare.push(other),
            }
        }
        for &c in dear {
            let bit = prime - 1 - residue(c);
            set(&mut sieve.dear, bit);
            set(&mut sieve.dear, bit + prime);
            let (word, mask) = filter_bits(c, sieve.prime, sieve.filter.len());
            sieve.filter[word] |= mask;
        }
        sieve
    }

    /// The smallest proposed `(a, b)` that `fits`.
    pub(super) fn search(
        mut self,
        batch: &[u64],
        coupon: u64,
        kernel: &mut Kernel,
        fits: impl Fn(u64, u64) -> bool,
    ) -> Result<Option<(u64, u64)>, Clogged> {
        let slide = |a: &u64| (self.prime - 1 - (coupon - a) % self.prime) as usize;
        let slides: Vec<usize> = batch.iter().map(slide).collect();
        let mut budget = self.allowance.saturating_mul(batch.len());
        let (mut best, mut passed) = (None, Vec::new());

        // Loads slide by whole bytes. For the odd bits, the bitset itself moves seven times.
        for shift in 0..8 {
            for (&a, slide) in batch.iter().zip(&slides).filter(|(_, &slide)| slide % 8 == shift) {
                if best.is_some_and(|(best, _)| best < a) {
                    break;
                }
                let work = self.propose(coupon - a, &self.dear[slide / 8..], kernel, &mut passed);
                match passed.drain(..).filter(|&b| fits(a, b)).min() {
                    Some(b) => best = Some((a, b)),
                    None => budget = budget.checked_sub(work).ok_or(Clogged)?,
                }
            }
            let bits = &mut self.dear[..];
            for i in 1..bits.len() {
                bits[i - 1] = bits[i - 1] >> 1 | bits[i] << 7;
            }
        }
        Ok(best)
    }

    /// Collects the surviving and spare `b`s for which `sum - b` passes the filter, and returns
    /// what that cost in probes.
    fn propose(&self, sum: u64, slid: &[u8], kernel: &mut Kernel, passed: &mut Vec<u64>) -> usize {
        let (ranks, owners, filter) = (&self.ranks[..], &self.owners[..], &self.filter[..]);
        let (prime, out) = (self.prime, &mut *passed);
        let mut probe = move |b: u64| {
            let (word, mask) = filter_bits(sum.wrapping_sub(b), prime, filter.len());
            if filter[word] & mask == mask {
                keep(out, b);
            }
        };
        self.spare.iter().for_each(|&b| probe(b));
        let survivors = kernel.intersect([&self.middle, slid], move |word, below| {
            probe(owners[(ranks[word] + below) as usize]);
        });
        survivors + self.spare.len() + CHECK_COST * passed.len()
    }
}

#[cold]
#[inline(never)]
fn keep(passed: &mut Vec<u64>, b: u64) {
    passed.push(b);
}

/// Two bits of one word. The hash changes with the prime.
#[inline(always)]
fn filter_bits(cost: u64, prime: u64, words: usize) -> (usize, u64) {
    let hash = cost.wrapping_mul(prime.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    ((hash >> 36) as usize & (words - 1), 1 << (hash >> 58) | 1 << (hash >> 52 & 63))
}

/// A prime that nearly fills a whole number of blocks.
fn prime_for(books: usize, skip: usize) -> usize {
    let blocks = books * RESIDUES_PER_BOOK / (8 * BLOCK) + 1;
    let is_prime = |n: &usize| (2..).take_while(|d| d * d <= *n).all(|d| n % d != 0);
    let mut primes = (blocks * 8 * BLOCK - 200..).filter(is_prime);
    primes.nth(skip).expect("primes never run out")
}

fn set(bits: &mut [u8], bit: usize) {
    bits[bit / 8] |= 1 << (bit % 8);
}
