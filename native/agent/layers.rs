//! Holds the agent's source to its layers.

use std::fs;
use std::path::{Path, PathBuf};

/// Each module may use those before it, and no other.
const LAYERS: &[&str] = &[
    "sync",
    "log",
    "options",
    "build_tools",
    "audit",
    "watch",
    "sandboxes",
    "threads",
    "agent",
    "hooks",
    "attribution",
    "locations",
    "runs",
    "enforce",
    "guards",
    "api",
    "load",
    "events",
    "lib",
];

/// A module of the crate, one of its files, and that file's code without comments and tests.
struct Source {
    module: String,
    file: PathBuf,
    code: String,
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|entry| if entry.is_dir() { files_below(&entry) } else { vec![entry] }).collect()
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("native/agent");
    let is_test = |file: &PathBuf| ["layers.rs", "tests.rs", "coverage.rs"].iter().any(|name| file.ends_with(name));
    let source = |file: PathBuf| {
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).map(|line| format!("{line}\n")).collect();
        let module = file.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap().replace(".rs", "");
        Source { module, file, code }
    };
    files_below(&root).into_iter().filter(|file| !is_test(file)).map(source).collect()
}

/// The names that follow `start` in a path, also within braces.
fn names_after<'a>(code: &'a str, start: &'a str) -> impl Iterator<Item = &'a str> {
    let paths = code.split(start).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(|path| path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
}

#[test]
fn no_layer_uses_one_below_it() {
    let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    let mut uses = 0;
    for Source { module, file, code } in sources() {
        let own = rank(&module).unwrap_or_else(|| panic!("{module} is in no layer"));
        let is_at_top = file.ends_with(format!("agent/{module}.rs")) || file.ends_with(format!("{module}/mod.rs"));
        assert!(!code.contains(if is_at_top { "super::" } else { "super::super" }), "{file:?} must say `crate::`");
        for used in names_after(&code, "crate::") {
            assert!(rank(used).is_some_and(|used| used <= own), "{file:?} uses {used}");
            uses += 1;
        }
    }
    assert!(uses > 100, "only {uses} uses were found");
}

/// The modules whose code has `text`.
fn modules_with(text: &str) -> Vec<String> {
    let mut modules: Vec<_> = sources().into_iter().filter(|it| it.code.contains(text)).map(|it| it.module).collect();
    modules.dedup();
    modules
}

#[test]
fn only_enforce_reads_rules_records_a_denial_or_throws_one() {
    let deeds = [".decide", ".rules()", "audit.record(", ".note_denial(", "throw_security_exception", "throw_instead"];
    for deed in deeds {
        assert_eq!(modules_with(deed), ["enforce"], "{deed}");
    }
}

#[test]
fn nothing_is_particular_to_the_operating_system() {
    for text in ["std::os::", "/proc", "libc::", "rustix::"] {
        assert_eq!(modules_with(text), [""; 0], "{text}");
    }
}

#[test]
fn statics_are_only_tables_and_handles_of_the_jvm() {
    for Source { file, code, .. } in sources() {
        for line in code.lines().map(str::trim_start).filter(|it| it.starts_with("static ") || it.contains(" static "))
        {
            // A `Cell` can only be a thread's own.
            let is_allowed =
                ["Field", "Getter", "Hook", "Cell<bool>", "Cell<u8>"].iter().any(|kind| line.contains(kind));
            assert!(is_allowed, "{file:?} has `{line}`");
        }
    }
}
