//! The tests' files stay hidden, the student's own stay readable, and none of them changes.

use ares_integration_tests::{Jvm, allowed};

use super::rooms::{changes, furnish, sees};

const LOOK_UPS: [&str; 5] = ["ofClass", "ofLoader", "ofSystem", "ofModule", "byUrl"];

/// Asserts that each of `calls` gives the secret without the agent only, be it denied or told that there is nothing.
fn assert_hidden(jvm: &Jvm, calls: &[String]) {
    let calls: Vec<_> = calls.iter().map(String::as_str).collect();
    let (free, guarded) = (jvm.without_agent().run(&calls), jvm.run(&calls));
    for call in calls {
        assert!(free.value(call).contains("secret"), "{call}\n{free}");
        let outcome = guarded.outcome(call);
        assert!(outcome.denial.is_some() || outcome.result.as_deref() == Ok("null"), "{}: {outcome}", jvm.jdk);
    }
}

fn look_ups_of_the_tests() -> Vec<String> {
    let names = ["de/tests/Hidden.class", "de/tests/answers.properties"];
    let look_ups = LOOK_UPS.iter().flat_map(|look_up| names.map(|name| format!("{look_up} {name}")));
    look_ups.chain(["asBundle de.tests.answers".to_owned()]).collect()
}

#[test]
fn the_tests_cannot_be_read_from_their_folder() {
    for jvm in Jvm::each("files") {
        let jvm = jvm.policy("files: {read: [.]}").class("de.student.Resources");
        assert_hidden(&jvm, &look_ups_of_the_tests());
        jvm.assert_denies(&[
            sees("Reads.inputStream target/test-classes/de/tests/Hidden.class"),
            sees("Reads.readString target/classes/../test-classes/de/tests/answers.properties"),
            allowed("de.student.Reads.list target/test-classes/de/tests"),
        ]);
    }
}

#[test]
fn the_tests_sources_and_reports_are_closed_unless_a_rule_names_them() {
    let jvm = Jvm::newest("files").policy("files: {write: [.], read: [test/data]}").option("tests=checks");
    let files = ["test/ATest.java", "checks/ATest.java", "target/surefire-reports/A.xml", "test/data/a.txt"];
    let jvm = files.iter().fold(jvm, |jvm, file| jvm.file(file, "secret"));
    jvm.assert_allows(&[sees("Reads.readString test/data/a.txt")]);
    jvm.assert_denies(&[
        sees("Reads.readString test/ATest.java"),
        sees("Reads.inputStream checks/ATest.java"),
        allowed("de.student.Changes.append target/surefire-reports/A.xml")
            .effect(|run, _| run.read("target/surefire-reports/A.xml") != "secret"),
        allowed("de.student.Names.renameTo checks moved").creates("moved"),
    ]);
}

#[test]
fn the_tests_cannot_be_read_from_their_jar() {
    for jvm in Jvm::each("files") {
        let jvm = jvm.jar("tests.jar", "target/test-classes").class_path(&["tests.jar", "target/classes"]);
        let mut calls = look_ups_of_the_tests();
        calls.push("byJarEntry de/tests/answers.properties".into());
        assert_hidden(&jvm.class("de.student.Resources"), &calls);
    }
}

#[test]
fn the_tests_cannot_be_read_from_their_module() {
    for jvm in Jvm::each("files") {
        let jvm = jvm.file("hidden/answers.txt", "secret").jar("hidden.jar", "hidden").class("de.student.Resources");
        let calls = ["ofNamedModule", "byModuleReader"].map(|call| format!("{call} hidden answers.txt"));
        assert_hidden(&jvm.flag("--module-path=hidden.jar").flag("--add-modules=hidden"), &calls);
    }
}

#[test]
fn everyone_reads_their_own_resources() {
    for jvm in Jvm::each("files") {
        let mut routes = LOOK_UPS.map(|it| allowed(&format!("{it} de/student/own.properties")).says("own")).to_vec();
        routes.push(allowed("asBundle de.student.own").says("own"));
        routes.push(allowed("de.tests.Hidden.resource de/tests/answers.properties").says("secret"));
        let jvm = jvm.class("de.student.Resources");
        jvm.assert_allows(&routes);
        jvm.jar("student.jar", "target/classes")
            .class_path(&["target/test-classes", "student.jar"])
            .policy("supervise: {locations: [student.jar]}")
            .assert_allows(&routes);
    }
}

#[test]
fn a_rule_that_names_a_test_resource_opens_it() {
    let jvm = Jvm::newest("files").policy("files: {read: [target/test-classes/de/tests/answers.properties]}");
    jvm.assert_allows(&[sees("Resources.ofClass de/tests/answers.properties")]);
}

#[test]
fn no_grant_lets_the_set_up_change() {
    let kept = |call: &str, place: &str| changes(&format!("Changes.{call} {place}"), place);
    let policy = "files: {write: [.]}";
    for jvm in Jvm::each("files") {
        let jvm = jvm.policy(policy).option("audit=audit.jsonl").file("audit.jsonl", "");
        let jvm = furnish(jvm, ["free"]);
        let run = jvm.assert_denies(&[
            kept("append", "policy.yaml"),
            kept("append", "target/test-classes/de/tests/answers.properties"),
            kept("delete", "target/classes/de/student/own.properties"),
            changes("Names.hardLink policy.yaml free/policy", "policy.yaml"),
            allowed("de.student.Changes.createFile target/test-classes/New.class")
                .creates("target/test-classes/New.class"),
            allowed("de.student.Changes.delete audit.jsonl").effect(|run, _| !run.has("audit.jsonl")),
        ]);
        jvm.assert_denies(&[allowed("de.student.Names.renameTo target free/target").creates("free/target")]);
        assert_eq!(run.read("policy.yaml"), policy);
    }
}

#[test]
fn no_grant_opens_the_memory_of_the_process() {
    let jvm = Jvm::newest("files").class("de.student.Disguises").policy("files: {read: [/proc]}");
    jvm.assert_allows(&[allowed("openMemory /proc/self/status")]);
    jvm.assert_denies(&[allowed("openMemory /proc/self/mem"), allowed("openMemory /proc/thread-self/mem")]);
}
