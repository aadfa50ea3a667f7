//! Which `cfg` options hold: for certain, on this machine, and on Windows.

use crate::cargo::Build;
use crate::judges::JUDGE_OPTIONS;
use crate::syntax::CrateId;

/// The options that the bundler builds the program with and without.
pub fn is_switch(option: &str) -> bool {
    JUDGE_OPTIONS.contains(&option) || option == "debug_assertions"
}

/// Whether an option is set by the target or by the compiler's flags.
fn is_the_judges(option: &str) -> bool {
    let name = option.split('=').next().unwrap_or(option);
    name.starts_with("target_")
        || matches!(name, "unix" | "windows" | "overflow_checks" | "panic" | "ub_checks")
        || is_switch(name)
}

/// What is known of an option in a crate, wherever the bundle is compiled.
pub fn for_certain(build: &Build, krate: CrateId, option: &str) -> Option<bool> {
    let is_here = build.host_options.contains(option);
    if build[krate].options.contains(option) || !is_the_judges(option) {
        return Some(build[krate].options.contains(option) || is_here);
    }
    // Published crates have code for dozens of systems on which no judge runs.
    let (name, value) = option.split_once('=').filter(|_| build[krate].is_foreign())?;
    let is_x86_64 = build.host_options.contains("target_arch=\"x86_64\"");
    let possible: &[&str] = match name {
        // Every judge that the bundler knows is an x86-64 machine.
        "target_arch" if build.is_for_judge && is_x86_64 => return Some(is_here),
        "target_feature" if build.is_for_judge && is_x86_64 && is_here => return Some(true),
        "target_arch" => &["x86", "x86_64", "aarch64"],
        "target_os" => &["linux", "windows"],
        "target_family" => &["unix", "windows"],
        "target_env" => &["", "gnu", "msvc"],
        "target_vendor" => &["unknown", "pc"],
        "target_pointer_width" => &["32", "64"],
        "target_endian" | "target_has_atomic" => return Some(is_here),
        _ => return None,
    };
    (!is_here && !possible.contains(&value.trim_matches('"'))).then_some(false)
}

/// What holds in the builds that the bundler makes, with and without each switch.
pub fn here(build: &Build, option: &str) -> Option<bool> {
    (!is_switch(option)).then(|| build.host_options.contains(option))
}

/// What holds for a judge that compiles on 64-bit Windows.
pub fn on_windows(option: &str) -> Option<bool> {
    let (name, value) = option.split_once('=').unwrap_or((option, ""));
    let holds = match name {
        "windows" | "ONLINE_JUDGE" => "",
        "target_os" | "target_family" => "windows",
        "target_arch" => "x86_64",
        "target_env" => "msvc",
        "target_vendor" => "pc",
        "target_pointer_width" => "64",
        "target_endian" => "little",
        "target_has_atomic" => return Some(true),
        "target_feature" => "sse2",
        _ => return Some(false),
    };
    Some(holds == value.trim_matches('"'))
}
