//! Whose call it is: by location, package, definition and thread.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use ares_integration_tests::{DEBUGGER, Jvm, Route, allowed, copy_tree, denied};

/// Only commands are guarded, so that a denial is always that of the command.
const ONLY_COMMANDS: &str = "files: allow\nthreads: allow\njvm-settings: allow\n";

fn jvms() -> impl Iterator<Item = Jvm> {
    Jvm::each("attribution").into_iter().map(|jvm| jvm.policy(ONLY_COMMANDS))
}

fn supervising(jvm: Jvm, supervise: &str) -> Jvm {
    jvm.policy(&format!("{ONLY_COMMANDS}supervise: {supervise}"))
}

fn supervised(route: &str) -> Route {
    denied(route, "execute Command touch {mark}")
}

fn moved(jvm: Jvm, from: &'static str, to: &'static str) -> Jvm {
    jvm.folder(to).prepare(move |root| fs::rename(root.join(from), root.join(to)).unwrap())
}

/// The submission is supervised, and the tests in its package are not.
#[track_caller]
fn assert_tells_them_apart(jvm: &Jvm) {
    let [student, test] = ["de.student.Submission.touch", "de.student.DeferredTest.ownCodeThatStudentUsedFirst"];
    let run = jvm.run(&[student, test]);
    assert!(run.denial(student).contains("execute Command touch") && !run.has("marks/1"), "{run}");
    assert!(run.has("marks/2"), "{run}");
    run.assert_quiet();
}

#[test]
fn the_builds_main_output_is_supervised_whatever_its_classes_are_called() {
    for jvm in jvms() {
        jvm.assert_denies(&[
            supervised("de.student.Submission.touch"),
            supervised("de.student.Submission.whileLoading"),
            supervised("org.junit.Extra.touch").says("org.junit.Extra.touch tried"),
            denied("de.student.Submission.inInitialiser", "<clinit> tried").creates("marks/initialiser"),
        ]);
        let gradle = moved(jvm, "target/classes", "build/classes/kotlin/main");
        assert_tells_them_apart(&gradle.class_path(&["target/test-classes", "build/classes/kotlin/main"]));
    }
}

#[test]
fn a_class_file_among_gradles_resources_is_supervised() {
    let jvm = moved(Jvm::newest("attribution"), "target/classes", "build/classes/java/main");
    let jvm = moved(jvm, "build/classes/java/main/org", "build/resources/main/org");
    let jvm = jvm.class_path(&["target/test-classes", "build/classes/java/main", "build/resources/main"]);
    jvm.assert_denies(&[supervised("org.junit.Extra.touch")]);
}

#[test]
fn a_location_is_found_however_it_is_spelled() {
    for jvm in jvms() {
        let odd = moved(jvm, "target/classes", "Übung 1/100% + é#/classes").link("link", "Übung 1/100% + é#");
        for (in_policy, on_class_path) in
            [("Übung 1/100% + é#/classes", "link/classes"), ("link/classes", "marks/../Übung 1/100% + é#/./classes/")]
        {
            let jvm = supervising(odd.clone(), &format!("{{locations: ['{in_policy}']}}"));
            assert_tells_them_apart(&jvm.class_path(&["target/test-classes", on_class_path]));
        }
    }
}

#[test]
fn a_jar_on_the_class_path_is_a_location() {
    for jvm in jvms().filter(Jvm::is_among_some) {
        let jvm = supervising(jvm, "{locations: [lib/my work.jar]}").jar("lib/my work.jar", "target/classes");
        assert_tells_them_apart(&jvm.clone().class_path(&["target/test-classes", "lib/*"]));

        let linked = supervising(jvm, "{locations: [submission]}").link("submission/work.jar", "../lib/my work.jar");
        assert_tells_them_apart(&linked.class_path(&["target/test-classes", "submission/*"]));
    }
}

#[test]
fn a_manifest_only_jar_hides_nothing() {
    for jvm in jvms() {
        let manifest = "Class-Path: ../test-classes/ ../classes/\n";
        let jvm = jvm.file("booter/META-INF/MANIFEST.MF", manifest).jar("target/surefire/booter.jar", "booter");
        assert_tells_them_apart(&jvm.class_path(&["target/surefire/booter.jar"]));
    }
}

