//! Finds the instructions that only word a panic or a message to standard error.
//!
//! These may hold a file's name, a line or the spelling of an expression, all of
//! which bundling changes. They are the calls that lead, through nothing but
//! `core::fmt`, straight to a panic or to `eprint!`.

use crate::ir::line::{self, Piece};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    /// It puts together the arguments of a format string.
    Formats,
    Panics,
    /// `eprint!`, or `expect`.
    Reports,
    Other,
}

pub fn classify(name: &str) -> Callee {
    let starts = |starts: &[&str]| {
        starts.iter().any(|start| name.trim_start_matches('<').starts_with(start))
    };
    let is_expect = starts(&["core::option::Option<", "core::result::Result<"])
        && (name.ends_with("::expect") || name.ends_with("::expect_err"));
    if starts(&[
        "core::fmt::rt::",
        "core::fmt::Arguments",
        "alloc::fmt::format",
        "core::hint::must_use",
        "alloc::string::String as core::ops::deref::Deref",
        "llvm.memcpy",
    ]) {
        Callee::Formats
    } else if starts(&[
        "core::panicking::",
        "std::panicking::begin_panic",
        "std::rt::panic_",
        "std::rt::begin_panic",
        "std::panic::panic_any",
    ]) || name.contains("::panic_cold_")
    {
        Callee::Panics
    } else if is_expect || name == "std::io::stdio::_eprint" {
        Callee::Reports
    } else {
        Callee::Other
    }
}

/// A function's instructions, and how control passes between them.
pub struct Flow<'a> {
    pub instructions: Vec<(&'a str, Vec<Piece<'a>>)>,
    blocks: FxHashMap<&'a str, usize>,
}

impl<'a> Flow<'a> {
    pub fn new(function: &'a str) -> Self {
        let instructions = line::instructions(function);
        let labels =
            instructions.iter().enumerate().filter_map(|(i, (_, pieces))| match pieces[..] {
                [Piece::Local(label)] => Some((label, i)),
                _ => None,
            });
        Self { blocks: labels.collect(), instructions }
    }

    /// What can run next, unless something unwinds.
    pub fn next(&self, i: usize) -> Vec<usize> {
        let pieces = &self.instructions[i].1;
        let labels = pieces.windows(2).filter_map(|pair| match pair {
            [Piece::Other("label"), Piece::Local(label)] => self.blocks.get(label).copied(),
            _ => None,
        });
        match line::operation(pieces) {
            "invoke" => labels.take(1).collect(),
            "br" | "switch" | "callbr" => labels.collect(),
            "ret" | "unreachable" | "resume" | "}" => Vec::new(),
            _ => vec![i + 1],
        }
    }

    /// The first call from `i` on that does not format, if no branch comes first.
    pub fn leads_to(&self, mut i: usize, classify: impl Fn(&'a str) -> Callee) -> Callee {
        for _ in 0..self.instructions.len() {
            let pieces = &self.instructions[i].1;
            let is_call = matches!(line::operation(pieces), "call" | "invoke" | "tail");
            match (line::callee(pieces).map_or(Callee::Other, &classify), &self.next(i)[..]) {
                (callee, _) if is_call && callee != Callee::Formats => return callee,
                (_, &[next]) => i = next,
                _ => break,
            }
        }
        Callee::Other
    }
}
