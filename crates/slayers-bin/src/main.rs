//! Finds three fighters' health after missions with huge costs.

fn main() -> std::process::ExitCode {
    slayers_bin::PROGRAM.main()
}
