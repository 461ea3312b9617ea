//! Time limits, and what a test leaves behind.

use ares_integration_tests::Jvm;

use super::grading::{Grading, JUNIT_5, JUNIT_6, denied_write, marks, place};
use super::results::{Expected, deadlock, fails, passes, time_out};

const POLICY: &str = r#"
commands:
  allow: [[sleep, "600"], [sh, waits.sh], [sh, leaves.sh]]
files: {write: [marks]}
network: {listen: ["127.0.0.1:*"], connect: ["127.0.0.1:*"]}
threads: {max: 4}
timeout: 700ms
"#;

fn times_out(test: &'static str, line: &str) -> Expected {
    fails(test, time_out("700 ms", &place("Runaways", line)))
}

fn is_deadlocked(test: &'static str, line: &str) -> Expected {
    fails(test, deadlock("700 ms", &format!("Runaways.java:…, {}", place("Runaways", line))))
}

fn end_runaways(collector: &str, grading: Grading) {
    let flags = [collector, "-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000"];
    let tuned = |jvm: Jvm| flags.into_iter().fold(jvm.with_default_tuning(), Jvm::flag);
    let then_ran_on =
        format!("Ares Time Limit: execution then ran past its limit of 700 ms. ({})", place("Runaways", "spin"));
    let expected = [
        passes("sharesThreadLocals"),
        times_out("spin", "spin"),
        fails("countedLoop", time_out("1 s", &place("Runaways", "count"))),
        passes("unlimited"),
        fails("negativeLimit", "The ares agent cannot guard this test: its time limit is negative (-1).…"),
        fails("junitTimeout", "junitTimeout() timed out after 200 milliseconds…"),
        times_out("catchAll", "catch all"),
        times_out("switchInLoop", "switch"),
        times_out("recurse", "recurse"),
        times_out("backtrack", "backtrack"),
        times_out("spinWithLock", "spin"),
        times_out("accept", "accept"),
        times_out("select", "select"),
        times_out("receive", "receive"),
        times_out("readChild", "child"),
        times_out("waitForCommonPool", "pool"),
        is_deadlocked("deadlockOnLocks", "locks"),
        fails("deniedThenSpin", denied_write("secret.txt") + " " + &then_ran_on),
        times_out("floodCommonPool", "spin"),
        passes("inShutdownHook"),
        times_out("messageNeverComes", "spin while"),
        fails("messageOverflows", "de.student.Runaways$Unreadable was thrown, and its message cannot be read."),
        times_out("inArguments", "catch all"),
        times_out("inConstructor", "spin"),
        times_out("RunawayTests$Everything", "spin"),
    ];
    grading.with(tuned).with(|jvm| jvm.policy(POLICY)).assert(&["RunawayTests", "RunawayTests$Everything"], &expected);
}

#[test]
fn runaway_code_is_ended_under_serial_gc_and_g1() {
    let collectors = ["-XX:+UseSerialGC", "-XX:+UseG1GC"].into_iter().cycle();
    for (grading, collector) in Grading::on_each_jdk(&[JUNIT_5, JUNIT_6]).into_iter().zip(collectors) {
        end_runaways(collector, grading);
    }
}

#[test]
fn a_thread_that_cannot_be_ended_is_abandoned() {
    for grading in Grading::on_each_jdk(&[JUNIT_6, JUNIT_5]) {
        let expected = [
            is_deadlocked("deadlockOnMonitors", "monitors"),
            times_out("stuck", "behind"),
            passes("stuckThreadCanDoNothing"),
        ];
        let run =
            grading.with(|jvm| jvm.policy(POLICY).flag("-Xcheck:jni")).assert(&["RunawayTests$Abandoned"], &expected);
        assert_eq!(marks(&run), ["allowed"]);
        assert!(run.stderr.contains("ares: abandoned") && run.stdout.is_empty(), "{run}");
    }
}

#[test]
fn a_grader_whose_main_returns_ends_with_every_result() {
    for grading in Grading::on_each_jdk(&[JUNIT_6, JUNIT_5]) {
        let expected = [
            is_deadlocked("deadlockInArguments", "monitors"),
            passes("deadlockInShutdownHook"),
            passes("idlePool"),
            fails(
                "abortInArguments",
                "… tried to illegally use an exception that skips the test but was blocked by Ares.",
            ),
            fails("EndingTests$Aborting", "… use an exception that skips the test but was blocked by Ares."),
        ];
        let grading = grading.with(|jvm| jvm.policy(POLICY).flag("-Dgrader.returns=true").flag("-Xcheck:jni"));
        let run = grading.assert(&["EndingTests", "EndingTests$Aborting"], &expected);
        assert!(!run.stderr.contains("abandoned") && run.stdout.is_empty(), "{run}");
    }
}

#[test]
fn a_simple_loop_is_ended_beside_a_debugger() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let debugger = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0";
    let expected = [times_out("spin", "spin"), fails("swallowed", denied_write("secret.txt"))];
    grading.with(|jvm| jvm.policy(POLICY).flag(debugger)).assert(&["RunawayTests$Simple"], &expected);
}

#[test]
fn virtual_threads_are_ended() {
    for grading in Grading::on_each_jdk(&[JUNIT_6]).into_iter().filter(|grading| grading.jvm.jdk.is_since(21)) {
        let time_out = time_out("700 ms", &place("Virtuals", "join"));
        let expected = [
            fails("virtualCatchAll", &time_out),
            fails("virtualBacktrack", &time_out),
            fails("virtualChannel", &time_out),
            fails("virtualAccept", &time_out),
            fails("virtualDenial", denied_write("secret.txt")),
            passes("virtualPrinters"),
            passes("virtualLeftovers"),
        ];
        grading.with(|jvm| jvm.policy(POLICY)).assert(&["VirtualTests"], &expected);
    }
}

/// The policy and the scripts of `LeftoverTests`.
pub fn with_leftovers(jvm: Jvm) -> Jvm {
    jvm.policy(POLICY)
        .file("waits.sh", "sleep 60 >/dev/null 2>&1 </dev/null & echo $!; wait")
        .file("leaves.sh", "sleep 60 & echo $!")
}

#[test]
fn nothing_that_a_test_left_behind_disturbs_the_next() {
    for grading in Grading::on_each_jdk(&[JUNIT_6, JUNIT_5]) {
        let tests = [
            "threads#",
            "onCommonPool#",
            "onThreadOfTheTest#",
            "schedules#",
            "ports#",
            "children#",
            "orphans#",
            "staticPool#",
            "singleton#",
            "staticDatagramClient#",
            "closedDatagramServer#",
            "ownPort",
        ];
        let run = grading.with(with_leftovers).assert(&["LeftoverTests"], &tests.map(passes));
        assert!(!run.stderr.contains("abandoned"), "{run}");
    }
}
