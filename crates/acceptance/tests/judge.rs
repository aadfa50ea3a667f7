//! The `judge` command, on right, wrong and badly behaved programs.

use judge_acceptance::{command, run, Outcome};
use judge_problems::PROBLEMS;
use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};
use tempfile::TempDir;

const ATTEMPT: &str = env!("CARGO_BIN_EXE_attempt");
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
        let mut judge = command("judge");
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

#[test]
fn right_programs_pass() {
    let desk = Desk::new();
    for problem in PROBLEMS {
        let name = problem.name();
        let report = desk.judge(&["test", name, PATIENT]).success();
        let cases = 1 + (problem.edges)().len() + problem.families().count();
        assert_eq!(
            report.lines().filter(|line| line.starts_with("AC ") && line.ends_with(" MiB")).count(),
            cases
        );
        assert!(report.ends_with(&format!("{cases} of {cases} cases passed: {cases} AC\n")));
        desk.judge(&["test", name, PATIENT, "--", ATTEMPT, name, "none"]).success();
        let stress = desk.judge(&["stress", name, PATIENT, "--", ATTEMPT, name, "none"]);
        assert!(stress.err.starts_with("case 1 of ") && stress.success().starts_with("All "));
    }
    assert_eq!(desk.0.path().read_dir().unwrap().count(), 1, "a passing run leaves no file");
}

#[test]
fn every_classic_mistake_is_caught_and_can_be_replayed() {
    let desk = Desk::new();
    for (name, mistake) in [
        ("coupon", "cheap-book-reused"),
        ("coupon", "dear-book-reused"),
        ("coupon", "sum-bits=32"),
        ("highjump", "cut-at-descents"),
        ("highjump", "total-misses"),
        ("slayers", "ties-until=0"),
        ("slayers", "minus-zero"),
    ] {
        let test = desk.judge(&["test", name, PATIENT, "--", ATTEMPT, name, mistake]);
        assert!(test.code == Some(1) && test.out.contains("WA "), "{mistake}: {test:?}");
        let saved =
            test.out.lines().find_map(|line| line.trim().strip_prefix("input saved as ")).unwrap();
        desk.write(
            "out",
            &run(Command::new(ATTEMPT).args([name, mistake]), fs::read(saved).unwrap()).success(),
        );
        assert!(matches!(desk.judge(&["check", name, saved, "out"]).code, Some(1 | 2)));

        for seed in ["1", "2", "3"] {
            let stress = desk
                .judge(&["stress", name, "--seed", seed, PATIENT, "--", ATTEMPT, name, mistake]);
            assert!(
                stress.code == Some(1) && stress.out.starts_with("WA "),
                "{mistake}: {stress:?}"
            );
            let section =
                |title| stress.out.split("\n\n").find_map(|part| part.strip_prefix(title)).unwrap();
            assert!(
                section("Input:\n").len() < 100 && section("Expected:\n") != section("Found:\n")
            );
            let replay = run(Command::new("sh").args(["-c", section("Replay:\n")]), "").success();
            assert_eq!(replay.trim_end(), section("Found:\n"));
        }
    }
}

