//! For each `a` of a batch, proposes the `x`s for which `coupon - a - x` may be a `y`. The `x`s
//! are the smaller of the two windows, and the `y`s the larger.
//!
//! One bitset holds `x mod p`. Another holds `-y mod p`, twice over, so that sliding it by
//! `a - coupon` lines each `y` up with its `x`. With `p` tens of times the number of books, their
//! AND is nearly empty. The rank of a surviving bit names its `x`, and a Bloom filter of the `y`s
//! turns away nearly all of those.

use super::kernel::{word, Kernel, BLOCK};

/// The AND takes `p` bits and leaves `xs * ys / p`, so the best `p` goes with `sqrt(xs * ys)`.
const RESIDUES_PER_BOOK: f64 = 40.0;
/// An exact check costs about as much as this many probes of the filter.
const CHECK_COST: usize = 16;

/// Far more was proposed than chance predicts.
pub(super) struct Clogged;

pub(super) struct Sieve {
    prime: u64,
    /// The residues of the `x`s.
    x_bits: Vec<u8>,
    /// Bits `p - 1 - y mod p` and that plus `p`, for each `y`.
    y_bits: Vec<u8>,
    /// For each word of `x_bits`, the bits set before it.
    ranks: Vec<u32>,
    /// One `x` for each bit of `x_bits`, in order.
    owners: Vec<u64>,
    /// The `x`s whose bit was taken. They are proposed for every `a`.
    spare: Vec<u64>,
    filter: Vec<u64>,
    /// The probes that one `a` may take, on average.
    allowance: usize,
}

impl Sieve {
    /// A sieve for these `x`s and `y`s. Each of the `retries` means a later prime, and twice the
    /// patience.
    pub(super) fn new(xs: &[u64], ys: &[u64], retries: usize) -> Self {
        let pairs = xs.len() as f64 * ys.len() as f64;
        let prime = prime_for(pairs, retries);
        let residue = |cost: u64| (cost % prime) as usize;
        let bytes = (prime as usize / (8 * BLOCK) + 1) * BLOCK;

        let bits: Vec<usize> = xs.iter().map(|&x| residue(x)).collect();
        let (mut x_bits, mut ranks) = (vec![0; bytes], vec![0; bytes / 8]);
        bits.iter().for_each(|&bit| set(&mut x_bits, bit));
        for i in 1..ranks.len() {
            ranks[i] = ranks[i - 1] + word(&x_bits, i - 1).count_ones();
        }
        let (mut owners, mut spare) = (vec![0; xs.len()], Vec::new());
        for (&x, bit) in xs.iter().zip(bits) {
            let below = word(&x_bits, bit / 64) & ((1 << (bit % 64)) - 1);
            // Zero marks a free place: an `x` is above an `a`, so it is never zero.
            match &mut owners[(ranks[bit / 64] + below.count_ones()) as usize] {
                free @ 0 => *free = x,
                _ => spare.push(x),
            }
        }

        let mut y_bits = vec![0; 2 * bytes];
        let mut filter = vec![0; (ys.len() / 2).next_power_of_two()];
        for &y in ys {
            let bit = prime as usize - 1 - residue(y);
            set(&mut y_bits, bit);
            set(&mut y_bits, bit + prime as usize);
            let (word, mask) = filter_bits(y, prime, filter.len());
            filter[word] |= mask;
        }

        let by_chance = (pairs / prime as f64) as usize;
        let allowance = (2 * by_chance + CHECK_COST) << retries;
        Self { prime, x_bits, y_bits, ranks, owners, spare, filter, allowance }
    }

    /// The smallest order that `complete` makes of an `a` and a proposed `x`.
    pub(super) fn search(
        mut self,
        batch: &[u64],
        coupon: u64,
        kernel: &mut Kernel,
        complete: impl Fn(u64, u64) -> Option<[u64; 3]>,
    ) -> Result<Option<[u64; 3]>, Clogged> {
        let slide = |a: &u64| (self.prime - 1 - (coupon - a) % self.prime) as usize;
        let slides: Vec<usize> = batch.iter().map(slide).collect();
        let mut budget = 32 * self.allowance;
        let (mut best, mut passed) = (None, Vec::new());

        // Loads slide by whole bytes. For the odd bits, the bitset itself moves seven times.
        for shift in 0..8 {
            for (&a, slide) in batch.iter().zip(&slides).filter(|&(_, slide)| slide % 8 == shift) {
                if best.is_some_and(|[best, ..]: [u64; 3]| best < a) {
                    break;
                }
                let work = self.propose(coupon - a, &self.y_bits[slide / 8..], kernel, &mut passed);
                match passed.drain(..).filter_map(|x| complete(a, x)).min() {
                    Some(order) => best = Some(order),
                    None => budget = (budget + self.allowance).checked_sub(work).ok_or(Clogged)?,
                }
            }
            let bits = &mut self.y_bits[..];
            for i in 1..bits.len() {
                bits[i - 1] = bits[i - 1] >> 1 | bits[i] << 7;
            }
        }
        Ok(best)
    }

    /// Collects the surviving and spare `x`s for which `sum - x` passes the filter, and returns
    /// what that cost in probes.
    fn propose(&self, sum: u64, slid: &[u8], kernel: &mut Kernel, passed: &mut Vec<u64>) -> usize {
        let (ranks, owners, filter) = (&self.ranks[..], &self.owners[..], &self.filter[..]);
        let (prime, out) = (self.prime, &mut *passed);
        let mut probe = move |x: u64| {
            let (word, mask) = filter_bits(sum.wrapping_sub(x), prime, filter.len());
            if filter[word] & mask == mask {
                keep(out, x);
            }
        };
        self.spare.iter().for_each(|&x| probe(x));
        let survivors = kernel.intersect([&self.x_bits, slid], move |word, below| {
            probe(owners[(ranks[word] + below) as usize]);
        });
        survivors + self.spare.len() + CHECK_COST * passed.len()
    }
}

/// Kept out of line, to leave the probing loop its registers.
#[cold]
#[inline(never)]
fn keep(passed: &mut Vec<u64>, x: u64) {
    passed.push(x);
}

/// Two bits of one word. The hash changes with the prime.
#[inline(always)]
fn filter_bits(cost: u64, prime: u64, words: usize) -> (usize, u64) {
    let hash = cost.wrapping_mul(prime.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    ((hash >> 36) as usize & (words - 1), 1 << (hash >> 58) | 1 << (hash >> 52 & 63))
}

/// A prime that nearly fills a whole number of blocks.
fn prime_for(pairs: f64, skip: usize) -> u64 {
    let blocks = (RESIDUES_PER_BOOK * pairs.sqrt()) as usize / (8 * BLOCK) + 1;
    let is_prime = |n: &usize| (2..).take_while(|d| d * d <= *n).all(|d| n % d != 0);
    let mut primes = (blocks * 8 * BLOCK - 200..).filter(is_prime);
    primes.nth(skip).expect("primes never run out") as u64
}

fn set(bits: &mut [u8], bit: usize) {
    bits[bit / 8] |= 1 << (bit % 8);
}
