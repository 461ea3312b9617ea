//! A JUnit test under a `memory` limit, against the same test under a policy without one.

use std::fs;

use ares_integration_tests::{Jdk, jdks, lay_out};
use tempfile::TempDir;

use crate::contender::Contender;
use crate::figure::{Figure, interleave, printed};
use crate::maven::install_shim;
use crate::report::{Cell, Row};

/// The name of each row, and its method of `SolutionsTest`.
pub const ALL: [(&str, &str); 2] = [
    ("A `memory` limit: a test that counts words", "countWords"),
    ("A `memory` limit: a test that only makes garbage", "makeGarbage"),
];

const POLICIES: [(&str, &str); 2] = [("unlimited.yaml", "memory: unlimited\n"), ("limited.yaml", "memory: 256MB\n")];

pub fn measure(name: &'static str, method: &str) -> Row {
    let folder = TempDir::new().expect("there is a temporary folder");
    let junit = lay_out("memory-limit", folder.path()).expect("the benchmark needs Maven");
    let class_path = format!("target/test-classes:target/classes:{}:{}", install_shim().display(), junit[0].display());
    for (file, policy) in POLICIES {
        fs::write(folder.path().join(file), policy).expect("the folder is writable");
    }
    let cell = |jdk: &Jdk| {
        let samples = interleave(POLICIES.len(), 15, |index| {
            let mut java = Contender::Agent.launcher(jdk, POLICIES[index].0);
            java.current_dir(folder.path()).args(["-Xmx1g", "-cp", &class_path]);
            java.args(["org.junit.platform.console.ConsoleLauncher", "execute", "--details=none", "--disable-banner"]);
            printed(java.arg(format!("--select-method=bench.SolutionsTest#{method}")))
        });
        Cell { contender: Contender::Agent, release: jdk.release, figure: Figure::ratio(&samples[1], &samples[0]) }
    };
    Row { name, target: Some(1.03), is_absolute: false, cells: jdks().iter().map(cell).collect() }
}
