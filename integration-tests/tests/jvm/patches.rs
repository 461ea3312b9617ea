//! What patching the JDK must not cost: a way round the guards, or the JVM's archives of classes.

use std::fs;
use std::path::Path;

use ares_integration_tests::{Jdk, Jvm, Route, allowed, denied, maven_jar, succeed};

fn jvms() -> impl Iterator<Item = Jvm> {
    Jvm::each("patches").into_iter().map(|jvm| jvm.class("de.student.Finder"))
}

#[test]
fn the_agents_classes_are_of_no_use_to_code_that_finds_them() {
    for jvm in jvms() {
        let jvm = jvm.flag("-XX:+UnlockDiagnosticVMOptions").flag("-XX:+ShowHiddenFrames");
        let run = jvm.run(&["callProbe", "callForwarder"]);
        assert_eq!(run.value("callProbe"), "0", "{run}");
        assert!(run.denial("callForwarder").contains("use Native Code sun.misc.Unsafe.allocateMemory"), "{run}");
    }
}

#[test]
fn a_frame_works_for_its_own_receiver_and_no_earlier_one() {
    for jvm in jvms().map(|jvm| jvm.class("de.tests.Jdk").policy("threads: allow").in_every_setting()) {
        jvm.assert_allows(&[allowed("afterStudent"), allowed("ownProxy")]);
        jvm.assert_denies(&[denied("studentsProxy", "de.student.Finder.proxy tried")]);
    }
}

#[test]
fn a_patch_that_is_first_needed_late_is_in_time() {
    for jvm in jvms() {
        let jvm = jvm.flag("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED").flag("-Xcheck:jni");
        jvm.assert_denies(&[denied("de.student.Internal.unsafe", "jdk.internal.misc.Unsafe.getUnsafe")]).assert_quiet();
    }
}

#[test]
fn patches_hold_in_a_class_that_mockito_changes_before_or_after_the_agent() {
    let Some(mockito) = maven_jar("org.mockito:mockito-core:5.20.0") else { return };
    let (jvm, flag) = (Jvm::newest("mocks").policy("threads: allow"), format!("-javaagent:{}", mockito.display()));
    for jvm in [jvm.clone().flag_before_agent(&flag), jvm.flag(&flag)] {
        jvm.assert_denies(&[denied("de.tests.Mocks.useStudentsPool", "de.student.Pools.make tried")]);
    }
}

fn one_of_each_kind() -> [Route; 5] {
    [
        denied("callUnsafe", "sun.misc.Unsafe.allocateMemory"),
        denied("referToUnsafe", "sun.misc.Unsafe.allocateMemory"),
        denied("openSecret", "de.tests.Jdk.SECRET"),
        denied("createFile", "create File"),
        denied("startThread", "create Thread"),
    ]
}

/// A JVM whose classes are in jars, and were archived with `flag` by a run without the agent.
fn with_archive(jvm: Jvm, flag: &'static str) -> Jvm {
    let jdk: &Jdk = jvm.jdk;
    let train = move |root: &Path| {
        let mut java = jdk.tool("java");
        java.current_dir(root).args([flag, "-XX:+UseSerialGC", "-cp", "tests.jar:student.jar", "ares.harness.Driver"]);
        succeed(java.args(["training", "de.student.Finder", "callUnsafe", "referToUnsafe", "openSecret"]));
    };
    jvm.policy("supervise: {locations: [student.jar]}")
        .jar("tests.jar", "target/test-classes")
        .jar("student.jar", "target/classes")
        .class_path(&["tests.jar", "student.jar"])
        .prepare(train)
        .flag("-Xlog:class+load:file=loaded.txt")
}

fn assert_guarded_from_archive(jvm: &Jvm) {
    let run = jvm.run(&["callUnsafe", "referToUnsafe", "openSecret", "createFile", "startThread"]);
    assert!(
        run.outcomes.len() == 5 && run.outcomes.iter().all(|it| it.denial.is_some()) && !run.has("marks/4"),
        "{run}"
    );
    assert!(run.read("loaded.txt").contains("de.tests.Jdk source: shared objects file"), "{run}");
    run.assert_quiet();
}

#[test]
fn classes_from_a_cds_archive_are_guarded() {
    for jvm in jvms() {
        let jvm = with_archive(jvm, "-XX:ArchiveClassesAtExit=app.jsa");
        assert_guarded_from_archive(&jvm.flag("-Xshare:on").flag("-XX:SharedArchiveFile=app.jsa"));
    }
}

#[test]
fn classes_from_an_aot_cache_are_guarded() {
    for jvm in Jvm::since(25, "patches") {
        let training = jvm.clone().flag("-XX:AOTCacheOutput=app.aot").run(&[]);
        assert!(training.status == Some(1) && training.stderr.contains("Make it without"), "{training}");
        let jvm = with_archive(jvm.class("de.student.Finder"), "-XX:AOTCacheOutput=app.aot");
        assert_guarded_from_archive(&jvm.flag("-XX:AOTMode=on").flag("-XX:AOTCache=app.aot"));
    }
}

#[test]
fn without_any_archive_the_guards_hold_too() {
    for jvm in jvms() {
        jvm.flag("-Xshare:off").assert_denies(&one_of_each_kind()).assert_quiet();
    }
}

#[test]
fn a_missing_patched_method_stops_the_jvm_with_its_name() {
    let jvm = Jvm::newest("patches").class("de.student.Finder");
    let jdk = jvm.jdk;
    let jvm = jvm.flag("--patch-module=jdk.unsupported=patched").folder("patch").prepare(move |root| {
        let source = "package sun.reflect; public final class ReflectionFactory { private ReflectionFactory() {} }";
        fs::write(root.join("patch/ReflectionFactory.java"), source).unwrap();
        let flags = ["--patch-module=jdk.unsupported=patch", "-d", "patched", "patch/ReflectionFactory.java"];
        succeed(jdk.tool("javac").current_dir(root).args(flags));
    });
    let run = jvm.run(&["useFactory"]);
    assert!(run.status == Some(1) && run.stderr.contains("lacks the method sun/reflect/ReflectionFactory."), "{run}");
}
