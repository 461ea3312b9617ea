//! Code that the policy does not place, and honest plugins beside files that change.

use ares_integration_tests::{Jvm, allowed, denied, maven_jar};

fn host(jvm: Jvm, more: &str) -> Jvm {
    let gson = maven_jar("com.google.code.gson:gson:2.13.2").unwrap();
    let own = format!("{{locations: [plugin, '{}'], files: {{read: [token]}}}}", gson.display());
    let jvm = jvm.class("io.plugin.Honest").class_path(&["target/test-classes", "plugin"]);
    jvm.file("first", "1")
        .file("second", "2")
        .link("token", "first")
        .policy(&format!("{{{more}sandboxes: {{a: {own}}}}}"))
}

#[test]
fn code_from_an_unnamed_place_has_no_rights_until_it_is_trusted() {
    for jvm in Jvm::some("hosts/unknown") {
        let denial = denied("io.host.Places.stray", "The sandbox unknown may not create File");
        let lines = [r#"`trusted: ["stray"]`"#, r#"`sandboxes: {NAME: {locations: ["stray"]}}`"#];
        host(jvm.clone(), "").assert_denies(&[denial.says(lines[0]).says(lines[1])]);
        host(jvm, "trusted: [stray], ").assert_allows(&[allowed("io.host.Places.stray")]);
    }
}

#[test]
fn an_honest_plugin_needs_no_further_rule() {
    for jvm in Jvm::each("hosts/unknown") {
        let routes = [
            "parse",
            "mayUse token",
            "mayUse second",
            "io.host.Places.rotate",
            "read token",
            "read first",
            "instantiate",
        ];
        let run = host(jvm, "").run(&routes);
        let values = [0, 1, 2, 4].map(|at| run.value(routes[at]));
        assert_eq!(values, ["7", "true true false", "false false false", "2"], "{run}");
        assert!(
            run.denial("read first").contains("read File") && run.denial("instantiate").contains("Native Code"),
            "{run}"
        );
    }
}

#[test]
fn a_task_keeps_the_sandbox_that_has_handed_it_over_and_the_next_is_free() {
    let ways = ["execute", "submit", "schedule", "executeInCommon", "submitInCommon", "async", "stage", "asyncStage"];
    let routes = ways.map(|way| format!("io.host.Workers.inTurn {way}"));
    for jvm in Jvm::each("hosts/unknown") {
        let run = host(jvm, "").run(&routes.each_ref().map(String::as_str));
        assert!(routes.iter().all(|route| run.value(route) == "false true"), "{run}");
    }
}
