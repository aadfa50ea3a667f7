//! Builds a problem's bundle and rivals as a judge would.

use anyhow::{ensure, Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Program {
    pub path: PathBuf,
    /// The floor and the parser print no answer.
    pub answers: bool,
}

pub struct Field {
    pub bundle: Program,
    /// The bundle, told that the CPU has no AVX2.
    pub portable: Program,
    pub floor: Program,
    pub rival: Option<Program>,
    /// What the rival is, and how to get it if it could not be built.
    pub about_rival: String,
    pub num_bigint: Option<Program>,
}

impl Field {
    pub fn build(problem: &str, root: &Path, folder: &Path) -> Result<Self> {
        eprintln!("Building {problem} and its rivals");
        let bundle = |args: &[&str], name: &str| {
            let mut bundler = Command::new(root.join("scripts/bundle"));
            run(bundler.current_dir(root).arg("--out-dir").arg(folder).args(args).arg(name))?;
            anyhow::Ok(folder.join(name).with_extension("rs"))
        };
        let rival =
            |file: &str, answers| compile(&root.join("benches/rivals").join(file), folder, answers);

        let source = bundle(&[], problem)?;
        let (text, probe) =
            (std::fs::read_to_string(&source)?, "is_x86_feature_detected!(\"avx2\")");
        ensure!(text.contains(probe), "the bundle no longer holds {probe}");
        let portable = folder.join(format!("{problem}_portable.rs"));
        std::fs::write(&portable, text.replace(probe, "false"))?;

        let (built, about, needs) = match problem {
            "coupon" => (
                rival("two_pointers.cpp", true),
                "two pointers in C++",
                "c++ (Debian: apt install g++)",
            ),
            "highjump" => (rival("parse_only.rs", false), "Rust that only parses", "rustc"),
            _ => (
                rival("gmp.c", true),
                "C with GMP",
                "cc and GMP (Debian: apt install gcc libgmp-dev)",
            ),
        };
        let num_bigint = || compile(&bundle(&["--example"], "slayers_num_bigint")?, folder, true);
        Ok(Self {
            bundle: compile(&source, folder, true)?,
            portable: compile(&portable, folder, true)?,
            floor: rival("floor.rs", false)?,
            about_rival: match &built {
                Ok(_) => format!("{about}."),
                Err(error) => format!("{about}, NOT BUILT. It needs {needs}.\n{error:#}"),
            },
            rival: built.ok(),
            num_bigint: (problem == "slayers").then(num_bigint).transpose()?,
        })
    }
}

fn compile(source: &Path, folder: &Path, answers: bool) -> Result<Program> {
    let (compiler, flags) = match source.extension().and_then(|extension| extension.to_str()) {
        Some("rs") => ("rustc", &["-O", "--edition=2021"][..]),
        Some("cpp") => ("c++", &["-O2"][..]),
        _ => ("cc", &["-O2", "-lgmp"][..]),
    };
    let path = folder.join(source.file_stem().context("no file name")?);
    run(Command::new(compiler).arg(source).args(flags).arg("-o").arg(&path))?;
    Ok(Program { path, answers })
}

fn run(command: &mut Command) -> Result<()> {
    let name = command.get_program().to_owned();
    let output = command.output().with_context(|| format!("cannot run {name:?}"))?;
    ensure!(
        output.status.success(),
        "{name:?} failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(())
}