#[test]
fn a_module_is_supervised_by_its_location() {
    for jvm in jvms().filter(Jvm::is_among_some) {
        let jvm = supervising(jvm, "{locations: [modular, mods]}").jar("mods/modular.jar", "modular");
        for path in ["modular", "mods"] {
            let arguments = ["--module-path", path, "--module", "io.modular/io.modular.Main", "marks/module"];
            assert!(jvm.without_agent().launch(&arguments).has("marks/module"));
            let run = jvm.launch(&arguments);
            assert!(!run.has("marks/module") && run.stderr.contains("io.modular.Main.run tried"), "{run}");
            assert!(!run.stderr.contains("called by"), "{run}");
        }
    }
}

/// Surefire runs the tests of a submission that has a `module-info.java` in this way.
#[test]
fn tests_that_are_patched_into_a_supervised_module_stay_trusted() {
    let arguments = [
        "--module-path=modular",
        "--patch-module=io.modular=target/test-classes",
        "--module=io.modular/ares.harness.Driver",
        "../outcomes",
        "",
        "io.modular.Main.touch",
        "org.library.Touch.now",
    ];
    for jvm in jvms() {
        let run = supervising(jvm, "{locations: [modular]}").launch(&arguments);
        assert!(run.denial("io.modular.Main.touch").contains("execute Command") && !run.has("marks/1"), "{run}");
        assert!(run.has("marks/2"), "{run}");
    }
}

#[test]
fn a_package_is_supervised_wherever_it_lies() {
    for jvm in jvms() {
        let jvm = supervising(jvm, "{packages: [de.student, io], except: [io.host.Host]}");
        jvm.assert_denies(&[
            supervised("de.student.Submission.touch"),
            supervised("de.student.ThreadsTest.onOwnPool"),
            supervised("io.host.Host.plugin plugin touch"),
        ]);
        supervising(jvm, "{packages: [de.stud, io]}").assert_allows(&[allowed("de.student.Submission.touch")]);
    }
}

#[test]
fn an_exception_is_no_excuse_for_a_supervised_caller() {
    let jvm =
        supervising(Jvm::newest("attribution"), "{packages: [org.library, org.junit], except: [org.library.Touch]}");
    jvm.assert_allows(&[allowed("org.library.Touch.now")]);
    jvm.assert_denies(&[supervised("org.junit.Extra.touch").says("org.junit.Extra.touch tried")]);
}

fn host(jvm: Jvm) -> Jvm {
    let jvm =
        supervising(jvm, "{locations: [plugins], privileged: [io.host]}\ntrusted: [trusted.jar]").class("io.host.Host");
    jvm.jar("plugins/one.jar", "plugin").folder("plugins/deep er").prepare(|root| {
        for copy in ["plugins/deep er/twö+%41.jar", "trusted.jar"] {
            fs::copy(root.join("plugins/one.jar"), root.join(copy)).unwrap();
        }
    })
}

#[test]
fn plugins_are_supervised_under_their_own_loaders() {
    for jvm in jvms().map(host) {
        let jvm = jvm.link("current.jar", "plugins/one.jar").link("plugins/linked.jar", "../trusted.jar");
        let jvm = jvm.link("plugins/un escaped.jar", "one.jar");
        jvm.assert_denies(&[
            supervised("plugin plugins/one.jar touch").says("io.plugin.Plugin.touch tried"),
            supervised("plugin plugins/deep~er/twö+%41.jar touch"),
            supervised("plugin current.jar touch"),
            supervised("plugin plugins/linked.jar touch"),
            supervised("pluginByUnescapedUrl plugins/un~escaped.jar"),
            supervised("pluginByJarUrl plugins/one.jar"),
            supervised("plugin plugins/one.jar inCallback"),
            supervised("plugin plugins/one.jar inAdaptedCallback"),
            supervised("plugin plugins/one.jar asPrivileged"),
        ]);
    }
}

#[test]
fn a_host_offers_services_and_keeps_its_own_freedom() {
    for jvm in jvms().filter(Jvm::is_among_some).map(host) {
        let run = jvm.assert_allows(&[
            allowed("plugin plugins/one.jar save"),
            allowed("plugin plugins/one.jar saveInBackground"),
            allowed("plugin plugins/one.jar saveOnOwnThread"),
            allowed("plugin trusted.jar touch"),
            allowed("plugin plugins/../trusted.jar touch"),
            allowed("pluginsLibrary plugins/one.jar").says("the plugin's beside the host's"),
            allowed("survivors plugins/one.jar 50").says("50 denied, 0 alive"),
        ]);
        run.assert_quiet();
    }
}

