//! The inputs obey the statements and never change.

use itertools::Itertools;
use judge_problems::{Problem, PROBLEMS};
use num_bigint::BigInt;

/// The numbers on each line. Fails on any layout but the plainest.
fn lines(input: &str) -> Vec<Vec<BigInt>> {
    let number = |word: &str| {
        let number: BigInt = word.parse().unwrap();
        assert!(number >= BigInt::ZERO && number.to_string() == word);
        number
    };
    let lines = input.strip_suffix('\n').unwrap().split('\n');
    lines.map(|line| line.split(' ').map(number).collect()).collect()
}

fn assert_strict(problem: &Problem, input: &str) {
    let lines = lines(input);
    let (header, body) = (&lines[0], &lines[1..]);
    let n = usize::try_from(&header[0]).unwrap();
    let shape = lines.iter().map(Vec::len).collect_vec();
    let answer = problem.answer(input.as_bytes()).unwrap();
    match problem.name() {
        "coupon" => {
            assert!((3..=8000).contains(&n) && body.iter().all_unique());
            assert_eq!(shape, [vec![2], vec![1; n]].concat());
            assert!(lines.iter().flatten().all(|number| (1..=63).contains(&number.bits())));
            assert!(body.iter().flatten().k_largest(3).sum::<BigInt>().bits() <= 63);
        }
        // That there is an answer shows that a contest matches.
        "highjump" => {
            let m = usize::try_from(&header[1]).unwrap();
            assert!((3..=1000).contains(&n) && (9..=100_000).contains(&m));
            assert_eq!(shape, [2, m]);
        }
        // Health only falls, so its last values bound it.
        _ => {
            let limit = BigInt::from(10).pow(1200);
            assert!(n <= 2000 && body.iter().all(|line| line[0] <= limit));
            assert_eq!(shape, vec![1; n + 2]);
            assert!(answer.lines().all(|health| -health.parse::<BigInt>().unwrap() < limit));
        }
    }
}

#[test]
fn every_input_obeys_its_statement() {
    for problem in PROBLEMS {
        for (_, input) in (problem.edges)() {
            assert_strict(problem, &input);
        }
        let least = *problem.sizes.start();
        for family in problem.families() {
            for (size, seed) in (least..least + 40).chain([least + 200]).cartesian_product(0..3) {
                assert_strict(problem, &family.generate(seed, size));
            }
            assert_strict(problem, &family.generate(1, problem.full_size()));
        }
    }
}

#[test]
fn the_built_in_samples_are_those_in_the_samples_folder() {
    for problem in PROBLEMS {
        let folder = format!("{}/../../samples/{}", env!("CARGO_MANIFEST_DIR"), problem.name());
        let read = |name| std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
        assert_eq!(problem.sample, (&read("sample-1.in")[..], &read("sample-1.out")[..]));
        assert_eq!(problem.answer(problem.sample.0.as_bytes()).unwrap(), problem.sample.1);
    }
}

/// Users keep seeds in place of inputs. Add a line for a new family; never change one.
#[test]
fn a_seed_gives_the_same_bytes_in_every_release() {
    let fnv1a = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
    let mut found = String::new();
    for problem in PROBLEMS {
        for family in problem.families() {
            let calls = [(0, 9), (2, 30), (u64::MAX, 300), (1, problem.full_size())];
            let bytes = calls.map(|(seed, size)| family.generate(seed, size)).concat();
            let hash = bytes.bytes().fold(0xCBF2_9CE4_8422_2325, fnv1a);
            found += &format!("{hash:016x} {} {}\n", problem.name(), family.name);
        }
    }
    assert!(found == include_str!("families.txt"), "the families now give:\n{found}");
}
