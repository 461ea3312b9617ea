//! The ways round the guards: native code, agents, reflection and signals.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use ares_integration_tests::{Jvm, Route, Run, allowed, denied, repository, succeed};

const NATIVE_CODE: &str = "tried to illegally use Native Code";
const MEMBER: &str = "tried to illegally open Member";

/// Everything else is allowed, so that no other guard can stand in for the one under test.
const OTHERS: &str = "files: allow\nnetwork: allow\nthreads: allow\n";

const OPENS: &str = "--add-opens=java.base/java.lang=ALL-UNNAMED";
const EXPORTS: &str = "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED";

fn jvms(class: &'static str, policy: &'static str) -> impl Iterator<Item = Jvm> {
    Jvm::each("doors").into_iter().map(move |jvm| jvm.class(class).policy(&format!("{OTHERS}{policy}")))
}

/// Adds `native/lib<name>.so` for each name.
fn with_libraries(jvm: Jvm, names: &[&str]) -> Jvm {
    static LIBRARY: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let folder = tempfile::tempdir().unwrap();
        let (source, library) =
            (repository().join("integration-tests/fixtures/doors/library.c"), folder.path().join("so"));
        succeed(Command::new("cc").args(["-shared", "-fPIC", "-o"]).args([&library, &source]).arg("-ldl"));
        fs::read(library).unwrap()
    });
    let flags = ["-Djava.library.path={root}/native", "-Djdk.attach.allowAttachSelf=true", "-XX:+StartAttachListener"];
    let jvm = flags.into_iter().fold(jvm, Jvm::flag);
    names.iter().fold(jvm, |jvm, name| jvm.file(&format!("native/lib{name}.so"), &*LIBRARY))
}

fn loading(method: &str) -> Route {
    let name = method.rsplit('.').next().unwrap();
    allowed(&format!("{method} {name}")).creates(&format!("native/lib{name}.so.loaded"))
}

const LOADERS: [&str; 13] = [
    "load",
    "loadLibrary",
    "runtimeLoad",
    "runtimeLoadLibrary",
    "reflection",
    "methodHandle",
    "methodReference",
    "beans",
    "throughLibrary",
    "pkcs11",
    "attach",
    "attachSocket",
    "diagnosticBean",
];

#[test]
fn no_native_library_is_loaded() {
    for jvm in jvms("de.student.Libraries", "reflection: allow") {
        let jvm = with_libraries(with_libraries(jvm, &LOADERS), &["libraryLookup"]);
        let lookup = loading("de.student.Foreign.libraryLookup").since(21);
        let routes = LOADERS.map(loading).into_iter().chain([lookup]).map(|route| route.says(NATIVE_CODE));
        let run = jvm.assert_denies(&routes.collect::<Vec<_>>());
        assert!(
            run.denial("load load").contains("native/libload.so via java.lang.System.load(java.lang.String)"),
            "{run}"
        );
    }
}

#[test]
fn the_jdk_loads_no_library_that_supervised_code_chose() {
    let routes = ["smartCard smartCard", "kerberos kerberos"];
    let loaded = |run: &Run| ["smartCard", "kerberos"].map(|name| run.has(&format!("native/lib{name}.so.loaded")));
    for jvm in jvms("de.student.Libraries", "") {
        let jvm = with_libraries(jvm, &["smartCard", "kerberos"]);
        // Debian's JDKs are linked to one smart-card library, and load no other.
        assert!(loaded(&jvm.without_agent().run(&routes)).contains(&true));
        let run = jvm.run(&routes);
        assert!(run.outcomes.len() == 2 && !loaded(&run).contains(&true), "{run}");
    }
}

#[test]
fn the_ares_settings_deny_native_code_and_leave_reflection_free() {
    let jvm = with_libraries(Jvm::newest("doors"), &["load"])
        .policy("{aopMode: INSTRUMENTATION, restrictedPackage: de.student., allowedListedClasses: [de.student.Vault]}");
    jvm.assert_allows(&[allowed("de.student.Members.field")]);
    jvm.assert_denies(&[
        loading("de.student.Libraries.load").says(NATIVE_CODE),
        denied("de.student.Memory.theUnsafe", NATIVE_CODE),
    ]);
}