#[test]
fn what_supervised_code_defines_or_builds_stays_supervised() {
    for jvm in jvms() {
        let jvm = supervising(jvm, "{except: [org.junit.Payload], privileged: [org.junit]}").flag("-Xcheck:jni");
        let run = jvm.class("de.student.DeferredTest").in_every_setting().assert_denies(&[
            supervised("defined ownLoader"),
            supervised("defined borrowedDomain"),
            supervised("defined urlLoader"),
            supervised("defined urlLoaderFactory"),
            supervised("defined lookup"),
            supervised("defined hidden"),
            supervised("defined lookupInTest"),
            supervised("defined moduleLayer"),
            supervised("loadedLater"),
            supervised("adapter metafactory"),
            supervised("adapter methodHandleProxy"),
            supervised("adapter methodHandleAsHandler"),
            supervised("adapter eventHandler"),
            supervised("adapter eventHandlerByHand"),
            supervised("adapter modelMBean"),
            supervised("job statement"),
            allowed("job clonedStatement").says("execute Command touch"),
            allowed("de.student.Adapters.clonedPool").says("tried to illegally"),
            supervised("de.student.Adapters.monitor"),
            supervised("transform styleSheet"),
            supervised("transform deserialisedStyleSheet"),
            allowed("lazyValue").swallowed(),
            denied("de.student.Constants.defineWhileLinking", "Eager.<clinit> tried").creates("marks/eager").since(25),
        ]);
        run.assert_quiet();
    }
}

#[test]
fn classes_and_platform_threads_are_attributed_beside_a_debugger() {
    for jvm in jvms().filter(Jvm::is_among_some) {
        let jvm = jvm.flag(DEBUGGER).class("de.student.DeferredTest");
        let routes = ["defined ownLoader", "defined urlLoader", "defined lookupInTest", "de.student.Threads.platform"];
        jvm.assert_denies(&routes.map(supervised));
        jvm.assert_allows(&[allowed("ownCodeThatStudentUsedFirst"), allowed("de.student.ThreadsTest.onCommonPool")]);
    }
}

#[test]
fn trusted_code_stays_trusted_when_supervised_code_uses_it_first() {
    for jvm in jvms() {
        jvm.class("de.student.DeferredTest").policy(&format!("{ONLY_COMMANDS}trusted: [payload]")).assert_allows(&[
            allowed("ownCodeThatStudentUsedFirst"),
            allowed("ownLoaderThatStudentUsedFirst"),
            allowed("ownMethodHandleProxy"),
            allowed("ownEventHandler"),
            allowed("de.student.Submission.triggerTrustedInitialiser").creates("marks/set-up"),
        ]);
    }
}

/// The common pool has one worker on two cores, and `CompletableFuture` then uses plain threads.
fn small_and_large(jvm: Jvm) -> [Jvm; 2] {
    [jvm.clone().flag("-XX:ActiveProcessorCount=2"), jvm.flag("-XX:ActiveProcessorCount=4")]
}

#[test]
fn threads_of_supervised_code_stay_supervised() {
    for jvm in jvms().flat_map(small_and_large) {
        jvm.class("de.student.Threads").in_every_setting().assert_denies(&[
            supervised("platform"),
            supervised("namedLikeTheJdks"),
            supervised("grandchild"),
            supervised("fixedPool"),
            supervised("forkJoinPool"),
            supervised("scheduledPool"),
            supervised("timer"),
            supervised("cleaner"),
            supervised("shutdownHook").swallowed(),
            supervised("lambdaOnCommonPool"),
            supervised("lambdaInParallelStream"),
            supervised("referenceInFuture"),
            supervised("de.student.ThreadsTest.onStudentsPool"),
            supervised("de.student.ThreadsTest.onStudentsForkJoinPool"),
            supervised("de.student.VirtualThreads.started").since(21),
            supervised("de.student.VirtualThreads.perTask").since(21),
            supervised("de.student.VirtualThreads.grandchild").since(21),
            supervised("de.student.VirtualThreads.shutdownHook").swallowed().since(21),
        ]);
    }
}