#[test]
fn a_badly_behaved_program_gets_its_verdict() {
    let desk = Desk::new();
    for (limit, script, verdict, reason) in [
        (PATIENT, "echo 1 4 2", "AC ", "1 AC"),
        (PATIENT, "echo 1 4 2; head -c 9000000 /dev/zero >&2", "AC ", "1 AC"),
        (PATIENT, "true", "WA ", "found the end of the output"),
        (PATIENT, "echo 1 2 4", "WA ", "second place: expected 4, found 2"),
        (PATIENT, "yes", "WA ", "too much output"),
        (PATIENT, "echo 1 4 2; echo oops >&2; exit 3", "RE ", "oops"),
        (PATIENT, "kill -SEGV $$", "RE ", "SIGSEGV"),
        ("--time-limit=0.2", "trap '' TERM; sleep 600", "TLE", "still running after 200ms"),
        ("--time-limit=0.2", "echo 1 4 2; exec >&-; sleep 600", "TLE", "1 TLE"),
    ] {
        let Outcome { code, out, .. } = desk.script(limit, script);
        assert!(out.starts_with(verdict) && out.contains(reason), "{script}: {out}");
        assert_eq!(code, Some(i32::from(verdict != "AC ")));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn children_are_cleaned_up_even_if_the_judge_is_killed() {
    let desk = Desk::new();
    let litter = "sleep 600 & echo $! >pids; setsid sleep 600 & echo $! >>pids";
    desk.script(PATIENT, &format!("{litter}; echo 1 4 2")).success();
    assert!(!desk.survivors());

    let script = format!("{litter}; echo $$ >>pids; touch ready; wait");
    let mut judge = desk.command(&["test", "highjump", PATIENT, "--", "sh", "-c", &script]);
    let mut judge = judge.stderr(Stdio::piped()).spawn().unwrap();
    while !desk.0.path().join("ready").exists() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!(desk.survivors());
    judge.kill().unwrap();
    // The supervisor shares this pipe, so it closes when the cleaning is done.
    judge.wait_with_output().unwrap();
    assert!(!desk.survivors());
}

#[test]
fn peak_memory_is_the_programs_own() {
    let desk = Desk::new();
    let mebibytes = |script| {
        let report = desk.script(PATIENT, script).success();
        report.split_whitespace().nth(4).unwrap().parse::<f64>().unwrap()
    };
    desk.write(
        "cases/a.in",
        &(judge_problems::highjump::PROBLEM.sample.0.to_owned() + &" ".repeat(40 << 20)),
    );
    assert!(mebibytes("echo 1 4 2") < 10.0);
    assert!(mebibytes("x=$(cat); echo 1 4 2") > 40.0);
}

#[test]
fn a_case_is_judged_by_its_answer_file_or_else_by_the_reference() {
    let desk = Desk::new();
    assert_eq!(desk.script(PATIENT, "echo 3 2 1").code, Some(1));
    desk.write("cases/a.out", "3 2 1\n");
    assert_eq!(desk.script(PATIENT, "echo 3 2 1").code, Some(0));
    desk.write("cases/b.in", "3 3\n1 2 3\n");
    let Outcome { code, err, .. } = desk.script(PATIENT, "echo 3 2 1");
    assert!(
        code == Some(2) && err.starts_with("judge: case b: cannot judge: the input: "),
        "{err}"
    );
}

#[test]
fn verdicts_are_coloured_only_on_a_terminal() {
    let (desk, args) = (Desk::new(), ["test", "highjump", "--cases", "cases", PATIENT]);
    assert!(!desk.judge(&args).success().contains('\x1B'));
    let terminal = nix::pty::openpty(None, None).unwrap();
    assert!(desk.command(&args).stdout(terminal.slave).status().unwrap().success());
    let mut screen = [0; 32];
    fs::File::from(terminal.master).read_exact(&mut screen).unwrap();
    assert!(String::from_utf8_lossy(&screen).contains("\x1B[32mAC"));
}

#[test]
fn a_wrong_call_exits_2_and_says_why() {
    let desk = Desk::new();
    for (args, cause) in [
        (&["test", "sudoku"][..], "coupon, highjump, slayers"),
        (&["test", "coupon", "--time-limit=nan"], "expected seconds"),
        (&["test", "coupon", "--cases", "nowhere"], "cannot read \"nowhere\""),
        (&["test", "coupon", "--cases", "."], "found none"),
        (&["test", "coupon", "--", "./missing; true"], "cannot run \"./missing; true\""),
        (&["stress", "coupon"], "COMMAND"),
        (&["gen", "coupon", "nice"], "dense-small"),
        (&["gen", "highjump", "mixed", "--size", "8"], "expected a size from 9 to 10000000"),
    ] {
        let Outcome { code, out, err } = desk.judge(args);
        assert!(code == Some(2) && out.is_empty() && err.contains(cause), "{args:?}: {err}");
    }
}

#[test]
fn gen_lists_and_prints_every_family() {
    let desk = Desk::new();
    for problem in PROBLEMS {
        let list = desk.judge(&["gen", problem.name()]).success();
        assert_eq!(list.lines().count(), problem.families().count());
        for (line, family) in list.lines().zip(problem.families()) {
            let name = line.split(' ').next().unwrap();
            let input = desk.judge(&["gen", problem.name(), name, "--seed", "7", "--size", "50"]);
            assert_eq!(input.success(), family.generate(7, 50));
        }
    }
}

#[test]
fn check_has_the_exit_codes_of_testlib() {
    let (desk, (input, answer)) = (Desk::new(), judge_problems::coupon::PROBLEM.sample);
    desk.write("in", input);
    desk.write("answer", answer);
    for (output, code) in
        [("189 200 211", 0), ("200 200 200", 1), ("0 0 0", 1), ("", 2), ("none", 2)]
    {
        desk.write("out", output);
        for args in
            [&["check", "coupon", "in", "out"][..], &["check", "coupon", "in", "out", "answer"]]
        {
            let outcome = desk.judge(args);
            assert_eq!(
                (outcome.code, &outcome.out[..], outcome.err.lines().count()),
                (Some(code), "", 1)
            );
        }
    }
    assert_eq!(desk.judge(&["check", "coupon", "missing", "answer"]).code, Some(3));
    assert_eq!(desk.judge(&["check", "coupon", "in"]).code, Some(3));
}

#[test]
fn explain_shows_the_working() {
    let explain =
        |name, input: &str| run(command("judge").args(["explain", name]), input).success();
    assert_eq!(
        explain("coupon", judge_problems::coupon::PROBLEM.sample.0),
        "136 + 189 + 275 = 600\n"
    );
    assert!(explain("slayers", "2 10 3 12").starts_with(
        "Mission 1: Inosuke pays 3 and has 7\nMission 2: Tanjiro pays 12 and has -2\nTanjiro ends with -2\n"
    ));
    let card = Desk::new().judge(&["explain", "highjump", "cases/a.in"]).success();
    let rows: Vec<String> =
        card.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect();
    assert_eq!(
        rows[..6],
        ["Place Jumper 1 2", "1 1 o xxx", "2 4 xo xxx", "3 2 xxx", "4 3 xxx", "5 5 xxx"]
    );
    assert!(card.contains("one of possibly several readings"));

    let family = judge_problems::highjump::PROBLEM
        .families()
        .find(|family| family.name == "first-height-tie");
    let card = explain("highjump", &family.unwrap().generate(1, 100_000));
    assert!(card.lines().count() < 30 && card.lines().all(|line| line.len() < 100));
    assert!(card.starts_with("Place  Jumper  1 ") && card.contains("20 of 1000 jumpers"), "{card}");
}
