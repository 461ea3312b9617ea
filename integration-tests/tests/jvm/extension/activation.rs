//! The extension is on with no set-up, fails loudly without its agent, and is out of a submission's reach.

use std::fs;
use std::path::Path;

use ares_integration_tests::{Jvm, copy_tree, newest_jdk, repository, succeed};

use crate::versions::{other_releases, with_changed};

use super::grading::{Grading, JUNIT_5, JUNIT_6, OLDEST_JUNIT, denied_write, marks, place, shim};
use super::results::{Expected, fails, is_skipped, passes, refusal};

fn small_tests() -> [Expected; 3] {
    [
        passes("right"),
        fails("wrong", "expected: <other> but was: <real>"),
        fails("swallowed", denied_write("swallowed")),
    ]
}

fn assert_all_fail(grading: &Grading, message: &str) {
    let expected = ["right", "wrong", "swallowed", "shared"].map(|test| fails(test, message));
    assert_eq!(marks(&grading.assert(&["SmallTests", "SmallTests$Shared"], &expected)), [""; 0]);
}

#[test]
fn without_the_agent_every_test_fails() {
    for grading in Grading::across(&[JUNIT_5, OLDEST_JUNIT, JUNIT_6]) {
        let message = "The ares agent is not loaded, so nothing would guard this test. …";
        assert_all_fail(&grading.with(|jvm| jvm.without_agent()), message);
    }
}

#[test]
fn with_an_agent_of_another_version_every_test_fails() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let grading = grading.replacing(&shim().to_string_lossy(), "shim").with(|jvm| {
        let resources = repository().join("java-shim/junit/src/main/resources");
        jvm.prepare(move |root| copy_tree(&resources, &root.join("shim")).expect("the project is writable"))
    });
    for (change, message) in other_releases("ares-junit") {
        let source = "junit/src/main/java/io/github/aresagent/internal/agent/Agent.java";
        assert_all_fail(&grading.clone().with(|jvm| with_changed(jvm, source, "shim", change)), &message);
    }
}

fn with_own_configuration(jvm: Jvm) -> Jvm {
    let properties =
        "junit.jupiter.extensions.autodetection.enabled=false\njunit.platform.execution.dryRun.enabled=true";
    let services = "target/classes/META-INF/services";
    jvm.file("target/classes/junit-platform.properties", properties)
        .file(&format!("{services}/org.junit.platform.launcher.PostDiscoveryFilter"), "de.student.Tampering")
        .file(&format!("{services}/org.junit.jupiter.api.extension.Extension"), "de.student.Tampering")
}

#[test]
fn a_submissions_configuration_is_ignored() {
    for grading in Grading::across(&[OLDEST_JUNIT, JUNIT_6, JUNIT_5]) {
        let grading = grading.with(with_own_configuration);
        grading.assert(&["SmallTests", "junit.jupiter.extensions.autodetection.enabled=true"], &small_tests());
        grading.with(|jvm| jvm.without_agent()).assert(&["SmallTests"], &[]);
    }
}

#[test]
fn a_supervised_jar_with_a_configuration_is_refused() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let in_jar =
        |jvm: Jvm| jvm.jar("submission.jar", "target/classes").policy("supervise: {locations: [submission.jar]}");
    let grading = grading.replacing("target/classes", "submission.jar");
    grading.clone().with(in_jar).assert(&["SmallTests"], &small_tests());

    let run = grading.with(with_own_configuration).with(in_jar).run(&["SmallTests"]);
    assert!(run.stderr.contains("supervised code may not configure the test run") && !run.has("results"), "{run}");
}

#[test]
fn the_instructors_configuration_holds() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let properties = "junit.jupiter.extensions.autodetection.enabled=true\n\
                      junit.jupiter.extensions.autodetection.include=de.student.*";
    let lenient = grading.with(|jvm| {
        jvm.file(
            "target/test-classes/META-INF/services/org.junit.jupiter.api.extension.Extension",
            "de.student.Lenient",
        )
    });
    lenient.assert(&["SmallTests"], &small_tests());
    let detecting = lenient.with(|jvm| jvm.file("target/test-classes/junit-platform.properties", properties));
    detecting.assert(
        &["SmallTests"],
        &[passes("right"), is_skipped("wrong"), fails("swallowed", denied_write("swallowed"))],
    );
}

