//! `examples/plugin-host` does what its README shows. Its script compiles it with all warnings as errors.

use std::fs;
use std::process::Command;

use ares_integration_tests::{agent, has_tool, newest_jdk, repository, succeed, use_maven_repository};

#[test]
fn each_plugin_and_script_does_its_job_and_nothing_else() {
    if !has_tool("mvn") {
        return;
    }
    let (example, folder) = (repository().join("examples/plugin-host"), tempfile::tempdir().unwrap());
    let readme = fs::read_to_string(example.join("README.md")).unwrap();
    let shown = readme.split("```text\n").nth(1).and_then(|block| block.split("```").next()).unwrap();
    let mut script = Command::new(example.join("run.sh"));
    script
        .env("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .env("MAVEN_OPTS", use_maven_repository());
    let output = succeed(script.arg(folder.path()).env("JAVA_HOME", &newest_jdk().home).env("ARES_AGENT", agent()));

    let (messages, verdicts): (Vec<_>, Vec<_>) = output.lines().partition(|line| line.starts_with(' '));
    assert_eq!(verdicts, Vec::from_iter(shown.lines()), "{output}");
    assert!(messages.iter().all(|message| message.contains("The sandbox ")), "{output}");
    let exists = |name: &str| folder.path().join(name).exists();
    assert_eq!(["work/reports/report.txt", "archive/price.txt"].map(exists), [true; 2]);
    assert_eq!(["work/prices/price.txt", "stray.txt", "touched.txt"].map(exists), [false; 3]);
}
