//! `examples/plugin-host` does what its README shows.

use std::fs;

use ares_integration_tests::{agent, jdks, repository, succeed};

#[test]
fn the_plugin_does_its_job_and_nothing_else() {
    let example = repository().join("examples/plugin-host");
    let readme = fs::read_to_string(example.join("README.md")).unwrap();
    let shown = readme.split("```text\n").nth(1).and_then(|block| block.split("```").next()).unwrap();
    for jdk in jdks() {
        let folder = tempfile::tempdir().unwrap();
        let mut script = std::process::Command::new(example.join("run.sh"));
        script.env("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        let output = succeed(script.arg(folder.path()).env("JAVA_HOME", &jdk.home).env("ARES_AGENT", agent()));

        let (messages, verdicts): (Vec<_>, Vec<_>) = output.lines().partition(|line| line.starts_with(' '));
        assert_eq!(verdicts, Vec::from_iter(shown.lines()), "{jdk}");
        assert!(messages.iter().all(|message| message.contains("io.plugin.Nosy.")), "{output}");
        let exists = |name: &str| folder.path().join(name).exists();
        assert_eq!(["work/report.txt", "stray.txt", "touched.txt"].map(exists), [true, false, false]);

        let free = jdk.tool("java").current_dir(&folder).args(["-cp", "host", "io.host.Host"]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&free.stdout).matches("done  ").count(), 5);
        assert_eq!((free.status.code(), exists("stray.txt"), exists("touched.txt")), (Some(1), true, true));
    }
}
