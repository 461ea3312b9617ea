//! Budgets of memory, processor time and time, and limits that hold in hard times.

use ares_integration_tests::{Jvm, allowed, cli, newest_jdk};

const POLICY: &str = "
sandboxes:
  plugin:
    locations: [target/classes]
    memory: 24MB
    threads: allow
    commands: allow
    network: allow
  scripts: {}
  hasty: {timeout: 200ms}
  thrifty: {cpu: 100ms}
";

fn host(jvm: Jvm) -> Jvm {
    jvm.class("io.host.Budgets").class_path(&["target/test-classes", "target/classes", "api"]).policy(POLICY)
}

#[test]
fn a_hoarder_is_ended_before_the_heap_is_full_under_each_collector() {
    for jvm in Jvm::each("hosts/budgets") {
        let all = ["G1", "Z", "Shenandoah", "Serial", "Parallel"];
        for collector in if jvm.jdk == newest_jdk() { &all[..] } else { &all[1..2] } {
            let jvm = host(jvm.clone()).with_default_tuning().flag("-XX:TieredStopAtLevel=1").flag("-Xmx256m");
            let jvm = jvm
                .flag(&format!("-XX:+Use{collector}GC"))
                .flag("-XX:+ExitOnOutOfMemoryError")
                .option("audit=audit.jsonl");
            let run = jvm.assert_allows(&[
                allowed("hoardOverRunsLimit").says("kept more than 4194304 bytes alive"),
                allowed("hoard").says("CancellationException"),
                allowed("workHonestly").says("308"),
                allowed("hoardInRun")
                    .says("CancellationException: the sandbox plugin kept more than 25165824 bytes alive"),
                allowed("keepUntilBarred").says("ares has barred the sandbox plugin"),
                allowed("releaseWithMoreMemory").says("0"),
            ]);
            let breach =
                r#""kind":"budget","action":"exceed","target":"memory 24 MB","offender":"io.plugin.Greedy.fill""#;
            assert!(run.read("audit.jsonl").contains(breach), "{run}");
        }
    }
}

#[test]
fn processor_time_counts_on_all_of_a_runs_threads_and_waiting_is_free() {
    let over = "TimeoutException: the run in the sandbox plugin used more than PT0.1S of processor time";
    for jvm in Jvm::each("hosts/budgets").into_iter().map(host).map(Jvm::verifying_stacks) {
        let spinning = ["spin", "threads", "stream", "task"].map(|how| allowed(&format!("cpu {how}")).says(over));
        let others = [
            allowed("cpu nested").says("of processor time"),
            allowed("cpu sleep").says("slept"),
            allowed("io.host.Carriers.cpu").says(over).since(21),
            allowed("byPolicy hasty sleep")
                .says("TimeoutException: the run in the sandbox hasty took more than PT0.2S"),
            allowed("byPolicy thrifty sleep").says("slept"),
            allowed("heard").says("plugin budget exceed cpu 100ms io.plugin.Greedy.spin"),
            allowed("beans").says("[true, 25165824, -1, false]"),
            allowed("recorded").says("[cpu 100ms io.plugin.Greedy.spin]"),
        ];
        jvm.assert_allows(&[&spinning[..], &others].concat());
    }
}

#[test]
fn under_mode_audit_the_policys_budgets_are_only_recorded() {
    let jvm = host(Jvm::newest("hosts/budgets")).option("mode=audit").option("audit=audit.jsonl");
    let run = jvm
        .assert_allows(&[allowed("byPolicy hasty sleep").says("slept"), allowed("cpu spin").says("TimeoutException")]);
    let log = run.read("audit.jsonl");
    assert!(log.lines().any(|line| line.contains("timeout 200ms") && line.contains(r#""enforced":false"#)), "{log}");
}

#[test]
fn a_limit_is_never_lost_and_a_stop_leaves_nothing() {
    let stopped = "CancellationException: ares ended the supervised code on this thread";
    let timed_out = |limit| format!("[TimeoutException: the run in the sandbox plugin took more than {limit}]");
    for jvm in Jvm::each("hosts/budgets").into_iter().map(host) {
        jvm.policy(&POLICY.replace("memory: 24MB", "")).flag("-Xmx32m").assert_allows(&[
            allowed("io.host.Limits.onFullHeap"),
            allowed("io.host.Limits.aThousandAtOnce").says(&timed_out("PT0.5S")),
            allowed("io.host.Limits.onChannels").says(&(timed_out("PT0.1S") + ", 7")),
            allowed("io.host.Carriers.onChannels").says(&(timed_out("PT0.1S") + ", 7")).since(21),
            allowed("io.host.Limits.inDeadlock").says("took more than PT0.3S"),
            allowed("io.host.Limits.withQueuedTasks").says("took more than PT0.3S, worked"),
            allowed("io.host.Limits.stopUnderTraffic").says("0 children, 0 descriptors"),
            allowed("io.host.Carriers.allBusy").says(&timed_out("PT0.05S")).since(21),
            allowed("io.host.Carriers.stopOnHostsThreads").says(&format!("{stopped}, {stopped}")).since(21),
        ]);
    }
}

#[test]
fn a_plugins_children_cannot_operate_the_jvm_and_jmx_stays_unloaded() {
    let jvm = host(Jvm::newest("hosts/budgets")).flag(&format!("-Dares={}", cli().display()));
    let run = jvm.flag("-Xlog:class+load:file=classes.log").run(&["childAsksForStatus"]);
    let refusals = run.value("childAsksForStatus").matches("a process that a guarded JVM has started may not do this");
    assert_eq!(refusals.count(), 2, "{run}");
    assert!(
        run.read("classes.log").contains("io.plugin.Greedy") && !run.read("classes.log").contains("MBeanServer "),
        "{run}"
    );
}
