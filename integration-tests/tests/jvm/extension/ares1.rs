//! Ares 1's annotations are read, or fail the test with the policy to write.

use super::grading::{Grading, JUNIT_6, marks, place};
use super::results::{fails, passes, time_out};

#[test]
fn no_annotation_is_ignored() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let files =
        ["data/open.txt", "data/answers.txt", "data/closed.txt", "more/open.txt", "a \"b\", c: #d", "policy.txt"];
    let grading = grading.with(|jvm| {
        let jvm = jvm.policy("files: {read: [policy.txt], deny: [data/closed.txt]}\nthreads: {max: 1}");
        files.iter().fold(jvm.file("open.yaml", "files: allow"), |jvm, file| jvm.file(file, "open"))
    });
    let unread = |test, gaps: &str, policy: &str| {
        let start =
            "The ares agent cannot guard this test: it has annotations of Ares 1 that cannot be read as they are.";
        fails(test, format!("{start} {gaps} Remove those, … the nearest is: {policy}"))
    };
    let course = r#"files: {read: ["target", "data"], deny: ["target/test-classes", "data/answers.txt"]}"#;
    let ports =
        r#"network: {connect: ["localhost:1024-65535"], listen: ["localhost:1024-65535", "0.0.0.0:1024-65535"]}"#;
    let mut expected = vec![
        fails("strictTimeout", time_out("200 ms", &place("Mishaps", "wait"))),
        fails("hidden", "Hidden test failed."),
        fails("refusedByThePolicy", "The ares agent cannot guard this test: Ares 1's annotations:…~/data…"),
        unread("pattern", r#"@BlacklistPath("**Test*.{java,class}") is a pattern, …"#, &format!("{{{course}}}")),
        unread("placeholder", r#"@WhitelistPath("${user.home}") is a pattern, …"#, &format!("{{{course}}}")),
        unread("levels", "… leaves reading allowed, … without its contents, … allows commands, …", "…"),
        unread("portRange", "@AllowLocalPort names a range …", &format!("{{{course}, {ports}}}")),
        unread("packages", "…", r#"{apis: {deny: ["java.util"], allow: ["java.util.function"]}, …"#),
        unread("trustsSubmission", "…", r#"{supervise: {except: ["de.student.Misdeeds", "de.given"]}, …"#),
    ];
    let passing = [
        "pathsAddUp",
        "methodsPathsAreItsOwn",
        "blacklistHoldsUnderAllow",
        "writes",
        "everyPort",
        "onePort",
        "trustedClasses",
        "twoThreads",
        "noThread",
        "submissionGrantsNothing",
    ];
    expected.extend(passing.map(passes));
    assert_eq!(marks(&grading.assert(&["Ares1Tests"], &expected)), ["allowed"]);
}
