//! `mvn test` of the example exercise, with the agent and the shim and without both.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ares_integration_tests::{Jdk, agent, copy_tree, jdks, newest_jdk, repository, succeed};
use tempfile::TempDir;

use crate::contender::Contender;
use crate::figure::{Figure, interleave, wall_time};
use crate::report::{Cell, Row};

pub const NAME: &str = "`mvn test` of the example exercise";

/// Builds and installs the shim, and gives its jar.
pub fn install_shim() -> PathBuf {
    let shim = repository().join("java-shim/junit");
    succeed(mvn(newest_jdk(), &shim).args(["install", "-DskipTests"]));
    shim.join(format!("target/ares-junit-{}.jar", env!("CARGO_PKG_VERSION")))
}

pub fn measure() -> Row {
    install_shim();
    let exercises = [exercise(without_ares), exercise(str::to_owned)];
    let cell = |jdk: &Jdk| {
        let test = |index: usize| {
            let mut mvn = mvn(jdk, exercises[index].path());
            mvn.arg("test").arg(format!("-Dares.agent={}", agent().display()));
            mvn
        };
        // The first build fetches and compiles. The measured ones are offline, as in a grading container.
        (0..exercises.len()).for_each(|index| drop(succeed(&mut test(index))));
        let samples = interleave(exercises.len(), 21, |index| wall_time(test(index).arg("--offline")));
        Cell { contender: Contender::Agent, release: jdk.release, figure: Figure::ratio(&samples[1], &samples[0]) }
    };
    Row { name: NAME, target: Some(1.03), is_absolute: false, cells: jdks().iter().map(cell).collect() }
}

fn mvn(jdk: &Jdk, folder: &Path) -> Command {
    let mut mvn = Command::new("mvn");
    mvn.current_dir(folder).env("JAVA_HOME", &jdk.home).args(["--batch-mode", "--quiet"]);
    mvn
}

fn exercise(edit_pom: fn(&str) -> String) -> TempDir {
    let folder = TempDir::new().expect("there is a temporary folder");
    copy_tree(&repository().join("integration-tests/exercises/maven"), folder.path()).expect("the exercise is copied");
    let pom = folder.path().join("pom.xml");
    fs::read_to_string(&pom).and_then(|text| fs::write(&pom, edit_pom(&text))).expect("the exercise has a pom.xml");
    folder
}

/// The build file without what stands between `<!-- ares` and `<!-- /ares -->`.
fn without_ares(pom: &str) -> String {
    let bare: String = pom.split("<!-- /ares -->").map(|part| part.split("<!-- ares").next().unwrap_or(part)).collect();
    assert!(!bare.contains("agentpath") && !bare.contains("ares-junit"), "the bare build still names ares");
    bare
}
