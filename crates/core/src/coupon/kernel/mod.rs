//! The inner loop: adds the digits of an `a` to those of sixteen `x`s, and looks the results up.
//!
//! A byte shuffle is sixteen lookups in a table of sixteen bytes, and AVX2 does two at once. So
//! all six digits of a row take three additions, three shuffles and three ANDs.

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
#[allow(unsafe_code)]
mod arm;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

/// How many hexadecimal digits of a hash are compared.
pub(super) const DIGITS: usize = 6;
/// The `x`s in a row.
pub(super) const LANES: usize = 16;
/// The `a`s that share one pass over the rows. Their lanes are the 64 bits of a mask.
pub(super) const GROUP: usize = 4;
/// Stands for the digits of an empty lane. A shuffle gives 0 for an index with its top bit set.
pub(super) const EMPTY: u8 = 0x80;

/// Sixteen bytes for each place in the hash.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Grid(pub(super) [[u8; 16]; DIGITS]);

/// Up to sixteen `x`s of one class.
pub(super) struct Row<'a> {
    pub(super) class: usize,
    pub(super) xs: &'a [u64],
    /// By place, then by lane.
    pub(super) digits: Grid,
}

/// An `a`, ready to meet the rows.
pub(super) struct Query<'a> {
    /// For each class of `x`, the tables of the class of `a + x`.
    pub(super) tables: &'a [Grid],
    /// Each digit, in all sixteen lanes.
    pub(super) digits: Grid,
}

/// A row's index, and bit `16 * query + lane` for each of its pairs that failed.
pub(super) type Hit = (usize, u64);

/// Lists the rows in which a pair passes, and counts them. The list has room for every row.
pub(super) type Kernel = fn(&[Row], &[Query; GROUP], &mut [Hit]) -> usize;

/// The kernels that this CPU can run, fastest first.
pub(super) fn available() -> impl Iterator<Item = Kernel> {
    let kernels = [
        #[cfg(target_arch = "x86_64")]
        x86::avx2(),
        #[cfg(target_arch = "x86_64")]
        x86::ssse3(),
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        arm::neon(),
        Some(portable as Kernel),
    ];
    kernels.into_iter().flatten()
}

/// A pair passes if some team is in all six of the bytes that its added digits point to.
fn portable(rows: &[Row], queries: &[Query; GROUP], hits: &mut [Hit]) -> usize {
    list_hits(rows, queries, hits, |row, tables| {
        let mut failed = u64::MAX;
        for (i, (query, tables)) in queries.iter().zip(tables).enumerate() {
            for lane in 0..row.xs.len().min(LANES) {
                let look_up = |place: usize| {
                    let sum = query.digits.0[place][0] + row.digits.0[place][lane];
                    tables.0[place][usize::from(sum % 16)]
                };
                // Four digits turn away nearly all, so the branch is easy to predict.
                let teams = look_up(0) & look_up(1) & look_up(2) & look_up(3);
                if teams != 0 && teams & look_up(4) & look_up(5) != 0 {
                    failed ^= 1 << (LANES * i + lane);
                }
            }
        }
        failed
    })
}

/// The loop of every kernel. `failed` tests a row against each query's tables.
#[inline(always)]
fn list_hits(
    rows: &[Row],
    queries: &[Query; GROUP],
    hits: &mut [Hit],
    failed: impl Fn(&Row, [&Grid; GROUP]) -> u64,
) -> usize {
    // Slices of one length share one bounds check.
    let tables = |i: usize| &queries[i].tables[..queries[0].tables.len()];
    let [p, q, r, s] = [tables(0), tables(1), tables(2), tables(3)];
    let mut count = 0;
    for (index, row) in rows.iter().enumerate() {
        let failed = failed(row, [&p[row.class], &q[row.class], &r[row.class], &s[row.class]]);
        // Hits defeat branch prediction. So write every row down, and keep it only if it is one.
        hits[count] = (index, failed);
        count += usize::from(failed != u64::MAX);
    }
    count
}
