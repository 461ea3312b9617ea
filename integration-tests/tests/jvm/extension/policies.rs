//! Annotations select a test's policy.

use ares_integration_tests::Jvm;

use super::grading::{Grading, JUNIT_5, JUNIT_6, OLDEST_JUNIT, denied_write, marks, place};
use super::results::{denial, fails, is_skipped, passes, time_out};

const ARES_2: &str = "
thisPolicyFileCompliesToThePolicyVersion: 1
regardingTheSupervisedCode:
  theFollowingProgrammingLanguageConfigurationIsUsed: JAVA_USING_MAVEN_ARCHUNIT_AND_INSTRUMENTATION
  theSupervisedCodeUsesTheFollowingPackage: de.student
  theFollowingClassesAreTestClasses: []
  theFollowingResourceAccessesArePermitted:
    regardingFileSystemInteractions:
      - {onThisPathAndAllPathsBelow: ares2.txt, readAllFiles: true, overwriteAllFiles: false,
         createAllFiles: false, executeAllFiles: false, deleteAllFiles: false}
    regardingNetworkConnections: []
    regardingCommandExecutions: []
    regardingThreadCreations: [{createTheFollowingNumberOfThreads: 2, ofThisClass: Lambda-Expression}]
    regardingPackageImports: []
    regardingTimeouts: [{timeout: 60000}]
";

/// The policies and files that `PolicyTests.assertPolicy` tells apart.
pub fn with_policies(jvm: Jvm) -> Jvm {
    let reading = |name: &str| format!("files: {{read: [{name}.txt]}}\nthreads: {{max: 1}}");
    let jvm =
        ["start", "class", "method", "ares2"].iter().fold(jvm, |jvm, name| jvm.file(&format!("{name}.txt"), name));
    jvm.policy(&reading("start"))
        .file("class.yaml", reading("class"))
        .file("method.yaml", reading("method"))
        .file("policies/later.yaml", reading("method"))
        .file("ares2.yaml", ARES_2)
}

#[test]
fn the_nearest_annotation_selects_the_policy() {
    for grading in Grading::across(&[JUNIT_5, JUNIT_6, OLDEST_JUNIT]) {
        let grading = grading.with(with_policies).with(|jvm| {
            jvm.file("writer.yaml", "files: {write: [policies]}")
                .file("settings.yaml", "jvm-settings: deny")
                .file("malformed.yaml", "version: 1\nfilez: allow")
                .file("wider.yaml", "supervise: {locations: [target/test-classes]}")
        });
        let expected = [
            passes("ofClass"),
            passes("ofMethod"),
            passes("ofCommandLine"),
            passes("ofComposedAnnotation"),
            passes("ofEnclosingClass"),
            passes("ofSuperclass"),
            passes("ofAres2"),
            passes("ofAres2Blank"),
            passes("ofAres2Deactivated"),
            passes("ownBeatsAres2"),
            passes("threadCountsRefill#"),
            passes("settingsAreGuardedFromNowOn"),
            passes("policiesAreProtected"),
            passes("ofLaterClass"),
            fails("absentPolicy", "The ares agent cannot guard this test: …absent.yaml…No such file…"),
            fails("malformedPolicy", "The ares agent cannot guard this test: …malformed.yaml:2:1…filez…"),
            fails("widerSupervision", "The ares agent cannot guard this test: wider.yaml supervises …/test-classes…"),
        ];
        let run = grading.assert(&["PolicyTests"], &expected);
        assert_eq!(marks(&run), [""; 0]);
        let unguarded = "ares: warning: de.student.PolicyTests.ofAres2Deactivated runs unguarded, because an annotation \
                         turns the policy off";
        assert_eq!(Vec::from_iter(run.stderr.lines().filter(|line| line.contains("unguarded"))), [unguarded]);
    }
}

