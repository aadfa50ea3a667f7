//! `slayers` with the same reader and the same rule, but on `num_bigint::BigInt`.

use judge_core::slayers::Squad;
use judge_io::{Error, Program, Reader};
use num_bigint::BigInt;
use slayers_bin::{read_cost, read_header};

fn main() -> std::process::ExitCode {
    let program = Program {
        name: "slayers_num_bigint",
        version: env!("CARGO_PKG_VERSION"),
        help: slayers_bin::HELP,
        solve,
    };
    program.main()
}

fn solve(input: &mut Reader) -> Result<String, Error> {
    let parse = |digits: &[u8]| BigInt::parse_bytes(digits, 10).ok_or("expected digits");
    let (missions, health) = read_header(input)?;
    let mut squad = Squad::new(parse(health)?)?;
    for mission in 1..=missions {
        squad.send(&parse(read_cost(input, mission, missions)?)?)?;
    }
    let [tanjiro, zenitsu, inosuke] = squad.health();
    Ok(format!("{tanjiro}\n{zenitsu}\n{inosuke}\n"))
}
