use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use super::*;
use crate::grade::exercise::Exercise;

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn of(names: &[&str]) -> Vec<u8> {
    zip(&names.iter().map(|name| (*name, &b"x"[..])).collect::<Vec<_>>())
}

/// For each submission in this zip, its name and what is taken of it, or why nothing is.
fn taken([sources, resources]: [&str; 2], zip: &[u8]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("ada.zip");
    fs::write(&file, zip).unwrap();
    let mut exercise = Exercise::default();
    (exercise.main.sources, exercise.main.resources) = (vec![sources.into()], vec![resources.into()]);
    let show = |it: Submission| match it.read().and_then(|content| content.select(&exercise)) {
        Ok(selected) => {
            selected.files.keys().fold(format!("{}:", it.name), |all, it| format!("{all} {}", it.display()))
        }
        Err(refusal) => format!("{}: {refusal}", it.name),
    };
    Submission::all(&[file]).unwrap().into_iter().map(show).collect()
}

const MAVEN: [&str; 2] = ["src/main/java", "src/main/resources"];
const ARTEMIS: [&str; 2] = ["assignment/src", "assignment/resources"];
const PLAIN: [&str; 2] = ["src", "src"];

#[test]
fn finds_the_sources_in_any_layout() {
    let layouts: [&[&str]; 8] = [
        &["src/a/A.java", "test/a/T.java", "pom.xml", "policy.yaml", "src/a/B.class", "backup/src/a/A.java"],
        &["p/src/main/java/a/A.java", "p/src/test/java/a/T.java", "p/build.gradle", "__MACOSX/p/src/a/._A.java"],
        &["assignment/src/a/A.java", "test/a/T.java"],
        &["x/y/src/a/A.java", "x/y/src/test/java/T.java"],
        &["a/A.java", "policy.yaml", "test/T.java"],
        &["p\\src\\a\\A.java"],
        &["./src/a/A.java"],
        &["src/a/A.java", "old/src/main/java/a/B.java"],
    ];
    for exercise in [MAVEN, ARTEMIS, PLAIN] {
        for layout in layouts {
            assert_eq!(taken(exercise, &of(layout)), [format!("ada: {}/a/A.java", exercise[0])], "{layout:?}");
        }
    }
}

#[test]
fn takes_resources_along() {
    let expected = ["ada: assignment/resources/a.zip assignment/src/A.java"];
    assert_eq!(taken(ARTEMIS, &of(&["src/A.java", "resources/a.zip"])), expected);
    assert_eq!(taken(ARTEMIS, &of(&["src/main/java/A.java", "src/main/resources/a.zip"])), expected);
}

#[test]
fn splits_the_exports_of_artemis_and_moodle() {
    let repository = &of(&["src/A.java", ".git/HEAD"])[..];
    let expected = ["C-ada: src/A.java", "C-bob: src/A.java", "C-eve:"];
    let zips = zip(&[("C-ada.zip", repository), ("C-bob.zip", repository), ("C-eve.zip", &of(&["README.md"]))]);
    assert_eq!(taken(PLAIN, &zips), expected);
    assert_eq!(taken(PLAIN, &of(&["C-ada/src/A.java", "C-bob/src/A.java", "C-eve/.git/HEAD"])), expected);

    let moodle = zip(&[
        ("Ada L_1_assignsubmission_file_/work.zip", repository),
        ("Ada L_1_assignsubmission_onlinetext_/onlinetext.html", b""),
        ("Bob Ü_2_assignsubmission_file_A.java", b""),
        ("Bob Ü_2_assignsubmission_file_B_2.java", b""),
        ("Eve_3_assignsubmission_file/../Ada L_1_assignsubmission_file_/B.java", b""),
        ("Joe_4_assignsubmission_file_work.zip", b"no zip"),
    ]);
    let found = taken(PLAIN, &moodle);
    assert_eq!(found[..2], ["Ada L_1: src/A.java", "Bob Ü_2: src/A.java src/B_2.java"]);
    assert!(found[2].starts_with("Eve_3: The path") && found[3].starts_with("Joe_4: The zip cannot"), "{found:?}");
}

#[test]
fn refuses_what_climbs_lies_or_is_too_much() {
    let many: Vec<String> = (0..=10_000).map(|it| format!("src/{it}")).collect();
    let mut huge = of(&["src/A.java"]);
    let directory = huge.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    huge[directory + 24..][..4].copy_from_slice(&(101_u32 << 20).to_le_bytes());
    let cases = [
        (of(&["src/A.java", "src/../../x"]), "leads out"),
        (of(&["src/A.java", "/etc/x"]), "leads out"),
        (of(&["src/A.java", "..\\x"]), "leads out"),
        (zip(&[("inner.zip", &of(&["../x"]))]), "leads out"),
        (of(&["src/a", "src/a/A.java"]), "cannot be that of a file"),
        (of(&["src/a/A.java", "src/a"]), "cannot be that of a file"),
        (of(&many.iter().map(String::as_str).collect::<Vec<_>>()), "more than 10000 files"),
        (huge, "larger than 100 MB"),
        (of(&["p/q/a/src/A.java", "p/q/b/src/A.java"]), "several projects: p/q/a and p/q/b"),
    ];
    for (zip, why) in cases {
        let found = taken(PLAIN, &zip);
        assert!(found.len() == 1 && found[0].contains(why), "{why}: {found:?}");
    }
}

#[test]
fn names_are_unique_and_harmless() {
    let parts = ["a/ada", "b/Ada.ZIP", "c/ada", "\u{1b}[2J"].map(|it| Part::OnDisk(it.into()));
    let names: Vec<_> = by_student(parts.into()).into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["ada", "Ada (2)", "ada (3)", "\\u{1b}[2J"]);
}
