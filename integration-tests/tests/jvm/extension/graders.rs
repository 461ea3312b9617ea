//! Graders as instructors have them: with the agent's flag alone, with a `main` of their own, in one folder.

use std::fs;

use ares_integration_tests::{Jvm, copy_tree};

use super::grading::{Grading, JUNIT_5, JUNIT_6, OLDEST_JUNIT, denied_write, marks, shim};
use super::policies::in_parallel;
use super::promise::OUT_OF_MEMORY;
use super::results::{fails, passes};

const TWO_LINES: &str =
    "`javac -d target/classes …` and the tests with `javac -cp target/classes:… -d target/test-classes";

fn without_jar(grading: Grading) -> Grading {
    grading.replacing(&shim().to_string_lossy(), "nothing")
}

#[test]
fn the_agent_brings_the_extension() {
    for grading in Grading::across(&[OLDEST_JUNIT, JUNIT_6]).into_iter().map(without_jar) {
        grading.assert(&["SmallTests$Inner"], &[fails("swallowed", denied_write("swallowed"))]);
    }
}

#[test]
fn a_submission_cannot_stand_in_for_the_extension() {
    let Some(grading) = Grading::newest(JUNIT_6).map(without_jar) else { return };
    let packages = [
        ("io/github/aresagent", "has taken the names of its classes"),
        ("io/github/aresagent/internal/terms", "shadows the trusted class"),
    ];
    for (package, cause) in packages {
        let copy = move |root: &std::path::Path| {
            copy_tree(&root.join("shim").join(package), &root.join("target/classes").join(package)).unwrap();
        };
        let run = grading.clone().with(|jvm| jvm.prepare(copy)).run(&["SmallTests#right"]);
        let has_passed = fs::read_to_string(run.root.join("results")).is_ok_and(|it| it.contains("SUCCESSFUL"));
        assert!(!has_passed && run.stderr.contains(cause), "{run}");
    }
}

#[test]
fn another_framework_stops_the_run() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let service = "target/test-classes/META-INF/services/org.junit.platform.engine.TestEngine";
    let run = grading.clone().with(|jvm| jvm.file(service, "org.library.Engine")).run(&["SmallTests"]);
    assert!(
        run.status == Some(1) && run.stderr.contains("Sorting runs on the engine other, where ares cannot"),
        "{run}"
    );
    assert!(run.stdout.is_empty() && !run.has("results"), "{run}");

    let jars = ["org.testng:testng:7.10.2", "com.beust:jcommander:1.82", "org.slf4j:slf4j-api:1.7.36"];
    let class_path = grading.clone().only_with(&jars).class_path();
    let run = grading.jvm.launch(&["-cp", &class_path, "org.testng.TestNG", "-testclass", "de.student.Misdeeds"]);
    assert!(run.status == Some(1) && run.stderr.contains("these tests run on TestNG, where ares cannot"), "{run}");
}

#[test]
fn a_full_heap_costs_no_other_result() {
    for grading in Grading::across(&[JUNIT_6]) {
        let full = ["inStaticFixture", "inInstanceFixture", "inTheTestsList", "inFactory", "inArguments"];
        let expected: Vec<_> =
            full.map(|test| fails(test, OUT_OF_MEMORY)).into_iter().chain([passes("other")]).collect();
        let grading = grading.with(|jvm| jvm.policy("timeout: 60s").flag("-Xmx48m"));
        grading.assert(&["GraderTests$FullHeap"], &expected);
        let expected = [fails("fillsBeside#", OUT_OF_MEMORY), passes("allocatesBeside")];
        let run = grading.assert(&in_parallel("GraderTests$Crowded"), &expected);
        assert!(!run.stderr.contains("OutOfMemoryError"), "{run}");
    }
}

#[test]
fn what_a_test_leaves_on_the_jdks_timers_ends_with_it_unless_a_static_field_keeps_it() {
    for grading in Grading::on_each_jdk(&[JUNIT_5]) {
        let grading = grading.with(|jvm| jvm.flag("-Djava.awt.headless=true"));
        grading.assert(&["GraderTests$SharedTimers"], &["animates", "leavesTimers", "usesKeptTimer"].map(passes));
    }
}

#[test]
fn leftovers_neither_keep_the_jvm_alive_nor_take_a_librarys_threads_with_them() {
    for grading in Grading::across(&[JUNIT_5]) {
        let grading = grading
            .with(|jvm| jvm.policy("threads: {max: 8}").flag("-Dgrader.returns=true").flag("-Djava.awt.headless=true"));
        let expected = ["librarysThreads#", "taskOnLibrarysTimer#", "swingTimer"].map(passes);
        grading.assert(&["GraderTests$Leftovers"], &expected);
    }
}

#[test]
fn tests_in_the_submissions_folder_are_named_by_the_policy_or_refused() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let merge = |jvm: Jvm| {
        jvm.prepare(|root| {
            for folder in ["target/classes", "target/test-classes"] {
                copy_tree(&root.join(folder), &root.join("out")).unwrap();
            }
        })
    };
    let grading = grading.with(merge).replacing("target/classes", "out").replacing("target/test-classes", "out");
    let except = |own: &str| {
        grading.clone().with(|jvm| jvm.policy(&format!("supervise: {{locations: [out], except: [{own}]}}")))
    };
    let test = ["SmallTests$Inner"];
    let run = except("ares.harness.Grader, de.student.SmallTests")
        .assert(&test, &[fails("swallowed", denied_write("swallowed"))]);
    assert_eq!(marks(&run), [""; 0]);

    let refusal = format!("… de.student.SmallTests$Inner lies in one folder with …{TWO_LINES}…");
    except("ares.harness.Grader").assert(&test, &[fails("swallowed", refusal)]);

    let run = except("de.student.SmallTests").run(&test);
    assert!(
        run.status == Some(1) && run.stderr.contains("starts the tests is supervised code itself. Compile"),
        "{run}"
    );
}
