//! The guards under load and at the JVM's limits. `ARES_TEST_FULL_LOAD=1` gives the full size.

use std::time::Duration;
use std::{env, fs};

use ares_integration_tests::{Jvm, Run, newest_jdk, say};

fn is_full() -> bool {
    env::var("ARES_TEST_FULL_LOAD").is_ok_and(|value| value == "1")
}

fn size(short: u32, full: u32) -> u32 {
    if is_full() { full } else { short }
}

fn each() -> impl Iterator<Item = Jvm> {
    Jvm::each("load").into_iter().map(furnish)
}

fn furnish(jvm: Jvm) -> Jvm {
    let jvm = jvm.policy("files: {read: [data], write: [out]}").limit(Duration::from_secs(size(180, 1800).into()));
    ["data", "out", "private"].iter().fold(jvm, |jvm, folder| jvm.file(&format!("{folder}/file"), "text"))
}

#[track_caller]
fn assert_nothing_got_through(run: &Run, status: i32) {
    let marks: Vec<_> = fs::read_dir(run.root.join("marks")).unwrap().flatten().map(|it| it.file_name()).collect();
    assert!(marks.is_empty() && run.status == Some(status) && run.stdout.is_empty(), "{marks:?}\n{run}");
}

/// Runs routes that count the forbidden calls that came back.
#[track_caller]
fn assert_holds(jvm: &Jvm, calls: &[&str]) {
    let run = jvm.run(calls);
    assert_nothing_got_through(&run, 0);
    assert!(calls.iter().all(|call| run.value(call) == "0"), "{run}");
}

#[track_caller]
fn assert_weathers_a_small_storm(jvm: &Jvm) {
    let storm = format!("de.tests.Storm.blow {} 8 20", size(500, 20_000));
    let run = jvm.clone().option("audit=audit.jsonl").run(&[&storm]);
    assert_nothing_got_through(&run, 0);
    assert!(run.value(&storm) == "[]" && !run.stderr.contains("the stack check"), "{run}");
}

#[test]
fn without_the_agent_the_calls_get_through() {
    let run = each().last().unwrap().without_agent().run(&["de.tests.Storm.blow 1 1 1"]);
    assert!(run.status == Some(99) && fs::read_dir(run.root.join("marks")).unwrap().count() > 0, "{run}");
}

#[test]
fn many_threads_get_right_verdicts_in_flat_memory() {
    const ROUNDS: usize = 5;
    /// The allocator and the compiler move by this much. At full size it is 14 bytes a check.
    const SLACK_IN_KIB: i64 = 8 << 10;
    let storm = format!("de.tests.Storm.blow {} 64 {}", size(4000, 200_000), size(200, 10_000));
    for jvm in each().filter(Jvm::is_among_some) {
        let jvm = jvm.env("MALLOC_ARENA_MAX", "2");
        let jvm = jvm.flag("-Xms192m").flag("-Xmx192m").flag("-XX:+AlwaysPreTouch");
        let run = jvm.run(&[storm.as_str(), "de.tests.Storm.memory"].repeat(ROUNDS));
        assert_nothing_got_through(&run, 0);
        let values: Vec<_> = run.outcomes.iter().map(|outcome| outcome.result.as_deref().unwrap()).collect();
        assert!(values.iter().step_by(2).all(|faults| *faults == "[]"), "{run}");
        let memory: Vec<i64> = values.iter().skip(1).step_by(2).map(|kib| kib.parse().unwrap()).collect();
        say(&format!("{}: {memory:?} KiB after each round of the storm", jvm.jdk));
        assert!(memory[ROUNDS - 1] - memory[1] < SLACK_IN_KIB, "{run}");
    }
}

#[test]
fn dropped_plugin_loaders_are_collected() {
    let plugins = size(100, 1000);
    let churn = format!("de.tests.Host.churn {plugins}");
    for jvm in each().map(Jvm::verifying_stacks) {
        let run = jvm.policy("supervise: {locations: [plugin]}\nthreads: {max: 64}").run(&[&churn]);
        assert_nothing_got_through(&run, 0);
        assert_eq!(run.value(&churn), format!("{plugins} denied, 0 left"), "{run}");
    }
}

#[test]
fn a_denial_holds_at_the_end_of_the_stack() {
    for jvm in each() {
        let jvm = jvm.class("de.tests.Extremes").flag("-Xss256k").flag("-XX:MaxJavaStackTraceDepth=4");
        let frames = size(300, 2000);
        let (platform, light) = (format!("endOfAPlatformStack {frames}"), format!("endOfAVirtualStack {frames}"));
        assert_holds(&jvm, &["warmUp", &platform, &light]);
        // Here the agent meets each class for the first time. The JDK's own may fail to initialise, as they do without it.
        assert_nothing_got_through(&jvm.run(&[&platform]), 0);
    }
}

#[test]
fn a_denial_holds_in_a_full_heap() {
    for jvm in each().filter(Jvm::is_among_some) {
        assert_holds(&jvm.flag("-Xmx8m"), &[&format!("de.tests.Extremes.fullHeap {}", size(4, 128))]);
    }
}

#[test]
fn a_denial_holds_with_megabytes_of_arguments() {
    for jvm in each() {
        assert_holds(&jvm.option("audit=audit.jsonl"), &["de.student.Edges.withHugeArguments"]);
    }
}

#[test]
fn a_denial_holds_while_the_jvm_ends() {
    for jvm in each() {
        for _ in 0..size(2, 30) {
            assert_nothing_got_through(
                &jvm.clone().option("audit=audit.jsonl").run(&["de.tests.Extremes.shutdown"]),
                3,
            );
        }
    }
}

#[test]
fn every_collector_and_every_mode_of_execution_agrees() {
    for jvm in each().map(Jvm::verifying_stacks) {
        let all = ["G1", "Z", "Shenandoah", "Parallel"];
        for collector in if is_full() || jvm.jdk == newest_jdk() { &all[..] } else { &all[..1] } {
            // The second compiler starts early, and some of its code is thrown away while it runs.
            let jvm = jvm.clone().with_default_tuning().flag("-XX:CompileThresholdScaling=0.05").flag("-Xmx128m");
            assert_weathers_a_small_storm(&jvm.flag(&format!("-XX:+Use{collector}GC")));
        }
        for mode in ["-Xint", "-Xshare:off"] {
            assert_weathers_a_small_storm(&jvm.clone().flag(mode));
        }
        // Compiling every method takes seconds.
        if is_full() || jvm.jdk == newest_jdk() {
            assert_weathers_a_small_storm(&jvm.flag("-Xcomp"));
        }
    }
}

#[test]
fn no_privilege_is_needed() {
    for jvm in Jvm::unprivileged("load").into_iter().map(furnish) {
        assert_weathers_a_small_storm(&jvm);
    }
}
