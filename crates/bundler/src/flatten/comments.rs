//! Keeps the comments that explain the solution, and no others.
//!
//! Those are all of the program's, and a library's module docs and plain comments.
//! Its front page and the docs of its items are for callers, and doctests are
//! tests. Other people's crates keep no docs, and are minified in the end.

use super::macros::Macros;
use super::rewrite::{rewrite, Edit, Within};
use crate::syntax::{Kind, Token, Tokens};

#[derive(Clone, Copy, PartialEq)]
pub enum Docs {
    All,
    OfModules,
    None,
}

pub fn run(t: &[Token], wanted: Docs, macros: &Macros) -> Vec<Token> {
    rewrite(t, &Within::default(), &mut |t, i, within| {
        if !t.is(i, Kind::Doc) || macros.needs_attributes(within) {
            return None;
        }
        // One comment is a run of lines with the same marker.
        let same = |line: &&Token| line.kind == Kind::Doc && line.text[..3] == t[i].text[..3];
        let lines = &t[i..i + t[i..].iter().take_while(same).count()];
        let is_kept =
            wanted == Docs::All || wanted == Docs::OfModules && t[i].text[2..].starts_with('!');
        Some(Edit::Replace(lines.len(), if is_kept { without_doctests(lines) } else { Vec::new() }))
    })
}

/// The lines of a doc comment that are not Rust examples or their headings.
fn without_doctests(lines: &[Token]) -> Vec<Token> {
    let text = |line: &Token| line.text[3..].trim();
    let mut kept: Vec<Token> = Vec::new();
    // Inside a fence: whether it holds Rust.
    let mut fence = None;
    for line in lines {
        match (text(line).strip_prefix("```"), fence) {
            (Some(info), None) if is_rust(info) => {
                fence = Some(true);
                let leads_up =
                    |line: &mut Token| text(line).is_empty() || text(line).starts_with("# Example");
                while kept.pop_if(leads_up).is_some() {}
            }
            (Some(_), Some(true)) => fence = None,
            (None, Some(true)) => {}
            (Some(_), _) => {
                fence = fence.xor(Some(false));
                kept.push(line.clone());
            }
            (None, _) => kept.push(line.clone()),
        }
    }
    kept
}

fn is_rust(info: &str) -> bool {
    let tags = ["rust", "ignore", "no_run", "should_panic", "compile_fail", "edition"];
    info.trim().is_empty() || tags.iter().any(|tag| info.trim().starts_with(tag))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{lexer::example, spell};

    #[test]
    fn before_and_after() {
        let before =
            example("//! Why.\n//!\n//! ```\n//! test()\n//! ```\n/// For callers.\nfn f() {}");
        for (wanted, after) in [
            (Docs::All, "//! Why.\n/// For callers.\nfn f() {}"),
            (Docs::OfModules, "//! Why.\nfn f() {}"),
            (Docs::None, "fn f() {}"),
        ] {
            assert_eq!(spell(&run(&before, wanted, &Macros::default())), after);
        }
    }
}
