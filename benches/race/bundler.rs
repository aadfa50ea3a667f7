//! The bundler's own figures: sizes, and CPU time beside `cargo build --release`.

use crate::build::run;
use crate::measure::median;
use crate::table::markdown;
use anyhow::{ensure, Result};
use nix::sys::resource::{getrusage, UsageWho};
use nix::sys::time::TimeValLike;
use std::fs;
use std::path::Path;
use std::process::Command;

struct Program {
    name: &'static str,
    dependencies: &'static str,
    main: &'static str,
    /// The most bytes that its minified bundle may have.
    limit: u64,
}

const PROGRAMS: [Program; 4] = [
    Program {
        name: "`slayers_num_bigint`",
        dependencies: "num-bigint = '0.5'\nslayers-bin.path = 'ROOT/crates/slayers-bin'\n\
                       judge-core.path = 'ROOT/crates/core'\njudge-io.path = 'ROOT/crates/io'",
        main: include_str!("../../crates/slayers-bin/examples/slayers_num_bigint.rs"),
        limit: 65_536,
    },
    Program {
        name: "num's `gcd`",
        dependencies: "num = '0.4'",
        main: r#"fn main() { print!("{}", num::integer::gcd(84u64, 35)) }"#,
        limit: 8_000,
    },
    Program {
        name: "itertools' `join`",
        dependencies: "itertools = '0.14'",
        main: r#"use itertools::Itertools; fn main() { print!("{}", (0..9).join(", ")) }"#,
        limit: 4_000,
    },
    Program {
        name: "ac-library-rs's `Dsu`",
        dependencies: "ac-library-rs = '0.2'",
        main: r#"fn main() {
            let mut sets = ac_library::Dsu::new(9);
            sets.merge(1, 8);
            print!("{} {}", sets.size(8), sets.same(1, 2))
        }"#,
        limit: 3_000,
    },
];

/// The table, after timing this many edits of each program. A size over its limit is an error.
pub fn table(workspace: &Path, edits: usize) -> Result<String> {
    run(Command::new(workspace.join("scripts/bundle")).arg("--version"))?;
    let lines = PROGRAMS.iter().map(|program| measure(workspace, program, edits));
    let lines = lines.collect::<Result<Vec<_>>>()?;
    let header = ["Program", "Limit", "Bytes", "Cold", "After an edit", "Seconds then"];
    Ok(markdown(header, lines.into_iter()))
}

fn measure(workspace: &Path, program: &Program, edits: usize) -> Result<[String; 6]> {
    let Program { name, dependencies, main, limit } = program;
    let folder = tempfile::tempdir()?;
    let path = |file| folder.path().join(file);
    let dependencies = dependencies.replace("ROOT", &workspace.to_string_lossy());
    let package = "package = { name = 'app', edition = '2021' }\n[workspace]";
    fs::write(path("Cargo.toml"), format!("{package}\n[dependencies]\n{dependencies}"))?;
    fs::copy(workspace.join("Cargo.lock"), path("Cargo.lock"))?;
    fs::create_dir(path("src"))?;
    fs::write(path("src/main.rs"), main)?;

    let seconds = |program: &Path, arguments: &[&str]| {
        let (mut command, before) = (Command::new(program), cpu_seconds()?);
        command.args(arguments).current_dir(&folder).env("CARGO_TARGET_DIR", path("target"));
        run(command.env_remove("BUNDLE_MANIFEST_PATH"))?;
        anyhow::Ok(cpu_seconds()? - before)
    };
    seconds("cargo".as_ref(), &["fetch"])?;
    // The first round is cold, and each later one follows an edit.
    let (mut ratios, mut times) = (Vec::new(), Vec::new());
    for round in 0..=edits {
        fs::write(path("src/main.rs"), format!("{main}\nconst _EDIT: usize = {round};"))?;
        let cargo = seconds("cargo".as_ref(), &["build", "--release"])?;
        times.push(seconds(&workspace.join("target/release/bundle"), &["--minify"])?);
        ratios.push(times[round] / cargo);
    }
    let size = path("dist/app.rs").metadata()?.len();
    ensure!(size <= *limit, "the bundle of {name} has {size} bytes, over its limit of {limit}");
    let [edit, time] = [&ratios, &times].map(|all| median(all[1..].to_vec()));
    let [cold, edit] = [ratios[0], edit].map(|ratio| format!("{ratio:.1}×"));
    Ok([name.to_string(), limit.to_string(), size.to_string(), cold, edit, format!("{time:.2}")])
}

/// Of all the processes that have ended so far.
fn cpu_seconds() -> Result<f64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
}
