//! `ares report`.

use std::fs::File;
use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::Project;

fn line(target: &str, count: u64) -> String {
    let record = json!({
        "version": 1, "time": "2026-01-02T03:04:05Z", "process": 1, "thread": "main", "kind": "file",
        "action": "read", "target": target, "offender": "a.Main.run", "file": "Main.java", "line": 7, "via": "a.Jdk.call()",
        "test": null, "reason": "no-rule", "enforced": true, "count": count, "added-later": 1,
    });
    format!("{record}\n")
}

#[test]
fn sums_up_a_course() {
    let project = Project::new()
        .file("course/ada/audit.jsonl", line("/answers", 1) + &line("/flood", 1) + &line("/flood", 999_999))
        .file("course/bob/audit.jsonl", line("/answers", 2).replace("true", "false") + &line("/rare", 1))
        .file("course/eve/audit.jsonl", "")
        .file("course/notes.txt", "no log");
    assert_snapshot!(project.ares("report --top 2 course"));
    let json: Value = serde_json::from_str(&project.ares("report --json course").stdout).unwrap();
    assert_eq!(json["targets"]["rows"][0], json!({"name": "read file /answers", "count": 3, "logs": 2}));
}

#[test]
fn reads_standard_input() {
    let project = Project::new().file("log", line("/a", 3).replace('\n', "\r\n\n"));
    let answer = project.answer(project.command("report -").stdin(File::open(project.root.join("log")).unwrap()));
    assert!(answer.status == 0 && answer.stdout.starts_with("3 denials in 1 log\n"), "{answer}");
}

#[test]
fn a_students_text_reaches_no_terminal() {
    let hostile = "\u{1b}]0;title\u{7}\r\n\u{9b}2J\u{202e}";
    let log = line(hostile, 1).replace("\"a.Main.run\"", &json!(hostile).to_string()) + "broken";
    let project = Project::new().file("logs/\u{1b}[2J.jsonl", log);
    for answer in [project.ares("report logs"), project.ares("report --json logs")] {
        assert!(answer.stdout.contains("]0;title") && answer.stderr.contains("[2J.jsonl:2"), "{answer}");
        assert!(answer.to_string().chars().all(|c| matches!(c, ' '..='~' | '\n')), "{answer}");
    }
}

#[test]
fn a_bad_line_costs_no_other() {
    let good = line("/a", u64::MAX);
    let project = Project::new()
        .file("torn", [good.as_bytes(), b"\xff\n", good.as_bytes(), &good.as_bytes()[..50]].concat())
        .file("long", "x".repeat(17 << 20) + "\n" + &good)
        .file("newer", "{\"version\":2}");
    assert_snapshot!(project.ares("report torn long newer"));
    assert_eq!(project.ares("report missing").status, 2);
    assert_eq!(project.ares("report target").status, 2);
}

#[test]
fn a_closed_pipe_is_no_error_to_shout_about() {
    let project = Project::new().file("log", line("/a", 1));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(project.answer(project.command("report log").stdout(Stdio::from(writer))).stderr, "");
}

#[test]
fn counts_a_submission_once_wherever_it_was_graded() {
    let port = |port| line(&format!("127.0.0.1:{port}"), 1).replace("\"kind\":\"file\"", "\"kind\":\"network\"");
    let project = Project::new()
        .file("course/ada/a/test.jsonl", line("/grading/ada/data/in.txt", 1) + &line("/tmp/junit4711042/out", 1))
        .file("course/ada/b/test.jsonl", line("/grading/ada/data/in.txt", 1) + &port(40000))
        .file("course/bob/test.jsonl", line("/other/bob/data/in.txt", 1) + &line("/tmp/junit9876543/out", 1))
        .file("course/eve/test.jsonl", port(50000))
        .file("course/joe/test.jsonl", "");
    let row = |name, count| json!({"name": name, "count": count, "submissions": 2});
    let rows = [row("read file ./data/in.txt", 3), row("read file /tmp/*/out", 2), row("read network 127.0.0.1:*", 2)];
    for logs in ["course", "course/ada course/bob course/eve course/joe"] {
        let json: Value = serde_json::from_str(&project.ares(&format!("report --json {logs}")).stdout).unwrap();
        assert_eq!((&json["submissions"], &json["course"]["rows"]), (&json!(4), &json!(rows)));
    }
}

#[test]
fn names_the_submissions_behind_each_denial() {
    let project = Project::new()
        .file("logs/ada.jsonl", line("/a", 2) + &line("/b", 1))
        .file("logs/bob/test.jsonl", line("/a", 1))
        .file("logs/eve.jsonl", "");
    let table = "\
submissions  share  count  denial
          2    67%      3  read file /a
                             ada
                             bob
          1    33%      1  read file /b
                             ada
";
    let answer = project.ares("report --names logs");
    assert!(answer.stdout.contains(table), "{answer}");
}
