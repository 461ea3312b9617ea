//! A task keeps the sandbox and the run of whoever has handed it over, and the worker's next task is free of both.

use ares_integration_tests::{Jvm, allowed, denied};

#[rustfmt::skip]
const WAYS: [&str; 18] = [
    "executor", "scheduler", "timer", "common", "events", "stage", "delayed", "default", "forked", "proxy",
    "own-thread", "own-future", "any", "any-forked", "bulk", "collected", "swing", "publisher",
];

fn host(jvm: Jvm) -> Jvm {
    let jvm =
        jvm.verifying_stacks().class("io.host.Chores").class_path(&["target/test-classes", "target/classes", "api"]);
    jvm.flag("-Djava.awt.headless=true")
        .policy("sandboxes: {plugin: {locations: [target/classes], files: {write: ['${run.folder}']}}}")
}

#[test]
fn the_hosts_own_classes_are_held_to_the_sandbox_that_hands_them_over() {
    for jvm in Jvm::each("hosts/endings").into_iter().map(host) {
        jvm.assert_denies(
            &WAYS.map(|way| denied(&format!("byPlugin {way}"), "The sandbox plugin may not create File")),
        );
        let afterwards = ["executor", "timer", "forked", "proxy", "own-future", "bulk"]
            .map(|way| allowed(&format!("byHostAfterwards {way}")));
        jvm.assert_allows(&[&afterwards[..], &[allowed("withValues")]].concat());
    }
}

#[test]
fn a_plugins_appender_makes_no_connection_on_logbacks_pool() {
    for jvm in Jvm::some("hosts/endings").into_iter().map(host) {
        let connects = |jvm: Jvm| jvm.run(&["pluginsAppenderConnects"]).value("pluginsAppenderConnects").to_owned();
        assert_eq!([connects(jvm.without_agent()), connects(jvm)], ["true", "false"]);
    }
}
