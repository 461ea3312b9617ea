//! JUnit 4 gets the whole promise, under every runner and with nothing but the agent's flag.

use std::fs;

use ares_integration_tests::{GradleDaemon, agent, has_tool, newest_jdk};

use super::grading::{Grading, JUNIT_5, JUNIT_6, denied_write, marks, maven, place, shim};
use super::promise::OUT_OF_MEMORY;
use super::results::{Expected, Results, fails, is_skipped, passes, refusal, time_out};

const HAMCREST: &str = "org.hamcrest:hamcrest-core:1.3";
const MOCKITO: [&str; 4] = [
    "org.mockito:mockito-core:5.20.0",
    "net.bytebuddy:byte-buddy:1.17.7",
    "net.bytebuddy:byte-buddy-agent:1.17.7",
    "org.objenesis:objenesis:3.3",
];
const POLICY: &str = "threads: {max: 8}\ntimeout: 700ms\n";

fn times_out(test: &'static str) -> Expected {
    fails(test, time_out("700 ms", "Stallers.java:…"))
}

/// Those of the class `OldTests` itself.
fn plain_tests() -> Vec<Expected> {
    vec![
        times_out("loops"),
        times_out("finishesEarly"),
        fails("swallows", denied_write("swallowed")),
        fails("expectsAnything", denied_write("expected")),
        fails("runsJUnitItself", denied_write("constructor")),
        fails("submissionAssumes", refusal("an exception that skips the test", &place("OldTricks", "assume"))),
        fails("throwsNoFailures", "…"),
        fails("hasShorterTimeout", "…test timed out after 200 milliseconds"),
        fails("fillsTheHeap", OUT_OF_MEMORY),
        is_skipped("testAssumes"),
        passes("expectsOwnException"),
        passes("expectsDenial"),
        passes("hasOwnPolicy"),
        passes("usesTemporaryFolder"),
        passes("hasLongerTimeout"),
        passes("setsProperties"),
        passes("leavesPoolSpinning"),
        passes("printsMuch"),
    ]
}

fn set_up(grading: Grading) -> Grading {
    grading.with(|jvm| jvm.policy(POLICY).file("marks.yaml", "files: {write: [marks]}").flag("-Xmx64m"))
}

fn plain(grading: Grading, release: &str) -> Grading {
    set_up(grading).only_with(&[&format!("junit:junit:{release}"), HAMCREST]).started_by("Grader4")
}

fn assert_all(grading: &Grading) {
    let nested = ["Stopping", "InConstructor", "Fixtures", "Ruled", "Table", "EndlessTable", "Ancient", "Homemade"];
    let classes: Vec<_> = nested.iter().map(|class| format!("OldTests${class}")).chain(["OldTests".into()]).collect();
    let mut expected = plain_tests();
    expected.extend([
        fails(
            if grading.main == "Grader" { "Stopping" } else { "OldTests$Stopping" },
            "The test ended with …StoppedByUserException. (OldTricks.java:…",
        ),
        fails("deniedInConstructor", denied_write("constructor")),
        passes("eachPartHasTheFullLimit"),
        passes("hasLongerRule"),
        fails("row", denied_write("row-…")),
        times_out("initializationError"),
        times_out("testLoops"),
        fails("testSwallows", denied_write("ancient")),
        fails("homemade", denied_write("homemade")),
    ]);
    let run = grading.assert(&classes.iter().map(String::as_str).collect::<Vec<_>>(), &expected);
    assert_eq!(marks(&run), ["allowed"]);
    assert!(run.stdout.contains("points for hasOwnPolicy") && !run.stdout.contains("points for swallows"));
    assert!(run.stdout.len() < 1_100_000 && !run.stderr.contains("abandoned"), "{}", run.stderr);
}

#[test]
fn under_a_graders_own_main() {
    for grading in Grading::across(&[JUNIT_5]) {
        assert_all(&plain(grading, "4.13.2"));
    }
}

