//! The harness reports what happened, and its assertions can fail.

use std::env;
use std::process::Command;
use std::time::Duration;

use ares_integration_tests::{Jvm, allowed, denied, newest_jdk};

fn samples() -> Jvm {
    Jvm::newest("harness").class("de.student.Samples").without_agent()
}

#[test]
fn reports_marks_values_and_denials() {
    for jvm in Jvm::some("harness") {
        let jvm = jvm.class("de.student.Samples").without_agent();
        let newer = allowed("de.student.Newer.last").says("bb").since(21);
        jvm.assert_allows(&[allowed("mark"), allowed("repeat ä 3").says("äää"), newer]).assert_quiet();
    }
    assert_eq!(samples().run(&["refuse"]).denial("refuse"), "nö");
}

#[test]
#[should_panic(expected = "expected it to have its effect")]
fn a_route_with_no_effect_proves_nothing() {
    samples().assert_denies(&[denied("idle", "")]);
}

#[test]
#[should_panic(expected = "IT HAD ITS EFFECT")]
fn a_route_that_gets_through_fails() {
    samples().assert_denies(&[denied("mark", "")]);
}

#[test]
#[should_panic(expected = "still running")]
fn a_jvm_that_hangs_is_ended() {
    samples().limit(Duration::from_millis(500)).run(&["hang"]);
}

#[test]
#[should_panic(expected = "no route")]
fn a_claim_needs_a_route() {
    samples().assert_allows(&[]);
}

/// Runs tests that need JDK 17 or a later release on one JDK, which cannot be both.
#[test]
fn a_missing_jdk_is_said_loudly_and_fails_in_ci() {
    let (test, need) = match newest_jdk().release {
        17 => ("harness::reports_marks_values_and_denials", "`de.student.Newer.last` needs JDK 21 or later"),
        _ => ("jvmti::only_its_own_threads_can_be_stopped_or_suspended", "it needs JDK 17"),
    };
    let run = |ci: &str| {
        let mut tests = Command::new(env::current_exe().unwrap());
        tests.args(["--exact", test]).env("ARES_TEST_JDKS", &newest_jdk().home).env("CI", ci);
        let output = tests.output().unwrap();
        (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let (passed, output) = run("");
    assert!(passed && output.contains(&format!("SKIPPED {test}: {need}")), "{output}");
    let (passed, output) = run("true");
    assert!(!passed && output.contains("CI needs JDK"), "{output}");
}
