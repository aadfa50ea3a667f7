//! Other people's crates: leaving them to the judge, their notices and their systems.

use crate::project::{stderr, success, Project};

const MIT: &str = "Permission is hereby granted, free of charge, to any person. No warranty.";

/// `lib` stands in for a published crate, through `[patch]`.
fn patched(licence: &str, library: &str) -> Project {
    let manifest = "dependencies.itoa = '1'\npatch.crates-io.itoa.path = 'lib'";
    let project = Project::single(manifest, "fn main() { println!(\"{}\", itoa::N) }");
    project.write(
        "lib/Cargo.toml",
        &format!("package = {{ name = 'itoa', version = '1.99.0', license = '{licence}' }}"),
    );
    project.write("lib/src/lib.rs", &format!("{library}\npub const N: u8 = 1;"));
    project
}

#[test]
fn a_notice_is_found_or_missed_aloud() {
    let project = patched("MIT", "");
    assert!(stderr(&project.bundle(&[]))
        .contains("warning: found no licence file or copyright notice for crate `itoa`"));
    project.write("lib/src/lib.rs", "// Copyright 2026 The Header\npub const N: u8 = 1;");
    let bundle = project.faithful_bundle(&["--minify"]);
    assert!(bundle.contains("// Copyright 2026 The Header") && bundle.contains("// Permission is"));

    project.write(".git/HEAD", "");
    project.write("LICENSE", &format!("Copyright 2026 The Repository\n\n{MIT}"));
    assert!(project.faithful_bundle(&["--minify"]).contains("// Copyright 2026 The Repository"));
}

#[test]
fn a_licence_may_ask_for_no_notice() {
    let project = patched("Unlicense/MIT", "");
    project.write("lib/LICENSE", MIT);
    assert!(!project.faithful_bundle(&[]).contains("Permission"));
}

#[test]
fn an_excluded_crate_keeps_its_macros_also_in_a_library() {
    let project = Project::new(include_str!("cases/procedural.txt"));
    let output = project.bundle(&["--stdout", "--exclude", "lib"]);
    assert!(stderr(&output).contains("same program as the Cargo build; needs lib"));
    assert!(success(output).contains("#[lib::announced]"));

    let project = Project::new(include_str!("cases/editions.txt"));
    let bundle = success(project.bundle(&["--stdout", "--exclude", "e18"]));
    project.write("src/main.rs", &bundle);
    assert!(bundle.contains("two!()") && !bundle.contains("mod e18"));
    assert!(project.cargo_run(&[]).contains("after the closure"));
}

#[test]
fn codeforces_compiles_on_windows() {
    let manifest = "target.'cfg(unix)'.dependencies.sys.path = 'sys'";
    let project = Project::single(manifest, "fn main() {\n    sys::call();\n}");
    project.write("sys/Cargo.toml", "package.name = 'sys'");
    project.write("sys/src/lib.rs", "pub fn call() {}");
    project.refuses(&["--judge", "codeforces"], &["src/main.rs:2", "Windows", "`sys::call`"]);
    success(project.bundle(&["--judge", "kattis"]));

    project.write("src/main.rs", "fn main() {\n    #[cfg(unix)]\n    sys::call();\n}");
    success(project.bundle(&["--judge", "codeforces"]));
    project
        .write("src/main.rs", "use std::os::unix::process::parent_id;\nfn main() { parent_id(); }");
    project.refuses(&["--judge", "codeforces"], &["src/main.rs:1", "Windows"]);
}
