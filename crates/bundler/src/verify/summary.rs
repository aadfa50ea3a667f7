//! Reduces a function to what no edition changes: its calls in order, and its arithmetic.

use super::compare::{is_data, Pair, Walk};
use super::messages::{classify, Callee, Flow};
use crate::ir::line::{self, Piece};
use crate::ir::Item;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

/// A call, a use of a global, or the end.
pub struct Event<'a> {
    label: String,
    /// What it names, to be compared in turn.
    pub items: Vec<Item<'a>>,
}

pub struct Summary<'a> {
    pub flow: Flow<'a>,
    pub events: FxHashMap<usize, Event<'a>>,
    pub arithmetic: BTreeSet<String>,
}

impl<'a> Walk<'a> {
    /// The variable that a value is named after, as the source has it: `x` for `%x.1` or `%x2`.
    fn variable(&self, side: usize, value: &str) -> String {
        let name = value
            .split('.')
            .next()
            .unwrap_or(value)
            .trim_matches('"')
            .trim_end_matches(char::is_numeric);
        let name = if side == 1 { self.unshortened(name) } else { name.into() };
        name.trim_end_matches(char::is_numeric).into()
    }

    /// Those that both functions name. One that a closure captures may have a name
    /// in only one edition.
    fn shared_variables(&self, pair: Pair<'a>) -> BTreeSet<String> {
        let [ours, theirs] = [0, 1].map(|side| {
            let pieces = pair[side].text.lines().flat_map(line::pieces);
            BTreeSet::from_iter(pieces.filter_map(|piece| match piece {
                Piece::Local(value) => Some(self.variable(side, value)),
                _ => None,
            }))
        });
        ours.intersection(&theirs)
            .filter(|name| !matches!(name.as_str(), "" | "_"))
            .cloned()
            .collect()
    }

    pub fn summarise(&self, pair: Pair<'a>) -> [Summary<'a>; 2] {
        let shared = self.shared_variables(pair);
        [0, 1].map(|side| self.summary(side, pair[side], &shared))
    }

    fn summary(&self, side: usize, function: Item<'a>, shared: &BTreeSet<String>) -> Summary<'a> {
        let flow = Flow::new(function.text);
        let class = |symbol| classify(&self.name(symbol));
        let sources = sources(&flow);
        let origin = |value: &'a str| {
            let chain = successors(Some(value), |value| sources.get(value).copied()).take(99);
            let names = chain.map(|value| self.variable(side, value));
            names.filter(|name| shared.contains(name)).last().unwrap_or("%".into())
        };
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
            let operands = || operands(pieces, is_call, origin).join(" ");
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
}

impl Summary<'_> {
    /// The events that can come right after some instructions, by label.
    pub fn next_events(&self, last: &[usize]) -> BTreeMap<&str, Vec<usize>> {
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
    is_call: bool,
    origin: impl Fn(&'a str) -> String,
) -> Vec<String> {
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
            (Piece::Local(value), _) => Some(origin(value)),
            (Piece::Other(text), _)
                if !is_call
                    || text.starts_with(|c: char| c.is_ascii_digit() || c == '-')
                    || matches!(text, "true" | "false") =>
            {
                Some(text.into())
            }
            _ => None,
        }
    });
    each.collect()
}

/// Whether an instruction computes, tests or stores a number. The flags and the
/// tests of variants that decide what is left to drop are not counted.
fn is_arithmetic(pieces: &[Piece]) -> bool {
    const OPERATIONS: &str = "add sub mul udiv sdiv urem srem and or xor shl lshr ashr \
        fadd fsub fmul fdiv frem fneg icmp fcmp";
    use Piece::{Local, Other};
    match (line::operation(pieces), pieces) {
        ("store", [_, Other("i8"), Other("0" | "1"), _, Local(to), ..]) => {
            !to.starts_with('_') || *to == "_0"
        }
        ("store", [_, _, Other(value), ..]) => {
            value.starts_with(|c: char| c.is_ascii_digit() || c == '-')
        }
        ("icmp", [.., Other("0" | "1")]) => !pieces.contains(&Other("eq")),
        (operation, _) => OPERATIONS.split(' ').any(|name| name == operation),
    }
}
