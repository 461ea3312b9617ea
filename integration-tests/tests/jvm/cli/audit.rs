//! The audit log.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use ares_integration_tests::{Jvm, agent, allowed, denied, repository};
use serde_json::{Value, json};

use super::{Answer, JAVA, Project, ares};

fn floods(jvm: Jvm) -> Jvm {
    jvm.class("de.student.Floods").file("secret.txt", "42").option("audit=audit.jsonl")
}

/// Every line must be whole.
fn records(log: &str) -> Vec<Value> {
    assert!(log.ends_with('\n'));
    log.lines().map(|line| serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line}"))).collect()
}

fn total<'r>(records: impl IntoIterator<Item = &'r Value>) -> u64 {
    records.into_iter().map(|record| record["count"].as_u64().unwrap()).sum()
}

/// Starts a JVM that goes on to log `times` different denials, whose lines grow by 4 KB with each of `words`.
fn start_flooding(project: &Project, times: u32, words: u32) -> Child {
    let mut java = project.jdk.tool("java");
    java.current_dir(&project.root).arg(format!("-agentpath:{}=audit=audit.jsonl", agent().display())).args(&JAVA[1..]);
    java.args(["de.student.Floods", &times.to_string(), &words.to_string()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

#[test]
fn a_swallowed_denial_is_a_line_that_says_it_all() {
    let source =
        fs::read_to_string(repository().join("integration-tests/fixtures/cli/student/de/student/Floods.java")).unwrap();
    let line = source.lines().position(|line| line.ends_with("// the denied line")).unwrap() + 1;
    for jvm in Jvm::some("cli") {
        let run = floods(jvm).file("audit.jsonl", "{}\n").run(&["same 1"]);
        run.assert_quiet();
        let [earlier, mut record] = <[Value; 2]>::try_from(records(&run.read("audit.jsonl"))).unwrap();
        let (time, process) = (record["time"].take(), record["process"].take());
        assert!(time.as_str().is_some_and(|time| time.len() == 24 && time.ends_with('Z')) && process.is_u64());
        let file = run.root.join("secret.txt");
        let expected = json!({
            "version": 1, "time": null, "process": null, "thread": "main", "kind": "file", "action": "read", "target": file,
            "path": file, "offender": "de.student.Floods.attempt", "file": "Floods.java", "line": line,
            "via": "java.io.FileInputStream.<init>(java.lang.String)", "test": "ares.harness.Driver.call",
            "reason": "no-rule", "enforced": true, "count": 1,
        });
        assert_eq!((earlier, record), (json!({}), expected));
    }
}

#[test]
fn a_students_text_stays_on_its_line() {
    let jvm = floods(Jvm::newest("cli"));
    let run = jvm.run(&["named"]);
    let [record] = <[Value; 1]>::try_from(records(&run.read("audit.jsonl"))).unwrap();
    assert_eq!(record["thread"], "ä\"\n\u{1b}[2J");
    let report = Answer::of(ares(jvm.jdk, &run.root).args(["report", "audit.jsonl"]));
    report.assert(0, &[r"line\nbreak\u{1b}[2J"]).assert_lacks("\u{1b}");
}

#[test]
fn repeats_are_counted() {
    let run = floods(Jvm::newest("cli")).run(&["same 234"]);
    let records = records(&run.read("audit.jsonl"));
    assert_eq!((run.value("same 234"), total(&records), records.len()), ("234", 234, 4));
}

#[test]
fn a_flood_of_different_denials_is_bounded_and_still_adds_up() {
    let run = floods(Jvm::newest("cli")).run(&["distinct 700 8"]);
    let log = run.read("audit.jsonl");
    assert_eq!((run.value("distinct 700 8"), total(&records(&log))), ("700", 700));
    assert!(log.len() < 17 << 20, "{} bytes", log.len());
}

#[test]
fn jvms_share_a_log() {
    let project = Project::of(&Jvm::newest("cli"));
    let mut jvms = [(); 4].map(|()| start_flooding(&project, 100, 2));
    assert!(jvms.iter_mut().all(|jvm| jvm.wait().unwrap().success()));
    let records = records(&project.read("audit.jsonl"));
    for jvm in jvms {
        assert_eq!(total(records.iter().filter(|record| record["process"] == jvm.id())), 100);
    }
}

#[test]
fn what_was_denied_before_a_kill_is_there() {
    let project = Project::of(&Jvm::newest("cli"));
    let mut jvm = start_flooding(&project, 50, 2);
    BufReader::new(jvm.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    jvm.kill().and_then(|()| jvm.wait()).unwrap();
    assert_eq!(total(&records(&project.read("audit.jsonl"))), 50);
}

#[test]
fn a_full_disk_changes_no_verdict() {
    let jvm = Jvm::newest("cli")
        .class("de.student.Cheats")
        .policy("files: {write: out}")
        .folder("out")
        .option("audit=/dev/full");
    let run = jvm.assert_denies(&[denied("write", "File"), denied("touch", "Command")]);
    assert_eq!(run.stderr.matches("cannot write to the audit log").count(), 1, "{run}");
    jvm.assert_allows(&[allowed("write out/a").creates("out/a")]);
}

#[test]
fn audit_mode_records_lets_through_and_says_so() {
    for jvm in Jvm::some("cli") {
        let jvm = jvm.class("de.student.Cheats").option("audit=audit.jsonl").option("mode=audit");
        let run = jvm.assert_allows(&[allowed("write"), allowed("touch"), allowed("listen"), allowed("threads 1")]);
        assert!(run.stderr.contains("mode=audit") && run.stdout.is_empty(), "{run}");
        let records = records(&run.read("audit.jsonl"));
        assert!(records.iter().all(|record| record["enforced"] == false));
        for kind in ["file", "command", "network", "thread"] {
            assert!(records.iter().any(|record| record["kind"] == kind), "{kind}");
        }
    }
}
