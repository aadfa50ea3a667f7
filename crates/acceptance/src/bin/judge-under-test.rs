//! The `judge` command, where these tests can find it without a second build.

fn main() -> std::process::ExitCode {
    judge::main()
}
