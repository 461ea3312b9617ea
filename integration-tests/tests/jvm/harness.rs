//! The harness reports what happened, and its assertions can fail.

use std::time::Duration;

use ares_integration_tests::{Jvm, allowed, denied};

fn samples() -> Jvm {
    Jvm::newest("harness").class("de.student.Samples").without_agent()
}

#[test]
fn reports_marks_values_and_denials() {
    for jvm in Jvm::each("harness") {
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
