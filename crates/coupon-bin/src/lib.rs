//! The `coupon` command, as a library for the judge and the benches. Not a stable interface.

use judge_core::coupon::order;
use judge_io::{join, Error, Program, Reader};

/// The command.
pub const PROGRAM: Program = Program {
    name: "coupon",
    version: env!("CARGO_PKG_VERSION"),
    help: "
Reads FILE, or standard input.
Input:   N (up to 100000) and the coupon's value, then N costs; values from 1 to 2^64 - 1.
Output:  the smallest three costs that add up to the coupon, one a line, or three zeros.
Example: echo 4 600 136 275 200 189 | coupon    prints 136, 189 and 275
",
    solve,
};

fn solve(input: &mut Reader) -> Result<String, Error> {
    let (costs, coupon) = read(input)?;
    Ok(join(order(costs, coupon).unwrap_or([0; 3]), "\n"))
}

/// The costs and the coupon.
pub fn read(input: &mut Reader) -> Result<(Vec<u64>, u64), Error> {
    let n = input.number(0..=100_000, format_args!("the number of books"))?;
    let coupon = input.number(1..=u64::MAX, format_args!("the value of the coupon"))?;
    let mut costs = Vec::with_capacity(n as usize);
    for i in 1..=n {
        costs.push(input.number(1..=u64::MAX, format_args!("the cost of book {i} of {n}"))?);
    }
    Ok((costs, coupon))
}
