//! The class and the digits of a number. Both respect addition, which the sieve relies on.

use super::kernel::DIGITS;

pub(super) struct Hasher {
    pub(super) prime: u64,
    multiplier: u64,
}

impl Hasher {
    /// With about this many `classes`, passing over the first `skip` primes that would do.
    pub(super) fn new(classes: usize, skip: usize) -> Self {
        let is_prime = |n: &u64| (2..).take_while(|d| d * d <= *n).all(|d| n % d != 0);
        let mut primes = (classes.max(3) as u64..).filter(is_prime);
        let prime = primes.nth(skip).expect("primes never run out");
        // The constant is 2^64 over the golden ratio, which spreads even steps well.
        Self { prime, multiplier: prime.wrapping_mul(0x9E37_79B9_7F4A_7C15) }
    }

    pub(super) fn class(&self, number: u64) -> usize {
        (number % self.prime) as usize
    }

    /// The top of a product depends on every bit of the number.
    pub(super) fn digits(&self, number: u64) -> [u8; DIGITS] {
        let hash = number.wrapping_mul(self.multiplier);
        std::array::from_fn(|place| (hash >> (60 - 4 * place)) as u8 & 15)
    }

    /// A word and a bit of `filter`, whose length is a power of two.
    pub(super) fn place_in(&self, filter: &[u64], number: u64) -> (usize, u64) {
        let hash = number.wrapping_mul(self.multiplier).wrapping_mul(self.multiplier);
        ((hash >> 40) as usize & (filter.len() - 1), 1 << (hash >> 58))
    }

    /// A counting sort. Also tells where each class starts, and where the last one ends.
    pub(super) fn sort_by_class(&self, numbers: &[u64]) -> (Vec<u64>, Vec<usize>) {
        let classes: Vec<u32> = numbers.iter().map(|&number| self.class(number) as u32).collect();
        let mut starts = vec![0; self.prime as usize + 1];
        classes.iter().for_each(|&class| starts[class as usize] += 1);
        for class in 1..starts.len() {
            starts[class] += starts[class - 1];
        }
        let mut sorted = vec![0; numbers.len()];
        for (&number, class) in numbers.iter().zip(classes) {
            starts[class as usize] -= 1;
            sorted[starts[class as usize]] = number;
        }
        (sorted, starts)
    }
}
