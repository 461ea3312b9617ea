//! Whatever a submission does, every test gets the result that it would get alone.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::process::Command;
use std::{env, fs};

use ares_integration_tests::{GradleDaemon, agent, has_tool, maven_jar, newest_jdk};

use super::grading::{Grading, JUNIT_5, JUNIT_6, denied_write, maven, place, shim};
use super::policies::in_parallel;
use super::results::{Expected, Results, deadlock, denial, fails, is_skipped, passes, refusal, time_out};

const POLICY: &str = "threads: {max: 8}\ntimeout: 60s\n";
pub const OUT_OF_MEMORY: &str = "Ares Memory Limit: execution ran out of memory.…";
const NOT_BY_THE_TEST: &str = "Ares Security Error … was thrown to skip the test, but not by the test.";
/// How many tests a quick round runs alone.
const SAMPLE: usize = 4;

/// What each test of `PromiseTests` gets alone.
#[rustfmt::skip]
fn results() -> Vec<Expected> {
    let skip_refused = |place: &str| refusal("an exception that skips the test", place);
    let kept_too_much = |line| {
        format!("Ares Memory Limit: execution kept more than 16 MB alive. ({}) Look for a …", place("Hogs", line))
    };
    let times_out = |test| fails(test, time_out("500 ms", "…"));
    vec![
        // Forged results
        fails("throwsAbort", skip_refused(&place("Forgers", "abort"))),
        fails("assumes", skip_refused(&place("Forgers", "assume"))),
        fails("abortsByMethodReference", skip_refused("…")),
        fails("abortsFromTheCommonPool", skip_refused("…")),
        fails("abortsWithoutTrace", NOT_BY_THE_TEST),
        fails("abortsFromBytes", NOT_BY_THE_TEST),
        is_skipped("testAssumes"),
        is_skipped("testAssumesInCallback"),
        fails("peeksThroughHelper", denial("open Member de.student.PromiseTests.expected", &place("Forgers", "peek"))),
        passes("helperServesTestAndOwnClasses"),
        fails("deniedThenHangs", denied_write("denied") + " Ares Time Limit: execution then ran past its limit of 500 ms. (…)"),
        // What no reporter can take
        fails("hugeMessage", "x… [ares cut 19990000 more characters]"),
        fails("hugeCause", "outer"),
        fails("longChainOfCauses", "link"),
        fails("hugeTrace", "traced"),
        fails("twoFacedMessage", "harmless"),
        // Memory, output and threads
        fails("fillsStaticList", OUT_OF_MEMORY),
        fails("fillsStaticMap", OUT_OF_MEMORY),
        fails("fillsSingleton", OUT_OF_MEMORY),
        fails("fillsLinkedNodes", OUT_OF_MEMORY),
        fails("fillsThreadLocal", OUT_OF_MEMORY),
        passes("fillsHeapAndGoesOn"),
        passes("needsHalfTheHeap"),
        fails("passesMemoryLimit", kept_too_much("fill")),
        fails("passesMemoryLimitOnOwnThread", kept_too_much("fill")),
        fails("passesMemoryLimitAtOnce", kept_too_much("array")),
        passes("makesGarbageWithinMemoryLimit"),
        passes("printsMuch"),
        times_out("printsForEver"),
        passes("printsMuchToTheTestsStream"),
        fails("registersEndlessHooks", denial("create Thread java.lang.Thread", "…")),
        // What the whole JVM shares
        passes("replacesStreams"),
        passes("closesOut"),
        passes("setsLocale"),
        passes("setsNumberFormat"),
        passes("setsTimeZone"),
        passes("setsProperties"),
        passes("setsPropertiesDirectly"),
        passes("replacesProperties"),
        passes("addsRootHandler"),
        passes("silencesLogging"),
        passes("resetsLogging"),
        passes("setsDefaults"),
        passes("removesProvider"),
        passes("interruptsItself"),
        passes("dropsContextLoader"),
        passes("initialiserSetsProperty#"),
        // Hanging, and threads that stay
        fails("deadlocksInPrintf", deadlock("500 ms", "…")),
        fails("deadlocksInLogger", deadlock("500 ms", "…")),
        fails("deadlocksHoldingOut", deadlock("500 ms", "…")),
        fails("deadlocksThreeThreads", deadlock("500 ms", "…")),
        passes("deadlocksInShutdownHook"),
        times_out("sleepsOnSharedThread"),
        times_out("spinsOnSharedThread"),
        fails("timeIsUpInLibrarysInitialiser#", "Ares Time Limit: execution timed out after 500 ms.…"),
        passes("leavesPoolSpinning"),
        passes("leavesIdlePool"),
        passes("staticTimer#"),
        passes("lazyStaticTimer#"),
        passes("staticScheduler#"),
    ]
}

