//! The inner loop: which bits two bitsets have in common.
//!
//! Such bits are rare and unpredictable, and a wrong guess costs more than the AND. So one pass
//! notes the words that have any, and a second walks the notes, both with next to no branches.

/// Bytes per step: one `u64` tells which of their 64 words have a bit in common.
pub(super) const BLOCK: usize = 512;

#[derive(Default)]
pub(super) struct Kernel {
    /// Keeps to the portable twin on any CPU.
    pub(super) portable: bool,
    /// A block's first word, and which of its words are still to visit.
    notes: Vec<(usize, u64)>,
}

impl Kernel {
    /// Calls `found` for each bit common to both sets, with its word and the number of bits below
    /// it in that word of the first set. Returns how many there were.
    #[allow(unsafe_code)]
    pub(super) fn intersect(&mut self, sets: [&[u8]; 2], found: impl FnMut(usize, u32)) -> usize {
        self.notes.resize(sets[0].len() / BLOCK, (0, 0));
        if !self.portable {
            #[cfg(target_arch = "x86_64")]
            if avx2::detected() {
                // SAFETY: the CPU has the features that the function is compiled for.
                return unsafe { avx2::intersect(self, sets, found) };
            }
        }
        self.run(sets, found, |x, y| {
            (0..64).rfold(0, |mask, i| mask << 1 | u64::from(word(x, i) & word(y, i) != 0))
        })
    }

    #[inline(always)]
    fn run(
        &mut self,
        [x, y]: [&[u8]; 2],
        mut found: impl FnMut(usize, u32),
        meeting_words: impl Fn(&[u8], &[u8]) -> u64,
    ) -> usize {
        let (notes, y) = (&mut self.notes[..], &y[..x.len()]);
        let mut len = 0;
        for (block, (x, y)) in x.chunks_exact(BLOCK).zip(y.chunks_exact(BLOCK)).enumerate() {
            let words = meeting_words(x, y);
            notes[len] = (64 * block, words);
            len += usize::from(words != 0);
        }
        let (mut next, mut count) = (0, 0);
        while let Some((first, words)) = notes[..len].get_mut(next) {
            let i = *first + words.trailing_zeros() as usize;
            *words &= *words - 1;
            next += usize::from(*words == 0);
            let bits = word(x, i);
            let mut common = bits & word(y, i);
            while common != 0 {
                found(i, (bits & (common - 1) & !common).count_ones());
                common &= common - 1;
                count += 1;
            }
        }
        count
    }
}

#[inline(always)]
pub(super) fn word(bytes: &[u8], i: usize) -> u64 {
    u64::from_le_bytes(bytes[8 * i..8 * i + 8].try_into().expect("eight bytes"))
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2 {
    use super::Kernel;
    use std::arch::x86_64::*;

    pub(super) fn detected() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub(super) unsafe fn intersect(
        kernel: &mut Kernel,
        sets: [&[u8]; 2],
        found: impl FnMut(usize, u32),
    ) -> usize {
        kernel.run(
            sets,
            found,
            #[inline(always)]
            |x, y| {
                // SAFETY: the caller has detected AVX2.
                unsafe { !(apart(x, y) | apart(&x[256..], &y[256..]) << 32) }
            },
        )
    }

    /// Which of the first 32 words have no bit in common.
    #[inline(always)]
    unsafe fn apart(x: &[u8], y: &[u8]) -> u64 {
        // SAFETY: the caller has detected AVX2, and each load is of a 32-byte slice.
        unsafe {
            let mut common = [_mm256_setzero_si256(); 8];
            for (i, both) in common.iter_mut().enumerate() {
                let x = _mm256_loadu_si256(x[32 * i..][..32].as_ptr().cast());
                let y = _mm256_loadu_si256(y[32 * i..][..32].as_ptr().cast());
                *both = _mm256_and_si256(x, y);
            }
            // Saturating packs keep nonzero lanes nonzero: three rounds shrink a word to a byte.
            for i in [0, 1, 2, 3, 0, 1, 0] {
                common[i] = _mm256_packs_epi16(common[2 * i], common[2 * i + 1]);
            }
            // Packs work within halves. Interleave those to get the words back in order.
            let (low, high) = (0x0B0A_0302_0908_0100, 0x0F0E_0706_0D0C_0504);
            let halves = _mm256_permute4x64_epi64(common[0], 0b11_01_10_00);
            let bytes = _mm256_shuffle_epi8(halves, _mm256_setr_epi64x(low, high, low, high));
            let empty = _mm256_cmpeq_epi8(bytes, _mm256_setzero_si256());
            u64::from(_mm256_movemask_epi8(empty) as u32)
        }
    }
}
