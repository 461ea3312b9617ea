//! Each released option of the agent and of `ares` gives the exit status that it gave.

use std::env;
use std::process::Command;

use ares_integration_tests::{agent, cli};

use super::{exercise, read};

#[test]
fn every_line_ends_as_it_did() {
    let jvm = exercise();
    let project = jvm.without_agent().launch(&["-version"]);
    let own = [cli().parent().unwrap().to_owned(), jvm.jdk.home.join("bin")];
    let path = env::join_paths(own.into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    // Through a link, since the lines leave the path unquoted.
    std::os::unix::fs::symlink(agent(), project.root.join("agent.so")).unwrap();

    let fault = |line: &str| {
        let (status, script) = line.split_once(' ').expect("a status and a line");
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).current_dir(&project.root).env_clear();
        shell.env("PATH", &path).env("JAVA_HOME", &jvm.jdk.home).env("HOME", project.root.join("home"));
        shell.env("AGENT", "./agent.so").env("ATTEMPTS", "-Djava.io.tmpdir=tmp -cp target/classes de.student.Attempts");
        let output = shell.output().unwrap();
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        (output.status.code() != Some(status.parse().unwrap()))
            .then(|| format!("{line}\n{}\n{printed}\n", output.status))
    };
    let text = read("commands.txt");
    let lines: Vec<_> = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    assert!(!lines.is_empty());
    let faults: String = lines.into_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
}