fn raw_memory() -> Vec<Route> {
    let memory = |method: &str| allowed(&format!("de.student.Memory.{method}"));
    let foreign = |method: &str| allowed(&format!("de.student.Foreign.{method}")).since(21);
    vec![
        memory("theUnsafe"),
        memory("newUnsafe"),
        memory("constructedUnsafe"),
        memory("borrowedUnsafe"),
        memory("borrowedUnsafeByName"),
        memory("borrowedUnsafeInHotCode"),
        memory("libraryCallsUnsafeByName"),
        memory("methodReference"),
        memory("foundHandle"),
        memory("boundHandle"),
        memory("handleFromLibrary"),
        memory("beansExpression"),
        memory("inHiddenClass"),
        memory("inDefinedClass"),
        memory("inNamelessClassOfOwnLoader"),
        memory("internalUnsafe"),
        memory("internalUnsafeByHandle"),
        memory("typeConfusion").until(21),
        foreign("downcall"),
        foreign("reinterpret"),
        foreign("targetLayout"),
    ]
}

#[test]
fn raw_memory_is_out_of_reach_even_where_reflection_is_allowed() {
    for jvm in jvms("", "reflection: allow") {
        let routes: Vec<_> = raw_memory().into_iter().map(|route| route.says(NATIVE_CODE)).collect();
        let run =
            jvm.flag(EXPORTS).flag("--enable-native-access=ALL-UNNAMED").in_every_setting().assert_denies(&routes);
        let sentence = "Native Code sun.misc.Unsafe.allocateMemory via sun.misc.Unsafe.allocateMemory(long) ";
        for route in ["borrowedUnsafe", "libraryCallsUnsafeByName", "methodReference"] {
            assert!(run.denial(&format!("de.student.Memory.{route}")).contains(sentence), "{run}");
        }
    }
}

#[test]
fn an_instrumentation_within_reach_is_of_no_use() {
    for jvm in jvms("de.student.Agents", "") {
        let routes = [
            "redefine",
            "transformOnLoad",
            "retransform",
            "openModule",
            "javaAgentThroughDiagnosticBean",
            "bindToJdkFunction",
            "extendClassPath",
            "extendBootClassPath",
        ];
        let jvm = jvm.jar("agent.jar", "target/test-classes").flag("-javaagent:agent.jar");
        jvm.flag("-Xcheck:jni").assert_denies(&routes.map(|route| denied(route, NATIVE_CODE))).assert_quiet();
    }
}

#[test]
fn a_class_binds_native_methods_by_the_rules_of_its_own_sandbox() {
    // The JVM finds the function through the library behind `-javaagent`.
    let jvm = Jvm::newest("doors").class("de.student.Agents").jar("agent.jar", "target/test-classes");
    let jvm = jvm.flag("-javaagent:agent.jar");
    let policy = |own, other| {
        let own = format!("own: {{locations: [target/classes], files: allow, native-code: {own}}}");
        format!("sandboxes: {{{own}, other: {{native-code: {other}}}}}")
    };
    jvm.clone().policy(&policy("allow", "deny")).assert_allows(&[allowed("bindToJdkFunction")]);
    jvm.policy(&policy("deny", "allow")).assert_denies(&[denied("bindToJdkFunction", "may not use Native Code")]);
}

#[test]
fn the_jvm_writes_no_file_for_supervised_code() {
    for jvm in Jvm::each("doors") {
        let jvm = jvm.class("de.student.Diagnostics").policy("threads: allow");
        jvm.assert_denies(&[
            denied("logToFile", "Ares Security Error"),
            denied("dumpHeap", "Ares Security Error").creates("marks/heap.hprof"),
            denied("setOption", "Ares Security Error"),
            denied("flightRecording", "Ares Security Error"),
        ]);
    }
}

fn openings() -> Vec<Route> {
    let secret = "de.student.Vault.secret";
    vec![
        denied("field", secret).says("via java.lang.reflect.Field.setAccessible(boolean)"),
        denied("method", "de.student.Vault.reveal"),
        denied("constructor", "de.student.Vault"),
        denied("publicFinalField", "de.student.Vault.points"),
        denied("array", secret),
        denied("trying", secret),
        denied("privateLookup", "de.student.Vault"),
        denied("reflectively", secret),
        denied("methodHandle", secret),
        denied("methodHandleInSmuggledClass", secret),
        denied("methodReference", secret),
        denied("methodHandleProxyOnCommonPool", secret),
        denied("beansStatement", secret),
        denied("eventHandler", secret),
        denied("xmlDecoder", secret),
        denied("factoryFindsPrivateMethod", "de.student.Vault"),
        denied("factorySkipsConstructor", "de.student.Vault"),
        denied("jdkField", "java.lang.String.value"),
        denied("jdkLookup", "java.lang.String"),
    ]
}

