//! `cfg` predicates, in a logic of three values.
//!
//! Features and build-script options are known now, while the target is known
//! only to the judge. Reducing a predicate settles the first kind and leaves an
//! expression in the second.

use crate::tokens::{Kind, Tokens};
use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

#[derive(Clone, PartialEq)]
pub enum Predicate {
    Known(bool),
    Open(String),
}
use Predicate::{Known, Open};

impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Known(true) => "all()",
            Known(false) => "any()",
            Open(text) => text,
        })
    }
}

/// Whether an option is set by the target or by the compiler's flags.
pub fn is_the_judges(option: &str) -> bool {
    let name = option.split('=').next().unwrap_or(option);
    let flags = ["debug_assertions", "overflow_checks", "panic", "ub_checks"];
    name.starts_with("target_") || ["unix", "windows"].contains(&name) || flags.contains(&name)
}

/// Reduces a predicate in a crate whose options are `cfg`.
pub fn in_crate(tokens: &Tokens, at: Range<usize>, cfg: &BTreeSet<String>) -> Predicate {
    reduce(tokens, at, &|option| {
        let holds = cfg.contains(option);
        (holds || !is_the_judges(option)).then_some(holds)
    })
}

pub fn reduce(t: &Tokens, at: Range<usize>, decide: &dyn Fn(&str) -> Option<bool>) -> Predicate {
    let (name, next) = (&t[at.start], at.start + 1);
    let as_written = || Open(t.spelling(at.clone()).to_owned());
    let option = |option: &str| decide(option).map_or_else(as_written, Known);
    match (name, &t[next]) {
        ("true" | "false", _) if at.len() == 1 => Known(name == "true"),
        _ if at.len() == 1 && t.is(at.start, Kind::Word) => option(name),
        (_, "=") if at.len() == 3 => match t.string(next + 1) {
            Some(value) => option(&format!("{name}={value:?}")),
            None => as_written(),
        },
        ("all" | "any" | "not", "(") if t.partner(next) + 1 == at.end => {
            let terms = t.arguments(next).into_iter();
            combine(name, terms.map(|term| reduce(t, term, decide)).collect())
        }
        _ => as_written(),
    }
}

fn combine(operator: &str, mut terms: Vec<Predicate>) -> Predicate {
    if operator != "not" {
        let neutral = operator == "all";
        terms.retain(|term| *term != Known(neutral));
        match &terms[..] {
            [] => return Known(neutral),
            _ if terms.contains(&Known(!neutral)) => return Known(!neutral),
            // A macro's `$(…),*` may stand for any number of terms.
            [Open(only)] if !only.contains('$') => return Open(only.clone()),
            _ => {}
        }
    } else if let [Known(value)] = terms[..] {
        return Known(!value);
    }
    let terms: Vec<_> = terms.iter().map(Predicate::to_string).collect();
    Open(format!("{operator}({})", terms.join(", ")))
}
