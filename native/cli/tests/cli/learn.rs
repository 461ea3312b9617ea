//! `ares learn --from` and `--extend`, which take no JVM.

use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::Project;

const POLICY: &str = r#"# Our plugins
sandboxes:
  kafka: # the only one with a network
    locations: ["plugins/kafka-*.jar"]
    network:
      connect: ["10.0.0.0/8:9092"] # the brokers
      deny: ["10.0.0.1:*"]
    threads: {max: 2}

  # Everybody else
  community:
    locations: ["plugins/*.jar"]
    separate: true
    files:
      write:
        - "${run.workdir}"
    jvm-settings: [a.b]
  scripts: {}
"#;

/// A line of a log. An empty `sandbox` is the default one.
pub fn record(sandbox: &str, kind: &str, action: &str, target: &str, more: Value) -> String {
    let mut record = json!({
        "version": 1, "time": "2026-01-02T03:04:05Z", "process": 1, "thread": "main", "kind": kind, "action": action,
        "target": target, "offender": "a.Main.run", "via": "a.Jdk.call()", "reason": "no-rule", "enforced": false,
        "count": 1, "sandbox": (!sandbox.is_empty()).then_some(sandbox), "path": (kind == "file").then_some(target),
    });
    record.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    format!("{record}\n")
}

fn project(policy: &str, log: &[String]) -> Project {
    let project = Project::new().file("p.yaml", policy).file("plugins/kafka-1.jar", "").file("plugins/a.jar", "");
    let log = log.concat().replace("ROOT", project.root.to_str().unwrap());
    project.file("log", log)
}

fn read(project: &Project, file: &str) -> String {
    fs::read_to_string(project.root.join(file)).unwrap()
}

fn needs() -> Vec<String> {
    vec![
        record("kafka", "network", "connect", "10.9.9.9:9092", json!({})),
        record("kafka", "network", "connect", "192.0.2.7:8081", json!({})),
        record("kafka", "thread", "create", "a.Task", json!({"threads": 3})),
        record("kafka", "thread", "create", "a.Task", json!({"threads": 9, "library": "reactor.core.scheduler"})),
        record("kafka", "setting", "set", "kafka.id", json!({})),
        record("community/a.jar", "file", "overwrite", "ROOT/cache", json!({})),
        record("community/a.jar", "setting", "set", "c.d", json!({})),
        record("scripts", "setting", "change", "java.util.Locale.setDefault", json!({})),
    ]
}

#[test]
fn proposes_additions_to_each_sandbox() {
    let refused = [
        record("kafka", "network", "connect", "10.0.0.1:22", json!({})),
        record("community/a.jar", "setting", "change", "java.lang.System.setOut", json!({})),
        record("gone: {}\n", "exit", "exit", "with status 0", json!({})),
    ];
    let project = project(POLICY, &[&needs()[..], &refused].concat());
    let answer = project.ares("learn --extend p.yaml --from log");
    assert_snapshot!(format!("{answer}\n\n{}", read(&project, "p.proposed.yaml")));
    assert_eq!(read(&project, "p.yaml"), POLICY);
    assert!(project.ares("learn --extend p.yaml --from log").stderr.contains("p.proposed.yaml exists"));
    let again = project.ares("learn --extend p.proposed.yaml --from log -o again");
    assert!(again.stderr.contains("no rule to add") && !project.root.join("again").exists(), "{again}");
}

#[test]
fn learns_each_sandbox_anew() {
    let project = project(POLICY, &needs());
    assert_eq!(project.ares("learn --force -o p.yaml --from log").status, 0);
    let learned = read(&project, "p.yaml");
    assert_snapshot!(learned);
    assert_eq!(read(&project, "p.yaml.1.old"), POLICY);
    project.ares("learn --force -o p.yaml --from log");
    assert_eq!(read(&project, "p.yaml"), learned);
}

#[test]
fn learning_anew_never_frees_the_settings() {
    let project = project("jvm-settings: deny\n", &[record("", "setting", "set", "a.b", json!({}))]).file("none", "");
    for (log, status) in [("log", 0), ("none", 1)] {
        project.ares(&format!("learn --force -o p.yaml --from {log}"));
        assert_eq!(project.ares("explain p.yaml property a.b").status, status, "{}", read(&project, "p.yaml"));
    }
    assert!(read(&project, "p.yaml.2.old").contains("- a.b"));
}

#[test]
fn a_sandbox_that_shares_its_rules_by_an_alias_gains_nothing() {
    let policy = "sandboxes:\n  1: &all\n    threads: {max: 1}\n  b: *all # the same\n";
    let project = project(policy, &[record("1", "exit", "exit", "with status 0", json!({}))]);
    project.ares("learn --extend p.yaml --from log -o new");
    let answers = ["1 exit", "b exit", "b thread a.B"].map(|it| project.ares(&format!("explain new --sandbox {it}")));
    let new = read(&project, "new");
    assert!(answers.map(|it| it.status) == [0, 1, 0] && new.contains("# the same"), "{new}");
}

