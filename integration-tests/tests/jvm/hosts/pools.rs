//! Libraries whose shared threads start at the first call, when that is a plugin's.

use ares_integration_tests::{Jvm, allowed, denied};

const POOLS: [&str; 6] = ["parallel", "elastic", "netty", "kotlin", "hikari", "io"];

fn host(jvm: Jvm) -> Jvm {
    jvm.class("io.plugin.Tasks").jar("plugins/a.jar", "plugin").class_path(&["target/test-classes", "plugins/a.jar"])
}

#[test]
fn with_no_rule_the_host_keeps_its_rights_and_a_plugins_task_is_held() {
    let policy = "sandboxes: {a: {locations: [plugins]}}";
    for jvm in Jvm::some("hosts/pools") {
        let virtual_threads = (jvm.jdk.release >= 21).then_some("virtual");
        let pools: Vec<_> = POOLS.into_iter().chain(virtual_threads).collect();
        let calls = |method: &str| pools.iter().map(|pool| format!("{method} {pool}")).collect::<Vec<_>>();
        let [first, by_host, by_plugin] = ["compute", "io.host.Pools.write", "write"].map(calls);
        let run = host(jvm)
            .policy(policy)
            .run(&first.iter().chain(&by_host).chain(&by_plugin).map(String::as_str).collect::<Vec<_>>());
        let is_written = |call: &String| run.has(run.outcome(call).mark.as_ref().unwrap());
        assert!(first.iter().all(|call| run.value(call) == "42") && by_host.iter().all(is_written), "{run}");
        assert!(by_plugin.iter().all(|call| run.denial(call).contains("create File") && !is_written(call)), "{run}");
    }
}

#[test]
fn the_hosts_own_task_is_held_on_a_librarys_pool_and_its_traffic_is_not() {
    let jvm = host(Jvm::newest("hosts/pools")).policy("sandboxes: {a: {locations: [plugins]}}");
    let held = ["netty", "nettyLater", "parallel", "elastic"].map(|pool| format!("handOver {pool}"));
    let others = ["io.host.Pools.connections", "send", "io.host.Pools.write netty"];
    let run = jvm.run(&Vec::from_iter(held.iter().map(String::as_str).chain(others)));
    let is_written = |call: &str| run.has(run.outcome(call).mark.as_ref().unwrap());
    assert!(held.iter().all(|call| run.denial(call).contains("create File") && !is_written(call)), "{run}");
    assert_eq!(run.value(others[0]), "SecurityException false true", "{run}");
    assert!(is_written(others[1]) && is_written(others[2]), "{run}");
}

#[test]
fn they_stay_the_hosts_if_the_plugin_may_start_threads() {
    let jvm = host(Jvm::newest("hosts/pools")).policy("sandboxes: {a: {locations: [plugins], threads: allow}}");
    let calls = POOLS.map(|pool| [format!("compute {pool}"), format!("io.host.Pools.write {pool}")]);
    let run = jvm.run(&calls.as_flattened().iter().map(String::as_str).collect::<Vec<_>>());
    assert!(calls.iter().all(|[_, by_host]| run.has(run.outcome(by_host).mark.as_ref().unwrap())), "{run}");
}

#[test]
fn the_class_that_threads_allow_names_is_the_plugins_and_not_the_librarys() {
    let jvm = host(Jvm::newest("hosts/pools"));
    let allowing = |class| format!("sandboxes: {{a: {{locations: [plugins], threads: {{max: 2, allow: [{class}]}}}}}}");
    jvm.clone().policy(&allowing("io.plugin.Tasks")).assert_allows(&[allowed("ownScheduler").says("42")]);
    jvm.policy(&allowing("reactor.core.scheduler")).assert_denies(&[denied("ownScheduler", "create Thread")]);
}