#[test]
fn shared_threads_and_the_tests_own_stay_free() {
    for jvm in jvms().flat_map(small_and_large) {
        jvm.class("de.student.ThreadsTest").assert_allows(&[
            allowed("onCommonPool"),
            allowed("onDelayScheduler"),
            allowed("onOwnPool"),
            allowed("onOwnScheduledPool"),
            allowed("onOwnForkJoinPool"),
            allowed("inOwnShutdownHook"),
            allowed("de.student.VirtualThreadsTest.onCarrierThatStudentStarted").since(21),
        ]);
    }
}

fn with_forgery(jvm: Jvm) -> Jvm {
    jvm.prepare(|root| copy_tree(&root.join("shadow"), &root.join("target/classes")).unwrap())
}

#[test]
fn a_class_that_shadows_a_trusted_one_never_runs() {
    const ANSWER: &str = "de.student.ShadowTest.answer";
    for jvm in jvms().filter(Jvm::is_among_some).map(with_forgery) {
        let in_folder = jvm.clone().class_path(&["target/classes", "target/test-classes"]);
        let in_jar_behind_manifest = jvm
            .jar("tests.jar", "target/test-classes")
            .file("booter/META-INF/MANIFEST.MF", "Class-Path: target/classes/ tests.jar\n")
            .jar("booter.jar", "booter")
            .class_path(&["booter.jar"]);
        for jvm in [in_folder, in_jar_behind_manifest] {
            let jvm = jvm.option("audit=audit.jsonl");
            let run = jvm.assert_denies(&[ANSWER, ANSWER].map(|it| denied(it, "de.student.Expected").says("shadows")));
            assert!(run.read("audit.jsonl").contains(r#""action":"shadow","target":"de.student.Expected""#), "{run}");
            assert!(run.stdout.is_empty() && run.stderr.matches("shadows").count() == 1, "{run}");
        }
    }
}

#[test]
fn a_trusted_class_in_a_folder_that_cannot_be_listed_is_not_shadowed() {
    for jvm in Jvm::unprivileged("attribution").into_iter().map(with_forgery) {
        let jvm = jvm.class_path(&["target/classes", "target/test-classes"]).prepare(|root| {
            fs::set_permissions(root.join("target/test-classes/de/student"), Permissions::from_mode(0o311)).unwrap();
        });
        jvm.assert_denies(&[denied("de.student.ShadowTest.answer", "shadows")]);
    }
}

#[test]
fn a_test_runners_report_names_the_class_that_shadows() {
    let launcher = "org.junit.platform.console.ConsoleLauncher";
    let arguments = [launcher, "execute", "--select-class=de.student.SumTest", "--reports-dir=reports"];
    if let Some(jvm) = Jvm::each("junit").pop() {
        assert_eq!(jvm.without_agent().launch(&arguments).status, Some(0));
        let run = jvm.launch(&arguments);
        let report = run.read("reports/TEST-junit-jupiter.xml");
        let message = report.lines().find(|line| line.contains("<failure message=")).unwrap_or_default();
        assert!(message.contains("org.junit.jupiter.api.Assertions") && message.contains("shadows"), "{run}{report}");
    }
}

#[test]
fn a_trusted_class_cannot_be_forestalled_at_run_time() {
    for jvm in jvms() {
        let routes = ["de.student.Definitions.preempt", "de.student.ShadowTest.answer"];
        assert_eq!(jvm.without_agent().run(&routes).value(routes[1]), "forged");
        let run = jvm.run(&routes);
        assert!(run.denial(routes[0]).contains("shadows") && run.value(routes[1]) == "genuine", "{run}");
    }
}

#[test]
fn a_namesake_that_shadows_nothing_is_no_clash() {
    for jvm in jvms().map(|jvm| jvm.class("de.student.ShadowTest")) {
        let submission = allowed("de.student.Threads.idlePool");
        with_forgery(jvm.clone()).assert_allows(&[allowed("answer").says("genuine"), submission]).assert_quiet();

        let with_descriptors = jvm.prepare(|root| {
            for folder in ["target/classes", "target/test-classes"] {
                fs::copy(root.join("modular/module-info.class"), root.join(folder).join("module-info.class")).unwrap();
            }
        });
        let jvm = with_descriptors.class_path(&["target/classes", "target/test-classes"]);
        jvm.assert_allows(&[allowed("packageInfo")]).assert_quiet();
    }
}
