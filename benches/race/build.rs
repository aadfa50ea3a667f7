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
    /// The program that the targets are set against, if it could be built.
    pub rival: Option<Program>,
    /// The other rivals that could be built.
    pub others: Vec<(&'static str, Program)>,
    /// For each rival, what it is, or why it is missing and how to get it.
    pub notes: Vec<String>,
}

impl Field {
    pub fn build(problem: &str, root: &Path, folder: &Path) -> Result<Self> {
        eprintln!("Building {problem} and its rivals");
        let bundle = |args: &[&str], name: &str| {
            let mut bundler = Command::new(root.join("scripts/bundle"));
            run(bundler.current_dir(root).arg("--out-dir").arg(folder).args(args).arg(name))?;
            anyhow::Ok(folder.join(name).with_extension("rs"))
        };
        let solver = |source: &Path, flags: &[&str]| {
            anyhow::Ok(Program { path: compile(source, flags, folder)?, answers: true })
        };
        let rival = |file, flags| solver(&root.join("benches/rivals").join(file), flags);
        let reader = |file| rival(file, &[]).map(|program| Program { answers: false, ..program });

        let source = bundle(&[], problem)?;
        let (text, probe) =
            (std::fs::read_to_string(&source)?, "is_x86_feature_detected!(\"avx2\")");
        ensure!(text.contains(probe), "the bundle no longer holds {probe}");
        let portable = folder.join(format!("{problem}_portable.rs"));
        std::fs::write(&portable, text.replace(probe, "false"))?;

        let mut notes = Vec::new();
        let mut enter = |about: &str, needs: &str, built: Result<Program>| {
            notes.push(match &built {
                Ok(_) => format!("{problem}: {about}"),
                Err(error) => {
                    format!("{problem}: {about}: NOT BUILT. It needs {needs}.\n{error:#}")
                }
            });
            built.ok()
        };
        let (main_rival, others) = match problem {
            "coupon" => {
                let needs = "c++ (Debian: apt install g++)";
                let main = rival("two_pointers.cpp", &[]);
                let main = enter("the rival is branch-free two pointers in C++", needs, main);
                let plain = rival("two_pointers.cpp", &["-DPLAIN"]);
                (main, vec![("branching", enter("branching is the same with an if", needs, plain))])
            }
            "highjump" => {
                let main = reader("parse_only.rs");
                (enter("the rival is Rust that only parses", "rustc", main), vec![])
            }
            _ => {
                let needs = "cc and GMP (Debian: apt install gcc libgmp-dev)";
                let main = rival("gmp.c", &["-lgmp"]);
                let main = enter("the rival is C with GMP, fed by getline", needs, main);
                let plain = rival("gmp.c", &["-DPLAIN", "-lgmp"]);
                let plain = enter("mpz_inp_str is GMP with its own input routine", needs, plain);
                let example = bundle(&["--example"], "slayers_num_bigint");
                let example = example.and_then(|source| solver(&source, &[]));
                let example = enter("num-bigint is our rule on that crate", "rustc", example);
                (main, vec![("mpz_inp_str", plain), ("num-bigint", example)])
            }
        };
        Ok(Self {
            bundle: solver(&source, &[])?,
            portable: solver(&portable, &[])?,
            floor: reader("floor.rs")?,
            rival: main_rival,
            others: others.into_iter().filter_map(|(name, built)| Some((name, built?))).collect(),
            notes,
        })
    }
}

fn compile(source: &Path, flags: &[&str], folder: &Path) -> Result<PathBuf> {
    let (compiler, usual) = match source.extension().and_then(|extension| extension.to_str()) {
        Some("rs") => ("rustc", &["-O", "--edition=2021"][..]),
        Some("cpp") => ("c++", &["-O2"][..]),
        _ => ("cc", &["-O2"][..]),
    };
    let mut name = source.file_stem().context("no file name")?.to_owned();
    name.push(flags.concat());
    let path = folder.join(name);
    run(Command::new(compiler).arg(source).args(usual).args(flags).arg("-o").arg(&path))?;
    Ok(path)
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
