//! Addition of decimal digits, with the carries left to a binary adder.

/// Digits per step.
pub(super) const LIMB: usize = 32;

/// Adds `addend` to `sum`, which is at least as long, and returns the carry out.
#[allow(unsafe_code)]
pub(super) fn add(sum: &mut [u8], addend: &[u8]) -> bool {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the CPU has AVX2.
        return unsafe { avx2::add(sum, addend) };
    }
    add_with(sum, addend, add_limb)
}

#[inline(always)]
fn add_with(sum: &mut [u8], addend: &[u8], add: impl Fn(&mut [u8], &[u8], bool) -> bool) -> bool {
    let (high, low) = sum.split_at_mut(sum.len() - addend.len());
    let mut carry = false;
    for (limb, other) in low.rchunks_exact_mut(LIMB).zip(addend.rchunks_exact(LIMB)) {
        carry = add(limb, other, carry);
    }
    let mut high = high.rchunks_exact_mut(LIMB);
    carry && high.all(|limb| add(limb, &[0; LIMB], true))
}

/// With 246 added to each byte, a digit overflows exactly when its byte does. Bytes that did not
/// overflow keep their top bit, which tells where to take the 246 back.
fn add_limb(sum: &mut [u8], addend: &[u8], mut carry: bool) -> bool {
    const ONES: u64 = u64::MAX / 255;
    let word = |bytes: &[u8]| u64::from_be_bytes(bytes.try_into().expect("eight bytes"));
    for (digits, other) in sum.rchunks_exact_mut(8).zip(addend.rchunks_exact(8)) {
        let biased = word(digits) + 246 * ONES;
        let total;
        (total, carry) = biased.overflowing_add(word(other) + u64::from(carry));
        digits.copy_from_slice(&(total - (total >> 7 & ONES) * 246).to_be_bytes());
    }
    carry
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2 {
    use super::LIMB;
    use std::arch::x86_64::*;

    /// Digit sums above 9 start a carry, and those equal to 9 pass one on. With a bit for each
    /// digit, one binary addition finds every digit that receives a carry.
    #[target_feature(enable = "avx2")]
    pub(super) unsafe fn add(sum: &mut [u8], addend: &[u8]) -> bool {
        // SAFETY: the caller has detected AVX2, and each load and store is of a `LIMB`-byte slice.
        super::add_with(sum, addend, |sum, addend, carry| unsafe {
            let (to, from) = (sum[..LIMB].as_mut_ptr(), addend[..LIMB].as_ptr());
            let raw = _mm256_add_epi8(
                _mm256_loadu_si256(to.cast()),
                _mm256_loadu_si256(from.cast()),
            );

            // Carries run towards lower addresses but higher bits, so mirror the bytes.
            let (up, down) = (0x0001_0203_0405_0607, 0x0809_0A0B_0C0D_0E0F);
            let halves = _mm256_shuffle_epi8(raw, _mm256_setr_epi64x(down, up, down, up));
            let mirror = _mm256_permute4x64_epi64(halves, 0b01_00_11_10);
            let above = |n| _mm256_movemask_epi8(_mm256_cmpgt_epi8(mirror, _mm256_set1_epi8(n)));
            let (starts, passes) = (u64::from(above(9) as u32), u64::from(above(8) as u32));
            let carries = (starts + passes + u64::from(carry)) ^ starts ^ passes;

            // Spread bit `31 - i` over byte `i`, add it, and wrap at ten.
            let ones = 0x0101_0101_0101_0101;
            let source = _mm256_setr_epi64x(3 * ones, 2 * ones, ones, 0);
            let bytes = _mm256_shuffle_epi8(_mm256_set1_epi32(carries as i32), source);
            let bit = _mm256_set1_epi64x(0x0102_0408_1020_4080);
            let total = _mm256_sub_epi8(raw, _mm256_cmpeq_epi8(_mm256_and_si256(bytes, bit), bit));
            let wrapped = _mm256_min_epu8(total, _mm256_sub_epi8(total, _mm256_set1_epi8(10)));
            _mm256_storeu_si256(to.cast(), wrapped);
            carries >> LIMB != 0
        })
    }
}
