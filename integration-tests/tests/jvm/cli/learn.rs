//! A learned policy passes the reference solution again, and nothing else.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use ares_integration_tests::{Jvm, denied, succeed};

use super::{JAVA, Project, ares};

const RULES: &str = r#"version: 1
commands:
  allow:
    - [cat, "*"]
    - [echo, "a: [b] # 'c'"]
    - [ls, "in put.txt"]
  environment:
    - GREETING
files:
  read:
    - "data/in put.txt"
  write:
    - out
network:
  connect:
    - "localhost:*"
  listen:
    - "127.0.0.1:*"
threads:
  max: 64 # with room for others: this run started 3, at most 3 at once
timeout: 10s # a guess, since the run left no JUnit report"#;

#[test]
fn the_round_trip() {
    for jvm in Jvm::some("cli") {
        let jvm = jvm.class("de.student.Cheats").file("data/in put.txt", "it").file("data/answers.txt", "42");
        let project = Project::of(&jvm);
        let answer = project.java(&["learn", "--output", "learned.yaml", "--verify"], &["de.student.Reference"]);
        answer.assert(0, &["solved it", "passes under the new policy"]).assert_lacks("warning");

        let policy = project.read("learned.yaml");
        let lines: Vec<&str> = policy.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
        let is_comment = |line: &str| line.trim_start().starts_with('#');
        assert_eq!(
            lines.iter().copied().filter(|line| !is_comment(line)).collect::<Vec<_>>().join("\n"),
            RULES,
            "{policy}"
        );
        for pair in lines.windows(2).filter(|pair| pair[1].contains(" - ") || pair[1].contains("max:")) {
            assert!(
                pair[0].contains("# needed by de.student.Reference.") && pair[0].contains("(Reference.java:"),
                "{policy}"
            );
        }

        // In another folder, with another temporary one.
        let jvm = jvm.policy(&policy);
        let again = jvm.launch(&["de.student.Reference"]);
        assert_eq!((again.status, again.stdout.as_str()), (Some(0), "solved it\n"), "{again}");
        jvm.assert_denies(&[
            denied("read data/answers.txt", "read File"),
            denied("write", "File {root}/{mark}"),
            denied("touch", "execute Command touch"),
            denied("listen", "listen Network 127.0.0.2"),
            denied("threads 65", "create Thread"),
        ]);
    }
}

#[test]
fn verifying_shows_what_a_child_lacks() {
    let project = Project::of(&Jvm::newest("cli").file("data/a.txt", ""));
    let learn = |script| project.java(&["learn", "--force", "--verify"], &["de.student.Shell", script]);
    let shown = ["`sh`: read file", "data/a.txt", "add what they need", "by themselves is not learned"];
    learn("cat data/a.txt || true").assert(0, &shown).assert(0, &["passes under the new policy"]);
    learn("cat data/a.txt").assert(1, &shown).assert(1, &["the new policy is not enough"]);
    let run = ["run", "--policy", "policy.yaml", "--trace"];
    project.java(&run, &["de.student.Shell", "cat data/a.txt"]).assert(1, &shown[..2]);

    std::fs::write(project.root.join("policy.yaml"), project.read("policy.yaml") + "files: {read: [data]}\n").unwrap();
    learn("cat data/a.txt").assert(0, &["passes under the new policy"]).assert_lacks("data/a.txt\n");
}

#[test]
fn warns_of_folders_that_an_earlier_run_has_left() {
    let jvm = Jvm::newest("cli").file("out/reports/r.txt", "").file("kept/.gitkeep", "");
    let answer = Project::of(&jvm).java(&["learn"], &["de.student.Cheats", "out/reports/r.txt", "kept/r.txt"]);
    answer.assert(0, &["warning: out was there before the run"]).assert_lacks("warning: kept");
}

#[test]
fn says_what_no_rule_can_allow() {
    let project = Project::of(&Jvm::newest("cli"));
    let answer =
        project.java(&["learn", "--package", "de.student"], &["de.student.Cheats", "mark", "target/classes/A.class"]);
    answer.assert(1, &["no rule can allow this: overwrite", "A.class"]);
    let policy = project.read("policy.yaml");
    assert!(
        policy.contains("packages: [de.student]") && policy.contains("- mark") && !policy.contains("- target"),
        "{policy}"
    );
}

#[test]
fn learns_from_a_server_that_is_stopped() {
    for (signal, to_its_group) in [("TERM", false), ("INT", false), ("INT", true)] {
        let project = Project::of(&Jvm::newest("cli").class("de.student.Server"));
        let mut command = ares(project.jdk, &project.root);
        command.args(["learn", "--"]).args(JAVA).arg("de.student.Server").process_group(0);
        let mut learning = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(learning.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let receiver = format!("{}{}", if to_its_group { "-" } else { "" }, learning.id());
        succeed(Command::new("sh").args(["-c", "kill -s \"$0\" -- \"$1\"", signal, &receiver]));

        let output = learning.wait_with_output().unwrap();
        assert!(output.status.success(), "{signal}: {output:?}");
        let policy = project.read("policy.yaml");
        assert!(policy.contains("- started.txt") && policy.contains("- saved.txt"), "{signal}: {policy}");
        assert!(!policy.contains("timeout"), "{policy}");
    }
}

#[test]
fn extends_the_sandbox_that_needs_it() {
    let policy = "sandboxes:\n  idle: {}\n  all: # mine\n    locations: ['${property.code}/c*']\n    separate: true\n";
    let project = Project::of(&Jvm::newest("cli").file("host.yaml", policy));
    let main = |file| ["-Dcode=target", "de.student.Cheats", file];
    let answer = project.java(&["learn", "--extend", "host.yaml", "--verify"], &main("mark"));
    answer.assert(0, &["+        - mark", "that all/classes needs", "passes under the new policy"]);
    assert!(project.read("host.proposed.yaml").starts_with(policy));
    let answer = project.java(&["run", "--policy", "host.proposed.yaml"], &main("other"));
    answer.assert(0, &["denied other", "all/classes: overwrite file"]);
}
