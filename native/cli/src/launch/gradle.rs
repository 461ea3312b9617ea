//! Makes Gradle run the tests now, and in this environment.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

/// Gradle does not count the environment among a test's inputs, so it would reuse results that no agent saw,
/// and keep those that one did. Its configuration cache keeps a test's environment, unless a script has read what changed.
const ALWAYS_TEST: &str = "System.getenv('JAVA_TOOL_OPTIONS')
allprojects {
    tasks.withType(Test).configureEach {
        outputs.upToDateWhen { false }
        outputs.doNotCacheIf('the tests run under ares') { true }
    }
}
";

/// Adds to a `command` that has no arguments yet.
pub fn prepare(command: &mut Command, scratch: &Path) -> Result<()> {
    // A daemon would outlive the run with the agent's flag in its environment, and so would the configuration cache.
    // This reaches Gradle through scripts too.
    let mut options = env::var_os("GRADLE_OPTS").unwrap_or_default();
    options.push(" -Dorg.gradle.daemon=false -Dorg.gradle.configuration-cache=false");
    command.env("GRADLE_OPTS", options);

    if Path::new(command.get_program()).file_name().is_some_and(|name| name == "gradle" || name == "gradlew") {
        let script = scratch.join("ares.gradle");
        fs::write(&script, ALWAYS_TEST).with_context(|| format!("cannot write {}", script.display()))?;
        command.arg("--init-script").arg(script);
    }
    Ok(())
}
