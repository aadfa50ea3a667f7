//! Compares a function that two editions compile differently.
//!
//! An edition changes how `panic!` is called, what a closure holds and when a
//! temporary is dropped. That moves loads and stores about, and mostly nothing else.
//! So such a function is the same if it does the same arithmetic, and if every path
//! through it makes the same calls in the same order. Dropping a `Vec` is not counted
//! as a call, since nobody can tell when memory is freed. Any `Drop` of the user's is.

use super::compare::{is_data, short, Outcome, Pair, Walk};
use super::messages::{classify, Callee, Flow};
use crate::ir::line::{self, Piece};
use crate::ir::{Item, Program};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// A call, a use of a global, or the end.
struct Event<'a> {
    label: String,
    /// What it names, to be compared in turn.
    items: Vec<Item<'a>>,
}

struct Summary<'a> {
    flow: Flow<'a>,
    events: FxHashMap<usize, Event<'a>>,
    arithmetic: BTreeSet<String>,
}

impl<'a> Walk<'a> {
    /// The pairs that two functions name, if only their editions set them apart.
    pub fn across_editions(
        &self,
        pair @ [a, b]: Pair<'a>,
        is_own: bool,
    ) -> Option<Vec<(Pair<'a>, &'a str)>> {
        let crosses = |year| {
            self.rules.editions.iter().any(|&own| (own < year) != (self.rules.edition < year))
        };
        let mentions = |words: &[&str]| {
            pair.iter()
                .flat_map(|item| line::globals(item.text))
                .any(|symbol| words.iter().any(|word| self.name(symbol).contains(word)))
        };
        // The scope of a temporary can shape the blocks even if it has nothing to drop.
        let operations = |item: Item<'a>| {
            let all = line::instructions(item.text)
                .into_iter()
                .map(|(_, pieces)| line::operation(&pieces));
            let mut all = Vec::from_iter(all.filter(|&operation| !matches!(operation, "" | "br")));
            all.sort();
            all
        };
        // Before 2021, `panic!` also differs between `core` and `std`.
        let has_cause = (crosses(2021) || self.rules.edition < 2021) && mentions(&["panic"])
            || crosses(2021) && mentions(&["{closure", "into_iter"])
            || crosses(2021) && a.text.contains("closure@") | b.text.contains("closure@")
            || crosses(2024) && operations(a) == operations(b)
            || (crosses(2021) || crosses(2024))
                && mentions(&["drop_in_place", "drop_glue", "into_iter"]);
        match is_own {
            _ if !has_cause => None,
            true => self.same_paths(pair),
            false => self.by_name(pair).ok(),
        }
    }

    /// Two functions of `std`'s with one name have one source. What they call may differ.
    pub fn by_name(&self, pair: Pair<'a>) -> Outcome<'a> {
        let [ours, theirs] = [0, 1].map(|side| {
            let mut named: BTreeMap<String, Vec<Item>> = BTreeMap::new();
            for symbol in line::globals(pair[side].text).filter(|symbol| !is_data(symbol)) {
                let item = self.programs[side].item(pair[side].module, symbol);
                let is_plain = item.text.is_empty()
                    || classify(&self.name(symbol)) != Callee::Other
                    || self.is_harmless_drop(side, item);
                if !is_plain || item == pair[side] {
                    let namesakes = named.entry(self.label(symbol)).or_default();
                    namesakes.extend((!namesakes.contains(&item)).then_some(item));
                }
            }
            named
        });
        let counts = |named: &BTreeMap<String, Vec<Item>>| {
            Vec::from_iter(named.iter().map(|(name, items)| (name.clone(), items.len())))
        };
        if counts(&ours) != counts(&theirs) {
            return Err((pair[0].first_line(), None));
        }
        Ok(ours
            .into_values()
            .flatten()
            .zip(theirs.into_values().flatten())
            .map(|(a, b)| ([a, b], ""))
            .collect())
    }

    fn label(&self, symbol: &'a str) -> String {
        if symbol.starts_with("vtable") {
            "vtable".into()
        } else {
            short(&self.name(symbol))
        }
    }

    /// Follows all paths through both functions at once.
    fn same_paths(&self, pair: Pair<'a>) -> Option<Vec<(Pair<'a>, &'a str)>> {
        let [ours, theirs] = [0, 1].map(|side| self.summarise(side, pair[side]));
        if ours.arithmetic != theirs.arithmetic
            || self.label(pair[0].symbol) != self.label(pair[1].symbol)
        {
            return None;
        }
        let (mut pending, mut seen, mut named) =
            (vec![(vec![0], vec![0])], FxHashSet::default(), Vec::new());
        while let Some((our_last, their_last)) = pending.pop() {
            let (our_next, their_next) =
                (ours.next_events(&our_last), theirs.next_events(&their_last));
            if !our_next.keys().eq(their_next.keys()) {
                return None;
            }
            for (ours_at, theirs_at) in our_next.into_values().zip(their_next.into_values()) {
                for n in 0..ours_at.len().max(theirs_at.len()) {
                    let [i, j] = [&ours_at, &theirs_at].map(|at| at[n.min(at.len() - 1)]);
                    let text = ours.flow.instructions[i].0;
                    for (&a, &b) in ours.events[&i].items.iter().zip(&theirs.events[&j].items) {
                        if self.follows(pair[0], text, [a.symbol, b.symbol], true, false).ok()? {
                            named.push(([a, b], text));
                        }
                    }
                }
                if seen.insert((ours_at.clone(), theirs_at.clone())) {
                    pending.push((ours_at, theirs_at));
                }
            }
        }
        Some(named)
    }

    fn summarise(&self, side: usize, function: Item<'a>) -> Summary<'a> {
        let flow = Flow::new(function.text);
        let class = |symbol| classify(&self.name(symbol));
        let sources = sources(&flow);
        let (mut events, mut arithmetic) = (FxHashMap::default(), BTreeSet::new());
        for (i, (_, pieces)) in flow.instructions.iter().enumerate().skip(1) {
            let (operation, callee) = (line::operation(pieces), line::callee(pieces));
            let name = callee.map(|symbol| self.name(symbol)).unwrap_or_default();
            let items = pieces.iter().filter_map(|piece| match piece {
                Piece::Global(symbol) => Some(self.programs[side].item(function.module, symbol)),
                _ => None,
            });
            let mut items = Vec::from_iter(items);
            let is_call = matches!(operation, "call" | "invoke" | "tail");
            let operands = || {
                let variable = |name| if side == 1 { self.unshortened(name) } else { name.into() };
                let each = operands(pieces, &sources, is_call).into_iter().map(variable);
                // LLVM tells namesakes apart by a number.
                Vec::from_iter(each.map(|name| {
                    if name.starts_with(char::is_alphabetic) {
                        name.trim_end_matches(char::is_numeric).into()
                    } else {
                        name
                    }
                }))
                .join(" ")
            };
            let goal = if is_call || !items.is_empty() || operation == "store" {
                flow.leads_to(i, class)
            } else {
                Callee::Other
            };
            let is_message = goal != Callee::Other
                && callee.is_some_and(|callee| class(callee) != Callee::Other);
            // rustc's fix for arrays and boxed slices turns `into_iter` into `iter`.
            let iterates =
                ["<[", "<&[", "<&alloc::boxed::Box<["].iter().any(|start| name.starts_with(start))
                    && name.ends_with("iter");
            let label = match operation {
                "ret" => "return".into(),
                _ if callee.is_some_and(|callee| class(callee) == Callee::Panics) => {
                    items.clear();
                    "panic".into()
                }
                _ if goal == Callee::Panics
                    && (is_message || items.iter().all(|item| is_data(item.symbol))) =>
                {
                    continue
                }
                _ if iterates || name.starts_with("llvm.mem") && items.len() == 1 => continue,
                _ if is_call && callee.is_some() && self.is_harmless_drop(side, items[0]) => {
                    continue
                }
                _ if is_message => {
                    items.retain(|item| {
                        !is_data(item.symbol)
                            && !self.name(item.symbol).starts_with("<core::fmt::Arguments")
                    });
                    format!("message {}", items.len())
                }
                _ if name.starts_with("core::ptr::drop_") => format!(
                    "{} {} {}",
                    self.label(callee.unwrap_or_default()),
                    operands(),
                    rank(&flow, pieces)
                ),
                _ if is_call && name.contains("{closure") => self.label(callee.unwrap_or_default()),
                _ if is_call => {
                    format!("{} {}", self.label(callee.unwrap_or_default()), operands())
                }
                _ if !items.is_empty() => format!("{operation} {}", items.len()),
                _ => {
                    arithmetic.extend(
                        is_arithmetic(pieces).then(|| format!("{operation} {}", operands())),
                    );
                    continue;
                }
            };
            events.insert(i, Event { label, items });
        }
        Summary { flow, events, arithmetic }
    }

    /// Whether a published crate's `Drop` frees memory, and touches nothing else
    /// outside the value, as that of a hash table does.
    fn only_frees(&self, program: &'a Program, drop: Item<'a>) -> bool {
        let (name, all) = (self.name(drop.symbol), program.reachable(vec![drop]));
        let krate =
            name[1..].trim_start_matches("__bundle__::").split("::").next().unwrap_or_default();
        let is_quiet = |item: &Item<'a>| {
            let name = self.name(item.symbol);
            match item.text.is_empty() {
                true => {
                    ["llvm.", "__rustc::", "core::", "<core::", "alloc::", "<alloc::", "rust_eh"]
                        .iter()
                        .any(|start| name.starts_with(start))
                }
                false => {
                    item.is_function() || is_data(item.symbol) || item.symbol.starts_with("vtable")
                }
            }
        };
        self.rules.published.contains(&krate)
            && all.iter().any(|item| item.symbol.ends_with("__rust_dealloc"))
            && all.iter().all(is_quiet)
    }

    /// Whether a function drops something, and nobody can tell when.
    fn is_harmless_drop(&self, side: usize, function: Item<'a>) -> bool {
        let name = self.name(function.symbol);
        if !name.starts_with("core::ptr::drop_") && !name.ends_with("::drop::Drop>::drop") {
            return false;
        }
        if let Some(&known) = self.harmless.borrow().get(&function) {
            return known;
        }
        let program = self.programs[side];
        let calls_any = |wanted: &dyn Fn(Item<'a>) -> bool| {
            program.reachable(program.roots()).into_iter().any(wanted)
        };
        let counts_references = || {
            calls_any(&|item| {
                let name = self.name(item.symbol);
                ["<alloc::rc::", "<alloc::sync::"].iter().any(|start| name.starts_with(start))
                    && [
                        "_count",
                        "::try_unwrap",
                        "::get_mut",
                        "::make_mut",
                        "::upgrade",
                        "::into_inner",
                    ]
                    .iter()
                    .any(|end| name.ends_with(end))
            })
        };
        let is_drop = |item: Item<'a>| self.name(item.symbol).ends_with("::drop::Drop>::drop");
        let has_own_drop = || {
            self.programs[0]
                .reachable(self.programs[0].roots())
                .into_iter()
                .any(|item| is_drop(item) && self.is_own(item))
        };
        // A later edition only ever lets go of a lock or a borrow sooner.
        let may_hold_longer = self.rules.editions.iter().any(|&own| own > self.rules.edition);
        let mut drops = program.reachable(vec![function]).into_iter().filter(|&item| is_drop(item));
        let harmless = drops.all(|item| {
            let (name, is_own) = (self.name(item.symbol), self.is_own(item));
            let is = |starts: &[&str]| starts.iter().any(|start| name[1..].starts_with(start));
            if is(&["alloc::boxed::Box<dyn core::error::Error", "std::io::error::"])
                || self.only_frees(program, item)
            {
                true
            } else if is_own || name.contains("<dyn ") && has_own_drop() {
                false
            } else if is(&["alloc::rc::", "alloc::sync::"]) {
                !counts_references()
            } else if is(&["core::cell::", "std::sync::"]) {
                !may_hold_longer
            } else {
                is(&["alloc::", "core::", "hashbrown::", "<alloc::"])
            }
        });
        self.harmless.borrow_mut().insert(function, harmless);
        harmless
    }
}

