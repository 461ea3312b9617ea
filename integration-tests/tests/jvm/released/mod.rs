//! What was made with an earlier release keeps working. `released/README.md` says how those files came about.

mod commands;
mod logs;
mod policies;

use std::fs;
use std::path::{Path, PathBuf};

use ares_integration_tests::{Jvm, copy_tree, repository};

const HOSTS: &str = "127.0.0.1 localhost\n127.0.0.2 www.example.test\n127.0.0.5 example.test\n";

/// One of the files that 0.1.0 has left.
pub fn released(path: &str) -> PathBuf {
    repository().join("integration-tests/released/0.1.0").join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(released(path)).unwrap_or_else(|error| panic!("cannot read {path}: {error}"))
}

/// The project in which the released policies were used, with all of them in it.
fn exercise() -> Jvm {
    let files = ["data/input.txt", "data/answers.txt", "data/old.txt", "out/old.txt", "home/notes.txt", "secret.txt"];
    let jvm = files.iter().fold(Jvm::newest("released"), |jvm, file| jvm.file(file, "text\n"));
    jvm.class("de.student.Attempts")
        .script("tool.sh", "for last; do :; done; touch \"$last\"")
        .file("hosts", HOSTS)
        .flag("-Djdk.net.hosts.file=hosts")
        .prepare(|root: &Path| copy_tree(&released("policies"), root).expect("the project is writable"))
}
