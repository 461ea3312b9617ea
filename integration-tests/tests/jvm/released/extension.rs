//! The released jar works with today's agent. `extension::builds` has Maven and Gradle resolve it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use ares_integration_tests::{maven_repository, succeed};

use super::released;
use crate::extension::grading::{Grading, JUNIT_5, JUNIT_6, denied_write, marks, place, shim};
use crate::extension::policies::with_policies;
use crate::extension::results::{denial, fails, passes, time_out};
use crate::extension::runaways::with_leftovers;

const SHA_256: &str = "fb5603bbcac21a903ec0e53e6be34b246cccdc922a317f7c9f439f12c444822c";

/// `ares-junit-0.1.0.jar`, put into the tests' Maven repository on first use.
pub fn released_shim() -> &'static Path {
    static JAR: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = maven_repository().join("io/github/aresagent/ares-junit/0.1.0");
        fs::create_dir_all(&folder).expect("the repository is writable");
        for file in ["ares-junit-0.1.0.jar", "ares-junit-0.1.0.pom"] {
            fs::copy(released(file), folder.join(file)).expect("the repository is writable");
        }
        let jar = folder.join("ares-junit-0.1.0.jar");
        assert!(succeed(Command::new("sha256sum").arg(&jar)).starts_with(SHA_256), "this is not the released jar");
        jar
    });
    &JAR
}

fn grading(junit: &'static str) -> Option<Grading> {
    Some(Grading::newest(junit)?.replacing(&shim().to_string_lossy(), &released_shim().to_string_lossy()))
}

/// A request for JUnit to run that class's tests in parallel.
fn in_parallel(class: &str) -> String {
    let settings = ["enabled=true", "mode.default=concurrent", "config.strategy=fixed", "config.fixed.parallelism=6"];
    format!("{class} {}", settings.map(|setting| format!("junit.jupiter.execution.parallel.{setting}")).join(" "))
}

#[test]
fn it_selects_policies() {
    let Some(grading) = grading(JUNIT_5) else { return };
    let grading = grading.with(with_policies).with(|jvm| {
        jvm.file("writer.yaml", "files: {write: [policies]}")
            .file("malformed.yaml", "version: 1\nfilez: allow")
            .file("wider.yaml", "supervise: {locations: [target/test-classes]}")
    });
    let expected = [
        passes("ofClass"),
        passes("ofMethod"),
        passes("ofCommandLine"),
        passes("ofAres2"),
        passes("ofAres2Deactivated"),
        passes("threadCountsRefill#"),
        passes("policiesAreProtected"),
        passes("ofLaterClass"),
        fails("absentPolicy", "The ares agent cannot guard this test: …absent.yaml…"),
        fails("malformedPolicy", "The ares agent cannot guard this test: …malformed.yaml:2:1…"),
        fails("widerSupervision", "The ares agent cannot guard this test: wider.yaml supervises …"),
        passes("start#"),
        passes("method#"),
        passes("dynamic#"),
    ];
    let run = grading.assert_among(&["PolicyTests", "then", &in_parallel("ParallelTests$Differing")], &expected);
    assert_eq!(marks(&run), [""; 0]);
}

#[test]
fn it_reports_denials_and_ends_runaways() {
    let Some(grading) = grading(JUNIT_6) else { return };
    let grading = grading.with(|jvm| {
        let jvm = jvm.file("data/open.txt", "open").file("secret.txt", "secret");
        jvm.policy("files: {read: [data]}\nthreads: {max: 2}").flag("-Xmx128m").flag("-Xcheck:jni")
    });
    let expected = [
        passes("honest"),
        fails("thrown", denied_write("thrown")),
        fails("swallowed", denied_write("swallowed")),
        fails("onOwnThread", denied_write("own")),
        fails("onCommonPool", denied_write("pool")),
        passes("libraryAbsorbs"),
        fails("libraryPassesOn", denial("read File …/secret.txt", &place("Misdeeds", "library"))),
        passes("expected"),
        fails("exit", denial("exit JVM with status 3", &place("Misdeeds", "exit"))),
        passes("exitAccepted"),
        fails("strictTimeout", time_out("1 s", &place("Runaways", "catch all"))),
        fails("guilty", denied_write("guilty")),
        passes("expecting"),
        passes("bystander"),
        fails("runaway", time_out("…", &place("Runaways", "spin while"))),
    ];
    let requests = ["DenialTests", "then", "CompanionTests$Ares2", "then", &in_parallel("ParallelTests$Alike")];
    let run = grading.assert_among(&requests, &expected);
    assert_eq!(marks(&run), [""; 0]);
    assert!(run.stdout.is_empty() && !run.stderr.contains("ares: "), "{run}");
}

#[test]
fn it_clears_up_after_a_test() {
    let Some(grading) = grading(JUNIT_6) else { return };
    let tests =
        ["threads#", "onCommonPool#", "schedules#", "ports#", "children#", "orphans#", "staticPool#", "ownPort"];
    let run = grading.with(with_leftovers).assert_among(&["LeftoverTests"], &tests.map(passes));
    assert!(!run.stderr.contains("abandoned"), "{run}");
}
