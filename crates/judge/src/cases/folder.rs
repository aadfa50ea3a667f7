//! Cases from a folder and its sub-folders.

use super::layout::{classify, natural, Role};
use super::{Case, Input};
use crate::jury::{compare, Rejection};
use anyhow::{ensure, Context, Result};
use itertools::Itertools;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

#[derive(Clone)]
struct File {
    role: Role,
    case: String,
    path: PathBuf,
}

/// The cases in natural order, and the answer files that have no input.
pub fn from_folder(folder: &Path) -> Result<(Vec<Case>, Vec<PathBuf>)> {
    folder.read_dir().with_context(|| format!("cannot read {folder:?}"))?;
    let (mut cases, mut strays) = (Vec::new(), Vec::new());
    for group in
        files(folder).into_iter().into_group_map_by(|file| file.case.to_lowercase()).values()
    {
        let (inputs, answers): (Vec<_>, Vec<_>) =
            group.iter().partition(|file| file.role <= Role::MaybeInput);
        let inputs = match inputs.iter().any(|input| input.role == Role::Input) {
            true => inputs.into_iter().filter(|input| input.role == Role::Input).collect(),
            // `main` and `main.out` are a program and its output.
            false if answers.iter().any(|answer| answer.role != Role::DotOut) => inputs,
            false => Vec::new(),
        };
        for input in &inputs {
            // Where `a.in` and `A.in` both exist, letter case does count.
            let own =
                answers.iter().filter(|answer| inputs.len() == 1 || answer.case == input.case);
            cases.push(case(input, own.map(|answer| answer.path.clone()).collect()));
        }
        // A compiler leaves `a.out` and `libm.a`.
        let built = |file: &File| file.role == Role::DotA || file.path.ends_with("a.out");
        let unused = answers.iter().filter(|answer| inputs.is_empty() && !built(answer));
        strays.extend(unused.map(|answer| answer.path.clone()));
    }
    ensure!(!cases.is_empty(), "expected inputs such as NAME.in in {folder:?}, found none");
    cases.sort_by_cached_key(|case| (natural(&case.name), case.name.clone()));
    strays.sort();
    Ok((cases, strays))
}

/// The files that may belong to a case, in the order of their roles.
fn files(folder: &Path) -> Vec<File> {
    let hidden = |path: &Path| path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    let inside = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(|entry| !hidden(&inside(entry.path())));

    let file = |entry: walkdir::Result<DirEntry>| {
        let (path, readable) = match &entry {
            Ok(entry) => (entry.path(), true),
            Err(error) if error.loop_ancestor().is_some() => return None,
            Err(error) => (error.path().filter(|path| !hidden(&inside(path)))?, false),
        };
        let name = text(&inside(path));
        let (case, role) = match path.metadata() {
            // A folder that cannot be read, or stands where an input should, is a broken case.
            Ok(about) if about.is_dir() && !readable => (name, Role::Input),
            Ok(about) if about.is_dir() && path.extension() != Some("in".as_ref()) => return None,
            about => classify(&name, about.is_ok_and(|it| it.permissions().mode() & 0o111 != 0))?,
        };
        Some(File { role, case, path: path.into() })
    };
    entries.filter_map(file).sorted_by_key(|file| file.role).collect()
}

/// Different paths give different texts, even if they are not UTF-8.
fn text(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    let chunk =
        |chunk: std::str::Utf8Chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii());
    bytes.utf8_chunks().map(chunk).collect()
}

/// The first of `answers` is used.
fn case(input: &File, answers: Vec<PathBuf>) -> Case {
    let path = input.path.clone();
    Case::new(input.case.escape_debug().to_string(), move || {
        let Some((used, others)) = answers.split_first() else {
            return Input::new(read(&path)?, None);
        };
        let answer = read(used)?;
        let differs = |other: &&PathBuf| {
            !read(other).is_ok_and(|other| compare(&other, &answer, None).is_ok())
        };
        let note = others.iter().find(differs);
        let note = note.map(|other| format!("used {used:?} as the answer; {other:?} disagrees"));
        Ok(Input { note, ..Input::new(read(&path)?, Some(answer))? })
    })
}

/// Reading a named pipe could take for ever.
fn read(path: &Path) -> Result<Vec<u8>, Rejection> {
    if path.metadata().is_ok_and(|about| !about.is_file()) {
        return Err(Rejection::Jury(format!("cannot read {path:?}: not a file")));
    }
    super::read(path)
}
