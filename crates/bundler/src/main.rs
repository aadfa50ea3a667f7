//! The `bundle` command.

fn main() -> std::process::ExitCode {
    judge_bundler::main(None)
}
