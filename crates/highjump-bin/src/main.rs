//! Finds the podium of a high jump from the order of attempts.

fn main() -> std::process::ExitCode {
    highjump_bin::PROGRAM.main()
}
