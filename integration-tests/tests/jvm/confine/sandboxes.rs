//! Whose rules hold for a child, and when it ends.

use ares_integration_tests::Jvm;

use super::{PATH, newest, policy};
use crate::extension::grading::{Grading, JUNIT_6};
use crate::extension::results::passes;

fn host_policy(top: &str, scripts: &str) -> String {
    let rules = "supervise: {locations: [target/classes]}\nfiles: {read: [scripts, data], write: [out]}";
    format!(
        "{}\nsandboxes:\n  scripts:\n    {}",
        policy(top, rules),
        policy(scripts, "    files: {read: [scripts], write: ['${run.workdir}']}")
    )
}

pub fn host(top: &str, scripts: &str) -> Jvm {
    let jvm = newest().policy(&host_policy(top, scripts)).file("confined.yaml", host_policy("true", "true"));
    let jvm = jvm.file("scripts/data", "cat data/input.txt").file("scripts/secret", "cat secret/answers.txt");
    jvm.file("scripts/out", "touch out/a").file("scripts/marks", "touch marks/a")
}

/// Each route's value starts with its text.
#[track_caller]
fn assert_values(jvm: &Jvm, expected: &[(&str, &str)]) {
    let run = jvm.run(&expected.iter().map(|(route, _)| *route).collect::<Vec<_>>());
    assert_eq!(run.outcomes.len(), expected.len(), "{run}");
    for (outcome, (route, start)) in run.outcomes.iter().zip(expected) {
        assert!(outcome.result.as_ref().is_ok_and(|value| value.starts_with(start)), "{route}\n{run}");
    }
}

#[test]
fn a_child_is_held_to_every_sandbox_that_confines_and_ends_with_its_run() {
    assert_values(
        &host("true", "true"),
        &[
            ("script data", "0"),
            ("script secret", "1"),
            ("throughLibrary secret", "1"),
            ("io.host.Cases.trusted secret", "0"),
            ("io.host.Cases.inRun marks marks", "0"),
            ("io.host.Cases.inRun out marks", "1"),
            ("io.host.Cases.inRun marks data", "1"),
            ("io.host.Cases.inBoth out out", "0"),
            ("io.host.Cases.inBoth out data", "1"),
            ("io.host.Cases.inBoth marks marks", "1"),
            ("io.host.Cases.survivors", "false true true, false true"),
        ],
    );
    assert_values(
        &host("false", "true"),
        &[("io.host.Cases.inBoth marks marks", "0"), ("io.host.Cases.inBoth out data", "1")],
    );
}

#[test]
fn a_reload_turns_it_on() {
    assert_values(
        &host("false", "false"),
        &[
            ("script secret", "0"),
            ("io.host.Cases.survivors", "true true true, true true"),
            ("io.host.Cases.reload confined.yaml", "reloaded"),
            ("script secret", "1"),
        ],
    );
}

#[test]
fn a_librarys_own_command_follows_the_librarys_rules() {
    let with = |rules: &str| {
        let library = format!("\nlibraries: [{{packages: [org.library], {rules}}}]");
        host("true", "true").policy(&(host_policy("true", "true") + &library))
    };
    assert_values(&with("commands: allow"), &[("throughLibrary secret", "0"), ("script secret", "1")]);
    let confined = with("commands: {allow: [[sh, '*']], confine: true}, files: {read: [scripts, secret]}");
    assert_values(&confined, &[("throughLibrary secret", "0"), ("throughLibrary data", "1")]);
}

#[test]
fn nothing_is_confined_under_audit() {
    assert_values(&host("true", "true").option("mode=audit").option("audit=log"), &[("script secret", "0")]);
}

/// For `ConfineTests`. Only a test's own policy confines.
pub fn grading() -> Option<Grading> {
    Some(Grading::newest(JUNIT_6)?.with(|jvm| {
        let jvm = jvm.env("PATH", PATH).policy(&policy("false", "")).file("secret.txt", "");
        let jvm = jvm.file("confined.yaml", policy("true", "files: {read: ['*.sh']}"));
        let jvm = jvm.file("peek.sh", "cat secret.txt; echo $?");
        jvm.file("daemon.sh", "pid=$(setsid sleep 30 </dev/null >/dev/null 2>&1 & echo $!); echo $pid")
    }))
}

#[test]
fn a_tests_own_policy_confines_and_its_children_end_with_it() {
    if let Some(grading) = grading() {
        grading.assert(&["ConfineTests"], &[passes("confined"), passes("later")]);
    }
}
