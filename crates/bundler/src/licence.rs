//! Puts a notice above each crate that came from a registry or a repository.
//!
//! Of a choice of licences that includes MIT, that one is taken, being short.
//! Otherwise every licence file is copied. A text that several crates share is
//! printed once.

use crate::graph::Crate;
use crate::source::{Edits, Source};
use crate::tokens::Tokens;
use anyhow::{Context, Result};
use cargo_metadata::Package;
use std::fs;

pub fn run(bundle: &Source, crates: &[Crate]) -> Result<Source> {
    let t = Tokens::new(bundle)?;
    let mut edits = Edits::default();
    let mut printed: Vec<(String, &str)> = Vec::new();
    for i in t.siblings(0).filter(|&i| &t[i] == "mod") {
        let krate = &crates[bundle.origin(t.start(i)).krate];
        if !krate.is_foreign() {
            continue;
        }
        let mut notice = heading(krate.package);
        for text in texts(krate.package)? {
            match printed.iter().find(|(earlier, _)| *earlier == text) {
                Some((_, name)) => {
                    notice += &format!("\nIts licence text is that of {name}, above.")
                }
                None => {
                    notice += &format!("\n\n{text}");
                    printed.push((text, &krate.package.name));
                }
            }
        }
        if !t.text[..t.start(i)].ends_with('\n') {
            edits.insert(t.start(i), "\n");
        }
        for line in notice.lines() {
            edits.insert(t.start(i), format!("// {line}").trim_end().to_owned() + "\n");
        }
    }
    Ok(bundle.edited(edits))
}

fn heading(package: &Package) -> String {
    let licence = package.license.as_deref().unwrap_or("not named");
    let mut heading = format!("{} {}, licence {licence}", package.name, package.version);
    if !package.authors.is_empty() {
        heading += &format!("\nBy {}", package.authors.join(", "));
    }
    heading
}

fn texts(package: &Package) -> Result<Vec<String>> {
    let folder = package.manifest_path.with_file_name("");
    let mut files = Vec::from_iter(package.license_file());
    for entry in folder.read_dir_utf8().with_context(|| format!("cannot read {folder}"))? {
        let path = entry?.into_path();
        let name = path.file_name().unwrap_or_default().to_uppercase();
        let stems = ["LICENSE", "LICENCE", "COPYING", "UNLICENSE", "NOTICE"];
        if path.is_file() && stems.iter().any(|stem| name.starts_with(stem)) {
            files.push(path);
        }
    }
    files.sort();
    files.dedup();
    let is_choice = package.license.as_ref().is_some_and(|terms| !terms.contains(" AND "));
    let mit = files
        .iter()
        .find(|file| file.file_name().is_some_and(|name| name.to_uppercase().contains("MIT")));
    if let Some(mit) = mit.filter(|_| is_choice) {
        files = vec![mit.clone()];
    }
    let read = |file| {
        let bytes = fs::read(file).with_context(|| format!("cannot read {file}"))?;
        Ok(String::from_utf8_lossy(&bytes).trim().to_owned())
    };
    files.iter().map(read).collect()
}