impl Summary<'_> {
    /// The events that can come right after some instructions, by label.
    fn next_events(&self, last: &[usize]) -> BTreeMap<&str, Vec<usize>> {
        let mut pending = Vec::from_iter(last.iter().flat_map(|&i| self.flow.next(i)).rev());
        let (mut seen, mut found) = (FxHashSet::default(), BTreeMap::<_, Vec<_>>::new());
        while let Some(i) = pending.pop() {
            match self.events.get(&i) {
                _ if !seen.insert(i) => {}
                Some(event) => found.entry(&*event.label).or_default().push(i),
                None => pending.extend(self.flow.next(i).into_iter().rev()),
            }
        }
        found
    }
}

/// How many of the temporaries that one function drops are declared before this one.
fn rank(flow: &Flow, drop: &[Piece]) -> usize {
    let number = |pieces: &[Piece]| {
        pieces.iter().find_map(|piece| match piece {
            Piece::Local(name) => name.strip_prefix('_')?.parse::<u32>().ok(),
            _ => None,
        })
    };
    let drops = flow
        .instructions
        .iter()
        .skip(1)
        .filter(|(_, other)| line::callee(other) == line::callee(drop));
    BTreeSet::from_iter(
        drops.filter_map(|(_, other)| number(other)).filter(|&other| Some(other) < number(drop)),
    )
    .len()
}

