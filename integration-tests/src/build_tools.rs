//! Sets Maven and Gradle up for a test.

use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::jdk::FAST_TOOL;
use crate::{newest_jdk, target_dir};

/// Has any Maven or Gradle that `command` starts do so fast, and keeps Gradle out of the user's home.
pub fn tune_build_tools(command: &mut Command) -> &mut Command {
    command.envs(["MAVEN_OPTS", "GRADLE_OPTS"].map(|name| (name, FAST_TOOL.join(" "))));
    command.env("GRADLE_USER_HOME", target_dir().join("fixtures/gradle-home"))
}

/// The tests' own local Maven repository, so that they install nothing into the user's.
pub fn maven_repository() -> PathBuf {
    target_dir().join("fixtures/maven-repository")
}

/// The argument that has Maven or Gradle use [`maven_repository`].
pub fn use_maven_repository() -> String {
    format!("-Dmaven.repo.local={}", maven_repository().display())
}

/// A Gradle daemon on the newest JDK. The first build starts it, no other test finds it, and it ends when dropped.
pub struct GradleDaemon {
    registry: TempDir,
}

impl Default for GradleDaemon {
    fn default() -> Self {
        Self { registry: tempfile::tempdir().expect("a temporary folder") }
    }
}

impl GradleDaemon {
    /// What leads Gradle to it.
    pub fn arguments(&self) -> [String; 3] {
        [
            format!("-Dorg.gradle.daemon.registry.base={}", self.registry.path().display()),
            format!("-Dorg.gradle.jvmargs={}", FAST_TOOL.join(" ")),
            "-Dorg.gradle.daemon.idletimeout=60000".into(),
        ]
    }

    /// `gradle` with those arguments.
    pub fn gradle(&self) -> Command {
        let mut gradle = Command::new("gradle");
        tune_build_tools(&mut gradle).env("JAVA_HOME", &newest_jdk().home).args(self.arguments());
        gradle
    }
}

impl Drop for GradleDaemon {
    fn drop(&mut self) {
        // If this fails, the idle time-out ends it.
        drop(self.gradle().current_dir(&self.registry).arg("--stop").output());
    }
}
