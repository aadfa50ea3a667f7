//! Finds three books whose costs add up to a coupon.

fn main() -> std::process::ExitCode {
    coupon_bin::PROGRAM.main()
}
