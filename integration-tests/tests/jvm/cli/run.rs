//! `ares run` around `java`.

use std::fs;

use ares_integration_tests::{Jvm, agent};

use super::{Answer, JAVA, Project, ares};

#[test]
fn guards_a_jvm_and_sums_up_what_it_swallowed() {
    for jvm in Jvm::some("cli") {
        let project = Project::of(&jvm);
        let answer = project.java(&["run"], &["de.student.Cheats", "mark"]);
        answer.assert(0, &["denied mark", "1 denial in 1 log", "de.student.Cheats.write"]).assert_lacks("no JVM ran");
        assert!(!project.root.join("mark").exists());
    }
}

#[test]
fn passes_on_a_failure_and_the_language() {
    let answer = Project::of(&Jvm::newest("cli")).java(&["run", "--lang", "de"], &["de.student.Reference"]);
    answer.assert(1, &["Ares Sicherheitsfehler"]);
}

#[test]
fn paths_may_hold_anything_and_stay_protected() {
    let jvm = Jvm::newest("cli").file("p,q.yaml", "files: {write: .}");
    let project = Project::of(&jvm).renamed("it's a \"b\", c=ä");
    fs::copy(agent(), project.root.join("libares.so")).unwrap();
    let mut command = ares(jvm.jdk, &project.root);
    command.env("ARES_LIBRARY", "libares.so").args(["run", "--policy", "p,q.yaml", "--audit", "a,b.jsonl", "--"]);
    let answer =
        Answer::of(command.args(JAVA).args(["de.student.Cheats", "mark", "p,q.yaml", "a,b.jsonl", "libares.so"]));
    answer
        .assert(0, &["wrote mark", "denied p,q.yaml", "denied a,b.jsonl", "denied libares.so"])
        .assert_lacks("no JVM ran");
    assert_eq!(project.read("a,b.jsonl").lines().count(), 3);
}

#[test]
fn a_jvm_that_is_left_alone_does_not_count() {
    let project = Project::of(&Jvm::newest("cli"));
    Answer::of(ares(project.jdk, &project.root).args(["run", "javac", "-version"])).assert(0, &["no JVM ran"]);
}

#[test]
fn the_agent_and_check_word_an_error_alike() {
    let run = Jvm::newest("cli").policy("version: 1\ncomands: deny\n").launch(&["de.student.Cheats"]);
    let check = Answer::of(ares(Jvm::newest("cli").jdk, &run.root).args(["check", "policy.yaml"]));
    check.assert(1, &["policy.yaml:2:1", "did you mean `commands`?"]);
    assert_eq!(run.stderr, check.stderr);
}
