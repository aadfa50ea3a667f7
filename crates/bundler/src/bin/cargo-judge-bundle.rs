//! `bundle` as `cargo judge-bundle`, since Ruby has a `bundle` too.

fn main() -> std::process::ExitCode {
    judge_bundler::main(Some("judge-bundle"))
}
