//! Random workspaces full of namesakes, which must bundle and print what Cargo's build does.
//!
//! `BUNDLE_SEEDS=500 cargo test -p judge-bundler generated` makes a long run.

use crate::project::{stderr, success, Project};
use fastrand::Rng;
use std::fmt::Write;

const TYPES: [&str; 4] = ["Node", "Index", "Iter", "Size"];
const TRAITS: [&str; 3] = ["Len", "Ext", "Read"];
const METHODS: [&str; 3] = ["len", "count", "capacity"];
const MACROS: [&str; 3] = ["calc", "matches", "line"];
const MODULES: [&str; 4] = ["io", "util", "lib0", "ops"];

/// A module with one type, and a trait that gives it a method.
struct Module {
    path: String,
    of_type: &'static str,
    of_trait: &'static str,
    method: &'static str,
}

struct Generator {
    rng: Rng,
    modules: Vec<Module>,
    macros: Vec<String>,
    /// Every number in the workspace differs, so that no two items pass for each other.
    numbers: std::ops::RangeFrom<usize>,
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn number(&mut self) -> usize {
        self.numbers.next().unwrap()
    }

    /// Puts an `impl` where nothing names it.
    fn hide(&mut self, code: &str, library: usize) -> String {
        let n = self.number();
        match self.rng.u8(..6) {
            0 => format!("mod private{n} {{ use super::*; {code} }}"),
            1 => format!("const _: () = {{ {code} }};"),
            2 => format!("fn _unused{n}() {{ {code} }}"),
            3 => format!("macro_rules! make {{ () => {{ {code} }} }} make!();"),
            4 if library > 0 => format!("::lib0::pass! {{ {code} }}"),
            _ => code.into(),
        }
    }

    fn module(&mut self, library: usize, name: &str) -> String {
        let (of_type, of_trait, method) =
            (self.pick(&TYPES), self.pick(&TRAITS), self.pick(&METHODS));
        let function =
            |this: &mut Self| format!("fn {method}(&self) -> usize {{ {} }}", this.number());
        let mut text =
            format!("pub const N: usize = {}; pub struct {of_type}(pub Vec<u8>);", self.number());
        text += &format!("pub trait {of_trait} {{ {} }}", function(self));
        let body = if self.rng.bool() { function(self) } else { String::new() };
        let visibility = self.pick(&["pub", "pub(crate)", ""]);
        let impls = [
            format!("impl {of_trait} for {of_type} {{ {body} }}"),
            format!("impl {of_type} {{ {visibility} {} }}", function(self)),
            format!(
                "impl Drop for {of_type} {{ fn drop(&mut self) {{ println!(\"drop {}\") }} }}",
                self.number()
            ),
        ];
        for (i, code) in impls.iter().enumerate() {
            if i == 0 || self.rng.bool() {
                text += &self.hide(code, library);
            }
        }
        // Without the trait and the inherent method, `len` is found through this.
        text += &format!("impl std::ops::Deref for {of_type} {{ type Target = Vec<u8>; fn deref(&self) -> &Vec<u8> {{ &self.0 }} }}");
        let (name_of_macro, path) = (self.pick(&MACROS), format!("lib{library}::{name}"));
        let exported = format!("lib{library}::{name_of_macro}");
        if !self.macros.contains(&exported) {
            text += &format!("#[macro_export] macro_rules! {name_of_macro} {{ () => {{ $crate::{name}::N * 1000 + N }} }}");
            self.macros.push(exported);
        }
        self.modules.push(Module { path, of_type, of_trait, method });
        format!("pub mod {name} {{\n{text}\n}}\n")
    }

    /// A module whose `run` uses one module and one macro of the crates so far.
    fn user(&mut self, name: &str, own: &str) -> String {
        let rooted = |path: &str| {
            path.strip_prefix(own).map_or(format!("::{path}"), |rest| format!("crate{rest}"))
        };
        let Module { path, of_type, of_trait, method } =
            &self.modules[self.rng.usize(..self.modules.len())];
        let path = rooted(path);
        let import = match self.rng.u8(..4) {
            0 => format!("use {path}::{of_trait} as _;"),
            1 => format!("use {path}::{of_trait} as Other;"),
            2 => format!("use {path}::*;"),
            _ if *method != "count" && self.rng.bool() => String::new(),
            _ => format!("use {path}::{of_trait};"),
        };
        let call = format!("{path}::{of_type}(Vec::new()).{method}()");
        let others =
            Vec::from_iter(self.macros.iter().filter(|path| !path.starts_with(own)).cloned());
        let (macro_import, value) = match self.rng.choice(&others) {
            Some(path) if self.rng.bool() => {
                (format!("use ::{path};"), format!("{}!()", &path[6..]))
            }
            Some(path) => (String::new(), format!("::{path}!()")),
            None => (String::new(), "N".into()),
        };
        let n = self.number();
        format!(
            "pub mod {name} {{ {import} {macro_import} const N: usize = {n};
            pub fn run() {{ let a = {call}; println!(\"{{}} {{}}\", a, {value}); }} }}\n"
        )
    }

    fn workspace(&mut self) -> String {
        let (mut files, mut calls, count) = (String::new(), String::new(), self.rng.usize(1..4));
        let manifest = |name: &str, edition: u16, libraries: usize, up: &str| {
            let lines =
                (0..libraries).map(|i| format!("dependencies.lib{i}.path = '{up}lib{i}'\n"));
            format!(
                "package = {{ name = '{name}', edition = '{edition}' }}\n{}",
                lines.collect::<String>()
            )
        };
        for library in 0..count {
            let (name, mut names) = (format!("lib{library}"), MODULES);
            self.rng.shuffle(&mut names);
            let mut text =
                "#[macro_export] macro_rules! pass { ($($t:tt)*) => { $($t)* } }\n".to_owned();
            text.extend(names[..3].iter().map(|module| self.module(library, module)));
            text += &self.user("user", &name);
            calls +=
                if self.rng.bool() { format!("::{name}::user::run();") } else { String::new() }
                    .as_str();
            let manifest = manifest(&name, self.pick(&[2018, 2021, 2024]), library, "../");
            write!(files, "-- {name}/Cargo.toml\n{manifest}\n-- {name}/src/lib.rs\n{text}\n")
                .unwrap();
        }
        let users: String = ["a", "io", "lib1"].iter().map(|name| self.user(name, "app")).collect();
        let manifest = manifest("app", self.pick(&[2018, 2021, 2024]), count, "");
        let main = format!("fn main() {{ a::run(); io::run(); lib1::run(); {calls} }}");
        format!("{files}-- Cargo.toml\n{manifest}\n-- src/main.rs\n{users}{main}")
    }
}

#[test]
fn no_bundle_differs_from_its_cargo_build() {
    for seed in 0..std::env::var("BUNDLE_SEEDS").map_or(4, |count| count.parse().unwrap()) {
        let mut generator = Generator {
            rng: Rng::with_seed(seed),
            modules: Vec::new(),
            macros: Vec::new(),
            numbers: 1..,
        };
        let files = generator.workspace();
        let project = Project::new(&files);
        let output = project.bundle(&["--stdout", "--minify"][..1 + seed as usize % 2]);
        let report = stderr(&output);
        assert!(
            report.contains("same program") && !report.contains("warning"),
            "seed {seed}: {report}\n{files}"
        );
        assert_eq!(
            project.judge(&success(output), &[]),
            project.cargo_run(&[]),
            "seed {seed}:\n{files}"
        );
    }
}
