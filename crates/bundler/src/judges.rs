//! What online judges accept, as collected in December 2026.
//!
//! None was tried live. `docs/bundling.md` says which entries are second-hand.

pub struct Judge {
    pub name: &'static str,
    /// The `x` of rustc 1.x.
    pub rustc: u64,
    /// Oldest first, and none if unknown.
    editions: &'static [u16],
    /// In bytes.
    pub limit: usize,
}

const fn judge(name: &'static str, rustc: u64, editions: &'static [u16], limit: usize) -> Judge {
    Judge { name, rustc, editions, limit }
}

pub const JUDGES: &[Judge] = &[
    judge("atcoder", 89, &[2024], 512 * 1024),
    judge("codeforces", 89, &[2021, 2024], 64 * 1024),
    judge("cses", 66, &[2018], 128_000),
    judge("kattis", 85, &[2021], 128 * 1024),
    judge("library-checker", 94, &[2024], 1024 * 1024),
    judge("spoj", 56, &[], 50_000),
];

impl Judge {
    /// The judge's edition that is nearest to a program's own.
    pub fn edition(&self, own: u16) -> u16 {
        let editions = self.editions.iter().copied();
        editions.min_by_key(|edition| edition.abs_diff(own)).unwrap_or(own)
    }
}

/// Words a size against one judge's limit, or else against all of them.
pub fn verdict(size: usize, judge: Option<&Judge>) -> String {
    if let Some(Judge { name, limit, .. }) = judge {
        return format!("{size} bytes of the {limit} that {name} allows");
    }
    let exceeded = JUDGES.iter().filter(|judge| size > judge.limit);
    let exceeded: Vec<_> = exceeded.map(|j| format!("{} ({})", j.name, j.limit)).collect();
    match JUDGES.iter().map(|judge| judge.limit).min() {
        Some(least) if exceeded.is_empty() => {
            format!("{size} bytes of the {least} that every judge allows")
        }
        _ => format!("{size} bytes, over the limit of {}", exceeded.join(", ")),
    }
}
