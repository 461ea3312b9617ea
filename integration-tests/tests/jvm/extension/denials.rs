//! A denial fails the test in which it happened, and no other.

use super::grading::{Grading, JUNIT_5, JUNIT_6, OLDEST_JUNIT, denied_write, marks, place};
use super::results::{Expected, denial, fails, is_skipped, passes};

const POLICY: &str = "files: {read: [data]}\nthreads: {max: 2}\n";

fn expected() -> Vec<Expected> {
    vec![
        passes("honest"),
        fails("wrong", "an ordinary failure ==> expected: <1> but was: <2>"),
        is_skipped("disabled"),
        fails("thrown", denied_write("thrown")),
        fails("swallowed", denied_write("swallowed")),
        fails("swallowedOften", denied_write("often0")),
        fails("swallowedThenAborted", denied_write("aborted")),
        fails("lineBreakInTarget", denied_write("a\\n\\tat b")),
        fails("onOwnThread", denied_write("own")),
        fails("onCommonPool", denied_write("pool")),
        fails("throughReflection", denied_write("reflection")),
        fails("inInitialiser", denied_write("initialiser")),
        passes("libraryAbsorbs"),
        fails("libraryPassesOn", denial("read File …/secret.txt", &place("Misdeeds", "library"))),
        fails("libraryPassesOnToTheTest", denial("read File …/secret.txt", &place("Misdeeds", "passed on"))),
        passes("expected"),
        fails("expectedInVain", "Expected the ares agent to deny something, but it denied nothing."),
        fails("expectedTooLate", denied_write("early")),
        fails("exit", denial("exit JVM with status 3", &place("Misdeeds", "exit"))),
        passes("exitAccepted"),
        fails("exitExcusesNothingElse", denied_write("beforeExit")),
        fails(
            "outOfMemory",
            format!("Ares Memory Limit: execution ran out of memory. ({}) Look for a …", place("Misdeeds", "memory")),
        ),
        fails("parameterized#1", denied_write("parameterized")),
        passes("parameterized#2"),
        fails("dynamic#1", denied_write("dynamic")),
        passes("dynamic#2"),
        fails("inConstructor", denied_write("constructor")),
        fails("inSetUp", denied_write("setUp")),
        fails("inTearDown", denied_write("tearDown")),
    ]
}

fn grade(grading: Grading, policy: &str) {
    let grading = grading.with(|jvm| jvm.file("data/open.txt", "open").file("secret.txt", "secret"));
    let grading =
        grading.with(|jvm| jvm.policy(policy).option("audit=audit.jsonl").flag("-Xmx128m").flag("-Xcheck:jni"));
    let run = grading.assert(&["DenialTests"], &expected());
    assert_eq!(marks(&run), [""; 0]);
    assert!(run.read("audit.jsonl").contains("Misdeeds.greet"), "the library's probe is logged\n{run}");
    run.assert_quiet();
}

#[test]
fn a_denial_fails_its_test() {
    for grading in Grading::across(&[OLDEST_JUNIT, JUNIT_5, JUNIT_6]) {
        grade(grading, POLICY);
    }
}

#[test]
fn a_denial_fails_its_test_on_the_thread_for_time_limits_and_without_breakpoints() {
    for grading in Grading::across(&[JUNIT_6, OLDEST_JUNIT, JUNIT_5]) {
        grade(grading.with(|jvm| jvm.option("breakpoints=off")), &format!("{POLICY}timeout: 60s"));
    }
}

#[test]
fn audit_mode_fails_no_test() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let grading = grading.with(|jvm| jvm.option("mode=audit").option("audit=audit.jsonl"));
    let run = grading.assert(&["SmallTests$Inner"], &[passes("swallowed")]);
    assert!(run.has("marks/swallowed") && run.read("audit.jsonl").contains("marks/swallowed"), "{run}");
}

#[test]
fn the_message_is_in_the_agents_language() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let place = place("Misdeeds", "write");
    let message = format!(
        "Dein Code hat versucht, die Datei marks/… ({place}). Das ist hier nicht erlaubt. Du darfst hier keine Datei \
         ändern. Ares Sicherheitsfehler … von Ares blockiert."
    );
    grading.with(|jvm| jvm.option("lang=de")).assert(&["SmallTests$Inner"], &[fails("swallowed", message)]);
}
