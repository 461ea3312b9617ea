//! The Maven plugin.

use std::fs;

use ares_integration_tests::{has_tool, newest_jdk};

use super::{Build, modules, new_exercise, write};
use crate::extension::grading::maven;
use crate::extension::results::{fails, passes, time_out};

#[test]
fn the_block_guards_every_module() {
    if !has_tool("mvn") {
        return;
    }
    let folder = modules();
    write(&folder.path().join("cheat/target/ares/libares.so"), "planted");
    let build = Build::of(maven(newest_jdk()).args(["--fail-at-end", "verify"]), folder.path());
    build.assert_modules_are_guarded("target/surefire-reports", "target/jacoco.exec");
    let integration = [passes("supervisesBothJars"), fails("sleeps", time_out("10 s", "App.java:…") + "…")];
    build.assert_results("app/target/failsafe-reports", &integration);
    build.assert(false, &["with forkCount=0 the tests would run in Maven's own JVM"]);
    build.assert_results("unforked/target/surefire-reports", &[]);
}

#[test]
fn a_new_exercise_learns_its_policy_and_passes_offline() {
    if !has_tool("mvn") {
        return;
    }
    let folder = new_exercise(&[]);
    let policy = || fs::read_to_string(folder.path().join("policy.yaml")).unwrap();
    let before = policy();
    Build::of(maven(newest_jdk()).arg("ares:learn"), folder.path()).assert(true, &["ares: wrote"]);
    let learned =
        "\nfiles:\n  read:\n    # needed by exercise.Greeter.greet (Greeter.java:9)\n    - data/greeting.txt\n";
    assert_eq!(policy(), before + learned);

    let build = Build::of(maven(newest_jdk()).args(["--offline", "test"]), folder.path());
    build.assert(true, &["guards these tests with"]).assert_results("target/surefire-reports", &[passes("greets")]);
}
