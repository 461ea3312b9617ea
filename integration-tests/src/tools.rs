//! Other programs, and what to do when one is missing.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;
use std::{env, io, thread};

/// Prints a line on the real stderr, past the test runner's capture.
pub fn say(line: &str) {
    io::stderr().write_all(format!("{line}\n").as_bytes()).expect("stderr is open");
}

pub(crate) fn is_ci() -> bool {
    env::var("CI").is_ok_and(|value| value == "true")
}

/// Says loudly, once, that the current test leaves something out. Fails under `CI=true`.
pub fn skip(why: &str) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    assert!(!is_ci(), "CI skips nothing, but {why}");
    let line = format!("SKIPPED {}: {why}", thread::current().name().unwrap_or("a test"));
    if SAID.lock().expect("no panic holds it").insert(line.clone()) {
        say(&line);
    }
}

pub(crate) fn on_path(program: &str) -> impl Iterator<Item = PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders.into_iter().map(move |folder| folder.join(program)).filter(|file| file.is_file())
}

/// Whether `program` is on the `PATH`. If it is not, calls [`skip`].
pub fn has_tool(program: &str) -> bool {
    let found = on_path(program).next().is_some();
    if !found {
        skip(&format!("`{program}` is not on the PATH"));
    }
    found
}

/// Runs a command that must succeed, and gives its stdout.
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?} failed:\n{stdout}{stderr}");
    stdout.into_owned()
}
