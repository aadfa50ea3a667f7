//! A local judge for coupon, highjump, slayers and your own problems.

fn main() -> std::process::ExitCode {
    judge::main()
}
