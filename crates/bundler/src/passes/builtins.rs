//! Replaces the macros that read the build's surroundings with their values.
//!
//! The judge has neither our files nor Cargo's variables, and the bundle's lines
//! and modules are not the original ones. Every value becomes a literal, so that
//! `concat!` and format strings still accept it.

use super::Unit;
use crate::graph::Crate;
use crate::macros::in_diagnostic;
use crate::source::Edits;
use crate::tokens::Tokens;
use anyhow::{bail, ensure, Context, Result};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use syn::Lit;

pub fn run(unit: &Unit, edits: &mut Edits) -> Result<()> {
    let t = unit.tokens();
    let mut replaced = 0;
    for i in t.all() {
        let reflects = match &t[i] {
            "type_name" => &t[i + 1] == "::" || t.back(i, 2) == "any" && &t[i + 1] == "(",
            "type_name_of_val" => matches!(&t[i + 1], "::" | "("),
            "caller" => t.back(i, 2) == "Location",
            _ => false,
        };
        if reflects && !matches!(t.back(i, 1), "." | "fn") && !in_diagnostic(t, i) {
            unit.doubt(i, format!("`{}` gives another answer in a bundle", &t[i]));
        }
        let Some(open) = call(unit, i).filter(|_| i >= replaced) else {
            continue;
        };
        let value = value(unit, i).unwrap_or_else(|error| {
            unit.doubt(i, format!("{error:#}"));
            // Something of the right type, to last until pruning has decided.
            match &t[i] {
                "env" | "include_str" => Some(r#""""#.into()),
                "include_bytes" => Some(r#"b"""#.into()),
                _ => None,
            }
        });
        if let Some(value) = value {
            replaced = t.partner(open);
            edits.replace(t.bytes(path_start(t, i), replaced), value);
        }
    }
    Ok(())
}

/// If `i` calls one of the standard library's macros, its opening bracket.
pub(super) fn call(unit: &Unit, i: usize) -> Option<usize> {
    let t = unit.tokens();
    let open = t.call(i)?;
    let is_std = path_start(t, i) < i || {
        let mut namesakes = unit.program.macros.named(&t[i]);
        t.back(i, 1) != "$" && !namesakes.any(|m| m.exported || m.krate == unit.index)
    };
    let is_text = t.in_matcher(i) || t.in_stringify(i);
    (is_std && !is_text).then_some(open)
}

/// Where a call starts, if its name at `i` may follow `std::` or `::core::`.
pub fn path_start(t: &Tokens, i: usize) -> usize {
    match (t.back(i, 3), t.back(i, 2), t.back(i, 1)) {
        ("::", "std" | "core", "::") => i - 3,
        (_, "std" | "core", "::") => i - 2,
        _ => i,
    }
}

/// The text to put in place of a call, if it needs replacing.
fn value(unit: &Unit, i: usize) -> Result<Option<String>> {
    let t = unit.tokens();
    let (name, crates) = (&t[i], unit.program.crates);
    let argument = || {
        let argument = unit.meaning(i, |host| constant(t, i + 3, &crates[host]));
        argument.with_context(|| format!("cannot tell what this `{name}!` reads"))
    };
    Ok(Some(match name {
        "env" | "option_env" => {
            let variable = argument()?;
            let value = unit.meaning(i, |host| crates[host].env.get(&variable));
            let is_local =
                |value: &String| Path::new(value).is_absolute() && Path::new(value).exists();
            match (name, value) {
                (_, Some(value)) if is_local(value) => bail!("`{variable}` is a local path"),
                ("env", Some(value)) => format!("{value:?}"),
                ("env", None) => bail!("`{variable}` is not set"),
                (_, Some(value)) => format!("::core::option::Option::Some({value:?})"),
                // The judge may set it, as some do `ONLINE_JUDGE`.
                (_, None) => return Ok(None),
            }
        }
        "include_str" | "include_bytes" => {
            let file = included(unit, i, &argument()?)?;
            let bytes =
                fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
            match name {
                "include_str" => format!("{:?}", String::from_utf8(bytes)?),
                _ => format!("b\"{}\"", bytes.escape_ascii()),
            }
        }
        "line" | "column" | "file" | "module_path" => match place(unit, i) {
            Err(_) if in_diagnostic(t, i) => return Ok(None),
            place => place?,
        },
        _ => return Ok(None),
    }))
}

/// In a macro, a file's name is relative to wherever that macro is called.
fn included(unit: &Unit, i: usize, name: &str) -> Result<PathBuf> {
    let mut files = BTreeSet::new();
    if let Some(holder) = unit.tokens().definition_around(i) {
        let (program, holders) = (unit.program, unit.program.macros.leading_to(unit.index, holder));
        for host in unit.hosts(i) {
            let t = &program.tokens[host];
            let calls = t.all().filter(|&j| t.call(j).is_some() && holders.contains(&t[j]));
            let calls = calls.filter(|&j| t.definition_around(j).is_none());
            let callers = calls.map(|j| &program.sources[host].origin(t.start(j)).file);
            files.extend(callers.map(|file| file.with_file_name("").join(name)));
        }
    }
    ensure!(files.len() <= 1, "this macro reads a different file in each folder that calls it");
    let beside = || unit.origin(i).file.with_file_name("").join(name);
    Ok(files.pop_first().unwrap_or_else(beside))
}

fn place(unit: &Unit, i: usize) -> Result<String> {
    let (t, origin) = (unit.tokens(), unit.origin(i));
    let name = &t[i];
    ensure!(
        t.definition_around(i).is_none(),
        "`{name}!` in a macro names the place of each call, which bundling moves"
    );
    Ok(match name {
        "line" => format!("{}u32", origin.line),
        "column" => {
            let text = fs::read_to_string(&origin.file)?;
            let line = text.lines().nth(origin.line - 1).unwrap_or_default();
            let earlier = (0..i).rev().take_while(|&j| unit.origin(j) == origin);
            let rank = earlier.filter(|&j| &t[j] == name && &t[j + 1] == "!").count();
            let call = t.spelling(path_start(t, i)..i + 2);
            let (at, _) = line.match_indices(call).nth(rank).context("cannot place `column!`")?;
            format!("{}u32", line[..at].chars().count() + 1)
        }
        "file" => {
            let file = origin.file.strip_prefix(fs::canonicalize(unit.program.root)?);
            format!("{:?}", file.ok().context("`file!` is a local path here")?)
        }
        _ => {
            let mut path: Vec<&str> = t.modules_around(i).map(|open| &t[open - 1]).collect();
            path.push(&unit.krate.name);
            path.reverse();
            format!("{:?}", path.join("::"))
        }
    })
}

/// The string that the literal, `concat!` or `env!` at `i` stands for.
pub fn constant(t: &Tokens, i: usize, krate: &Crate) -> Option<String> {
    let name = (i..).find(|&j| !matches!(&t[j], "::" | "std" | "core"))?;
    match (&t[name], t.call(name)) {
        ("env", Some(open)) => krate.env.get(&constant(t, open + 1, krate)?).cloned(),
        ("concat", Some(open)) => {
            let parts = t.arguments(open).into_iter();
            parts.map(|part| constant(t, part.start, krate)).collect()
        }
        (literal, _) => match syn::parse_str(literal).ok()? {
            Lit::Str(text) => Some(text.value()),
            Lit::Char(letter) => Some(letter.value().into()),
            Lit::Int(number) => Some(number.base10_digits().into()),
            _ => None,
        },
    }
}
