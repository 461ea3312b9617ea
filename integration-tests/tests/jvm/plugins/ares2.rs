//! A stand-in for Ares 2's jar, which `exercises/modules/artemis` uses.

use std::sync::Once;

use ares_integration_tests::{maven_jar, maven_repository, newest_jdk, repository, succeed};

use super::{folder, write};
use crate::extension::grading::JUNIT_5;

const SOURCES: [&str; 7] = [
    "exercises/ares2/PACKAGE/Enforcement.java",
    "exercises/ares2/PACKAGE/jupiter/JupiterAresTest.java",
    "exercises/ares2/PACKAGE/jupiter/JupiterSecurityExtension.java",
    "exercises/ares2/PACKAGE/jupiter/JupiterTestGuard.java",
    "exercises/ares2/PACKAGE/jupiter/Public.java",
    "fixtures/extension/trusted/PACKAGE/Policy.java",
    "fixtures/extension/trusted/PACKAGE/StrictTimeout.java",
];
const POM: &str = "<project><modelVersion>4.0.0</modelVersion><groupId>de.tum.cit.ase</groupId>\
                   <artifactId>ares</artifactId><version>0</version></project>";

/// Puts it into the tests' Maven repository, as version 0.
pub fn install() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let (work, home) = (folder(), maven_repository().join("de/tum/cit/ase/ares/0"));
        let junit = format!("org.junit.platform:junit-platform-console-standalone:{JUNIT_5}");
        let libraries = [&junit, "org.aspectj:aspectjrt:1.9.25.1"].map(|it| maven_jar(it).unwrap());
        let mut javac = newest_jdk().tool("javac");
        javac.current_dir(repository().join("integration-tests")).args(["--release", "17", "-d"]).arg(work.path());
        javac.arg("-cp").arg(std::env::join_paths(libraries).unwrap());
        succeed(javac.args(SOURCES.map(|it| it.replace("PACKAGE", "de/tum/cit/ase/ares/api"))));

        write(&home.join("ares-0.pom"), POM);
        write(&work.path().join("manifest"), "Premain-Class: de.tum.cit.ase.ares.api.Enforcement\n");
        let mut jar = newest_jdk().tool("jar");
        succeed(jar.current_dir(&work).arg("cfm").arg(home.join("ares-0.jar")).args(["manifest", "de"]));
    });
}
