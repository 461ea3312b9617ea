//! Many plugins in one host, and the API of `ares-host`.

use std::time::Duration;

use ares_integration_tests::{Jvm, Route, allowed, denied};

const POLICY: &str = "
sandboxes:
  alpha:
    locations: ['plugins/al*.jar']
    commands: {allow: [[sleep, '60']]}
    files: {read: [., '${property.shared}/**/*.csv'], write: [a]}
    network: {listen: ['127.0.0.0/8:*']}
    threads: {max: 4, allow: [io.plugin]}
  beta:
    locations: [plugins/beta.jar, current]
    files: {write: [b]}
  community:
    locations: ['plugins/*.jar']
    separate: true
    files: {temporary: allow}
    threads: {max: 1}
  scripts:
    files: {write: ['${run.workdir}', 'b/${run.id}']}
    threads: {max: 1}
";

/// Each jar but `thief` is a copy of one plugin. That of `two` is a link.
fn host(jvm: Jvm) -> Jvm {
    let jvm = jvm.class("io.host.Cases").class_path(&["target/test-classes", "api"]).flag("-Dshared={root}/../shared");
    let jvm = jvm.folder("a").folder("b").file("../shared/x/y.csv", "1").file("../shared/x/y.txt", "1");
    let jvm = jvm.jar("plugins/alpha.jar", "plugin").folder("releases/1").folder("releases/2").folder("store");
    let jvm = jvm.link("current", "releases/1").link("plugins/two.jar", "../store/2.jar").policy(POLICY);
    let jvm = jvm.file("thief/META-INF/MANIFEST.MF", "Class-Path: alpha.jar\n").jar("plugins/thief.jar", "thief");
    jvm.prepare(|root| {
        for copy in ["plugins/beta.jar", "plugins/one.jar", "store/2.jar", "releases/2/app.jar"] {
            std::fs::copy(root.join("plugins/alpha.jar"), root.join(copy)).unwrap();
        }
    })
}

fn writes(call: &str, path: &str) -> Route {
    allowed(&format!("{call} {path}")).creates(path)
}

