//! The C++11 submission, built beside a stand-in for its judge and under sanitizers.

use judge_acceptance::{root, run};
use num_bigint::BigInt;
use std::process::Command;

const JUDGE: &str = env!("CARGO_BIN_EXE_judge-under-test");

#[test]
fn the_submission_passes_the_judge_and_every_operator_is_right() {
    let folder = tempfile::tempdir().unwrap();
    let (program, stand_in) =
        (folder.path().join("slayers"), root().join("crates/acceptance/tests/partial_judge"));
    let mut compiler = Command::new("c++");
    compiler.args(["-O2", "-std=c++11", "-Wall", "-Wextra", "-pedantic", "-Werror"]);
    compiler.args(["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]);
    compiler.arg("-I").arg(&stand_in).arg(stand_in.join("main.cpp"));
    run(compiler.arg(root().join("crates/slayers-bin/function.cpp")).arg("-o").arg(&program), "")
        .success();

    let test = ["test", "slayers", "--time-limit=60"];
    run(Command::new(JUDGE).args(test).arg("--").arg(&program), "").success();
    // Health of exactly 10^1200 is just outside the statement, and so outside the built-in cases.
    let limit = BigInt::from(10).pow(1200);
    std::fs::write(folder.path().join("top.in"), format!("1\n{limit}\n1\n")).unwrap();
    std::fs::write(folder.path().join("bottom.in"), format!("1\n0\n{limit}\n")).unwrap();
    run(
        Command::new(JUDGE).args(test).arg("--cases").arg(folder.path()).arg("--").arg(&program),
        "",
    )
    .success();

    let powers = [0, 7, 8, 9, 16, 600, 1192, 1199].map(|zeros| BigInt::from(10).pow(zeros));
    let near = powers.iter().flat_map(|power| [power - 1, power.clone(), power + 1]);
    let magnitudes = near.chain([BigInt::from(7).pow(1400), &limit - 1, limit.clone()]);
    let numbers: Vec<BigInt> = magnitudes.flat_map(|number| [-&number, number]).collect();
    let (mut input, mut expected) = (String::from("-0 +007\n"), String::from("0 0 7 -7 100100\n"));
    for a in &numbers {
        for b in &numbers {
            let truths = [a < b, a > b, a == b, a <= b, a >= b, *a == -b];
            let truths: String = truths.map(|truth| if truth { '1' } else { '0' }).iter().collect();
            input += &format!("{a} {b}\n");
            expected += &format!("{a} 0 {} {} {truths}\n", a + b, a - b);
        }
    }
    let found = run(Command::new(&program).arg("operators"), &input).success();
    assert_eq!(found.lines().count(), expected.lines().count());
    for ((found, expected), operands) in found.lines().zip(expected.lines()).zip(input.lines()) {
        assert_eq!(found, expected, "for {operands}");
    }
}
