//! The input contract, line by line, through the real binaries.

use judge_acceptance::{command, root, run, Outcome};
use judge_problems::{Problem, PROBLEMS};
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

fn solve(problem: &Problem, input: impl AsRef<[u8]>) -> Outcome {
    run(&mut command(problem.name()), input)
}

fn answered(answer: &str) -> Outcome {
    Outcome { code: Some(0), out: answer.into(), err: String::new() }
}

fn sample_path(problem: &Problem) -> std::path::PathBuf {
    root().join("samples").join(problem.name()).join("sample-1.in")
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
}

/// The ways in which people save a file without changing what it says.
fn variants(input: &str) -> Vec<Vec<u8>> {
    let words: Vec<&str> = input.split_whitespace().collect();
    let windows = input.replace('\n', "\r\n");
    let gaps = [
        " ",
        "\t",
        "\n",
        "\r\n",
        "\r",
        "\n\n \t\r\n",
        "\u{A0}",
        "\u{202F}",
        "\u{2007} ",
        " +",
        " 000",
        " +0",
    ];
    let mut texts = Vec::from(gaps.map(|gap| words.join(gap)));
    texts.extend([
        format!("\n\n  +{input}\n\n"),
        format!("\u{FEFF}{input}"),
        format!("{windows}\x1A"),
        format!("{windows}\x1A\r\n"),
        format!("{}\x1A", input.trim_end()),
        format!("{}{input}", "0".repeat(300_000)),
        words[..2].join(&format!(" {}", "0".repeat(300_000))) + " " + &words[2..].join(" "),
    ]);
    let mut files: Vec<Vec<u8>> = texts.into_iter().map(Vec::from).collect();
    files.push(utf16(&windows, u16::to_le_bytes));
    files.push(utf16(&(words.join("\u{A0}") + "\x1A"), u16::to_be_bytes));
    files
        .push(words.join(" ").bytes().map(|byte| if byte == b' ' { 0xA0 } else { byte }).collect());
    files
}

#[test]
fn untidy_files_get_the_same_answer() {
    for problem in PROBLEMS {
        // The larger input straddles many reads.
        let large = problem.worst_cases[0].generate(1, problem.full_size() / 4);
        for input in [problem.sample.0, &large] {
            let expected = answered(&problem.answer(input.as_bytes()).unwrap());
            for (index, variant) in variants(input).iter().enumerate() {
                assert_eq!(solve(problem, variant), expected, "{} variant {index}", problem.name());
            }
        }
    }
}

#[test]
fn a_pipe_may_deliver_one_byte_at_a_time() {
    for problem in PROBLEMS {
        for bytes in [problem.sample.0.into(), utf16(problem.sample.0, u16::to_le_bytes)] {
            let mut child = command(problem.name())
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
            for byte in bytes {
                child.stdin.as_mut().unwrap().write_all(&[byte]).unwrap();
                std::thread::sleep(std::time::Duration::from_micros(300));
            }
            assert_eq!(child.wait_with_output().unwrap().stdout, problem.sample.1.as_bytes());
        }
    }
}

#[test]
fn a_terminal_needs_no_ctrl_d() {
    for problem in PROBLEMS {
        let terminal = nix::pty::openpty(None, None).unwrap();
        let child =
            command(problem.name()).stdin(terminal.slave).stdout(Stdio::piped()).spawn().unwrap();
        let mut keyboard = File::from(terminal.master);
        keyboard.write_all(problem.sample.0.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), &output.stdout[..]),
            (Some(0), problem.sample.1.as_bytes())
        );
    }
}

