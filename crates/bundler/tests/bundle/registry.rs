//! Real crates from the registry.

use crate::project::Project;

const BIG: &str = r#"
use num_bigint::BigInt;
fn main() {
    let a: BigInt = "-123456789012345678901234567890123456789".parse().unwrap();
    let b = a.pow(3) - BigInt::from(u64::MAX);
    println!("{} {:x} {}", &a * &b, &b / &a, a < b);
}"#;

fn num_bigint(version: &str, options: &[&str]) {
    let project = Project::single(&format!("dependencies.num-bigint = {version:?}"), BIG);
    let bundle = project.faithful_bundle(options);
    assert!(bundle.len() <= 512 * 1024);
    for name in [&format!("num-bigint {version}"), "num-integer", "num-traits"] {
        assert!(bundle.contains(&format!("\n// {name}")), "no notice for {name}");
    }
    assert_eq!(bundle.matches("// Permission is hereby granted").count(), 1);
}

#[test]
fn num_bigint_0_4() {
    num_bigint("0.4", &["--edition", "2024"]);
}

#[test]
fn num_bigint_0_5() {
    num_bigint("0.5", &["--minify"]);
}

#[test]
fn itoa_is_lean_and_under_its_licence() {
    let main = r#"fn main() { println!("{}", itoa::Buffer::new().format(u64::MAX)); }"#;
    let bundle = Project::single(r#"dependencies.itoa = "1""#, main).faithful_bundle(&[]);
    let (notice, code) = bundle.split_once("\nmod itoa").unwrap();
    assert!(notice.contains("licence MIT OR Apache-2.0\n// By David Tolnay"));
    assert!(notice.ends_with("DEALINGS IN THE SOFTWARE."));
    assert!(!code.contains("//") && !code.contains("clippy"), "{code}");
}