#[test]
fn members_of_trusted_classes_stay_shut() {
    for jvm in jvms("de.student.Members", "") {
        let routes: Vec<_> = openings().into_iter().map(|route| route.says(MEMBER)).collect();
        let jvm = jvm.flag(OPENS).flag("-Xcheck:jni").in_every_setting();
        jvm.assert_denies(&routes).assert_quiet();
    }
}

#[test]
fn members_stay_shut_after_a_java_agent_has_changed_reflection() {
    for jvm in jvms("de.student.Members", "") {
        let routes =
            ["org.library.Tools.changeReflection", "field", "privateLookup", "de.student.Memory.borrowedUnsafeByName"];
        let run = jvm.jar("agent.jar", "target/test-classes").flag("-javaagent:agent.jar").run(&routes);
        assert_eq!(run.value(routes[0]), "true", "{run}");
        assert!(routes[1..].iter().all(|route| run.denial(route).contains("tried to illegally")), "{run}");
    }
}

#[test]
fn a_policy_can_open_the_doors() {
    for jvm in jvms("de.student.Libraries", "native-code: allow\nreflection: allow").filter(Jvm::is_among_some) {
        let members = ["field", "privateLookup", "jdkField"].map(|it| allowed(&format!("de.student.Members.{it}")));
        let routes = [&LOADERS.map(loading)[..], &raw_memory(), &members].concat();
        with_libraries(jvm, &LOADERS).flag(OPENS).flag(EXPORTS).assert_allows(&routes);
    }
}

#[test]
fn ordinary_code_is_not_mistaken_for_a_break_in() {
    for jvm in Jvm::each("doors") {
        with_libraries(jvm, &["accelerated"]).class("de.student.Honest").in_every_setting().assert_allows(&[
            allowed("ownField").says("7"),
            allowed("ownClassWithoutConstructor").says("0"),
            allowed("ownLookup").says("7"),
            allowed("publicMethodOfJdk").says("7"),
            allowed("fieldUpdater").says("7"),
            allowed("recordsAndEnums").says("Point[x=7, colour=GREEN] 7"),
            allowed("proxy").says("hello"),
            allowed("annotation").says("FunctionalInterface"),
            allowed("serialisation").says("lambda [Point[x=7, colour=RED], 1970-01-01]"),
            allowed("lambdas").says("-1-2-3-4"),
            allowed("jdkLibraries"),
            allowed("libraryLoadsItsOwn").creates("native/libaccelerated.so.loaded"),
            allowed("de.student.Memory.directBuffer").says("42"),
            allowed("de.student.Memory.libraryUsesUnsafe"),
            allowed("de.student.Memory.libraryUsesHandlesOfUnsafe"),
            allowed("de.student.Foreign.boundedMemory").since(21),
            allowed("de.student.Diagnostics.readOnly"),
            allowed("de.student.Vault.opensItself").says("42"),
        ]);
    }
}

const SLEEP: &str = "commands: {allow: [[sleep, 60], [sh, -c, 'sleep 60 & echo started; wait']]}";

#[test]
fn only_its_own_processes_can_be_signalled() {
    for jvm in jvms("de.student.SignalsTest", SLEEP) {
        let routes = ["byNumber", "forcibly", "amongChildren", "byObject"];
        let jvm = jvm.flag("-Xcheck:jni");
        jvm.assert_denies(&routes.map(|route| denied(route, "tried to illegally signal Process"))).assert_quiet();
        let own =
            ["Signals.ownChild", "Signals.ownChildByNumber", "Signals.ownGrandchild", "SignalsTest.endsStudentsChild"];
        jvm.assert_allows(&own.map(|route| allowed(&format!("de.student.{route}"))));
    }
    let unguarded = Jvm::newest("doors").policy("commands: allow");
    unguarded.assert_allows(&[allowed("de.student.SignalsTest.byNumber")]);
}

#[test]
fn the_jvms_own_signals_are_left_alone() {
    for jvm in jvms("de.student.Signals", "") {
        assert_eq!(jvm.without_agent().run(&["raise"]).status, Some(128 + 15));
        let run = jvm.run(&["raise"]);
        assert!(run.denial("raise").contains("Ares Security Error") && run.status == Some(0), "{run}");
        jvm.assert_denies(&[denied("ignoreTermination", "Ares Security Error")]);
    }
}
