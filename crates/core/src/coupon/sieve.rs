//! For each `a` of a batch, proposes the `b`s for which `coupon - a - b` may be a `c`.
//!
//! One bitset holds `b mod p`. Another holds `-c mod p`, twice over, so that sliding it by
//! `a - coupon` lines each `c` up with its `b`. With `p` tens of times the number of books, their
//! AND is nearly empty. The rank of a surviving bit names its `b`, and a Bloom filter of the `c`s
//! turns away nearly all of those.

use super::kernel::{word, Kernel, BLOCK};

/// More residues mean a longer AND and fewer survivors.
const RESIDUES_PER_BOOK: usize = 20;
/// An exact check costs about as much as this many probes of the filter.
const CHECK_COST: usize = 16;

/// Far more was proposed than chance predicts.
pub(super) struct Clogged;

pub(super) struct Sieve {
    prime: u64,
    /// The residues of the `b`s.
    middle: Vec<u8>,
    /// Bits `p - 1 - c mod p` and that plus `p`, for each `c`.
    dear: Vec<u8>,
    /// For each word of `middle`, the bits set before it.
    ranks: Vec<u32>,
    /// One `b` for each bit of `middle`, in order.
    owners: Vec<u64>,
    /// The `b`s whose bit was taken. They are proposed for every `a`.
    spare: Vec<u64>,
    filter: Vec<u64>,
    /// The probes that one `a` may take, on average.
    allowance: usize,
}

impl Sieve {
    /// A sieve for these `b`s and `c`s. Each of the `retries` means a later prime, and twice the
    /// patience.
    pub(super) fn new(bs: &[u64], cs: &[u64], retries: usize) -> Self {
        let prime = prime_for(bs.len() + cs.len(), retries);
        let residue = |cost: u64| (cost % prime) as usize;
        let bytes = (prime as usize / (8 * BLOCK) + 1) * BLOCK;

        let bits: Vec<usize> = bs.iter().map(|&b| residue(b)).collect();
        let (mut middle, mut ranks) = (vec![0; bytes], vec![0; bytes / 8]);
        bits.iter().for_each(|&bit| set(&mut middle, bit));
        for i in 1..ranks.len() {
            ranks[i] = ranks[i - 1] + word(&middle, i - 1).count_ones();
        }
        let (mut owners, mut spare) = (vec![0; bs.len()], Vec::new());
        for (&b, bit) in bs.iter().zip(bits) {
            let below = word(&middle, bit / 64) & ((1 << (bit % 64)) - 1);
            // Zero marks a free place: a `b` is above its `a`, so it is never zero.
            match &mut owners[(ranks[bit / 64] + below.count_ones()) as usize] {
                free @ 0 => *free = b,
                _ => spare.push(b),
            }
        }

        let mut dear = vec![0; 2 * bytes];
        let mut filter = vec![0; (cs.len() / 2).next_power_of_two()];
        for &c in cs {
            let bit = prime as usize - 1 - residue(c);
            set(&mut dear, bit);
            set(&mut dear, bit + prime as usize);
            let (word, mask) = filter_bits(c, prime, filter.len());
            filter[word] |= mask;
        }

        let by_chance = bs.len() / RESIDUES_PER_BOOK;
        let allowance = (2 * by_chance + CHECK_COST) << retries;
        Self { prime, middle, dear, ranks, owners, spare, filter, allowance }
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
        let mut budget = 32 * self.allowance;
        let (mut best, mut passed) = (None, Vec::new());

        // Loads slide by whole bytes. For the odd bits, the bitset itself moves seven times.
        for shift in 0..8 {
            for (&a, slide) in batch.iter().zip(&slides).filter(|&(_, slide)| slide % 8 == shift) {
                if best.is_some_and(|(best, _)| best < a) {
                    break;
                }
                let work = self.propose(coupon - a, &self.dear[slide / 8..], kernel, &mut passed);
                match passed.drain(..).filter(|&b| fits(a, b)).min() {
                    Some(b) => best = Some((a, b)),
                    None => budget = (budget + self.allowance).checked_sub(work).ok_or(Clogged)?,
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

/// Kept out of line, to leave the probing loop its registers.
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
fn prime_for(books: usize, skip: usize) -> u64 {
    let blocks = books * RESIDUES_PER_BOOK / (8 * BLOCK) + 1;
    let is_prime = |n: &usize| (2..).take_while(|d| d * d <= *n).all(|d| n % d != 0);
    let mut primes = (blocks * 8 * BLOCK - 200..).filter(is_prime);
    primes.nth(skip).expect("primes never run out") as u64
}

fn set(bits: &mut [u8], bit: usize) {
    bits[bit / 8] |= 1 << (bit % 8);
}