/// For each value that is only read out of another, that other. A variable that is
/// set once is its value, since only one edition may need it in memory.
fn sources<'a>(flow: &Flow<'a>) -> FxHashMap<&'a str, &'a str> {
    let (mut sources, mut variables, mut changing) =
        (FxHashMap::default(), FxHashSet::default(), Vec::new());
    for (_, pieces) in &flow.instructions {
        let mut locals = pieces.windows(2).filter_map(|pair| match pair {
            [Piece::Other("inbounds" | "nuw" | "load" | "getelementptr"), _] => None,
            [_, Piece::Local(name)] => Some(*name),
            _ => None,
        });
        match (line::operation(pieces), pieces.first(), locals.next(), locals.next()) {
            (
                "load" | "getelementptr" | "extractvalue" | "trunc" | "zext",
                Some(&Piece::Local(value)),
                Some(source),
                _,
            ) => _ = sources.insert(value, source),
            ("store", _, Some(value), Some(variable)) if variables.contains(variable) => {
                changing.extend(sources.insert(variable, value).map(|_| variable))
            }
            ("store", _, Some(variable), None) if variables.contains(variable) => {
                changing.push(variable)
            }
            ("alloca", Some(&Piece::Local(variable)), ..) => _ = variables.insert(variable),
            _ => {}
        }
    }
    sources.retain(|variable, _| !changing.contains(variable));
    sources
}

