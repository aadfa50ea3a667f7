//! Walks two programs in pairs, from everything that acts without being called.
//!
//! Names do not count, since bundling changes them: two functions are the same if
//! their instructions are, and if what they name is the same in turn.

use super::lines::Locals;
use super::messages::{classify, Callee, Flow};
use crate::cargo::rustc::FILE;
use crate::ir::line::{self, Piece};
use crate::ir::{demangle, Item, Location, Program};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::rc::Rc;

pub struct Rules<'a> {
    /// Whether a file is one of the build's sources, and not one of `std`'s.
    pub is_own: &'a dyn Fn(&Path) -> bool,
    /// Whether a place in those is in the text of a panic or of `eprint!`.
    pub is_in_message: &'a dyn Fn(&Location) -> bool,
    /// The names of the crates from a registry or a repository.
    pub published: &'a [&'a str],
    /// What each shortened name in the bundle stands for.
    pub originals: &'a BTreeMap<&'static str, &'static str>,
    /// The editions of the crates, and of the bundle.
    pub editions: &'a [u16],
    pub edition: u16,
}

/// Where the two programs part, in the terms of the Cargo build's own code.
#[derive(Clone, Default)]
pub struct Difference {
    pub function: String,
    pub start: Option<Location>,
    pub at: Option<Location>,
    /// The cause, if the IR itself shows it.
    pub cause: Option<&'static str>,
}

/// An item of the Cargo build, and its counterpart in the bundle.
pub type Pair<'a> = [Item<'a>; 2];

pub fn compare(cargo: &Program, bundle: &Program, rules: &Rules) -> Result<(), Difference> {
    let mut walk = Walk {
        programs: [cargo, bundle],
        rules,
        names: RefCell::default(),
        harmless: RefCell::default(),
        partners: FxHashMap::default(),
    };
    let mut pending = VecDeque::from_iter(walk.roots()?.into_iter().map(|pair| (pair, None)));
    let mut seen = FxHashSet::default();
    // Each pair has the own function and the line that led to it.
    while let Some((pair, blame)) = pending.pop_front() {
        if !seen.insert(pair) {
            continue;
        }
        let is_own = walk.is_own(pair[0]);
        let blame_at = |line| if is_own { Some((pair[0], line)) } else { blame };
        match walk.items(pair) {
            Ok(named) => {
                pending.extend(named.into_iter().map(|(next, line)| (next, blame_at(line))))
            }
            Err((line, cause)) => {
                let (item, line) = blame_at(line).unwrap_or((pair[0], line));
                let at =
                    item.module.location(line).filter(|at| at.line > 0 && (rules.is_own)(&at.file));
                return Err(Difference {
                    function: demangle(item.symbol),
                    start: item.location(),
                    at,
                    cause,
                });
            }
        }
    }
    Ok(())
}

pub struct Walk<'a> {
    pub programs: [&'a Program; 2],
    pub rules: &'a Rules<'a>,
    names: RefCell<FxHashMap<&'a str, Rc<str>>>,
    pub harmless: RefCell<FxHashMap<Item<'a>, bool>>,
    /// Variables and `TypeId`s must match one to one. Holds both directions.
    partners: FxHashMap<(usize, Rc<str>), Rc<str>>,
}

/// The pairs that two items name, each with its line in the first. Or else the
/// line at which they part, and the cause if it is known.
pub type Outcome<'a> = Result<Vec<(Pair<'a>, &'a str)>, (&'a str, Option<&'static str>)>;

impl<'a> Walk<'a> {
    pub fn name(&self, symbol: &'a str) -> Rc<str> {
        let name = || {
            if symbol.contains("__bundle__") {
                self.unshortened(&demangle(symbol))
            } else {
                demangle(symbol)
            }
        };
        self.names.borrow_mut().entry(symbol).or_insert_with(|| name().into()).clone()
    }

