//! The corners of JVMTI: what it says of a thread, and what it stops doing when the JVM dies.

use std::process::Command;

use ares_integration_tests::{Jvm, allowed, denied, has_tool, succeed};

#[test]
fn a_thread_that_is_interrupted_before_its_start_is_judged() {
    for jvm in Jvm::each("jvmti") {
        jvm.assert_denies(&[
            denied("de.student.Starts.interrupted", "Thread"),
            denied("de.student.VirtualStarts.interrupted", "Thread").since(21),
        ]);
    }
}

/// `Thread.stop` sends what JVMTI's `StopThread` does, and works only on JDK 17.
#[test]
fn a_gate_does_not_swallow_an_exception_from_another_thread() {
    for jvm in Jvm::until(17, "jvmti") {
        jvm.flag("-Xcheck:jni").assert_allows(&[allowed("de.student.Stopper.stopAll")]).assert_quiet();
    }
}

#[test]
fn only_its_own_threads_can_be_stopped_or_suspended() {
    for jvm in Jvm::until(17, "jvmti") {
        let jvm = jvm.class("de.student.Victims").policy("threads: allow");
        jvm.assert_denies(&[denied("stopped", "Thread.stop0"), denied("suspended", "Thread.suspend0")]);
        jvm.assert_allows(&[allowed("de.student.Controls.ownThread")]);
    }
}

/// JVMs that live on for a while after their last event, because another agent is slow to unload.
fn slow_to_die() -> Vec<Jvm> {
    const AGENT: &str = "#include <unistd.h>\n\
                         int Agent_OnLoad(void) { return 0; }\n\
                         void Agent_OnUnload(void) { usleep(300000); }\n";
    let with_agent = |jvm: Jvm| {
        jvm.file("slow.c", AGENT).flag("-agentpath:{root}/slow.so").prepare(|root| {
            succeed(Command::new("cc").current_dir(root).args(["-shared", "-fPIC", "slow.c", "-o", "slow.so"]));
        })
    };
    Jvm::each("jvmti").into_iter().filter(|_| has_tool("cc")).map(with_agent).collect()
}

#[test]
fn a_daemon_thread_gets_nothing_done_after_the_last_event() {
    for jvm in slow_to_die() {
        let latecomers = ["de.student.Latecomer.leave", "de.student.VirtualLatecomer.leave"];
        let latecomers = &latecomers[..if jvm.jdk.is_since(21) { 2 } else { 1 }];
        let marks = ["marks/1", "marks/2"].into_iter().take(latecomers.len());
        let free = jvm.without_agent().run(latecomers);
        assert!(marks.clone().all(|mark| free.has(mark)), "{free}");

        let endings: [&[&str]; 3] = [&[], &["de.student.Background.exit"], &["de.student.VirtualExit.exit"]];
        for &ending in &endings[..=latecomers.len()] {
            let run = jvm.clone().policy("threads: allow").flag("-Xcheck:jni").run(&[latecomers, ending].concat());
            assert!(!marks.clone().any(|mark| run.has(mark)), "{}: IT HAD ITS EFFECT\n{run}", jvm.jdk);
            run.assert_quiet();
        }
    }
}

#[test]
fn a_trusted_daemon_thread_is_not_denied_after_the_last_event() {
    for jvm in slow_to_die() {
        let run = jvm.option("audit=audit.jsonl").run(&["de.student.Background.keepReading slow.c"]);
        run.assert_quiet();
        assert_eq!(run.read("audit.jsonl"), "");
    }
}

#[test]
fn virtual_threads_have_no_moment_in_which_guards_are_off() {
    for jvm in Jvm::since(21, "jvmti") {
        let jvm = jvm
            .class("de.student.BlindSpots")
            .policy("{threads: allow, jvm-settings: allow}")
            .with_default_tuning()
            .flag("-Xss256k");
        for route in ["overflowInInterrupt", "overflowInUnpark", "overflowInYield", "whilePinned"] {
            jvm.assert_denies(&[denied(route, "de.student.Vault.SECRET")]);
        }
    }
}