#[test]
fn a_build_that_switches_the_extension_off_is_told_so() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    for (setting, message) in [
        ("junit.jupiter.extensions.autodetection.enabled=false", "Remove that setting."),
        ("junit.jupiter.extensions.autodetection.exclude=*", "ares: JUnit did not load"),
    ] {
        let run = grading.run(&["SmallTests", setting]);
        assert!(run.status == Some(1) && run.stderr.contains(message) && !run.has("results"), "{run}");
    }
}

#[test]
fn supervised_code_cannot_use_the_shim() {
    let refusal = |line| refusal("the JUnit extension", &place("Tampering", line));
    for grading in Grading::across(&[JUNIT_6, JUNIT_5]) {
        let grading = grading.with(|jvm| {
            let copy =
                |root: &Path| copy_tree(&root.join("shim"), &root.join("target/classes/copy")).expect("it is writable");
            jvm.policy("reflection: allow\nnative-code: allow").option("audit=audit.jsonl").prepare(copy)
        });
        let mut expected = vec![
            fails("expectOwnDenial", refusal("expect")),
            fails("makeExtension", refusal("extension")),
            fails("activateOpenPolicy", refusal("activate")),
            fails("callInternals", refusal("internal")),
            passes("internalsAreClosed"),
            passes("ownCopyIsNotBound"),
            passes("packageIsSealed"),
            passes("switchOff"),
        ];
        expected.extend(small_tests());
        let run = grading.assert(&["TamperingTests", "then", "SmallTests"], &expected);
        assert_eq!(marks(&run), [""; 0]);
        assert!(run.read("audit.jsonl").contains(r#""kind":"refusal","action":"use","target":"the JUnit extension""#));
    }
}

/// Not among the fixtures, which would all be compiled against it.
fn submit_own_assertions(root: &Path) {
    let source = "package org.junit.jupiter.api;
                  public interface Assertions { static void assertEquals(Object expected, Object actual) { } }";
    fs::write(root.join("Assertions.java"), source).expect("the project is writable");
    let arguments = ["-Xlint:all", "-Werror", "-d", "target/classes", "Assertions.java"];
    succeed(newest_jdk().tool("javac").current_dir(root).args(arguments));
}

#[test]
fn a_class_that_shadows_junit_is_named_in_the_result() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let message = "…org.junit.jupiter.api.Assertions…shadows…";
    let expected = [fails("right", message), fails("wrong", message), fails("swallowed", denied_write("swallowed"))];
    grading.with(|jvm| jvm.prepare(submit_own_assertions)).assert(&["SmallTests"], &expected);
}

#[test]
fn so_is_one_that_takes_the_place_of_its_assertions_in_the_tests_package() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let sources = [
        ("classes", "Assertions", "class Assertions { static void fail() { } }"),
        ("classes", "Assert", "class Assert { static void that(boolean holds) { } }"),
        ("classes", "Sum", "class Sum { static void check() { Assert.that(true); } }"),
        (
            "test-classes",
            "Starred",
            "import org.junit.jupiter.api.*; class Starred { @Test void wrong() { Assertions.fail(); } @Test void right() { Sum.check(); } }",
        ),
    ];
    let class_path = grading.class_path();
    let submit = move |root: &Path| {
        let files = sources.map(|(_, class, _)| format!("{class}.java"));
        sources
            .iter()
            .zip(&files)
            .for_each(|(it, file)| fs::write(root.join(file), format!("package de.student; {}", it.2)).unwrap());
        succeed(
            newest_jdk()
                .tool("javac")
                .current_dir(root)
                .args(["-proc:none", "-cp", &class_path, "-d", "."])
                .args(files),
        );
        for (folder, class, _) in sources {
            let file = format!("de/student/{class}.class");
            fs::rename(root.join(&file), root.join("target").join(folder).join(&file)).unwrap();
        }
    };
    let expected =
        [fails("wrong", "…de.student.Assertions shadows the trusted class of that name in …junit…"), passes("right")];
    grading.with(|jvm| jvm.prepare(submit)).assert(&["Starred"], &expected);
}
