//! What to try when a bundle fails. Each piece of advice has been tried, and works.

use crate::pipeline::{self, Request};
use crate::syntax::CrateId;
use std::collections::BTreeSet;

/// A line that names the options under which the program bundles.
pub fn find(request: &Request, is_too_large: bool) -> Option<String> {
    let build = request.build;
    let mut choices = Vec::new();
    let has_crates = request.judge.is_some_and(|judge| {
        build.ids().skip(1).any(|id| judge.offer(&build[id].package.name).is_some())
    });
    if has_crates && !request.judge_crates {
        choices
            .push(("--judge-crates".to_owned(), Request { judge_crates: true, ..request.clone() }));
    }
    if is_too_large && !request.minify {
        choices.push(("--minify".into(), Request { minify: true, ..request.clone() }));
    }
    if !is_too_large {
        let editions = BTreeSet::from_iter(build.ids().map(|id| build[id].edition.max(2018)));
        let is_offered = |edition: &u16| {
            request
                .judge
                .is_none_or(|judge| judge.editions.is_empty() || judge.editions.contains(edition))
        };
        for edition in editions
            .into_iter()
            .rev()
            .filter(is_offered)
            .filter(|&edition| edition != request.edition)
        {
            choices.push((format!("--edition {edition}"), Request { edition, ..request.clone() }));
        }
    }
    if request.judge.is_none() {
        let used = build
            .ids()
            .filter(|&id| !build[id].is_foreign())
            .flat_map(|id| build[id].dependencies.values());
        let published = BTreeSet::from_iter(
            used.filter(|&&id: &&CrateId| build[id].is_foreign())
                .map(|&id| build[id].package.name.clone()),
        );
        let exclude = Vec::from_iter(published);
        if !exclude.iter().all(|name| request.exclude.contains(name)) {
            choices.push((
                format!("--exclude {}, if the judge has that", exclude.join(",")),
                Request { exclude, ..request.clone() },
            ));
        }
    }
    choices.retain(|(_, other)| pipeline::run(other).is_ok_and(|bundle| other.fits(bundle.size())));
    let options = Vec::from_iter(choices.into_iter().map(|choice| choice.0));
    (!options.is_empty()).then(|| format!("It bundles if you try {}", options.join(", or ")))
}
