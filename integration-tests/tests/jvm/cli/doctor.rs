//! `ares doctor` passes where the guards hold, and fails where they do not.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use ares_integration_tests::{jdks, newest_jdk, repository};

use super::{Answer, ares};
use crate::confine::kernels::{LANDLOCK, without};

const GUARDS: usize = 8;

#[test]
fn passes_on_every_jdk() {
    for jdk in jdks() {
        let answer = Answer::of(ares(jdk, repository()).arg("doctor"));
        answer.assert(0, &[&format!("VM {}", jdk.release), "ok      confinement"]).assert_lacks("note ");
        assert_eq!(answer.stdout.matches("denied, and works when allowed").count(), GUARDS, "{answer}");
    }
}

#[test]
fn a_kernel_that_cannot_confine_fails_only_who_asks_for_that() {
    let policy = repository().join("policies/commands.yaml");
    let answer = |words: &[&str]| without(LANDLOCK, || Answer::of(ares(newest_jdk(), repository()).args(words)));
    answer(&["doctor"]).assert(0, &["absent  confinement   `confine: true` needs Landlock", "reach every file"]);
    answer(&["doctor", "--confine"]).assert(1, &["FAILED  confinement   `confine: true` needs Landlock"]);
    answer(&["check", policy.to_str().unwrap()]).assert(0, &["this machine lacks Landlock", "no JVM starts here"]);
}

#[test]
fn fails_on_a_jvm_that_drops_the_agent() {
    let (jdk, home) = (newest_jdk(), tempfile::tempdir().unwrap());
    let bin = home.path().join("bin");
    fs::create_dir(&bin).unwrap();
    let doctor = || Answer::of(ares(jdk, repository()).arg("doctor").arg("--java-home").arg(home.path()));
    doctor().assert(1, &["FAILED  jdk", "javac"]);

    symlink(jdk.home.join("bin/javac"), bin.join("javac")).unwrap();
    fs::write(bin.join("java"), format!("#!/bin/sh\nshift\nexec '{}/bin/java' \"$@\"\n", jdk.home.display())).unwrap();
    fs::set_permissions(bin.join("java"), PermissionsExt::from_mode(0o755)).unwrap();
    let answer = doctor();
    assert_eq!((answer.status, answer.stdout.matches("it got through").count()), (Some(1), GUARDS), "{answer}");
    answer.assert(1, &["FAILED  confinement   a confined command can read a file"]);
}
