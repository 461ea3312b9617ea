//! Ending a plugin leaves the host whole. `ARES_TEST_ENDINGS` asks for more endings than the usual few.

use std::time::Duration;

use ares_integration_tests::Jvm;

const POLICY: &str = "
sandboxes: {plugin: {locations: [target/classes]}}
libraries: [{packages: [com.zaxxer.hikari], threads: allow}]";

const LOGBACK: &str = r#"<configuration>
<appender name="file" class="ch.qos.logback.core.FileAppender"><file>host.log</file><encoder><pattern>%msg%n</pattern></encoder></appender>
<root level="INFO"><appender-ref ref="file"/></root></configuration>"#;

#[test]
fn the_hosts_invariants_hold_after_endings_at_random_moments() {
    let count = std::env::var("ARES_TEST_ENDINGS").unwrap_or_else(|_| "200".into());
    for (seed, jvm) in Jvm::each("hosts/endings").into_iter().enumerate() {
        let jvm = jvm.class_path(&["target/test-classes", "target/classes", "api"]).policy(POLICY);
        let jvm = jvm.file("target/test-classes/logback.xml", LOGBACK).limit(Duration::from_secs(600));
        let route = format!("io.host.Endings.atRandom {seed} {count}");
        let run = jvm.option("breakpoints=off").run(&[&route]);
        assert_eq!(run.value(&route), "", "{run}");
        run.assert_quiet();
    }
}

#[test]
fn a_task_on_a_shared_thread_has_its_runs_values_and_limit() {
    for jvm in Jvm::each("hosts/endings") {
        let jvm = jvm.class_path(&["target/test-classes", "target/classes", "api"]).folder("work");
        let jvm = jvm.policy("sandboxes: {plugin: {locations: [target/classes], files: {write: ['${run.folder}']}}}");
        let run = jvm.run(&["io.host.Endings.onHostsPool", "io.host.Endings.onHostsVirtualThread"]);
        assert_eq!(run.value("io.host.Endings.onHostsVirtualThread"), "true");
        assert_eq!(run.value("io.host.Endings.onHostsPool"), "free");
        assert_eq!(run.root.join("work").read_dir().unwrap().count(), 21);
    }
}

#[test]
fn the_hosts_timer_outlives_a_task_that_is_stopped() {
    for jvm in Jvm::each("hosts/endings") {
        let jvm = jvm.class_path(&["target/test-classes", "target/classes", "api"]).policy(POLICY);
        let run = jvm.run(&["io.host.Endings.onHostsTimer"]);
        assert_eq!(run.value("io.host.Endings.onHostsTimer"), "0", "{run}");
        assert!(run.has("by-host"), "{run}");
        run.assert_quiet();
    }
}
