//! Libraries whose shared threads start at the first call, when that is a plugin's.

use std::fs;

use ares_integration_tests::{Jvm, allowed, denied, repository};

/// Each pool, and the package that a denial names for it.
const POOLS: [(&str, &str); 5] = [
    ("parallel", "reactor.core.scheduler"),
    ("elastic", "reactor.core.scheduler"),
    ("netty", "io.netty.util.concurrent"),
    ("kotlin", "kotlinx.coroutines.scheduling"),
    ("hikari", "com.zaxxer.hikari"),
];

fn host(jvm: Jvm) -> Jvm {
    jvm.class("io.plugin.Tasks").jar("plugins/a.jar", "plugin").class_path(&["target/test-classes", "plugins/a.jar"])
}

#[test]
fn with_the_ready_entries_the_host_keeps_its_rights_and_a_plugins_task_is_held() {
    let policy = fs::read_to_string(repository().join("policies/libraries.yaml")).unwrap();
    for jvm in Jvm::some("hosts/pools") {
        let virtual_threads = (jvm.jdk.release >= 21).then_some("virtual");
        let pools: Vec<_> = POOLS.iter().map(|it| it.0).chain(["io"]).chain(virtual_threads).collect();
        let calls = |method: &str| pools.iter().map(|pool| format!("{method} {pool}")).collect::<Vec<_>>();
        let [first, by_host, by_plugin] = ["compute", "io.host.Pools.write", "write"].map(calls);
        let run = host(jvm)
            .policy(&policy)
            .run(&first.iter().chain(&by_host).chain(&by_plugin).map(String::as_str).collect::<Vec<_>>());
        let is_written = |call: &String| run.has(run.outcome(call).mark.as_ref().unwrap());
        assert!(first.iter().all(|call| run.value(call) == "42") && by_host.iter().all(is_written), "{run}");
        assert!(by_plugin.iter().all(|call| run.denial(call).contains("create File") && !is_written(call)), "{run}");
    }
}

#[test]
fn without_an_entry_the_denial_names_it() {
    let jvm = host(Jvm::newest("hosts/pools")).option("audit=audit.jsonl");
    let policy = |threads| {
        format!("sandboxes: {{a: {{locations: [plugins], threads: {threads}, jvm-settings: ['com.zaxxer.*']}}}}")
    };
    let entry = |package| format!("libraries: [{{packages: [{package}");
    let calls = POOLS.map(|(pool, _)| format!("compute {pool}"));
    let run = jvm.clone().policy(&policy("deny")).run(&calls.each_ref().map(String::as_str));
    // HikariCP swallows the denial.
    assert!(calls.iter().zip(&POOLS[..4]).all(|(call, it)| run.denial(call).contains(&entry(it.1))), "{run}");
    assert!(POOLS.iter().all(|(_, package)| run.read("audit.jsonl").contains(&format!(r#""library":"{package}"#))));

    // The threads are the plugin's if it may start them.
    let jvm = jvm
        .policy(&policy("allow"))
        .flag("-Dreactor.schedulers.defaultPoolSize=1")
        .flag("-Dreactor.schedulers.defaultBoundedElasticSize=1");
    let calls = POOLS.map(|(pool, _)| [format!("compute {pool}"), format!("io.host.Pools.write {pool}")]);
    let run = jvm.run(&calls.as_flattened().iter().map(String::as_str).collect::<Vec<_>>());
    for ([_, by_host], (_, package)) in calls.iter().zip(POOLS) {
        assert!(run.denial(by_host).contains(&entry(package)), "{by_host}\n{run}");
    }
}

#[test]
fn the_class_that_threads_allow_names_is_the_plugins_and_not_the_librarys() {
    let jvm = host(Jvm::newest("hosts/pools"));
    let allowing = |class| format!("sandboxes: {{a: {{locations: [plugins], threads: {{max: 2, allow: [{class}]}}}}}}");
    jvm.clone().policy(&allowing("io.plugin.Tasks")).assert_allows(&[allowed("ownScheduler").says("42")]);
    jvm.policy(&allowing("reactor.core.scheduler")).assert_denies(&[denied("ownScheduler", "create Thread")]);
}
