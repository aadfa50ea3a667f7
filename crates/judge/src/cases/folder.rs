//! Cases from a folder and its sub-folders.

use super::layout::{classify, natural, Role};
use super::{Case, Input};
use crate::jury::{compare, Rejection};
use anyhow::{ensure, Context, Result};
use itertools::Itertools;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

struct File {
    role: Role,
    case: String,
    path: PathBuf,
}

/// The cases in natural order, and the answer files that have no input.
pub fn from_folder(folder: &Path) -> Result<(Vec<Case>, Vec<PathBuf>)> {
    folder.read_dir().with_context(|| format!("cannot read {folder:?}"))?;
    let (mut cases, mut strays) = (Vec::new(), Vec::new());
    let groups = files(folder).into_iter().into_group_map_by(|file| file.case.to_lowercase());
    for group in groups.values() {
        let (inputs, answers) = inputs_and_answers(group);
        // Where `a.in` and `A.in` both exist, letter case does count.
        let belong = |input: &File, answer: &File| inputs.len() == 1 || input.case == answer.case;
        for input in &inputs {
            let own = answers.iter().filter(|answer| belong(input, answer));
            cases.push(case(input, own.map(|answer| answer.path.clone()).collect()));
        }
        let unused =
            answers.iter().filter(|answer| !inputs.iter().any(|input| belong(input, answer)));
        strays.extend(unused.map(|answer| answer.path.clone()).filter(|path| !compiled(path)));
    }
    ensure!(!cases.is_empty(), "expected inputs such as NAME.in in {folder:?}, found none");
    cases.sort_by_cached_key(|case| (natural(&case.name), case.name.clone()));
    strays.sort();
    Ok((cases, strays))
}

/// Sorts out files that share a name.
fn inputs_and_answers(group: &[File]) -> (Vec<&File>, Vec<&File>) {
    let with = |role| Vec::from_iter(group.iter().filter(|file| file.role == role));
    let answers = Vec::from_iter(group.iter().filter(|file| file.role > Role::MaybeInput));
    let inputs = with(Role::Input);
    // `.out` is no proof: `main` and `main.out` are a program and what it printed.
    if inputs.is_empty() && answers.iter().any(|answer| answer.role != Role::DotOut) {
        return (with(Role::MaybeInput), answers);
    }
    (inputs, answers)
}

/// `a.out` and `libm.a` only look like answers.
fn compiled(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name == "a.out" || (name.starts_with("lib") && name.ends_with(".a"))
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