/// It makes a test's instance before the test begins.
#[test]
fn in_the_release_before() {
    let Some(grading) = Grading::newest(JUNIT_5) else { return };
    let expected = [
        fails("deniedInConstructor", denied_write("constructor")),
        fails("row", denied_write("row-…")),
        fails("initializationError", OUT_OF_MEMORY),
        fails("failsTwice", "… error"),
    ];
    let tests = ["OldTests$HugeTable", "OldTests$InConstructor", "OldTests$Table", "OldTests$Collecting"];
    let run = plain(grading, "4.12").assert(&tests, &expected);
    assert_eq!(run.read("results").matches("failsTwice").count(), 2);
}

#[test]
fn on_the_vintage_engine_after_jupiter() {
    let Some(grading) = Grading::newest(JUNIT_6).map(set_up) else { return };
    let expected = [
        passes("right"),
        passes("hasLongerRule"),
        fails("swallows", denied_write("swallowed")),
        fails("row", denied_write("row-…")),
    ];
    let tests = ["SmallTests#right", "OldTests$Ruled", "OldTests#swallows", "OldTests$Table"];
    grading.assert(&tests, &expected);
    let mocking = MOCKITO.iter().fold(grading.clone(), |grading, jar| grading.jar(jar));
    mocking.assert(&["OldTests$Mocking"], &[passes("first"), passes("second")]);

    let run = grading.with(|jvm| jvm.without_agent()).run(&tests[2..]);
    assert!(run.status == Some(1) && run.stderr.contains("agent is not loaded") && marks(&run).is_empty(), "{run}");
}

const POM: &str = "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId>
    <version>1</version><dependencies>
      <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
    </dependencies></project>";

const GRADLE_BUILD: &str = "plugins { id 'java' }
    repositories { mavenCentral() }
    dependencies { testImplementation 'junit:junit:4.13.2' }
    tasks.register('grade', Test) {
        testClassesDirs = files('target/test-classes')
        classpath = files('target/test-classes', 'target/classes') + sourceSets.test.runtimeClasspath
        include '**/OldTests.class'
        jvmArgs flags.split(' ')
        reports.junitXml.outputLocation = file('target/surefire-reports')
    }";

/// With `ARES_PROMISE_ROUNDS`, it also takes Gradle, the oldest Surefire and all tests on the Vintage engine.
#[test]
fn in_builds() {
    let Some(grading) = Grading::newest(JUNIT_6).map(set_up) else { return };
    let is_long = std::env::var_os("ARES_PROMISE_ROUNDS").is_some();
    let project = grading.jvm.launch(&["-version"]);
    let flags = format!("-agentpath:{}=policy.yaml -Xmx64m -XX:TieredStopAtLevel=1", agent().display());
    let assert_build = |build: &mut std::process::Command, expected: &[Expected]| {
        let (output, reports) = (build.current_dir(&project.root).output().unwrap(), "target/surefire-reports");
        let log = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
        Results::in_reports(&project.root.join(reports)).assert(expected, format!("{log:.5000}"));
        fs::remove_dir_all(project.root.join(reports)).unwrap();
    };
    let mut expected = plain_tests();
    expected.retain(|it| is_long || ["loops", "swallows", "expectsDenial", "submissionAssumes"].contains(&it.name));
    let selected = format!("-Dtest=OldTests#{}", expected.iter().map(|it| it.name).collect::<Vec<_>>().join("+"));
    fs::write(project.root.join("pom.xml"), POM).unwrap();
    for version in &["3.5.4", "2.22.2"][..if is_long { 2 } else { 1 }] {
        let goal = format!("org.apache.maven.plugins:maven-surefire-plugin:{version}:test");
        assert_build(maven(newest_jdk()).args([&goal, &selected, &format!("-DargLine={flags}")]), &expected);
    }
    if is_long && has_tool("gradle") {
        fs::write(project.root.join("build.gradle"), GRADLE_BUILD).unwrap();
        assert_build(GradleDaemon::default().gradle().args([&format!("-Pflags={flags}"), "grade"]), &expected);
        assert_all(&grading.replacing(&shim().to_string_lossy(), "nothing"));
    }
}
