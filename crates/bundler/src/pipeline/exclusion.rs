//! Which crates the bundle leaves to the judge.

use super::Request;
use crate::cargo::package::Source;
use crate::cargo::Build;
use crate::judges::{Judge, Offer};
use crate::syntax::CrateId;
use anyhow::{bail, Result};
use cargo_metadata::semver::Version;
use std::collections::BTreeSet;

/// Whether a name on the command line means a crate: as its package, as its
/// library, or as some crate has renamed it.
pub fn is_called(build: &Build, id: CrateId, name: &str) -> bool {
    let name = name.replace('-', "_");
    let is_renamed = || build.ids().any(|user| build[user].dependencies.get(&name) == Some(&id));
    id != CrateId::PROGRAM
        && (build[id].package.name.replace('-', "_") == name
            || build[id].name == name
            || is_renamed())
}

/// The excluded crates, and those that only these depend on.
pub fn run(request: &Request, warnings: &mut Vec<String>) -> Result<BTreeSet<CrateId>> {
    let (build, judge) = (request.build, request.judge);
    let (mut inlined, mut done) = (vec![CrateId::PROGRAM], 0);
    while let Some(&user) = inlined.get(done) {
        for &id in build[user].dependencies.values() {
            let package = &build[id].package.name;
            let is_named = request.exclude.iter().any(|name| is_called(build, id, name));
            let offer = judge.and_then(|judge| Some((judge, judge.offer(package)?)));
            let obstacle = offer
                .as_ref()
                .filter(|_| is_named || request.judge_crates)
                .map(|(judge, offer)| obstacle(build, user, id, judge, offer));
            let is_excluded = is_named || obstacle == Some(None);
            match (obstacle, judge) {
                (Some(Some(reason)), _) if is_named => {
                    bail!("cannot exclude `{package}`: {reason}")
                }
                (Some(Some(reason)), _) => {
                    warnings.push(format!("`{package}` is inlined: {reason}"))
                }
                (None, Some(judge)) if is_named => {
                    warnings.push(format!("{} is not known to have `{package}`", judge.name))
                }
                _ => {}
            }
            inlined.extend((!is_excluded && !inlined.contains(&id)).then_some(id));
        }
        done += 1;
    }
    warnings.dedup();
    Ok(build.ids().filter(|id| !inlined.contains(id)).collect())
}

/// Why the judge's crate cannot stand in for the one that `user` depends on.
fn obstacle(
    build: &Build,
    user: CrateId,
    id: CrateId,
    judge: &Judge,
    offer: &Offer,
) -> Option<String> {
    let (package, name) = (&build[id].package, judge.name);
    let padded = [offer.version, &format!("{}.0", offer.version)].map(str::parse::<Version>);
    let theirs = padded.into_iter().flatten().next()?;
    let series =
        |version: &Version| (version.major, if version.major == 0 { version.minor } else { 0 });
    if series(&theirs) != series(&package.version) {
        return Some(format!(
            "{name} has version {}, and the build has {}",
            offer.version, package.version
        ));
    }
    if package.source != Source::Registry {
        return Some(format!("{name} has the published one, and the build has another"));
    }

    let table = &package.manifest()?.features;
    let (mut offered, mut done) = ([&offer.features[..], &["default"]].concat(), 0);
    while let Some(&feature) = offered.get(done) {
        let implied =
            table.get(feature).into_iter().flatten().filter_map(|more| more.split('/').next());
        offered.extend(Vec::from_iter(implied.filter(|more| !offered.contains(more))));
        done += 1;
    }
    // Only the user's requests count. What the judge's other crates need, they turn on.
    let requirements = build[user].package.requirements();
    let lines = Vec::from_iter(requirements.iter().filter(|line| line.package() == package.name));
    let own_table = &build[user].package.manifest()?.features;
    let through_own =
        build[user].features.iter().filter_map(|own| own_table.get(own)).flatten().filter_map(
            |more| {
                let (key, feature) = more.split_once('/')?;
                lines.iter().any(|line| line.key == key.trim_end_matches('?')).then_some(feature)
            },
        );
    let mut asked = lines
        .iter()
        .flat_map(|line| line.details.req_features())
        .map(String::as_str)
        .chain(through_own);
    let missing = asked.find(|feature| {
        !offered.contains(feature) && build[id].features.iter().any(|on| on == feature)
    })?;
    Some(format!("{name} has it without the feature `{missing}`"))
}
