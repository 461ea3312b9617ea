//! Finds the parts of JUnit that a build tool would have added to the class path by itself.

use std::fs;

use anyhow::{Result, ensure};
use ares_policy::class_names::names_in_jar;

use super::Exercise;

/// The release of the platform for an exercise that has only JUnit 4.
const USUAL_PLATFORM: &str = "1.14.5";

const PLATFORM: &str = "org/junit/platform/commons/JUnitException.class";
const LAUNCHER: &str = "org/junit/platform/launcher/Launcher.class";
const JUPITER: &str = "org/junit/jupiter/api/Test.class";
const JUPITER_ENGINE: &str = "org/junit/jupiter/engine/JupiterTestEngine.class";
const JUNIT_4: &str = "org/junit/Test.class";
const VINTAGE_ENGINE: &str = "org/junit/vintage/engine/VintageTestEngine.class";

/// Each is `group:artifact:version`.
pub fn missing(exercise: &Exercise) -> Result<Vec<String>> {
    let (mut found, mut platform) = (Vec::new(), USUAL_PLATFORM);
    for jar in exercise.class_path.iter().filter(|it| it.is_file()) {
        let known = [PLATFORM, LAUNCHER, JUPITER, JUPITER_ENGINE, JUNIT_4, VINTAGE_ENGINE];
        // A class path may hold a POM or a native library.
        drop(names_in_jar(jar, |name| found.extend(known.iter().find(|it| it.as_bytes() == name).copied())));
        let name = jar.file_stem().and_then(|it| it.to_str());
        platform = name.and_then(|it| it.strip_prefix("junit-platform-commons-")).unwrap_or(platform);
    }
    let has = |class| found.contains(&class);
    ensure!(has(PLATFORM) || has(JUNIT_4), "the exercise's libraries hold no JUnit");

    // JUnit 4 often comes along with another library, and no test uses it.
    let uses_junit_4 = || {
        let texts = exercise.test_sources().into_iter().filter_map(|it| fs::read(it).ok());
        texts.map(|it| String::from_utf8_lossy(&it).into_owned()).any(|text| {
            ["org.junit.Test", "org.junit.*", "org.junit.runner.", "junit.framework."]
                .iter()
                .any(|it| text.contains(it))
        })
    };
    let engine = platform.strip_prefix("1.").map_or(platform.to_owned(), |rest| format!("5.{rest}"));
    let needs = [
        (!has(LAUNCHER), format!("org.junit.platform:junit-platform-launcher:{platform}")),
        (has(JUPITER) && !has(JUPITER_ENGINE), format!("org.junit.jupiter:junit-jupiter-engine:{engine}")),
        (
            has(JUNIT_4) && !has(VINTAGE_ENGINE) && uses_junit_4(),
            format!("org.junit.vintage:junit-vintage-engine:{engine}"),
        ),
    ];
    Ok(needs.into_iter().filter(|(is_missing, _)| *is_missing).map(|(_, jar)| jar).collect())
}
