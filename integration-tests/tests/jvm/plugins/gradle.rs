//! The Gradle plugin. All builds share one daemon, and use the configuration cache.

use std::fs;
use std::path::Path;

use ares_integration_tests::{GradleDaemon, has_tool, use_maven_repository};

use super::{Build, modules, new_exercise, write};
use crate::cli::builds::assert_gradle_learns_and_runs;
use crate::extension::builds::assert_gradle_grades_by_hand;
use crate::extension::results::{denial, fails, passes};

#[test]
fn gradle_grades_with_the_block_by_hand_and_under_the_command() {
    if !has_tool("mvn") || !has_tool("gradle") {
        return;
    }
    let daemon = GradleDaemon::default();
    let gradle = |root: &Path, arguments: &[&str]| {
        let mut gradle = daemon.gradle();
        gradle.args(["--daemon", "--configuration-cache", "--warning-mode=fail"]).arg(use_maven_repository());
        Build::of(gradle.args(arguments), root)
    };
    the_block_guards_every_project(&gradle);
    a_new_exercise_learns_its_policy(&gradle);
    assert_gradle_grades_by_hand(&daemon);
    assert_gradle_learns_and_runs(&daemon);
}

fn the_block_guards_every_project(gradle: &impl Fn(&Path, &[&str]) -> Build) {
    let folder = modules();
    let build = gradle(folder.path(), &["--continue", "test", "grade"]);
    build.assert_modules_are_guarded("build/test-results/test", "build/jacoco/test.exec");
}

fn a_new_exercise_learns_its_policy(gradle: &impl Fn(&Path, &[&str]) -> Build) {
    let folder = new_exercise(&["--gradle"]);
    let (root, reports) = (folder.path(), "build/test-results/test");
    fs::remove_file(root.join("policy.yaml")).unwrap();
    let denied = [fails("greets", denial("read File …/data/greeting.txt", "Greeter.java:9"))];
    gradle(root, &["--offline", "test"]).assert(false, &["everything is denied"]).assert_results(reports, &denied);

    write(&root.join("build/ares/libares.so"), "planted");
    fs::remove_dir_all(root.join(reports)).unwrap();
    let again = gradle(root, &["--offline", "test"]);
    again.assert(false, &["Configuration cache entry reused"]).assert_results(reports, &denied);

    gradle(root, &["aresLearn"]).assert(true, &["ares: wrote"]);
    let policy = fs::read_to_string(root.join("policy.yaml")).unwrap();
    assert!(policy.contains("    - data/greeting.txt\n") && policy.contains("s # the slowest test took"), "{policy}");
    let learned = gradle(root, &["--offline", "test"]);
    learned.assert(true, &["guards these tests with"]).assert_results(reports, &[passes("greets")]);
}
