//! The fast paths for clean ASCII, which look at 64 bytes at a time as masks of 64 bits.

/// How many digits `text` starts with.
pub(crate) fn few_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The same, when hundreds are expected.
#[allow(unsafe_code)]
pub(crate) fn many_digits(text: &[u8]) -> usize {
    #[cfg(target_arch = "x86_64")]
    if avx2::detected() {
        // SAFETY: the CPU has the features that the function is compiled for.
        return unsafe { avx2::many_digits(text) };
    }
    count_digits(text, mask)
}

/// Parses numbers from 1 to `max`, of up to four digits and between plain spaces, and stops before
/// anything else. Returns how many bytes it took and how many numbers it wrote.
#[allow(unsafe_code)]
pub(crate) fn short_numbers(text: &[u8], max: u32, out: &mut [u32]) -> (usize, usize) {
    #[cfg(target_arch = "x86_64")]
    if avx2::detected() {
        // SAFETY: the CPU has the features that the function is compiled for.
        return unsafe { avx2::short_numbers(text, max, out) };
    }
    parse_numbers(text, max, out, mask)
}

#[inline(always)]
fn count_digits(text: &[u8], mask: impl Fn(&[u8], u8, u8) -> u64) -> usize {
    let mut len = 0;
    for block in text.chunks_exact(64) {
        match mask(block, b'0', 10) {
            u64::MAX => len += 64,
            digits => return len + digits.trailing_ones() as usize,
        }
    }
    len + few_digits(&text[len..])
}

#[inline(always)]
fn parse_numbers(
    text: &[u8],
    max: u32,
    out: &mut [u32],
    mask: impl Fn(&[u8], u8, u8) -> u64,
) -> (usize, usize) {
    // First copy four bytes from the start of each number. Spare copies are cheaper than branches.
    let (mut taken, mut count) = (0, 0);
    while let (Some(block), true) = (text.get(taken..taken + 68), count + 32 <= out.len()) {
        let digits = mask(block, b'0', 10);
        let five_in_a_row = digits & digits >> 1 & digits >> 2 & digits >> 3 & digits >> 4;
        if five_in_a_row != 0 || digits != !mask(block, b' ', 1) {
            break;
        }
        // A number that reaches the end of the block is left for the next.
        let cut = digits.leading_ones();
        let mut starts = digits & !(digits << 1) & u64::MAX >> cut;
        let slots = &mut out[count..count + 32];
        (taken, count) = (taken + 64 - cut as usize, count + starts.count_ones() as usize);
        for four in slots.chunks_exact_mut(4) {
            for slot in four {
                let at = starts.trailing_zeros() as usize;
                *slot = u32::from_le_bytes(block[at..at + 4].try_into().expect("four bytes"));
                starts &= starts.wrapping_sub(1);
            }
            if starts == 0 {
                break;
            }
        }
    }

    // Then convert them all, in a loop that compiles to vector code. Spaces lack bit 4.
    let mut in_range = true;
    for slot in &mut out[..count] {
        let unused = match !*slot {
            gaps if gaps & 0x1000 != 0 => 24,
            gaps if gaps & 0x10_0000 != 0 => 16,
            gaps => gaps >> 25 & 8,
        };
        let digits = *slot << unused & 0x0F0F_0F0F;
        let pairs = (digits * 10 + (digits >> 8)) & 0x00FF_00FF;
        *slot = pairs.wrapping_mul(100 << 16 | 1) >> 16;
        in_range &= slot.wrapping_sub(1) < max;
    }
    if in_range {
        (taken, count)
    } else {
        (0, 0)
    }
}

/// Bit `i` tells whether byte `i` is one of the `count` values from `first`.
fn mask(block: &[u8], first: u8, count: u8) -> u64 {
    let flags: [u8; 64] =
        std::array::from_fn(|i| u8::from(block[..64][i].wrapping_sub(first) < count));
    // A multiplication gathers eight flags in its top byte.
    let gather = |eight| word(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.chunks_exact(8).rfold(0, |bits, eight| bits << 8 | gather(eight))
}

/// The value of at most 38 digits.
pub(crate) fn value(digits: &[u8]) -> u128 {
    let (head, rest) = digits.split_at(digits.len() % 8);
    let head = head.iter().fold(0, |n, byte| 10 * n + u32::from(byte & 15));
    rest.chunks_exact(8).fold(head.into(), |n, bytes| {
        let pairs = (word(bytes) & 0x0F0F_0F0F_0F0F_0F0F).wrapping_mul(10 << 8 | 1) >> 8;
        let fours = (pairs & 0x00FF_00FF_00FF_00FF).wrapping_mul(100 << 16 | 1) >> 16;
        let eight = (fours & 0x0000_FFFF_0000_FFFF).wrapping_mul(10_000 << 32 | 1) >> 32;
        100_000_000 * n + u128::from(eight)
    })
}

fn word(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(bytes.try_into().expect("eight bytes"))
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2 {
    use std::arch::x86_64::*;

    pub(super) fn detected() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt")
    }

    #[target_feature(enable = "avx2,bmi1,popcnt")]
    pub(super) unsafe fn many_digits(text: &[u8]) -> usize {
        super::count_digits(text, mask)
    }

    #[target_feature(enable = "avx2,bmi1,popcnt")]
    pub(super) unsafe fn short_numbers(text: &[u8], max: u32, out: &mut [u32]) -> (usize, usize) {
        super::parse_numbers(text, max, out, mask)
    }

    #[inline(always)]
    fn mask(block: &[u8], first: u8, count: u8) -> u64 {
        // SAFETY: only kernels behind `detected` call this, and each load is of a 32-byte slice.
        unsafe {
            let shift = _mm256_set1_epi8((128 - first) as i8);
            let limit = _mm256_set1_epi8((128 + count) as i8);
            let mut bits = 0;
            for half in block[..64].rchunks_exact(32) {
                let bytes = _mm256_add_epi8(_mm256_loadu_si256(half.as_ptr().cast()), shift);
                let inside = _mm256_movemask_epi8(_mm256_cmpgt_epi8(limit, bytes));
                bits = bits << 32 | u64::from(inside as u32);
            }
            bits
        }
    }
}

#[test]
fn the_kernels_match_their_portable_twins_and_std() {
    let mut rng = judge_problems::Rng::new(1);
    let mut parsed = 0;
    for round in 0..20_000 {
        let top = [9, 99, 1000, 9999, 10_100, u64::MAX][round % 6];
        let gap = ["", " ", " ", "   "][round / 6 % 4];
        let text: String = (0..100).map(|_| format!("{gap}{}", rng.within(1..=top))).collect();
        let mut text = text.into_bytes();
        let place = rng.below(text.len());
        text[place] = rng.bits() as u8;

        let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        assert_eq!((many_digits(&text), count_digits(&text, mask)), (digits, digits));

        let (mut out, mut twin) = ([0; 90], [0; 90]);
        let (taken, count) = short_numbers(&text, 9990, &mut out);
        assert_eq!((taken, count), parse_numbers(&text, 9990, &mut twin, mask));
        let words = std::str::from_utf8(&text[..taken]).unwrap().split_ascii_whitespace();
        let expected: Vec<u32> = words.map(|word| word.parse().unwrap()).collect();
        assert_eq!((&out[..count], &twin[..count]), (&expected[..], &expected[..]));
        assert!(expected.iter().all(|number| (1..=9990).contains(number)));
        assert!(taken == 0 || text[taken - 1] == b' ');
        parsed += count;
    }
    assert!(parsed > 100_000, "the fast path took only {parsed} numbers");
}