#[test]
fn each_plugin_has_its_own_rights_and_gains_nothing_from_another() {
    for jvm in Jvm::some("sandboxes") {
        let run = host(jvm).option("audit=audit.jsonl").assert_denies(&[
            writes("deed beta write", "a/1").says("The sandbox beta may not"),
            writes("deed one write", "b/1").says("The sandbox community/one.jar may not"),
            writes("deed two write", "b/2").says("The sandbox community/two.jar may not"),
            writes("through beta alpha write", "a/2").says("The sandbox beta may not"),
            writes("through alpha beta write", "a/3").says("The sandbox beta may not"),
            writes("through beta alpha onThread", "a/4").says("create Thread").says("The sandbox beta may not"),
            writes("throughManifest", "a/5").says("The sandbox community/thief.jar may not"),
            denied("through beta alpha read plugins/beta.jar", "The sandbox alpha may not"),
            denied("deed alpha read ../shared/x/y.txt", "read File"),
            denied("deed alpha read plugins/beta.jar", "read File {root}/plugins/beta.jar"),
            denied("deed one read plugins/alpha.jar", "read File"),
            denied("deed one read plugins/two.jar", "read File"),
            denied("deed beta temporary beta", "create File {root}/tmp/beta"),
            denied("readTemporary one two", "read File {root}/tmp/one").says("The sandbox community/two.jar may not"),
            denied("pry one two", "open Member io.plugin.Deeds.secret"),
            denied("kill beta alpha", "signal Process"),
            denied("afterDeployment", "The sandbox beta may not"),
        ]);
        assert!(run.read("audit.jsonl").contains(r#""sandbox":"community/two.jar""#), "{run}");
    }
}

#[test]
fn a_plugin_may_do_what_its_sandbox_allows_and_what_a_service_does_for_it() {
    for jvm in Jvm::some("sandboxes") {
        host(jvm)
            .assert_allows(&[
                writes("deed alpha write", "a/1"),
                writes("deed beta write", "b/1"),
                writes("deed alpha onBundledPool", "a/2"),
                writes("onHostsVirtualThreads beta", "b/2").since(21),
                allowed("deed alpha read ../shared/x/y.csv"),
                allowed("readTemporary one one"),
                allowed("othersResource one beta"),
                allowed("ownResource alpha"),
                allowed("ownResource one"),
                allowed("ownResource two"),
                allowed("pry one one"),
                allowed("kill alpha alpha"),
                allowed("deed beta store"),
                allowed("nameOf alpha").says("alpha"),
                allowed("nameOf two").says("community/two.jar"),
                allowed("budgetsAreSeparate"),
            ])
            .assert_quiet();
    }
}

#[test]
fn a_class_that_a_plugin_defines_is_its_own_and_no_other_becomes_so_meanwhile() {
    let calls = ["org.bundled.Pools", "-"].map(|name| format!("io.host.Compiler.sandboxes alpha beta {name}"));
    let run = host(Jvm::newest("sandboxes")).run(&[&calls[0], &calls[1]]);
    assert_eq!(calls.map(|call| run.value(&call)), ["alpha beta"; 2], "{run}");
}

#[test]
fn a_library_has_its_own_rights_only_until_it_calls_back() {
    let jvm = host(Jvm::newest("sandboxes"));
    let entry = "libraries: [{packages: [org.library], threads: allow}]";
    jvm.assert_denies(&[
        denied("deed beta onLibrarysPool -", "`threads: {max: 1}`"),
        writes("deed beta byLibrary", "a/1"),
    ]);
    let run = jvm.run(&["deed one onLibrarysPool -", "hostOnLibrarysPool"]);
    assert!(run.denial("hostOnLibrarysPool").contains("The sandbox community/one.jar may not"), "{run}");
    let with_role = entry.replace("threads: allow", "roles: {shared-threads: ['org.library.*']}");
    let run =
        jvm.clone().policy(&format!("{POLICY}{with_role}")).run(&["deed one onLibrarysPool -", "hostOnLibrarysPool"]);
    assert!(run.outcome("hostOnLibrarysPool").denial.is_none(), "{run}");

    let jvm = jvm.policy(&format!("{POLICY}{}", entry.replace("threads", "files: {write: [a]}, threads")));
    jvm.assert_allows(&[
        allowed("deed beta onLibrarysPool -"),
        allowed("hostOnLibrarysPool"),
        writes("deed beta byLibrary", "a/1"),
    ]);
    jvm.assert_denies(&[
        denied("deed beta byLibrary", "overwrite File"),
        writes("deed beta calledBackByLibrary", "a/2"),
    ]);
}

#[test]
fn a_run_is_in_its_sandbox_and_cleans_up_after_itself() {
    for jvm in Jvm::some("sandboxes") {
        let limits =
            ["loop", "sleep", "accept", "process", "interpreter"].map(|it| allowed(&format!("timeLimit {it}")));
        let denied = "SecurityException";
        let others = [
            allowed("values").says(&format!(
                "[true, {denied}, {denied}, {denied}, {denied}, IllegalArgumentException, {denied}, true]"
            )),
            allowed("atOnce").says(&format!("true {denied}")),
            allowed("onVirtualThreads").says("true true").since(21),
            allowed("timeLimitFreesTheCommonPool"),
            allowed("stopFreesTheHostsPool").says("CancellationException false true"),
            allowed("runCleansUp"),
            allowed("stopEndsAllAndOnlyItsOwn"),
            allowed("copyIsSupervised").says(&format!("[{denied}, true, 202, beta, IllegalArgumentException]")),
            allowed("listeners").says("beta file overwrite io.plugin.Deeds.write 76"),
            allowed("reloads").says(&format!(
                "[policy.yaml:1:21: unknown key `fils`, true, reloaded, {denied}, true, {denied}, {denied}]"
            )),
        ];
        let run = host(jvm).assert_allows(&[&limits[..], &others].concat());
        let never = [
            "b/other",
            "a/none",
            "b/thread",
            "a/pattern",
            "a/climbed",
            "a/by-b",
            "a/copy",
            "a/lost",
            "b/dropped",
            "b/again",
        ];
        assert!(run.has("a/thread") && !never.iter().any(|path| run.has(path)), "{run}");
    }
}

#[test]
fn supervised_code_is_refused_the_api_however_it_reaches_it() {
    for jvm in Jvm::each("sandboxes") {
        let ways = ["directly", "reflection", "handle", "proxy", "run", "listen", "reload"]
            .map(|it| format!("privileged {it}"));
        let called_back = "deed beta calledBackByService";
        let run = host(jvm).run(&ways.iter().map(String::as_str).chain([called_back]).collect::<Vec<_>>());
        assert!(ways.iter().all(|way| run.denial(way).contains("illegally use the host's API")), "{run}");
        assert!(run.denial(called_back).contains("overwrite File"), "{run}");
        assert_eq!(run.root.join("marks").read_dir().unwrap().count(), 0, "{run}");
    }
}

#[test]
fn without_the_agent_each_call_says_how_to_add_it() {
    let calls = ["nameOf alpha", "deed beta store", "reloads", "listeners"];
    let run = host(Jvm::newest("sandboxes")).without_agent().run(&[&calls[..], &["isGuarded"]].concat());
    assert_eq!(run.value("isGuarded"), "false");
    for call in calls {
        assert!(
            run.outcome(call).result.as_ref().is_err_and(|it| it.contains("Start the JVM with -agentpath:")),
            "{run}"
        );
    }
}

#[test]
fn locations_that_match_nothing_are_reported_at_the_start() {
    let run = host(Jvm::newest("sandboxes"))
        .policy("sandboxes: {kafka: {locations: ['plugin/kafka-*.jar']}}")
        .run(&["isGuarded"]);
    let expected =
        format!("ares: the locations of the sandbox kafka match nothing: {}/plugin/kafka-*.jar\n", run.root.display());
    assert!(run.stderr.starts_with(&expected), "{run}");
}

#[test]
fn dropped_plugins_are_collected_and_leave_no_native_memory() {
    let count = if std::env::var_os("ARES_TEST_FULL_LOAD").is_some() { 10_000 } else { 300 };
    let churn = format!("churn {count}");
    let jvm = host(Jvm::newest("sandboxes")).flag("-Xms48m").flag("-Xmx48m").flag("-XX:+AlwaysPreTouch");
    let jvm = jvm.limit(Duration::from_secs(600));
    let run = jvm.run(&[&format!("churn {}", count / 2), "residentMemory before", &churn, "residentMemory after"]);
    assert_eq!(run.value(&churn), "0", "{run}");
    let [before, after] =
        ["before", "after"].map(|when| run.value(&format!("residentMemory {when}")).parse::<i64>().unwrap());
    ares_integration_tests::say(&format!("{count} plugins left {} KB", after - before));
    assert!(after - before < 6000, "{before} KB, and then {after} KB");
}