/// An instruction's constants, and the variables that its other operands come from.
/// Temporaries have no name that both editions would agree on.
fn operands<'a>(
    pieces: &[Piece<'a>],
    sources: &FxHashMap<&'a str, &'a str>,
    is_call: bool,
) -> Vec<&'a str> {
    let start = pieces
        .iter()
        .position(|piece| *piece == Piece::Other(if is_call { "(" } else { "=" }))
        .map_or(0, |at| at + 1);
    let end = pieces
        .iter()
        .position(|piece| *piece == Piece::Other("label"))
        .filter(|_| is_call)
        .map_or(pieces.len(), |at| at - 1);
    let each = (start..end).filter_map(|i| {
        match (pieces[i], i.checked_sub(1).map(|before| pieces[before])) {
            (_, Some(Piece::Other("align" | "label" | "[" | "(")))
                if is_call && !matches!(pieces[i], Piece::Local(_)) =>
            {
                None
            }
            (Piece::Local(_), Some(Piece::Other("label"))) => None,
            (Piece::Local(name), _) => {
                let chain =
                    std::iter::successors(Some(name), |name| sources.get(name).copied()).take(99);
                let names = chain.filter_map(|name| name.split('.').next()).map(|name| {
                    name.trim_matches('"').trim_end_matches(|c: char| c.is_ascii_digit())
                });
                names.filter(|name| !matches!(*name, "" | "_")).last().or(Some("%"))
            }
            (Piece::Other(text), _)
                if !is_call
                    || text.starts_with(|c: char| c.is_ascii_digit() || c == '-')
                    || matches!(text, "true" | "false") =>
            {
                Some(text)
            }
            _ => None,
        }
    });
    each.collect()
}

/// Whether an instruction computes, tests or stores a number. The flags and the
/// tests of variants that decide what is left to drop are not counted.
fn is_arithmetic(pieces: &[Piece]) -> bool {
    match (line::operation(pieces), pieces) {
        ("store", [_, Piece::Other("i8"), Piece::Other("0" | "1"), _, Piece::Local(to), ..]) => !to.starts_with('_') || *to == "_0",
        ("store", [_, _, Piece::Other(value), ..]) => value.starts_with(|c: char| c.is_ascii_digit() || c == '-'),
        ("icmp", [.., Piece::Other("0" | "1")]) => !pieces.contains(&Piece::Other("eq")),
        (operation, _) => "add sub mul udiv sdiv urem srem and or xor shl lshr ashr fadd fsub fmul fdiv frem fneg icmp fcmp".split(' ').any(|name| name == operation),
    }
}
