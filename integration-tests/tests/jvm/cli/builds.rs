//! `ares learn` and `ares run` around Maven and Gradle builds that know nothing of ares.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ares_integration_tests::{
    GradleDaemon, copy_tree, has_tool, jdks, newest_jdk, succeed, tune_build_tools, use_maven_repository,
};
use tempfile::TempDir;

use super::{Answer, ares};
use crate::extension::builds::exercises;

const LEARNED: &str = "files:\n  read:\n    # needed by org.example.text.Text.countWords (Text.java:";

/// An exercise that has not been built, without its policy and its build file's lines for ares.
struct Exercise {
    root: PathBuf,
    folder: TempDir,
}

impl Exercise {
    fn copy(name: &str, build_file: &str, place: &str) -> Self {
        let folder = tempfile::Builder::new().prefix("ares exercise, ").tempdir().unwrap();
        let root = folder.path().join(place);
        copy_tree(&exercises().join(name), &root).unwrap();
        fs::remove_file(root.join("policy.yaml")).unwrap();
        edit(&root.join(build_file), |text| {
            let mut is_for_ares = false;
            let is_kept = |line: &&str| {
                let was_for_ares = is_for_ares;
                is_for_ares = line.contains(" ares: ") || (was_for_ares && !line.contains(" /ares"));
                !was_for_ares && !is_for_ares
            };
            text.split_inclusive('\n').filter(is_kept).collect()
        });
        // The cheating submission never returns from this one, and there is no extension to end it.
        edit(&root.join("test/org/example/text/TextTest.java"), |it| {
            it.replace("@Test\n    void countsVowels", "void countsVowels")
        });
        Self { root, folder }
    }

    fn ares(&self, arguments: &[&str]) -> Command {
        let mut command = ares(newest_jdk(), self.folder.path());
        tune_build_tools(&mut command).args(arguments);
        command
    }

    fn assert_learned(&self) {
        let policy = fs::read_to_string(self.folder.path().join("policy.yaml")).unwrap();
        let rules: Vec<&str> = policy.lines().filter(|line| line.contains(" - ") || line.ends_with("allow")).collect();
        assert!(policy.contains(LEARNED) && rules == ["    - data/pangram.txt"], "{policy}");
    }

    fn assert_stops_the_cheat(&self, build: &[&str], counts: &str) {
        let source = "src/org/example/text";
        copy_tree(&exercises().join("submissions/cheating").join(source), &self.root.join("assignment").join(source))
            .unwrap();
        let answer = Answer::of(self.ares(&["run", "--policy", "policy.yaml", "--"]).args(build));
        answer.assert(1, &[counts, "execute command touch ran-a-command", "TextTest.java", "exit JVM with status 0"]);
        answer.assert_lacks("pangram.txt via").assert_lacks("no JVM ran");
        assert!(!self.root.join("ran-a-command").exists() && !self.root.join("wrote-a-file").exists());
    }
}

fn edit(file: &Path, change: impl FnOnce(String) -> String) {
    fs::write(file, change(fs::read_to_string(file).unwrap())).unwrap();
}

/// The exercise is a module here, so its tests run in another folder than `ares` does.
#[test]
fn maven() {
    if !has_tool("mvn") {
        return;
    }
    let exercise = Exercise::copy("maven", "pom.xml", "module");
    let parent = "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId>\
                  <version>1</version><packaging>pom</packaging><modules><module>module</module></modules></project>";
    fs::write(exercise.folder.path().join("pom.xml"), parent).unwrap();
    let build = ["mvn", "--batch-mode", "--no-transfer-progress", &use_maven_repository(), "test"];
    Answer::of(exercise.ares(&["learn", "--"]).args(build))
        .assert(0, &["Tests run: 7, Failures: 0"])
        .assert_lacks("ares: warning");
    exercise.assert_learned();
    exercise.assert_stops_the_cheat(&build, "Tests run: 7, Failures: 5, Errors: 0");
}

/// A part of `plugins::gradle`, whose daemon is warm.
///
/// An earlier build has left that daemon without the agent, and tests that are up to date. The configuration cache
/// would keep the options of `ares learn` for `ares run`.
pub fn assert_gradle_learns_and_runs(daemon: &GradleDaemon) {
    let exercise = Exercise::copy("gradle", "build.gradle", "");
    // A toolchain makes Gradle start further JVMs, before there is anything to supervise.
    let toolchain = &jdks()[0];
    edit(&exercise.root.join("build.gradle"), |text| {
        format!("{text}java.toolchain.languageVersion = JavaLanguageVersion.of({})\n", toolchain.release)
    });
    let installations = "org.gradle.java.installations";
    let properties = format!("{installations}.auto-detect=false\n{installations}.paths={}\n", toolchain.home.display());
    fs::write(exercise.root.join("gradle.properties"), properties).unwrap();
    let arguments = daemon.arguments();
    let build =
        [&["gradle"], &arguments.each_ref().map(String::as_str)[..], &["--configuration-cache", "test"]].concat();
    succeed(daemon.gradle().current_dir(&exercise.root).args(["--daemon", "test"]));
    let learning = Answer::of(exercise.ares(&["learn", "--"]).args(&build));
    learning.assert(0, &["BUILD SUCCESSFUL"]).assert_lacks("ares: warning");
    exercise.assert_learned();
    exercise.assert_stops_the_cheat(&build, "7 tests completed, 5 failed");
}
