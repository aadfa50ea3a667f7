//! What the program's `macro_rules!` do, as far as names can tell.
//!
//! Macros stay unexpanded, which keeps bundles short and hygiene intact. But an
//! exported macro's `cfg`, `env!` and `crate` belong to the crate that calls it,
//! and some macros observe how their arguments are spelled. Both facts spread
//! from a macro to those that use it, so both are closures over one relation.

use crate::tokens::{Kind, Tokens};
use std::collections::BTreeSet;

/// How the name of the module around an exported macro starts.
pub const WRAPPER: &str = "__macro_";

pub type Names = BTreeSet<String>;

pub struct Macro {
    pub krate: usize,
    pub name: String,
    pub exported: bool,
    words: Names,
    /// Whether it prints its arguments.
    quotes: bool,
    /// Whether it needs some of the attributes or doc comments that it is given.
    reads_attributes: bool,
    /// Whether it makes a `cfg` of its arguments.
    configures: bool,
}

pub struct Macros {
    pub all: Vec<Macro>,
    /// For each crate, the macros that it calls outside exported ones.
    calls: Vec<Names>,
    quoting: Names,
    reading_attributes: Names,
    pub configuring: Names,
}

impl Macros {
    pub fn new(crates: &[Tokens]) -> Self {
        let mut macros = Macros {
            all: Vec::new(),
            calls: Vec::new(),
            quoting: Names::new(),
            reading_attributes: Names::new(),
            configuring: Names::new(),
        };
        for (krate, t) in crates.iter().enumerate() {
            macros.all.extend(definitions(t).map(|i| describe(krate, t, i)));
            let used = t.all().filter(|&i| t.call(i).is_some() || &t[i + 1] == "as");
            let exported = |name| macros.exports(krate, name);
            let used = used.filter(|&i| !t.definition_around(i).is_some_and(exported));
            let used = used.map(|i| t[i].to_owned()).collect();
            macros.calls.push(used);
        }
        macros.quoting = macros.reaching(|m| m.quotes);
        macros.quoting.insert("stringify".into());
        macros.reading_attributes = macros.reaching(|m| m.reads_attributes);
        macros.configuring = macros.reaching(|m| m.configures);
        macros.configuring.insert("cfg_select".into());
        macros
    }

    /// Whether a macro may miss an attribute or doc comment at `i`.
    pub fn needs_attribute(&self, t: &Tokens, i: usize) -> bool {
        let needs = |name| self.reading_attributes.contains(name);
        t.in_matcher(i) || t.in_stringify(i) || t.calls_around(i).any(needs)
    }

    pub fn is_quoted(&self, t: &Tokens, i: usize) -> bool {
        t.calls_around(i).any(|name| self.quoting.contains(name))
    }

    pub fn exports(&self, krate: usize, name: &str) -> bool {
        self.named(name).any(|m| m.krate == krate && m.exported)
    }

    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Macro> {
        self.all.iter().filter(move |m| m.name == name)
    }

    /// The macros with some property, and all that may expand to one of them.
    fn reaching(&self, seed: impl Fn(&Macro) -> bool) -> Names {
        let mut names = Names::new();
        loop {
            let reaches = |m: &&Macro| seed(m) || !m.words.is_disjoint(&names);
            let grown: Names = self.all.iter().filter(reaches).map(|m| m.name.clone()).collect();
            if grown.len() == names.len() {
                return names;
            }
            names = grown;
        }
    }

    /// A macro of `krate`, and those that may expand to it.
    pub fn leading_to(&self, krate: usize, name: &str) -> Names {
        self.reaching(|m| m.krate == krate && m.name == name)
    }

    /// The crates in which a macro of `krate` may end up expanded.
    pub fn callers(&self, krate: usize, name: &str) -> Vec<usize> {
        let names = self.leading_to(krate, name);
        let crates = 0..self.calls.len();
        crates.filter(|&k| !self.calls[k].is_disjoint(&names)).collect()
    }
}

/// The `macro_rules` of each `macro_rules! name {…}`.
pub fn definitions<'a>(t: &'a Tokens) -> impl Iterator<Item = usize> + 'a {
    t.find(&["macro_rules", "!"]).filter(|&i| t.is(i + 2, Kind::Word))
}

/// The `[` of a definition's `#[macro_export]`.
pub fn export_attribute(t: &Tokens, definition: usize) -> Option<usize> {
    let mut attributes = t.item(definition).1.into_iter();
    attributes.find(|&open| t.inside(open).any(|i| &t[i] == "macro_export"))
}

/// Whether the `exports` pass has put a token in an exported macro's own module.
pub fn is_wrapped(t: &Tokens, i: usize) -> bool {
    let module = t.modules_around(i).next();
    module.is_some_and(|open| t[open - 1].starts_with(WRAPPER))
}

/// Whether `i` is in the text of a panic or of a message to standard error.
/// These already differ in a bundle, where `panic!` names the bundle's lines.
pub fn in_diagnostic(t: &Tokens, i: usize) -> bool {
    let prints = |name| matches!(name, "eprint" | "eprintln" | "dbg" | "doc");
    let panics = |name| matches!(name, "panic" | "unreachable" | "unimplemented" | "todo");
    let in_message = |open| {
        let operands = match t.back(open, 2).trim_start_matches("debug_") {
            "assert" => 1,
            "assert_eq" | "assert_ne" => 2,
            _ => return t.back(open, 1) == "expect" || &t[open + 1] == "doc",
        };
        t.arguments(open).get(operands).is_some_and(|m| m.start <= i)
    };
    t.calls_around(i).any(|name| prints(name) || panics(name)) || t.ancestors(i).any(in_message)
}

fn describe(krate: usize, t: &Tokens, definition: usize) -> Macro {
    let words = || t.inside(definition + 3).filter(|&i| t.is(i, Kind::Word));
    // `$(#[$attribute:meta])*` takes whatever there is, or nothing.
    let passes_any = |hash: usize, open: usize| {
        t.back(hash, 2) == "$"
            && &t[open + 1] == "$"
            && t.spelling(t.partner(open) + 1..t.partner(open) + 3) == ")*"
    };
    let is_printed = |i| t.back(i, 1) == "$" && t.in_stringify(i) && !in_diagnostic(t, i);
    let may_be_several_tokens = |variable: usize| {
        let mut bindings =
            words().filter(|&i| t[i] == t[variable] && &t[i + 1] == ":" && t.in_matcher(i));
        bindings.any(|i| !matches!(&t[i + 2], "ident" | "lifetime" | "literal"))
    };
    let takes_arguments = |open| t.inside(open).any(|i| &t[i] == "$");
    Macro {
        krate,
        name: t[definition + 2].to_owned(),
        exported: export_attribute(t, definition).is_some() || is_wrapped(t, definition),
        words: words().filter(|&i| t.back(i, 1) != "$").map(|i| t[i].to_owned()).collect(),
        quotes: words().any(|i| is_printed(i) && may_be_several_tokens(i)),
        reads_attributes: t
            .inside(definition + 3)
            .any(|i| t.attribute(i).is_some_and(|open| t.in_matcher(i) && !passes_any(i, open))),
        configures: words().any(|i| {
            let open = t.call(i).unwrap_or(i + 1);
            matches!(&t[i], "cfg" | "cfg_attr") && takes_arguments(open)
        }),
    }
}
