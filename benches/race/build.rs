//! Builds a problem's bundle and rivals as a judge would.

use crate::rivals::{Rival, Source, RIVALS};
use anyhow::{ensure, Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Program {
    pub path: PathBuf,
    /// The floor and the parsers print no answer.
    pub answers: bool,
}

/// The programs that race on one problem.
pub struct Field {
    pub floor: Program,
    pub bundle: Program,
    /// The bundle, told that the CPU has no AVX2.
    pub no_avx2: Program,
    pub rivals: Vec<(&'static str, Program)>,
    /// For each rival that was left out, why, and how to get it.
    pub missing: Vec<String>,
}

pub struct Builder<'a> {
    pub workspace: &'a Path,
    /// Where the programs go.
    pub folder: &'a Path,
    /// The prefix under which libmpdec is installed, unless the compiler finds it alone.
    pub mpdec: Option<&'a Path>,
}

impl Builder<'_> {
    pub fn field(&self, problem: &str) -> Result<Field> {
        let bundle = self.bundle(&[], problem)?;
        let (text, probe) =
            (std::fs::read_to_string(&bundle)?, "is_x86_feature_detected!(\"avx2\")");
        ensure!(text.contains(probe), "the bundle no longer holds {probe}");
        let no_avx2 = self.folder.join(format!("{problem}_no_avx2.rs"));
        std::fs::write(&no_avx2, text.replace(probe, "false"))?;

        let (mut rivals, mut missing) = (Vec::new(), Vec::new());
        for Rival { name, source, answers, needs, .. } in
            RIVALS.iter().filter(|rival| rival.problem == problem)
        {
            match self.rival(source) {
                Ok(path) => rivals.push((*name, Program { path, answers: *answers })),
                Err(error) => missing
                    .push(format!("{problem}: {name}: NOT BUILT. It needs {needs}.\n{error:#}")),
            }
        }
        Ok(Field {
            floor: Program { path: self.rival(&Source::File("floor.rs", &[]))?, answers: false },
            bundle: Program { path: self.compile(&bundle, &[])?, answers: true },
            no_avx2: Program { path: self.compile(&no_avx2, &[])?, answers: true },
            rivals,
            missing,
        })
    }

    fn rival(&self, source: &Source) -> Result<PathBuf> {
        match source {
            Source::File(file, flags) => {
                self.compile(&self.workspace.join("benches/rivals").join(file), flags)
            }
            Source::Example(name) => self.compile(&self.bundle(&["--example"], name)?, &[]),
        }
    }

    fn bundle(&self, flags: &[&str], name: &str) -> Result<PathBuf> {
        let mut bundler = Command::new(self.workspace.join("scripts/bundle"));
        run(bundler
            .current_dir(self.workspace)
            .arg("--out-dir")
            .arg(self.folder)
            .args(flags)
            .arg(name))?;
        Ok(self.folder.join(name).with_extension("rs"))
    }

    fn compile(&self, source: &Path, flags: &[&str]) -> Result<PathBuf> {
        let language = source.extension().and_then(|extension| extension.to_str()).unwrap_or("");
        let (compiler, usual) = match language {
            "rs" => ("rustc", &["-O", "--edition=2021"][..]),
            "cpp" => ("c++", &["-O2"][..]),
            _ => ("cc", &["-O2"][..]),
        };
        let mut name = source.file_stem().context("no file name")?.to_owned();
        name.push(format!("-{language}{}", flags.concat()));
        let path = self.folder.join(name);

        let mut command = Command::new(compiler);
        command.arg(source).args(usual).args(flags).arg("-o").arg(&path);
        if let Some(prefix) = self.mpdec.filter(|_| flags.contains(&"-lmpdec")) {
            let (include, lib) = (prefix.join("include"), prefix.join("lib"));
            command.arg("-I").arg(include).arg("-L").arg(&lib);
            command.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(lib);
        }
        run(&mut command)?;
        Ok(path)
    }
}

pub fn run(command: &mut Command) -> Result<()> {
    let name = command.get_program().to_owned();
    let output = command.output().with_context(|| format!("cannot run {name:?}"))?;
    ensure!(
        output.status.success(),
        "{name:?} failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(())
}
