//! Each workspace in `cases/` prints the same from Cargo and from its bundle,
//! readable and minified. Nothing that it calls "gone" may be left.

use crate::project::Project;

fn check(project: &Project) -> String {
    let [readable, minified] = [&[][..], &["--minify"]].map(|flags| project.faithful_bundle(flags));
    assert!(minified.len() < readable.len());
    assert!(!readable.to_lowercase().contains("gone"), "{readable}");
    readable
}

macro_rules! cases {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(&Project::new(include_str!(concat!("cases/", stringify!($name), ".txt"))));
        }
    )*};
}

cases!(dependencies editions features literals macros old_program paths pruning);

#[test]
fn modules_of_every_target_are_found() {
    let bundle = check(&Project::new(include_str!("cases/modules.txt")));
    assert!(bundle.contains(r#""unix""#) && bundle.contains(r#""windows""#));
}

#[test]
fn other_targets_keep_what_they_need() {
    let project = Project::new(include_str!("cases/targets.txt"));
    let bundle = check(&project);
    assert_eq!(project.judge(&bundle, &[]), "1 3 4 5 7 true\n");
}

#[test]
fn a_readable_bundle_explains_itself() {
    let project = Project::new(include_str!("cases/comments.txt"));
    assert_eq!(check(&project), project.read("expected.rs"));
}

#[test]
fn windows_files_read_as_rustc_reads_them() {
    let main = "\u{feff}mod a;\r\nfn main() {\r\n    print!(\"{:?}\", (a::A, include_str!(\"a.rs\")));\r\n}\r\n";
    let project = Project::single("", main);
    project.write("src/a.rs", "\u{feff}// é\r\npub const A: &str = \"a\r\nb\";\r\n");
    assert!(!check(&project).contains('\r'));
}
