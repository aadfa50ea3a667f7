//! A workspace in a temporary folder, written from one text.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use tempfile::TempDir;

pub const MANIFEST: &str = r#"package = { name = "app", edition = "2021" }"#;

/// As `-O` would, without the wait, and with no warning.
pub const STRICT: [&str; 2] = ["-Cdebug-assertions=off", "-Dwarnings"];

pub struct Project(TempDir);

impl Project {
    /// Each file follows a line `-- its/path`. What comes first is a comment.
    pub fn new(files: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        for file in format!("\n{files}").split("\n-- ").skip(1) {
            let (path, text) = file.split_once('\n').unwrap_or((file, ""));
            project.write(path, text);
        }
        project
    }

    /// One package, `app`, with more lines for its manifest.
    pub fn single(manifest: &str, main: &str) -> Self {
        Self::new(&format!("-- Cargo.toml\n{MANIFEST}\n{manifest}\n-- src/main.rs\n{main}"))
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
            .env("CARGO_TARGET_DIR", self.path("target"))
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
        command.env_remove("RUSTFLAGS").env_remove("BUNDLE_MANIFEST_PATH");
        command
    }

    pub fn bundle(&self, arguments: &[&str]) -> Output {
        let mut command = self.command(env!("CARGO_BIN_EXE_bundle"));
        command.args(arguments).output().unwrap()
    }

    /// What the Cargo build prints.
    pub fn cargo_run(&self, arguments: &[&str]) -> String {
        let mut cargo = self.command(std::env::var("CARGO").unwrap_or("cargo".into()));
        success(cargo.args(["run", "--quiet"]).args(arguments).output().unwrap())
    }

    /// What a bundle prints.
    pub fn judge(&self, bundle: &str, flags: &[&str]) -> String {
        let edition = bundle.lines().next().unwrap().trim_end_matches('.').rsplit(' ').next();
        self.write("judge/main.rs", bundle);
        let mut rustc = self.command("rustc");
        rustc.args(["judge/main.rs", "--out-dir=judge", "--edition", edition.unwrap()]);
        let compiled = rustc.args(flags).output().unwrap();
        assert!(compiled.status.success(), "{} in\n{bundle}", stderr(&compiled));
        success(self.command(self.path("judge/main")).output().unwrap())
    }

    /// Checks that a bundle made with these options prints what Cargo's build
    /// does, and holds no path of this machine.
    pub fn faithful_bundle(&self, options: &[&str]) -> String {
        let output = self.bundle(&[&["--stdout"], options].concat());
        let (report, bundle) = (stderr(&output), success(output));
        assert!(report.contains("; same program as") && !report.contains("warning"), "{report}");
        let expected = self.cargo_run(&["--release"]);
        assert_ne!(expected, "");
        assert_eq!(self.judge(&bundle, &STRICT), expected, "in\n{bundle}");
        let folder = self.0.path().file_name().unwrap().to_str().unwrap();
        assert!(!bundle.contains(folder) && !bundle.contains("registry/src"));
        bundle
    }

    /// Checks that bundling fails with these words, and writes nothing.
    pub fn refuses(&self, options: &[&str], words: &[&str]) {
        self.write("dist/app.rs", "earlier");
        let output = self.bundle(options);
        let message = stderr(&output).replace('\\', "/");
        assert_eq!(output.status.code(), Some(1), "{message}");
        for word in words {
            assert!(message.contains(word), "no {word:?} in {message}");
        }
        assert_eq!(self.list("dist"), ["app.rs"]);
        assert_eq!(self.read("dist/app.rs"), "earlier");
    }
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[track_caller]
pub fn success(output: Output) -> String {
    assert!(output.status.success(), "{}", stderr(&output));
    String::from_utf8(output.stdout).unwrap()
}
