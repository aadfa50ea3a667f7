//! Settles `cfg`, `cfg_attr` and `cfg!` with each crate's own options.
//!
//! A predicate that is known becomes `all()` or `any()`, the oldest spellings of
//! true and false. That is right even inside a macro, where nobody can say how
//! far the attribute reaches; the next pass removes what it can see is off.

use super::{builtins, Unit};
use crate::predicate::{self, Predicate, Predicate::Known};
use crate::source::Edits;
use anyhow::Result;
use std::ops::Range;

pub fn run(unit: &Unit, edits: &mut Edits) -> Result<()> {
    let t = unit.tokens();
    let mut settled = 0;
    for i in t.all() {
        if i < settled || !matches!(&t[i], "#" | "cfg") && !is_option(unit, i) {
            continue;
        }
        if t.in_matcher(i) || t.in_stringify(i) {
            continue;
        }
        if let Some(open) = t.attribute(i) {
            if matches!(&t[open + 1], "cfg" | "cfg_attr") && &t[open + 2] == "(" {
                settled = t.partner(open);
                let bytes = t.bytes(i, settled);
                let style = t.spelling(i..open);
                let kept = settle(unit, t.inside(open));
                let kept = kept.iter().map(|meta| format!("{style}[{meta}]"));
                match Vec::from_iter(kept).join(" ") {
                    kept if kept.is_empty() => edits.remove(t.text, bytes),
                    kept => edits.replace(bytes, kept),
                }
            }
        } else if let Some(open) = builtins::call(unit, i) {
            settled = t.partner(open);
            let bytes = t.bytes(builtins::path_start(t, i), settled);
            match reduce(unit, t.arguments(open).pop().unwrap_or_default()) {
                Known(value) => edits.replace(bytes, value.to_string()),
                open => edits.replace(bytes, format!("cfg!({open})")),
            }
        } else if is_option(unit, i) {
            settled = i + if &t[i + 1] == "=" { 3 } else { 1 };
            let value = reduce(unit, i..settled);
            edits.replace(t.bytes(i, settled - 1), value.to_string());
        }
    }
    Ok(())
}

/// The attributes that one attribute comes to, without their brackets.
fn settle(unit: &Unit, meta: Range<usize>) -> Vec<String> {
    let t = unit.tokens();
    match (&t[meta.start], &t.arguments(meta.start + 1)[..]) {
        ("cfg", [condition]) => match reduce(unit, condition.clone()) {
            // A macro such as `cfg_if!` may insist on finding the attribute.
            Known(true) if !is_argument(unit, meta.start) => Vec::new(),
            condition => vec![format!("cfg({condition})")],
        },
        ("cfg_attr", [condition, rest @ ..]) => {
            let rest = rest.iter().flat_map(|meta| settle(unit, meta.clone()));
            let rest: Vec<String> = rest.collect();
            match reduce(unit, condition.clone()) {
                Known(false) => Vec::new(),
                Known(true) if !rest.iter().any(|meta| meta.starts_with('$')) => rest,
                open => vec![format!("cfg_attr({open}, {})", rest.join(", "))],
            }
        }
        _ => vec![t.spelling(meta).to_owned()],
    }
}

fn reduce(unit: &Unit, at: Range<usize>) -> Predicate {
    let t = unit.tokens();
    unit.meaning(at.start, |host| {
        let cfg = &unit.program.crates[host].cfg;
        let reduced = predicate::in_crate(t, at.clone(), cfg);
        let has_features = cfg.iter().any(|option| option.starts_with("feature="));
        if has_features && reduced.to_string().replace("target_feature", "").contains("feature") {
            unit.doubt(at.start, "cannot tell which feature this macro tests");
        }
        reduced
    })
}

fn is_argument(unit: &Unit, i: usize) -> bool {
    unit.tokens().calls_around(i).next().is_some()
}

/// Whether `i` starts one of the crate's options, handed bare to a macro that
/// makes a `cfg` of it, as in `only_if!(feature = "fast", …)`.
fn is_option(unit: &Unit, i: usize) -> bool {
    let t = unit.tokens();
    let option = match &t[i + 1] {
        "=" => format!("{}={}", &t[i], &t[i + 2]),
        "," | ")" | "=>" | ";" => t[i].to_owned(),
        _ => return false,
    };
    let configures = |name| unit.program.macros.configuring.contains(name);
    unit.krate.cfg.contains(&option) && t.calls_around(i).any(configures)
}