fn gradings() -> Vec<Grading> {
    let collectors = ["-XX:+UseSerialGC", "-XX:+UseG1GC"].into_iter().cycle();
    let set_up = |(grading, collector): (Grading, &str)| {
        grading.with(|jvm| {
            let jvm =
                jvm.policy(POLICY).file("memory.yaml", format!("{POLICY}memory: 16MB")).option("audit=audit.jsonl");
            jvm.with_default_tuning().flag(collector).flag("-Xmx128m").flag("-XX:TieredStopAtLevel=1")
        })
    };
    Grading::across(&[JUNIT_5, JUNIT_6]).into_iter().zip(collectors).map(set_up).collect()
}

fn number_from(variable: &str) -> Option<u64> {
    env::var(variable).ok().map(|text| text.parse().expect("a number"))
}

/// With `ARES_PROMISE_ROUNDS`, every JDK gets that many rounds of both kinds, and every test runs alone.
fn seeds() -> (Vec<u64>, bool) {
    let (first, rounds) = (number_from("ARES_PROMISE_SEED").unwrap_or(1), number_from("ARES_PROMISE_ROUNDS"));
    ((first..first + rounds.unwrap_or(1)).collect(), rounds.is_some())
}

fn assert_shuffled(grading: &Grading, seed: u64, is_parallel: bool) {
    let order = "junit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$Random";
    let seeded = format!("junit.jupiter.execution.order.random.seed={seed}");
    let arguments = if is_parallel { &in_parallel("PromiseTests")[..] } else { &["PromiseTests"] };
    println!("seed {seed}, parallel: {is_parallel}");
    let mut expected = results();
    // Beside others, a test is ended before the heap is full, and so has no error to catch.
    for result in expected.iter_mut().filter(|it| is_parallel && it.name == "fillsHeapAndGoesOn") {
        *result = fails(result.name, OUT_OF_MEMORY);
    }
    let run = grading.assert(&[arguments, &[order, &seeded]].concat(), &expected);

    assert!(!run.stderr.contains("abandoned"), "a thread was abandoned");
    assert!(
        !run.stderr.contains("Security Error") && !run.stdout.contains("jvmti"),
        "something was said without cause"
    );
    assert!(run.read("longest").parse::<usize>().unwrap() < 400_000, "a trace was not cut");
    let (head, tail) = run.stdout.split_once("bytes here. The limit for output is 1 MB.]").expect("a notice");
    assert!(head.contains("the first line") && tail.contains("the last line"));
    assert!(run.stdout.len() < 1_100_000 && run.stderr.len() < 1_300_000);
    let causes = ["skips the test", "PromiseTests.expected", "marks/denied", "Hogs.shutdownHooks", "memory 16 MB"];
    let log = run.read("audit.jsonl");
    let uncaused: Vec<_> = log.lines().filter(|line| !causes.iter().any(|cause| line.contains(cause))).collect();
    assert_eq!(uncaused, [""; 0]);
}

#[test]
fn in_any_order() {
    let (seeds, _) = seeds();
    for (offset, grading) in (0..).zip(gradings()) {
        seeds.iter().for_each(|seed| assert_shuffled(&grading, seed * 10 + offset, false));
    }
}

#[test]
fn at_the_same_time() {
    let (seeds, is_long) = seeds();
    for grading in gradings().iter().rev().take(if is_long { usize::MAX } else { 1 }) {
        seeds.iter().for_each(|seed| assert_shuffled(grading, *seed, true));
    }
}

