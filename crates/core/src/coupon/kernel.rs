//! The inner loop: the common bits of two bitsets, one of them slid along.

/// Words per step. One `u64` tells which of them have a bit in common.
pub(super) const BLOCK: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Kernel {
    avx2: bool,
}

impl Kernel {
    pub(super) fn detect() -> Self {
        Self {
            avx2: is_x86_feature_detected!("avx2"),
        }
    }

    #[allow(unsafe_code)]
    pub(super) fn intersect(
        self,
        fixed: &[u64],
        sliding: &[u64],
        slide: usize,
        found: impl FnMut(usize, u32),
    ) {
        if self.avx2 {
            return unsafe { avx2::intersect(fixed, sliding, slide, found) };
        }
        intersect(fixed, sliding, slide, found, |a, b, s| {
            (0..BLOCK).fold(0, |m, i| m | u64::from(a[i] & slid(b, i, s) != 0) << i)
        })
    }
}

#[inline(always)]
fn slid(words: &[u64], i: usize, shift: usize) -> u64 {
    ((u128::from(words[i + 1]) << 64 | u128::from(words[i])) >> (shift % 64)) as u64
}

#[inline(always)]
fn intersect(
    fixed: &[u64],
    sliding: &[u64],
    slide: usize,
    mut found: impl FnMut(usize, u32),
    overlaps: impl Fn(&[u64], &[u64], usize) -> u64,
) {
    let (sliding, shift) = (&sliding[slide / 64..], slide % 64);
    for (i, block) in fixed.chunks_exact(BLOCK).enumerate() {
        let other = &sliding[i * BLOCK..][..BLOCK + 1];
        let mut words = overlaps(block, other, shift);
        while words != 0 {
            let w = words.trailing_zeros() as usize;
            words &= words - 1;
            let mut common = block[w] & slid(other, w, shift);
            while common != 0 {
                found(
                    i * BLOCK + w,
                    (block[w] & (common - 1) & !common).count_ones(),
                );
                common &= common - 1;
            }
        }
    }
}

#[allow(unsafe_code)]
mod avx2 {
    use super::BLOCK;
    use std::arch::x86_64::*;
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub(super) unsafe fn intersect(
        fixed: &[u64],
        sliding: &[u64],
        slide: usize,
        found: impl FnMut(usize, u32),
    ) {
        super::intersect(
            fixed,
            sliding,
            slide,
            found,
            #[inline(always)]
            |a, b, s| unsafe {
                let load = |w: &[u64], i: usize| _mm256_loadu_si256(w[i..i + 4].as_ptr().cast());
                let (r, l) = (
                    _mm256_set1_epi64x(s as i64),
                    _mm256_set1_epi64x(64 - s as i64),
                );
                let mut empty = 0;
                for i in (0..BLOCK).step_by(4) {
                    let slid = _mm256_or_si256(
                        _mm256_srlv_epi64(load(b, i), r),
                        _mm256_sllv_epi64(load(b, i + 1), l),
                    );
                    let none = _mm256_cmpeq_epi64(
                        _mm256_and_si256(load(a, i), slid),
                        _mm256_setzero_si256(),
                    );
                    empty |= (_mm256_movemask_pd(_mm256_castsi256_pd(none)) as u64) << i;
                }
                !empty
            },
        )
    }
}
