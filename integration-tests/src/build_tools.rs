//! Sets Maven and Gradle up for a test.

use std::path::PathBuf;
use std::process::Command;

use crate::jdk::FAST_START;
use crate::target_dir;

/// Has any Maven or Gradle that `command` starts do so fast, and keeps Gradle out of the user's home.
pub fn tune_build_tools(command: &mut Command) -> &mut Command {
    command.envs(["MAVEN_OPTS", "GRADLE_OPTS"].map(|name| (name, FAST_START.join(" "))));
    command.env("GRADLE_USER_HOME", target_dir().join("fixtures/gradle-home"))
}

/// Gradle's argument for a daemon that starts fast too.
pub fn fast_gradle_daemon() -> String {
    format!("-Dorg.gradle.jvmargs={}", FAST_START.join(" "))
}

/// The tests' own local Maven repository, so that they install nothing into the user's.
pub fn maven_repository() -> PathBuf {
    target_dir().join("fixtures/maven-repository")
}