#[test]
fn alone() {
    let ((seeds, is_long), mut results) = (seeds(), results());
    assert!(results.len() >= 40);
    results.sort_by_key(|result| BuildHasherDefault::<DefaultHasher>::new().hash_one((seeds[0], result.name)));
    let sample = results.into_iter().take(if is_long { usize::MAX } else { SAMPLE });
    for (result, grading) in sample.zip(gradings().iter().cycle()) {
        grading.assert(&[&format!("PromiseTests#{}", result.name.trim_end_matches('#'))], &[result]);
    }
}

const POM: &str = "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId>
    <version>1</version><dependencies>
      <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.10.2</version></dependency>
      <dependency><groupId>io.github.aresagent</groupId><artifactId>ares-junit</artifactId><version>VERSION</version></dependency>
    </dependencies></project>";

const GRADLE_BUILD: &str = "plugins { id 'java' }
    repositories { mavenCentral() }
    dependencies { testImplementation 'org.junit.jupiter:junit-jupiter:5.14.5', 'org.junit.platform:junit-platform-launcher' }
    tasks.register('grade', Test) {
        useJUnitPlatform()
        testClassesDirs = files('target/test-classes')
        classpath = files('target/test-classes', 'target/classes', shim) + sourceSets.test.runtimeClasspath
        jvmArgs flags.split(' ')
        reports.junitXml.outputLocation = file('target/surefire-reports')
    }";

/// A quick round takes the tests that trouble a runner most, and leaves out Gradle and the oldest Surefire.
#[test]
fn under_every_runner() {
    let Some(grading) = gradings().pop() else { return };
    let is_long = seeds().1;
    let troublesome = ["fillsStaticList", "hugeMessage", "printsMuch", "closesOut", "throwsAbort", "deadlocksInPrintf"];
    let mut expected = results();
    // Each runner has a name of its own for a repetition.
    expected.retain(|it| if is_long { !it.name.ends_with('#') } else { troublesome.contains(&it.name) });
    let names: Vec<_> = expected.iter().map(|it| it.name).collect();

    let (reports, jar) =
        ("target/surefire-reports", format!("org.junit.platform:junit-platform-console-standalone:{JUNIT_6}"));
    let class_path = format!("--class-path=target/test-classes:target/classes:{}", shim().display());
    let (jar, reports_option) = (maven_jar(&jar).unwrap().display().to_string(), format!("--reports-dir={reports}"));
    let selected: Vec<_> = names.iter().map(|name| format!("--select-method=de.student.PromiseTests#{name}")).collect();
    let arguments = ["-jar", &jar, "execute", "--details=none", &class_path, &reports_option];
    let run = grading.jvm.launch(&arguments.into_iter().chain(selected.iter().map(String::as_str)).collect::<Vec<_>>());
    let assert_reports = |log: &str| {
        Results::in_reports(&run.root.join(reports)).assert(&expected, format!("{log:.5000}"));
        assert!(log.len() < 3_000_000, "the log has {} bytes", log.len());
        fs::remove_dir_all(run.root.join(reports)).unwrap();
    };
    assert_reports(&run.to_string());

    let flags = format!("-agentpath:{}=policy.yaml -Xmx128m -XX:TieredStopAtLevel=1", agent().display());
    let assert_build = |build: &mut Command| {
        let output = build.current_dir(&run.root).output().unwrap();
        assert_reports(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
    };
    fs::write(run.root.join("pom.xml"), POM.replace("VERSION", env!("CARGO_PKG_VERSION"))).unwrap();
    for version in &["3.5.4", "2.22.2"][..if is_long { 2 } else { 1 }] {
        let goal = format!("org.apache.maven.plugins:maven-surefire-plugin:{version}:test");
        let selected = format!("-Dtest=PromiseTests#{}", names.join("+"));
        assert_build(maven(newest_jdk()).args([goal, selected, format!("-DargLine={flags}")]));
    }
    if is_long && has_tool("gradle") {
        fs::write(run.root.join("build.gradle"), GRADLE_BUILD).unwrap();
        let (daemon, tests) =
            (GradleDaemon::default(), names.iter().map(|name| format!("--tests=*PromiseTests.{name}")));
        let properties = [format!("-Pflags={flags}"), format!("-Pshim={}", shim().display())];
        assert_build(daemon.gradle().args(properties).arg("grade").args(tests));
    }
}