#[test]
fn a_pipe_left_open_gets_its_answer() {
    for problem in PROBLEMS {
        let mut child =
            command(problem.name()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(problem.sample.0.as_bytes()).unwrap();
        let first = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        assert_eq!(Some(&first[..]), problem.sample.1.lines().next());
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn titles_and_leftovers_get_one_warning() {
    for problem in PROBLEMS {
        let (input, answer) = problem.sample;
        for (text, warning) in [
            (format!("Sample Input 1\n{input}"), "line 1: ignored the text before"),
            (format!("\n# 1 2 3\r  Input:\r\n\n{input}"), "line 2: ignored the text before"),
            (format!("예제 입력 1\n{input}"), "from \"예제\""),
            (format!("제1\n{input}"), "from \"제1\""),
            (format!("{input}7 8 9\n"), "ignored the data after the last number, from \"7\""),
            (format!("{} junk", input.trim_end()), "from \"junk\""),
            (format!("Input\n{input}Output\n{answer}"), "from \"Output\""),
        ] {
            let Outcome { code, out, err } = solve(problem, &text);
            assert_eq!(
                (code, &out[..], err.lines().count()),
                (Some(0), answer, 1),
                "{text}: {err}"
            );
            assert!(
                err.starts_with(&format!("{}: warning: ", problem.name())) && err.contains(warning),
                "{err}"
            );
        }
    }
}

#[test]
fn refusals_give_the_place_the_expected_and_the_found() {
    const U64: &str = "(1 to 18446744073709551615)";
    const DIGITS: &str = "(0 or more, up to 100000 digits)";
    let end = "found the end of the input";
    let too_long = format!("1 5\n1{}", "0".repeat(100_000));
    let far_in = format!("5 900\n{}6 {}", "1 2 3 4 5 ".repeat(100), "1 ".repeat(399));
    #[rustfmt::skip]
    let cases = [
        ("coupon", "", format!("line 1: expected the number of books, {end}")),
        ("coupon", "Title\n", format!("line 2: expected the number of books, {end}")),
        ("coupon", "3 6\r\n1\r2", format!("line 3: expected the cost of book 3 of 3, {end}")),
        ("coupon", "8 600\n1\n2\n3\n4\n5\n1,000\n", "line 7: expected the cost of book 6 of 8, found \"1,000\"".into()),
        ("coupon", "100001 5", "line 1: expected the number of books (0 to 100000), found \"100001\"".into()),
        ("coupon", "3 0", format!("line 1: expected the value of the coupon {U64}, found \"0\"")),
        ("coupon", "1 5 -2", format!("line 1: expected the cost of book 1 of 1 {U64}, found \"-2\"")),
        ("coupon", "1 5 18446744073709551616", format!("line 1: expected the cost of book 1 of 1 {U64}, found \"18446744073709551616\"")),
        ("coupon", "1 5 \x1B[2J", "line 1: expected the cost of book 1 of 1, found \"\\u{1b}[2J\"".into()),
        ("highjump", "2 6", "line 1: expected the number of jumpers (3 to 100000), found \"2\"".into()),
        ("highjump", "3 10000001", "line 1: expected the number of attempts (0 to 10000000), found \"10000001\"".into()),
        ("highjump", "3 9\n1 2 3", format!("line 2: expected the jumper of attempt 4 of 9, {end}")),
        ("highjump", &far_in, "line 2: expected the jumper of attempt 501 of 900 (1 to 5), found \"6\"".into()),
        ("highjump", "4 9\n1 2 3 1 2 3 1 2 3", "attempt 4: expected jumper 4 in a first round, found jumper 1".into()),
        ("highjump", "3 8\n1 2 3 1 2 3 1 2", "attempt 6: expected jumper 3 to go on until a third miss, found no next turn".into()),
        ("slayers", "1000001 5", "line 1: expected the number of missions (0 to 1000000), found \"1000001\"".into()),
        ("slayers", "0\n-5", format!("line 2: expected the initial health {DIGITS}, found \"-5\"")),
        ("slayers", "1\n5\n-1", format!("line 3: expected the cost of mission 1 of 1 {DIGITS}, found \"-1\"")),
        ("slayers", &too_long, format!("line 2: expected the cost of mission 1 of 1 {DIGITS}, found \"1{}...\"", "0".repeat(31))),
    ];
    for (name, input, message) in cases {
        let expected =
            Outcome { code: Some(1), out: String::new(), err: format!("{name}: {message}\n") };
        assert_eq!(run(&mut command(name), input), expected);
    }
}

#[test]
fn a_bad_token_is_refused_in_every_place() {
    for problem in PROBLEMS {
        let words: Vec<&str> = problem.sample.0.split_whitespace().collect();
        for place in 1..words.len() {
            for bad in
                ["abc", "12x", "4.5", "1,000", "1e3", "+", "++1", "-1", "1-", "1\x1A2", "1\0", "３"]
            {
                let mut words = words.clone();
                words[place] = bad;
                let Outcome { code, out, err } = solve(problem, words.join("\n"));
                assert_eq!((code, &out[..]), (Some(1), ""), "{words:?}");
                let start = format!("{}: line {}: expected ", problem.name(), place + 1);
                assert!(
                    err.starts_with(&start) && err.ends_with(&format!("found {bad:?}\n")),
                    "{err}"
                );
            }
        }
    }
}

#[test]
fn the_documented_limits_are_answered() {
    let books: Vec<u64> = (1..=100_000).collect();
    assert_eq!(
        run(&mut command("coupon"), judge_problems::coupon::input(&books, 299_997)),
        answered("99998\n99999\n100000\n")
    );
    assert_eq!(run(&mut command("coupon"), "0 5"), answered("0\n0\n0\n"));
    let max = format!("3 {} 1 1 {}", u64::MAX, u64::MAX - 2);
    assert_eq!(run(&mut command("coupon"), max), answered(&format!("1\n1\n{}\n", u64::MAX - 2)));

    let last_goes_on = |_, jumper| if jumper == 99_999 { 0 } else { 3 };
    let (record, _) = judge_problems::highjump::simulate(100_000, 10_000_000, last_goes_on);
    assert_eq!(record.len(), 10_000_000);
    assert_eq!(
        run(&mut command("highjump"), judge_problems::highjump::input(100_000, &record)),
        answered("100000 1 2\n")
    );

    let huge = "9".repeat(100_000);
    let costs = std::iter::repeat_n(&huge[..], 3).chain(std::iter::repeat_n("1", 999_997));
    assert_eq!(
        run(&mut command("slayers"), judge_problems::slayers::input(&huge, costs)),
        answered("-333332\n-333332\n-333333\n")
    );
}

#[test]
fn the_command_line() {
    for problem in PROBLEMS {
        let (name, (input, answer)) = (problem.name(), problem.sample);
        assert_eq!(run(command(name).arg(sample_path(problem)), ""), answered(answer));
        assert_eq!(run(command(name).arg("-"), input), answered(answer));
        let version = format!("{name} {}\n", env!("CARGO_PKG_VERSION"));
        assert_eq!(run(command(name).arg("--version"), ""), answered(&version));

        let help = run(command(name).arg("--help"), "").success();
        let (example, claim) =
            help.split_once("Example: echo ").unwrap().1.split_once('|').unwrap();
        let numbers = |text: &str| {
            text.replace(',', "")
                .split_whitespace()
                .filter_map(|word| word.parse().ok())
                .collect::<Vec<i64>>()
        };
        assert_eq!(numbers(&solve(problem, example).success()), numbers(claim));

        for (args, status, cause) in [
            (&["--fast"][..], 2, "usage: "),
            (&["a", "b"], 2, "usage: "),
            (&["no such\nfile"], 1, "cannot open \"no such\\nfile\""),
            (&["/"], 1, "cannot read"),
        ] {
            let Outcome { code, out, err } = run(command(name).args(args), input);
            assert_eq!((code, &out[..], err.lines().count()), (Some(status), "", 1));
            assert!(err.contains(cause), "{err}");
        }
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_a_failed_write_is_not() {
    for problem in PROBLEMS {
        let write_to = |out: Stdio| {
            let output =
                command(problem.name()).arg(sample_path(problem)).stdout(out).output().unwrap();
            (output.status.code(), String::from_utf8(output.stderr).unwrap())
        };
        let (_, closed) = std::io::pipe().unwrap();
        assert_eq!(write_to(closed.into()), (Some(0), String::new()));
        if cfg!(target_os = "linux") {
            let (code, err) =
                write_to(File::options().write(true).open("/dev/full").unwrap().into());
            assert!(code == Some(1) && err.contains("cannot write the answer"), "{err}");
        }
    }
}
