//! The passes that turn each crate into a module.
//!
//! A pass looks at the tokens of one crate and returns edits. All crates go
//! through one pass before the next begins, so each can consult an up-to-date
//! index of the whole program's macros.

mod anchors;
mod attributes;
pub mod builtins;
mod cfg;
mod comments;
mod disabled;
mod exports;
pub mod paths;
mod procedural;

use crate::doubts::Doubts;
use crate::graph::{sees, Crate};
use crate::macros::Macros;
use crate::scopes::Scopes;
use crate::source::{Edits, Origin, Source};
use crate::tokens::Tokens;
use anyhow::Result;
use std::path::Path;

type Pass = fn(&Unit, &mut Edits) -> Result<()>;

/// `paths` follows these, once the modules have their names.
const PASSES: [Pass; 8] = [
    cfg::run,
    disabled::run,
    comments::run,
    attributes::run,
    builtins::run,
    procedural::run,
    anchors::run,
    exports::run,
];

/// One crate, and what a pass may need to know about the others.
pub struct Unit<'a> {
    index: usize,
    krate: &'a Crate<'a>,
    source: &'a Source,
    program: &'a Program<'a>,
}

struct Program<'a> {
    root: &'a Path,
    crates: &'a [Crate<'a>],
    sources: &'a [Source],
    tokens: Vec<Tokens<'a>>,
    macros: Macros,
    doubts: &'a Doubts,
}

/// Returns the name and the text of each crate's module.
pub fn run(
    root: &Path,
    crates: &[Crate],
    mut sources: Vec<Source>,
    doubts: &Doubts,
) -> Result<Vec<(String, Source)>> {
    for pass in PASSES {
        sources = Program::new(root, crates, &sources, doubts)?.apply(pass)?;
    }
    let program = Program::new(root, crates, &sources, doubts)?;
    let scopes = Scopes::new(crates, &program.tokens);
    let names = paths::module_names(crates, &scopes);
    let sources = program.apply(|unit, edits| paths::run(unit, &scopes, &names, edits))?;
    Ok(names.into_iter().zip(sources).collect())
}

impl<'a> Program<'a> {
    fn new(
        root: &'a Path,
        crates: &'a [Crate],
        sources: &'a [Source],
        doubts: &'a Doubts,
    ) -> Result<Self> {
        let tokens = sources.iter().map(Tokens::new).collect::<Result<Vec<_>>>()?;
        Ok(Self { root, crates, sources, macros: Macros::new(&tokens), tokens, doubts })
    }

    /// The text of each crate after a pass.
    fn apply(&self, pass: impl Fn(&Unit, &mut Edits) -> Result<()>) -> Result<Vec<Source>> {
        let mut edited = Vec::new();
        for (index, (krate, source)) in self.crates.iter().zip(self.sources).enumerate() {
            let mut edits = Edits::default();
            pass(&Unit { index, krate, source, program: self }, &mut edits)?;
            edited.push(source.edited(edits));
        }
        Ok(edited)
    }
}

impl<'a> Unit<'a> {
    fn tokens(&self) -> &'a Tokens<'a> {
        &self.program.tokens[self.index]
    }

    fn origin(&self, i: usize) -> &Origin {
        self.source.origin(self.tokens().start(i))
    }

    fn doubt(&self, i: usize, reason: impl Into<String>) {
        self.program.doubts.add(self.origin(i), reason);
    }

    /// The crates that token `i` is compiled in: its own, unless it is in a
    /// macro that others call.
    fn hosts(&self, i: usize) -> Vec<usize> {
        let name = self.tokens().definition_around(i);
        let exported = name.filter(|name| self.program.macros.exports(self.index, name));
        let callers = exported.map(|name| self.program.macros.callers(self.index, name));
        let mut hosts = callers.unwrap_or_default();
        hosts.retain(|&host| sees(self.program.crates, host, self.index));
        if hosts.is_empty() {
            hosts.push(self.index);
        }
        hosts
    }

    /// What token `i` means, which must be the same in all of its hosts.
    fn meaning<T: PartialEq>(&self, i: usize, in_crate: impl Fn(usize) -> T) -> T {
        let hosts = self.hosts(i);
        let meaning = in_crate(hosts[0]);
        if let Some(&other) = hosts[1..].iter().find(|&&host| in_crate(host) != meaning) {
            let [one, other] = [hosts[0], other].map(|host| &self.program.crates[host].name);
            let reason = format!("this macro means one thing in `{one}` and another in `{other}`");
            self.doubt(i, reason);
        }
        meaning
    }
}
