//! The floor: reads standard input through a 64 KiB buffer, and does nothing with it.

use std::io::Read;

fn main() -> std::io::Result<()> {
    let mut buffer = vec![0; 64 << 10];
    while std::io::stdin().read(&mut buffer)? > 0 {}
    Ok(())
}
