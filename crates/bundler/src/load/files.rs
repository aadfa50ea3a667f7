//! Reads a file as rustc's lexer sees it, and in the bundle's edition.
//!
//! One file has one edition, and some code means different things in two of them.
//! An older crate was compiled with rustc's migration lints on, and their fixes
//! are applied here, much as `cargo fix --edition` would. Unlike those of rustfix,
//! they leave every line its number, by which the IR names functions.

use crate::cargo::record::code;
use crate::cargo::Crate;
use crate::syntax::{editions, leak, lexer, CrateId, File, Kind, Place, Token, Tokens};
use anyhow::{ensure, Context, Result};
use cargo_metadata::diagnostic::{Applicability::MachineApplicable, DiagnosticSpan};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use super::Suspect;

/// The bytes to replace, and their new text.
type Fix = (usize, usize, String);

pub struct Files {
    edition: u16,
    fixes: BTreeMap<PathBuf, BTreeSet<Fix>>,
}

impl Files {
    /// Changes of meaning that have no fix are added to `suspects`.
    pub fn new(id: CrateId, krate: &Crate, edition: u16, suspects: &mut Vec<Suspect>) -> Self {
        let file_of = |span: &DiagnosticSpan| {
            fs::canonicalize(krate.record.call.folder.join(&span.file_name)).unwrap_or_default()
        };
        let mut fixes: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for lint in &krate.record.migrations {
            if editions::of_lint(code(lint)).is_none_or(|year| year > edition) {
                continue;
            }
            let mut sure: Vec<_> = lint.children.iter().flat_map(|help| &help.spans).collect();
            // Inside a macro rustc doubts its fix for a pattern, but without one nothing compiles.
            let is_needed = code(lint) == "rust_2024_incompatible_pat";
            sure.retain(|span| {
                span.suggestion_applicability
                    .as_ref()
                    .is_some_and(|how| is_needed || *how == MachineApplicable)
            });
            for span in &sure {
                let text = span.suggested_replacement.clone().unwrap_or_default();
                let fix = (span.byte_start as usize, span.byte_end as usize, text);
                fixes.entry(file_of(span)).or_default().insert(fix);
            }
            if sure.is_empty() && editions::SILENT_CHANGES.contains(&code(lint)) {
                suspects.extend(lint.spans.iter().filter(|span| span.is_primary).map(|span| {
                    let (line, column) = (span.line_start as u32, span.column_start as u32);
                    let place = Place { file: File::new(id, &file_of(span)), line, column };
                    Suspect {
                        place,
                        reason: editions::reason(krate.edition, edition, &lint.message),
                    }
                }));
            }
        }
        Self { edition: krate.edition, fixes }
    }

    /// The file as one group, and the lines whose fixes overlap and were not applied.
    pub fn read(&self, file: &'static File) -> Result<(Token, Vec<u32>)> {
        let text = fs::read_to_string(&file.path)
            .with_context(|| format!("cannot read {}", file.path.display()))?;
        let (mut text, overlaps) = match self.fixes.get(&file.path) {
            Some(fixes) => apply(&text, fixes)
                .with_context(|| format!("{} changed meanwhile", file.path.display()))?,
            None => (text, Vec::new()),
        };
        if text.contains('\r') {
            text = text.replace("\r\n", "\n");
        }
        let mut code = leak(text).trim_start_matches('\u{feff}');
        if code.starts_with("#!") && !code[2..].trim_start().starts_with('[') {
            code = code.trim_start_matches(|c| c != '\n');
        }
        let body = lexer::file(code, file)?;
        Ok((
            if self.edition == 2015 { body.holding(anchored(body.inner())) } else { body },
            overlaps,
        ))
    }
}

fn apply(text: &str, fixes: &BTreeSet<Fix>) -> Result<(String, Vec<u32>)> {
    let (mut fixed, mut overlaps, mut done) = (String::new(), Vec::new(), 0);
    for (start, end, new) in fixes {
        let old = text.get(*start..*end).context("a fix is outside it")?;
        if *start < done {
            overlaps.push(text[..*start].matches('\n').count() as u32 + 1);
            continue;
        }
        fixed += &text[done..*start];
        let [had, has] = [old, new].map(|text| text.matches('\n').count());
        ensure!(had == has || !new.contains("//"), "a fix holds a comment");
        fixed += &if had == has { new.clone() } else { new.replace('\n', " ") + &"\n".repeat(had) };
        done = *end;
    }
    Ok((fixed + &text[done..], overlaps))
}

/// In edition 2015, `use a::b` and `::a::b` start at the crate's root. rustc has a
/// fix for this too, but it misses macro bodies and other targets' code.
fn anchored(t: &[Token]) -> Vec<Token> {
    anchor(t, false)
}

fn anchor(t: &[Token], lists_imports: bool) -> Vec<Token> {
    let needs_anchor = |i: usize| {
        t.is(i, Kind::Word)
            && !matches!(t[i].text, "self" | "super" | "crate" | "$crate" | "std" | "core")
    };
    let mut output = Vec::new();
    for (i, token) in t.iter().enumerate() {
        let starts_import =
            t.back(i, 1) == "use" || lists_imports && matches!(t.back(i, 1), "" | ",");
        let prefix = match token.text {
            "::" if t.starts_path(i) && needs_anchor(i + 1) => "crate",
            _ if starts_import && needs_anchor(i) => "crate::",
            _ => "",
        };
        if !prefix.is_empty() {
            let at = output.len();
            output.extend(lexer::quote(prefix, token.place));
            output[at].gap = token.gap;
            output.push(token.after(""));
        } else if token.kind == Kind::Group && t.text(i + 1) != "=>" {
            output.push(token.holding(anchor(token.inner(), starts_import)));
        } else {
            output.push(token.clone());
        }
    }
    output
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{lexer::example, spell};

    #[test]
    fn paths_of_2015_start_at_the_root() {
        let before = example("use a::b; use {c, std::d}; fn f() { ::e::f(::std::g) }");
        let after = "use crate::a::b; use {crate::c, std::d}; fn f() { crate::e::f(::std::g) }";
        assert_eq!(spell(&anchored(&before)), after);
    }

    #[test]
    fn fixes_keep_lines_and_report_overlaps() {
        let fixes = [(0, 0, "x\n"), (2, 5, "y"), (4, 5, "z")].map(|(a, b, new)| (a, b, new.into()));
        assert_eq!(apply("a b\nc d", &fixes.into()).unwrap(), ("x a y\n d".into(), vec![2]));
    }
}
