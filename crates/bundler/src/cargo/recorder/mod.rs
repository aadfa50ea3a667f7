//! Builds a procedural macro so that it notes each call and its result.
//!
//! Only the compiler can run such a macro, and stable rustc does not print what
//! came of it. So the macro's crate is compiled from a copy of its root, in which
//! each entry point hides the original inside itself:
//!
//! ```text
//! #[proc_macro] pub fn sql(a: TokenStream) -> TokenStream {
//!     fn sql(input: TokenStream) -> TokenStream { … }
//!     crate::bundle_recorder::note("sql", &[], a.to_string(), sql(a))
//! }
//! ```

use super::record::{Call, Report};
use crate::syntax::{attributes, items, leak, lexer, spell, CrateId, File, Token, Tokens};
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;

// Part of the tests' build only so that the compiler and the lints see it.
#[cfg(test)]
mod note;

pub const SOURCE: &str = include_str!("note.rs");

/// Whether it could be done. If not, the macro is built as it is and nothing is noted.
pub fn build(call: &Call) -> bool {
    try_build(call).unwrap_or(false)
}

fn try_build(call: &Call) -> Result<bool> {
    let source = call.arguments.iter().find(|a| !a.starts_with('-')).context("no source")?;
    let root = call.folder.join(source);
    let copy = Path::new(call.values("--out-dir=").next().context("no folder")?);
    let copy = copy.join(call.values("-Cextra-filename=").collect::<String>() + ".recorder");
    fs::write(&copy, recording(leak(fs::read_to_string(&root)?), &root)?)?;

    let others = || {
        call.arguments
            .iter()
            .filter(|a| !a.starts_with("--emit=") && !a.starts_with("--cap-lints="))
    };
    // Read from standard input, it finds its modules in the current folder.
    let mut build = call.compiler();
    build.args(others().filter(|a| *a != source)).args(["-", "--emit=link", "--cap-lints=allow"]);
    build.stdin(fs::File::open(&copy)?).current_dir(root.with_file_name(""));
    let mut list = call.compiler();
    list.args(others()).args(["--emit=dep-info", "--cap-lints=allow"]);
    Ok(Report::of(&mut build)?.success && Report::of(&mut list)?.success)
}

fn recording(text: &'static str, path: &Path) -> Result<String> {
    let file = lexer::file(text.trim_start_matches('\u{feff}'), File::new(CrateId::PROGRAM, path))?;
    let (head, body) = file.inner().split_at(attributes::inner_length(file.inner()));
    let mut copy = vec![spell(head)];
    for item in items::split(body).ok().context("not items")? {
        copy.push(entry_point(item).unwrap_or_else(|| spell(item)));
    }
    Ok(format!("{}\nmod bundle_recorder {{\n{SOURCE}}}\n", copy.join("\n")))
}

fn entry_point(item: &[Token]) -> Option<String> {
    let kind = attributes::all(item).find(|meta| meta.text(0).starts_with("proc_macro"))?;
    let (_, keyword) = items::head(item, 0)?;
    let function = item.text(keyword + 1);
    let derive = kind.inside(1);
    let name = derive.first().unwrap_or(&item[keyword + 1]).name();
    let helpers = Vec::from_iter(derive.inside(3).arguments().iter().map(|helper| helper.text(0)));
    let stream = "crate::bundle_recorder::TokenStream";
    let (parameters, arguments) = match kind.text(0) {
        "proc_macro_attribute" => (format!("options: {stream}, a: {stream}"), "options, a"),
        _ => (format!("a: {stream}"), "a"),
    };
    let (attributes, original) =
        (spell(&item[..attributes::skip(item, 0)]), spell(&item[keyword..]));
    Some(format!(
        "{attributes}\npub fn {function}({parameters}) -> {stream} {{\n{original}\n\
         crate::bundle_recorder::note({name:?}, &{helpers:?}, a.to_string(), {function}({arguments}))\n}}"
    ))
}
