//! The fast paths. Loops of fixed length with no early exit compile to vector code.

const ONES: u64 = u64::MAX / 255;

/// How many digits `text` starts with.
#[inline]
pub(crate) fn leading_digits(text: &[u8]) -> usize {
    let mut len = 0;
    len += all_digits::<64>(&text[len..]);
    len += all_digits::<16>(&text[len..]);
    len + all_digits::<1>(&text[len..])
}

#[inline]
fn all_digits<const N: usize>(text: &[u8]) -> usize {
    let largest = |block: &[u8]| block.iter().fold(0, |max, byte| (byte ^ b'0').max(max));
    N * text
        .chunks_exact(N)
        .take_while(|block| largest(block) <= 9)
        .count()
}

/// Parses short numbers from 1 to `max` between plain spaces, 64 bytes at a time, and stops
/// before anything else. Returns how many bytes it took and how many numbers it wrote.
pub(crate) fn short_numbers(text: &[u8], max: u32, out: &mut [u32]) -> (usize, usize) {
    let word = |bytes: &[u8]| u64::from_le_bytes(bytes[..8].try_into().expect("eight bytes"));
    let (mut taken, mut count) = (0, 0);
    while let (Some(block), Some(slots)) =
        (text.get(taken..taken + 72), out.get_mut(count..count + 32))
    {
        let plain = block[..64].iter().fold(true, |all, &byte| {
            all & (byte.is_ascii_digit() | (byte == b' '))
        });
        // Bit 4 tells a digit from a space, and a multiplication gathers eight such bits.
        let digits = (0..8).fold(0, |bits, i| {
            let gathered = (word(&block[8 * i..]) >> 4 & ONES).wrapping_mul(0x0102_0408_1020_4080);
            bits | gathered >> 56 << (8 * i)
        });
        let eight_in_a_row = [1, 2, 4].iter().fold(digits, |bits, n| bits & bits >> n);
        if !plain || eight_in_a_row != 0 {
            break;
        }
        // A number that reaches the end of the block is left for the next.
        let cut = digits.leading_ones();
        let mut starts = digits & !(digits << 1) & u64::MAX >> cut;
        let (mut found, mut in_range) = (0, true);
        while starts != 0 {
            let bytes = word(&block[starts.trailing_zeros() as usize..]);
            let len_in_bits = (!bytes & ONES << 4).trailing_zeros() - 4;
            let number = eight_digits(bytes << (64 - len_in_bits));
            in_range &= number.wrapping_sub(1) < max;
            slots[found % 32] = number;
            found += 1;
            starts &= starts - 1;
        }
        if !in_range {
            break;
        }
        (taken, count) = (taken + 64 - cut as usize, count + found);
    }
    (taken, count)
}

/// Joins neighbours three times: digits into pairs, pairs into fours, fours into eight.
fn eight_digits(bytes: u64) -> u32 {
    let pairs = (bytes & (15 * ONES)).wrapping_mul(10 << 8 | 1) >> 8;
    let fours = (pairs & 0x00FF_00FF_00FF_00FF).wrapping_mul(100 << 16 | 1) >> 16;
    ((fours & 0x0000_FFFF_0000_FFFF).wrapping_mul(10_000 << 32 | 1) >> 32) as u32
}