#[test]
fn a_literal_never_becomes_a_pattern_or_a_placeholder() {
    let command = |word: &str| record("", "command", "execute", word, json!({"words": ["echo", word]}));
    let mut log = Vec::from(["*", "**", "${env.HOME}", "${run.x}", "${user.home}"].map(command));
    log.extend(["/*", "/etc/${env.HOME}", "ROOT/*", "/etc/a "].map(|it| record("", "file", "read", it, json!({}))));
    log.extend(["*", "a.*", "allow", "${env.HOME}", "", "a b"].map(|it| record("", "setting", "set", it, json!({}))));
    log.extend(["*.test", "10.0.0.0/8"].map(|it| record("", "network", "resolve", it, json!({}))));
    let unlearnable = log.len();
    log.push(record("", "thread", "create", "a.Task", json!({"library": "*"})));
    log.push(record("", "setting", "set", "\u{1b}[2J\n#", json!({})));
    let project = project("jvm-settings: deny\n", &log);
    let answer = project.ares("learn --extend p.yaml --from log -o new");
    assert_eq!((answer.status, answer.stderr.matches("no rule can allow").count()), (1, unlearnable), "{answer}");
    assert!(!answer.stderr.contains('\u{1b}'), "{answer}");
    let new = read(&project, "new");
    let rules: Vec<&str> = new.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#')).collect();
    assert_eq!(
        rules,
        [
            "jvm-settings:",
            r#"- "\u001b[2J\u000a#""#,
            "threads:",
            "max: 64 # with room for others: this run started 1, at most 1 at once"
        ]
    );
}

#[test]
fn writes_nothing_from_bad_input() {
    let project = project("exit: no", &needs()).file("junk", "junk").file("ares", "restrictedPackage: a");
    for (arguments, status, cause) in [
        ("--from log", 125, "name their policy with --extend"),
        ("--from missing", 125, "cannot read missing"),
        ("--from junk", 125, "no line of the logs"),
        ("--from log --extend p.yaml", 125, "p.yaml:1"),
        ("--from log --extend ares", 125, "format of Ares"),
        ("--from log -- true", 2, "cannot be used with"),
    ] {
        let answer = project.ares(&format!("learn -o new {arguments}"));
        assert!(answer.status == status && answer.stderr.contains(cause), "{answer}");
        assert!(!project.root.join("new").exists());
    }
}

#[test]
fn says_that_a_tests_own_policy_gains_nothing() {
    let log = record("", "thread", "create", "a.Task", json!({}));
    let answer = Project::new().file("log", log).file("SecurityPolicy.yaml", "").ares("learn --from log");
    assert!(answer.stderr.contains("@Policy names SecurityPolicy.yaml get none of these rules"), "{answer}");
}

#[test]
fn under_tests_a_librarys_threads_stay_the_submissions() {
    let project = Project::new().file("target/ares/log", "");
    project.ares("learn-step begin new target/ares/log");
    let project = project
        .file("target/ares/log", record("", "thread", "create", "a.Task", json!({"library": "a.pool"})))
        .file("target/TEST-a.xml", "<testsuite><testcase time='1'/></testsuite>");
    let answer = project.ares("learn-step finish new target/ares/log");
    let new = read(&project, "new");
    assert!(new.contains("max: 64") && !new.contains("libraries"), "{answer}\n{new}");
}

#[test]
fn an_argument_needs_a_rule_for_files_only_if_a_confined_commands_rule_does_not_name_it() {
    let details = json!({"words": ["cat", "p.txt", "a b.txt"], "directory": "ROOT/d", "time": "2999-01-01T00:00:00Z"});
    let log = [record("", "command", "execute", "cat", details)];
    for (policy, is_confined) in [("commands: {allow: ls}\n", true), ("commands: {confine: false}\n", false)] {
        let project = project(policy, &log).file("d/p.txt", "").file("d/a b.txt", "");
        assert_eq!(project.ares("learn --extend p.yaml --from log").status, 0);
        let text = read(&project, "p.proposed.yaml");
        assert_eq!([text.contains("- d/p.txt"), text.contains("- \"d/a b.txt")], [false, is_confined], "{text}");
    }
}

#[test]
fn a_child_that_makes_a_file_gets_the_folder() {
    let of_child = |action, path| record("", "file", action, path, json!({"child": "gcc"}));
    let project = project("files: deny\n", &[of_child("create", "ROOT/out/a.out"), of_child("read", "ROOT/src/a.h")]);
    assert_eq!(project.ares("learn --extend p.yaml --from log").status, 0);
    let text = read(&project, "p.proposed.yaml");
    assert!(text.contains("- out\n") && text.contains("- src/a.h\n"), "{text}");
    let report = project.ares("report log").stdout;
    assert!(report.contains("2 of them to confined commands") && report.contains("`gcc`: read file ROOT/src/a.h"));
}
