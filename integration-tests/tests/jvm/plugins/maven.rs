//! The Maven plugin.

use std::fs;
use std::process::Command;

use ares_integration_tests::{cli, has_tool, maven_jar, newest_jdk, succeed, tune_build_tools};

use super::examples::Examples;
use super::{Build, modules, new_exercise, write};
use crate::extension::builds::cheating;
use crate::extension::grading::maven;
use crate::extension::results::{fails, passes, time_out};

#[test]
fn the_block_guards_every_module_and_example() {
    if !has_tool("mvn") {
        return;
    }
    let folder = modules();
    write(&folder.path().join("cheat/target/ares/libares.so"), "planted");
    let examples = Examples::add_to(folder.path());
    // The other modules go on while one waits for its time limit.
    let arguments = [&examples.argument(), "--threads", "2", "--fail-at-end", "verify"];
    let build = Build::of(maven(newest_jdk()).args(arguments), folder.path());
    examples.assert_each_solution_passes_and_each_cheat_fails(&build);
    build.assert_modules_are_guarded("target/surefire-reports", "target/jacoco.exec");
    let integration = [passes("supervisesBothJars"), fails("sleeps", time_out("10 s", "App.java:…") + "…")];
    build.assert_results("app/target/failsafe-reports", &integration);
    build.assert(false, &["with forkCount=0 the tests would run in Maven's own JVM"]);
    build.assert_results("unforked/target/surefire-reports", &[]);
}

#[test]
fn the_block_guards_maven_4_and_its_compiler_plugin() {
    if !has_tool("mvn") {
        return;
    }
    let (folder, home) = (modules(), super::folder());
    let archive = maven_jar("org.apache.maven:apache-maven:4.0.0-rc-4:tar.gz:bin").unwrap();
    succeed(Command::new("tar").arg("-xf").arg(archive).args(["--strip-components=1", "-C"]).arg(home.path()));
    fs::create_dir(folder.path().join(".mvn")).unwrap();
    let mut mvn = Command::new(home.path().join("bin/mvn"));
    tune_build_tools(&mut mvn).env("JAVA_HOME", &newest_jdk().home).args(maven(newest_jdk()).get_args());
    let build = Build::of(mvn.args(["-Dcompiler.version=4.0.0-beta-4", "--projects", "cheat", "test"]), folder.path());
    build.assert(false, &["compiler:4.0.0-beta-4:testCompile"]);
    build.assert_results("cheat/target/surefire-reports", &cheating());
    assert!(!build.log.contains("ran in the compiler"), "{}", build.log);
}

#[test]
fn a_new_exercise_learns_its_policy_and_passes_offline_under_ares_run() {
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

    // With the agent twice in the JVM, the second would complain that the first has the breakpoints.
    let mut ares = Command::new(cli());
    tune_build_tools(&mut ares).env("JAVA_HOME", &newest_jdk().home).args([
        "run",
        "--policy",
        "policy.yaml",
        "--",
        "mvn",
    ]);
    let build = Build::of(ares.args(maven(newest_jdk()).get_args()).args(["--offline", "test"]), folder.path());
    assert!(!build.log.contains("breakpoints"), "{}", build.log);
    build
        .assert(true, &["the options of `ares run` are used"])
        .assert_results("target/surefire-reports", &[passes("greets")]);
}