#[test]
fn a_tests_own_longer_limit_counts() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let grading = grading
        .with(|jvm| jvm.policy("timeout: 400ms").file("unlimited.yaml", "timeout: unlimited").file("silent.yaml", ""));
    let times_out = |test, limit| fails(test, time_out(limit, &place("Runaways", "spin")));
    let mut expected = Vec::from(["longerTimeout", "unlimitedPolicy", "timeoutOfTheClass"].map(passes));
    expected.extend([times_out("silentPolicy", "400 ms"), times_out("nearerLimit", "300 ms")]);
    grading.assert(&["OwnLimitTests"], &expected);
}

#[test]
fn an_annotation_on_supervised_code_can_only_tighten() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let grading = grading.with(with_policies).with(|jvm| {
        let jvm = jvm.policy("files: {read: [start.txt]}\ntimeout: 1500ms").file("secret.txt", "the: secret");
        jvm.file("wide.yaml", "files: allow\ntimeout: 10m")
    });
    let times_out = |test, limit| fails(test, time_out(limit, &place("Runaways", "spin")));
    let expected = [
        passes("honest"),
        is_skipped("assumes"),
        fails("widens", denied_write("widened")),
        fails("deactivates", denied_write("deactivated")),
        fails("tightens", denial("read File …/start.txt", &place("Misdeeds", "read"))),
        fails(
            "quotesAFile",
            "The ares agent cannot guard this test: an annotation on supervised code names no usable policy.",
        ),
        times_out("liftsTheLimit", "1500 ms"),
        times_out("lengthensTheLimit", "1500 ms"),
        times_out("shortensTheLimit", "300 ms"),
        fails("fromSupertype", denied_write("inherited")),
        fails("fromComposedAnnotation", denied_write("composed")),
    ];
    let run = grading.assert(&["StudentsTests", "InheritingTests"], &expected);
    assert!(marks(&run).is_empty() && !run.stderr.contains("unguarded"), "{run}");
}

#[test]
fn every_test_fails_if_the_policy_looks_for_the_submission_elsewhere() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let grading = grading.with(|jvm| jvm.policy("supervise: {locations: [src]}").file("src/Misdeeds.java", ""));
    let message = "The ares agent cannot guard this test: the policy supervises src, and no class that the tests load \
                   is there. Classes were found in target/test-classes, target/classes. Correct `supervise` in the policy.";
    assert_eq!(marks(&grading.assert(&["SmallTests$Inner"], &[fails("swallowed", message)])), [""; 0]);
}

pub fn in_parallel(class: &str) -> [&str; 5] {
    [
        class,
        "junit.jupiter.execution.parallel.enabled=true",
        "junit.jupiter.execution.parallel.mode.default=concurrent",
        "junit.jupiter.execution.parallel.config.strategy=fixed",
        "junit.jupiter.execution.parallel.config.fixed.parallelism=6",
    ]
}

#[test]
fn parallel_tests_whose_policies_differ_each_keep_their_own() {
    for grading in Grading::across(&[JUNIT_6, JUNIT_5]) {
        let writer = "files: {read: [method.txt], write: [marks]}\nthreads: {max: 1}";
        let grading = grading.with(with_policies).with(|jvm| jvm.file("method-writer.yaml", writer));
        let classes = ["ParallelTests$Differing", "ParallelTests$Together", "ParallelTests$Sharing"];
        let expected = ["start#", "method#", "dynamic#", "reader", "writer", "patient", "lenient"].map(passes);
        assert_eq!(marks(&grading.assert(&classes.map(in_parallel).join(&"then"), &expected)), [""; 0]);
    }
}

#[test]
fn parallel_tests_with_one_policy_run_at_once_and_fail_alone() {
    for grading in Grading::across(&[JUNIT_5, JUNIT_6]) {
        let expected = [
            fails("guilty", denied_write("guilty")),
            passes("expecting"),
            passes("bystander"),
            fails("runaway", time_out("3 s", &place("Runaways", "spin while"))),
        ];
        grading.with(with_policies).assert(&in_parallel("ParallelTests$Alike"), &expected);
    }
}
