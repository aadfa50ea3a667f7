//! The `judge` command, on right, wrong and badly behaved programs.

mod built_in;
mod own_problem;
mod running;

use judge_acceptance::{run, Outcome};
use std::fs;
use std::process::Command;
use tempfile::TempDir;

const JUDGE: &str = env!("CARGO_BIN_EXE_judge-under-test");

/// Verdicts here must not depend on how busy the machine is.
const PATIENT: &str = "--time-limit=60";

/// A scratch folder to run the judge in, with the `highjump` sample under `cases`.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        fs::create_dir(desk.0.path().join("cases")).unwrap();
        desk.write("cases/a.in", judge_problems::highjump::PROBLEM.sample.0);
        desk
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut judge = Command::new(JUDGE);
        judge.current_dir(&self.0).env("TMPDIR", self.0.path()).args(args);
        judge.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env("TERM", "xterm");
        judge
    }

    fn judge(&self, args: &[&str]) -> Outcome {
        run(&mut self.command(args), "")
    }

    fn script(&self, limit: &str, script: &str) -> Outcome {
        self.judge(&["test", "highjump", "--cases", "cases", limit, "--", "sh", "-c", script])
    }

    /// Whether any process listed in the file `pids` still exists.
    fn survivors(&self) -> bool {
        let pids = fs::read_to_string(self.0.path().join("pids")).unwrap();
        assert!(!pids.is_empty());
        pids.lines().any(|pid| std::path::Path::new("/proc").join(pid).exists())
    }
}

/// The part of a `stress` report under `title`.
fn section<'a>(report: &'a str, title: &str) -> &'a str {
    let part = report.split("\n\n").find_map(|part| part.strip_prefix(title)?.strip_prefix(":\n"));
    part.unwrap_or_else(|| panic!("no {title} in {report}"))
}

/// The first input that a report says it saved.
fn saved(report: &str) -> &str {
    report.lines().find_map(|line| line.trim().strip_prefix("input saved as ")).unwrap()
}
