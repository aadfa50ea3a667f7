//! From a checked Cargo build to the text of its bundle.
//!
//! Invariant: a text within the judge's limit has been compiled, and has been compared
//! with the Cargo build unless it says that it could not be.
//!
//! `exclusion` decides which crates the judge supplies. `evidence` builds the program
//! under each option that a judge may set, and learns from the IR what runs. `attempt`
//! then prunes, flattens and prints, for `check` to judge, with less pruning each time it fails.

mod attempt;
mod check;
mod evidence;
pub mod exclusion;

use crate::cargo::cache::Cache;
use crate::cargo::rustc::Rustc;
use crate::cargo::Build;
use crate::emit::Text;
use crate::judges::Judge;
use crate::prune::{Hints, Level};
use anyhow::{anyhow, bail, Result};
use attempt::{Attempt, Failure};
use evidence::Evidence;
use std::path::Path;

/// How often the errors of one level are learnt from, before the next is tried.
const REPAIRS: usize = 6;

#[derive(Clone)]
pub struct Request<'a> {
    pub name: &'a str,
    pub build: &'a Build,
    pub cache: &'a Cache,
    /// The workspace's folder.
    pub root: &'a Path,
    pub judge: Option<&'static Judge>,
    pub edition: u16,
    pub minify: bool,
    pub exclude: Vec<String>,
    pub judge_crates: bool,
    /// Another compiler that must accept the result.
    pub checker: Option<&'a Rustc>,
    /// Shows the current step.
    pub step: &'a dyn Fn(&str),
}

impl Request<'_> {
    /// Whether the judge, if there is one, takes a file of this many bytes.
    pub fn fits(&self, size: usize) -> bool {
        self.judge.is_none_or(|judge| size <= judge.limit)
    }
}

pub struct Bundle {
    /// The title, and the lints that are allowed.
    head: String,
    pub body: Text,
    /// Whether it was compared with the Cargo build.
    pub is_checked: bool,
    /// The crates that it leaves to the judge.
    pub outside: Vec<String>,
    pub warnings: Vec<String>,
}

impl Bundle {
    pub fn size(&self) -> usize {
        self.head.len() + self.body.text.len()
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.head, self.body.text)
    }
}

pub fn run(request: &Request) -> Result<Bundle> {
    let mut warnings = Vec::new();
    let excluded = exclusion::run(request, &mut warnings)?;
    let mut evidence = Evidence::gather(request, &excluded, &mut warnings)?;
    let (mut failures, mut hints) = (Vec::new(), Hints::default());
    let mut levels = vec![Level::Everything, Level::ByName, Level::AllImpls, Level::Bold];
    while let Some(mut level) = levels.pop() {
        if evidence.unreadable.is_some() {
            level = Level::ByName;
            levels.clear();
        }

        for _ in 0..REPAIRS {
            match attempt(request, &evidence, &mut hints, level) {
                // What made it prune less tells the user more than the size does.
                Ok(bundle)
                    if level > Level::Bold
                        && !failures.is_empty()
                        && !request.fits(bundle.size()) =>
                {
                    let message = most_telling(failures);
                    bail!("{message}\nWith less pruning, it is over the judge's limit.");
                }
                Ok(mut bundle) => {
                    bundle.warnings.splice(..0, warnings);
                    return Ok(bundle);
                }
                Err(Failure::Final(error)) => return Err(error),
                Err(Failure::Unreadable(reason)) => {
                    evidence.unreadable = Some(reason);
                    levels.push(level);
                    break;
                }
                Err(Failure::Differs(message)) => {
                    failures.push((0, message));
                    break;
                }
                Err(Failure::Rejected { message, is_news }) => {
                    failures.push((1 + usize::from(level != Level::ByName), message));
                    if !is_news {
                        break;
                    }
                }
            }
        }
    }
    Err(anyhow!(most_telling(failures)))
}

/// The last message of the lowest rank, which is the one that pruning had least part in.
fn most_telling(failures: Vec<(usize, String)>) -> String {
    failures.into_iter().rev().min_by_key(|failure| failure.0).unwrap_or_default().1
}

/// Tries short names if they are needed, and settles for long ones if only those work.
fn attempt(
    request: &Request,
    evidence: &Evidence,
    hints: &mut Hints,
    level: Level,
) -> Result<Bundle, Failure> {
    let mut short = Attempt::new(request, evidence, hints, level);
    match short.run(hints, true) {
        Err(Failure::Rejected { is_news: false, .. } | Failure::Differs(_))
            if !short.originals.is_empty() =>
        {
            Attempt::new(request, evidence, hints, level).run(hints, false)
        }
        outcome => outcome,
    }
}
