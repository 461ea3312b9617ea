//! The folder in which the measured JVMs run, with the programs of `fixtures/applications` and the policies.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use ares_integration_tests::{agent, lay_out, newest_jdk, succeed};
use tempfile::TempDir;

use crate::rows::Side;

const RULES: &str = "commands: {allow: [[/bin/true]], confine: false}, threads: {max: 100000}, jvm-settings: allow, \
                     properties: allow, network: {connect: ['localhost:*', '127.0.0.1:*'], listen: ['127.0.0.1:*']}, \
                     files: {read: [., /etc, /proc, /sys], write: [out]}";

pub struct Lab {
    folder: TempDir,
    class_path: String,
    junit: OnceLock<String>,
}

/// None has a rule in common with the measured sandbox.
fn others(work: &Path, count: usize) -> String {
    let other = |number| {
        fs::create_dir_all(work.join(format!("plugins/{number}"))).expect("the folder is writable");
        format!("  s{number}: {{locations: [plugins/{number}], files: {{read: [own{number}]}}}}\n")
    };
    (0..count).map(other).collect()
}

fn policy(side: Side, work: &Path) -> Option<String> {
    let sandboxes = |count, own: &str| format!("sandboxes:\n{}  plugin: {{{own}}}\n", others(work, count));
    let plugin = format!("locations: [plugin.jar], {RULES}");
    Some(match side {
        Side::Bare => return None,
        Side::Host => sandboxes(1, &format!("packages: [de.plugin], {RULES}")),
        Side::Plugin | Side::InRun | Side::InLimitedRun => sandboxes(1, &plugin),
        Side::OnlyPlugin => sandboxes(0, &plugin),
        Side::AmongMany => sandboxes(499, &plugin),
        Side::WithMemoryBudget => sandboxes(1, &format!("memory: 256MB, {plugin}")),
        Side::Confined => sandboxes(1, &plugin.replace("confine: false", "confine: true")),
        Side::Exercise => format!("{{supervise: {{locations: [plugin.jar]}}, {RULES}}}"),
    })
}

fn joined(paths: impl Iterator<Item = PathBuf>) -> String {
    paths.map(|path| path.display().to_string()).collect::<Vec<_>>().join(":")
}

impl Lab {
    pub fn create() -> Self {
        let folder = TempDir::new().expect("there is a temporary folder");
        let root = folder.path();
        let libraries = lay_out("applications", root).expect("the benchmark needs Maven");
        fs::create_dir_all(root.join("work/out")).expect("the folder is writable");
        ["work/out/file", "secret.txt"].iter().for_each(|file| fs::write(root.join(file), "").expect("it is writable"));
        let jars = [("host.jar", "target/test-classes"), ("work/plugin.jar", "target/classes"), ("api.jar", "api")];
        for (jar, classes) in jars {
            succeed(newest_jdk().tool("jar").current_dir(root).args(["--create", "--file", jar, "-C", classes, "."]));
        }
        let class_path = joined(jars.iter().map(|(jar, _)| root.join(jar)).chain(libraries));
        Self { folder, class_path, junit: OnceLock::new() }
    }

    /// An argument `-cp` replaces the class path.
    pub fn java(&self, side: Side, arguments: &[&str]) -> Command {
        let (mut java, work) = (newest_jdk().tool("java"), self.folder.path().join("work"));
        if let Some(policy) = policy(side, &work) {
            fs::write(work.join(format!("{side:?}.yaml")), policy).expect("the folder is writable");
            java.arg(format!("-agentpath:{}={side:?}.yaml", agent().display())).arg("-Dbench.guarded=true");
        }
        java.args((side == Side::InRun).then_some("-Dbench.run=free"));
        java.args((side == Side::InLimitedRun).then_some("-Dbench.run=limited"));
        java.current_dir(work).args(["-Djava.io.tmpdir=out", "-cp", &self.class_path]).args(arguments);
        java
    }

    /// JUnit alone, and with the agent, its extension and the default time limit.
    pub fn short_tests(&self) -> [Command; 2] {
        let root = self.folder.path().join("exercise");
        let junit = self.junit.get_or_init(|| {
            let jars = lay_out("short-tests", &root).expect("the benchmark needs Maven");
            joined(jars.into_iter().filter(|jar| jar.to_string_lossy().contains("console-standalone")))
        });
        [false, true].map(|has_agent| {
            let mut java = newest_jdk().tool("java");
            let class_path = format!("target/test-classes:target/classes:{junit}");
            java.arg(format!("-Dbench.guarded={has_agent}"));
            java.current_dir(&root).args(has_agent.then(|| format!("-agentpath:{}", agent().display())));
            java.args(["-cp", &class_path, "org.junit.platform.console.ConsoleLauncher", "execute", "--details=none"]);
            java.args(["--fail-if-no-tests", "--select-class=bench.ShortTests"]);
            java
        })
    }
}
