//! Judging `slayers`.

mod families;

pub use families::input;

use crate::checker::{excerpt, same};
use crate::problem::{Problem, Triple};
use judge_io::{Error, Reader};
use num_bigint::BigInt;
use slayers_bin::{read_cost, read_header};

/// Sizes count missions.
pub const PROBLEM: Problem = Problem {
    solver: slayers_bin::PROGRAM,
    sample: (
        "3\n71227122712271227122\n123456789987654321\n91879487948794879487\n7122712200000000\n",
        "-20652365236523652365\n71220000000071227122\n71103665922283572801\n",
    ),
    edges: families::edges,
    mixed: families::MIXED,
    worst_cases: families::WORST_CASES,
    sizes: 0..=2000,
    max_size: 1_000_000,
    reference,
    check: |_, output, answer| same(NAMES, output, answer),
    explain,
};

/// The fighters, in the order of the output.
const NAMES: [&str; 3] = ["Tanjiro", "Zenitsu", "Inosuke"];

/// The statement, word for word. `report` hears who went, the cost and their health afterwards.
fn play(
    input: &mut Reader,
    mut report: impl FnMut(u64, &str, &BigInt, &BigInt),
) -> Result<Triple, Error> {
    let parse = |digits: &[u8]| BigInt::parse_bytes(digits, 10).ok_or("expected digits");
    let (missions, initial) = read_header(input)?;
    let initial = parse(initial)?;
    let mut health = [initial.clone(), initial.clone(), initial];
    for mission in 1..=missions {
        let cost = parse(read_cost(input, mission, missions)?)?;
        let [tanjiro, zenitsu, inosuke] = &health;
        let sent = if inosuke >= tanjiro && inosuke >= zenitsu {
            2
        } else if tanjiro >= zenitsu {
            0
        } else {
            1
        };
        health[sent] -= &cost;
        report(mission, NAMES[sent], &cost, &health[sent]);
    }
    Ok(health)
}

fn reference(input: &mut Reader) -> Result<String, Error> {
    let [tanjiro, zenitsu, inosuke] = play(input, |_, _, _, _| ())?;
    Ok(format!("{tanjiro}\n{zenitsu}\n{inosuke}\n"))
}

fn explain(input: &mut Reader) -> Result<String, Error> {
    let mut text = String::new();
    let health = play(input, |mission, name, cost, left| {
        text +=
            &format!("Mission {mission}: {name} pays {} and has {}\n", brief(cost), brief(left));
    })?;
    for (name, left) in NAMES.iter().zip(&health) {
        text += &format!("{name} ends with {}\n", brief(left));
    }
    Ok(text)
}

fn brief(number: &BigInt) -> String {
    let text = number.to_string();
    match excerpt(&text, 0) {
        whole if whole == text => whole,
        start => format!("{start} ({} digits)", text.trim_start_matches('-').len()),
    }
}
