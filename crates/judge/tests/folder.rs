//! Which files of a folder make cases, and in what order.

use judge::cases::from_folder;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use tempfile::TempDir;

/// Each file holds its own name.
fn folder(names: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in names.split(' ') {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, name).unwrap();
    }
    folder
}

/// `INPUT=ANSWER` for each case or `!NAME` if it is broken, then `?ANSWER` for each stray.
fn read(folder: &Path) -> String {
    let (cases, strays) = from_folder(folder).unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    let cases = cases.iter().map(|case| match case.load() {
        Ok(input) => text(input.bytes) + "=" + &text(input.answer.unwrap_or_default()),
        Err(_) => format!("!{}", case.name),
    });
    let strays =
        strays.iter().map(|path| format!("?{}", path.strip_prefix(folder).unwrap().display()));
    Vec::from_iter(cases.chain(strays)).join(" ")
}

#[test]
fn every_usual_layout_is_read_in_any_letter_case() {
    for cases in [
        "sample-2.in=sample-2.out sample-10.in=sample-10.out v1.2.in=v1.2.out",
        "sample/1.in=sample/1.ans secret/1.in=secret/1.ans secret/g2/1.in= secret/g10/1.in=",
        "01=01.a 2=2.a 03= 010=010.a big=big.a",
        "in/a=out/a in/b.txt=out/b.txt in/c.in=out/c.out in/d.in=out/d.in in/out.txt=out/out.txt",
        "input.txt=output.txt input1.txt=output1.txt input2.txt= input10.txt=output10.txt inputA.txt=",
        "in_1.txt=out_1.txt input/input00.txt=output/output00.txt",
        "a.IN=A.Out B.in=b.ANS c/IN/1.TXT=c/Out/1.txt Input1.TXT=OUTPUT1.txt",
        "A.in=A.out a.in=a.out",
    ] {
        let names = Vec::from_iter(cases.split([' ', '=']).filter(|name| !name.is_empty()));
        assert_eq!(read(folder(&names.join(" ")).path()), cases);
    }
}

#[test]
fn other_files_are_skipped_and_an_answer_without_input_is_named() {
    let junk = "._1.in .git/2.in 1.desc info.txt testdata.yaml Makefile main.cpp a a.out libm.a";
    assert_eq!(
        read(folder(&format!("1.in 1.ans 2.ans 3.a {junk}")).path()),
        "1.in=1.ans ?2.ans ?3.a"
    );
}

#[test]
fn of_two_answers_the_one_used_is_named_if_they_disagree() {
    let folder = folder("1.in 1.out 1.ans");
    let note = || from_folder(folder.path()).unwrap().0[0].load().unwrap().note;
    assert_eq!(read(folder.path()), "1.in=1.ans");
    assert!(note().unwrap().contains("1.ans\" as the answer"));
    fs::write(folder.path().join("1.out"), "1.ans\r\n").unwrap();
    assert_eq!(note(), None);
}

#[test]
fn links_are_followed_and_what_cannot_be_read_is_a_broken_case() {
    let folder = folder("1.in 3.in 4.in/x.y");
    for (link, target) in
        [("2.in", "gone"), ("3.out", "gone"), ("5.in", "1.in"), ("loop", "."), (".#1.in", "gone")]
    {
        symlink(target, folder.path().join(link)).unwrap();
    }
    assert_eq!(read(folder.path()), "1.in= !2 !3 !4 1.in=");
}
