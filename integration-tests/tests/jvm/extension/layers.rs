//! Holds the extension's packages to their layers.

use std::fs;

use ares_integration_tests::repository;
use regex_lite::Regex;

/// Each package under `internal` may use those before it, and no other. The public package comes after them all.
const LAYERS: &[&str] = &["agent", "jvm", "failures", "terms", "programs", "runs", "platform", "junit4"];

#[test]
fn no_package_uses_one_after_it() {
    let internal = repository().join("java-shim/junit/src/main/java/io/github/aresagent/internal");
    let comments_and_texts = Regex::new(r#"(?s:/\*.*?\*/)|//.*|'(\\.|.)'|"(\\.|[^"\\\n])*""#).unwrap();
    let names = Regex::new(r"io\.github\.aresagent\.(?:internal\.)?(\w+)").unwrap();
    let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    let mut uses = 0;
    for package in fs::read_dir(internal).unwrap().map(Result::unwrap) {
        let own = rank(&package.file_name().to_string_lossy()).unwrap_or_else(|| panic!("{package:?} is in no layer"));
        for file in fs::read_dir(package.path()).unwrap().map(|file| file.unwrap().path()) {
            let source = fs::read_to_string(&file).unwrap();
            for used in names.captures_iter(&comments_and_texts.replace_all(&source, "")) {
                assert!(rank(&used[1]).is_some_and(|used| used <= own), "{file:?} uses {}", &used[0]);
                uses += 1;
            }
        }
    }
    assert!(uses > 80, "only {uses} uses were found");
}