    /// Some text of the bundle's, with the names that the source has.
    pub fn unshortened(&self, text: &str) -> String {
        let is_apart = |c: char| !c.is_alphanumeric() && c != '_';
        let each = text.split_inclusive(is_apart).flat_map(|part| {
            let (word, sign) = part.split_at(part.trim_end_matches(is_apart).len());
            [self.rules.originals.get(word).copied().unwrap_or(word), sign]
        });
        each.collect()
    }

    pub fn is_own(&self, item: Item) -> bool {
        item.is_function() && item.location().is_some_and(|at| (self.rules.is_own)(&at.file))
    }

    fn items(&mut self, pair @ [a, b]: Pair<'a>) -> Outcome<'a> {
        let (names, differs) =
            (pair.map(|item| self.name(item.symbol)), Err((a.first_line(), None)));
        if a.text.is_empty() || b.text.is_empty() {
            // Before 2021, `panic!()` calls another of `std`'s functions.
            if names.iter().all(|name| classify(name) == Callee::Panics) {
                return Ok(Vec::new());
            }
            // One may borrow from `std` a generic function that the other instantiates.
            let last = |name: &str| {
                name.split("::<").next().and_then(|path| path.rsplit("::").next()).map(String::from)
            };
            let is_borrowed = pair.iter().any(|item| item.is_function())
                && !self.is_own(a)
                && last(&names[0]) == last(&names[1]);
            return if is_borrowed || names[0] == names[1] && a.text == b.text {
                Ok(Vec::new())
            } else {
                differs
            };
        }
        if !a.is_function() {
            let is_variable = line::pieces(a.text).any(|piece| piece == Piece::Other("global"));
            return match is_variable && !self.are_partners(pair.map(|item| item.symbol.into())) {
                true => differs,
                false => self.constants(pair),
            };
        }
        let is_own = self.is_own(a);
        let reflects = ["TypeId", "type_id", "core::any::", "downcast"]
            .iter()
            .any(|word| names[0].contains(word));
        if !is_own && reflects && !self.are_partners(names.clone()) {
            return differs;
        }
        let exact = self.functions(pair, is_own);
        let names_a_type = || {
            line::globals(b.text)
                .filter(|symbol| is_data(symbol))
                .any(|symbol| self.programs[1].item(b.module, symbol).text.contains("__bundle__::"))
        };
        match exact {
            // These hold a type's hash or name. Being `std`'s, they are known by their own name.
            _ if !is_own && (reflects || names_a_type()) => self.by_name(pair),
            Err((_, None)) => self.across_editions(pair, is_own).ok_or(()).or(exact),
            _ => exact,
        }
    }

    fn are_partners(&mut self, [ours, theirs]: [Rc<str>; 2]) -> bool {
        *self.partners.entry((0, ours.clone())).or_insert(theirs.clone()) == theirs
            && *self.partners.entry((1, theirs)).or_insert(ours.clone()) == ours
    }

    /// Whether a constant of the bundle's is a `Location` in the bundle.
    fn is_location(&self, item: Item<'a>) -> bool {
        let is_file = |symbol| {
            self.programs[1].item(item.module, symbol).text.contains(&format!("c\"{FILE}"))
        };
        item.text.contains(LOCATION) && line::globals(item.text).nth(1).is_some_and(is_file)
    }

    fn constants(&self, pair @ [a, b]: Pair<'a>) -> Outcome<'a> {
        if self.is_location(b) && (a.text.contains(LOCATION)) {
            return Ok(Vec::new());
        }
        let [ours, theirs] = pair.map(|item| {
            let mut pieces = Vec::from_iter(line::pieces(item.text).skip(1));
            // Within a crate, `&[0u8; 8]` and `&0u64` are one constant, with the larger alignment.
            if is_data(item.symbol) && pieces.iter().rev().nth(1) == Some(&Piece::Other("align")) {
                pieces.pop();
            }
            pieces
        });
        let mut named = Vec::new();
        match self.pieces(pair, [&ours, &theirs], false, &mut Locals::default(), &mut named) {
            true => Ok(named.into_iter().map(|next| (next, "")).collect()),
            false => Err(("", None)),
        }
    }

    fn functions(&self, pair @ [a, _]: Pair<'a>, is_own: bool) -> Outcome<'a> {
        let [ours, theirs] = pair.map(|item| Flow::new(item.text));
        let (mut named, mut locals) = (Vec::new(), Locals::default());
        let class = |symbol| classify(&self.name(symbol));
        let mut first_difference = None;
        for (i, ((text, pieces), (_, other))) in
            ours.instructions.iter().zip(&theirs.instructions).enumerate()
        {
            let callees = [pieces, other].map(|pieces| line::callee(pieces).filter(|_| i > 0));
            let is_message = callees[0].is_some_and(|callee| class(callee) != Callee::Other)
                && ours.leads_to(i, class) != Callee::Other;
            let mut found = Vec::new();
            if !self.pieces(pair, [pieces, other], is_message, &mut locals, &mut found) {
                first_difference = first_difference.or(Some(*text));
                // Room for variables comes first, and has no line to blame.
                if a.module.location(text).is_some() && i > 0 {
                    return Err((text, None));
                }
            }
            if let [Some(ours), Some(theirs)] = callees {
                if !self.follows(a, text, [ours, theirs], is_own, is_message)? {
                    found.retain(|next| next[0].symbol != ours);
                }
            }
            named.extend(found.into_iter().map(|next| (next, *text)));
        }
        match first_difference
            .or((ours.instructions.len() != theirs.instructions.len()).then_some(a.first_line()))
        {
            Some(text) => Err((text, None)),
            None => Ok(named),
        }
    }

    /// Whether to go on into the functions that a line calls. Some ask where or
    /// what the code is, and a bundle has another answer.
    pub fn follows(
        &self,
        caller: Item<'a>,
        line: &'a str,
        callees: [&'a str; 2],
        is_own: bool,
        is_message: bool,
    ) -> Result<bool, (&'a str, Option<&'static str>)> {
        let [ours, theirs] = callees.map(|symbol| self.name(symbol));
        let cause = match &*ours {
            name if name.starts_with("core::any::type_name") => {
                (ours != theirs).then_some("`type_name` gives another answer in a bundle")
            }
            name if name.starts_with("<core::panic::location::Location")
                && name.ends_with("::caller") =>
            {
                Some("`caller` gives another place in a bundle")
            }
            // The lengths of its pieces are part of its name.
            name => return Ok(!(is_message && name.starts_with("<core::fmt::Arguments"))),
        };
        let is_shown =
            || !caller.module.location(line).is_some_and(|at| (self.rules.is_in_message)(&at));
        match cause.filter(|_| is_own && is_shown()) {
            Some(cause) => Err((line, Some(cause))),
            None => Ok(false),
        }
    }
}

/// The type of a `Location`, with pointers of eight bytes or of four.
const LOCATION: &str = "constant <{ ptr, [1";

/// Whether a symbol is that of a constant without a name in the source.
pub fn is_data(symbol: &str) -> bool {
    symbol.starts_with("alloc_") || symbol.starts_with("anon.")
}

/// A name without its crates and modules: `<lib::a::Big as core::Add>::add` becomes
/// `<Big as Add>::add`. That much of it survives bundling.
pub fn short(name: &str) -> String {
    let parts = Vec::from_iter(name.split("::"));
    let each = parts.iter().zip(parts.iter().skip(1)).map(|(part, next)| {
        let before = part.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        match before.len() < part.len() && !next.starts_with(['<', '{']) {
            true => before.to_owned(),
            false => format!("{part}::"),
        }
    });
    each.chain(parts.last().map(|last| last.to_string())).collect()
}
