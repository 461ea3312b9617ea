//! What is learned from a log. The round trip through real JVMs is among the integration tests.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use ares_policy::audit::Record;
use ares_policy::{Policy, look_up};
use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::base::Base;
use super::lesson::Lesson;
use super::requests::request;
use super::spelling::{Speller, looks_generated};
use super::yaml;
use crate::properties::Properties;
use crate::surroundings;

fn speller(project: &Path) -> Speller {
    let properties = Properties::default();
    Speller { site: surroundings::site(project, &properties).unwrap(), properties, started: SystemTime::now() }
}

fn denial(kind: &str, action: &str, target: &str, more: Value) -> Value {
    let mut record = json!({
        "version": 1, "time": "", "process": 4711, "thread": "main", "kind": kind, "action": action,
        "target": target, "offender": "a.Main.run", "via": "a.Jdk.call()", "reason": "no-rule", "enforced": false, "count": 1,
    });
    record.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    record
}

fn file(action: &str, path: &str) -> Value {
    denial("file", action, path, json!({ "path": path }))
}

fn command(line: &str, mut more: Value) -> Value {
    more["words"] = line.split(' ').collect();
    denial("command", "execute", line, more)
}

fn network(action: &str, target: &str, more: Value) -> Value {
    denial("network", action, target, more)
}

fn project(files: &[&str]) -> TempDir {
    let project = TempDir::new().unwrap();
    for path in files.iter().map(|file| project.path().join(file)) {
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, "")).unwrap();
    }
    project
}

fn records(denials: &[Value], speller: &Speller) -> Vec<Record> {
    serde_json::from_str(&json!(denials).to_string().replace("ROOT", speller.site.project_root.to_str().unwrap()))
        .unwrap()
}

/// The policy, without its heading and the usual comment, for a project that had `files` before the run.
fn learn(files: &[&str], denials: &[Value]) -> String {
    let project = project(files);
    let speller = speller(project.path());
    let (root, records) = (speller.site.project_root.to_str().unwrap(), records(denials, &speller));
    let text =
        Lesson::from_records(&records, &Base::new(None, &[], &[]), "", &speller).unwrap().text.replace(root, "ROOT");
    let lines = text.lines().skip(4).filter(|line| !line.ends_with("# needed by a.Main.run"));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn files_are_named_as_narrowly_as_holds_next_time() {
    let files = ["all/a", "all/b", "all/c", "some/a", "some/b", "some/c", "some/answers", "old/20240101.csv"];
    let mut records: Vec<Value> =
        files.iter().filter(|it| **it != "some/answers").map(|it| file("read", &format!("ROOT/{it}"))).collect();
    records.extend([
        file("create", "ROOT/out"),
        file("overwrite", "ROOT/out/result.txt"),
        file("read", "ROOT/out/result.txt"),
        file("overwrite", "ROOT/logs/run-2026-01-02.log"),
        file("create", "/tmp/sort8273645519283.tmp"),
        file("read", "/etc/hostname"),
        file("read", "ROOT/odd/a*b"),
        file("read", "ROOT/~/größe: 1"),
    ]);
    assert_snapshot!(learn(&files, &records));
}

#[test]
fn a_test_resource_keeps_its_rule_beside_a_wider_one() {
    let records = [file("read", "ROOT"), file("read", "ROOT/a"), file("read", "ROOT/target/test-classes/in.txt")];
    assert_snapshot!(learn(&["a", "target/test-classes/in.txt"], &records));
}

#[test]
fn commands_lose_only_what_changes() {
    let mut records = vec![
        command("git", json!({"draft": true})),
        command("git log -3", json!({"environment": ["LANG"]})),
        command("never started", json!({"draft": true})),
        command("cat /tmp/in8273645519283.tmp", json!({})),
        command("sort --output=ROOT/sorted 100000", json!({})),
        command("python3 check.py tool.sh/missing target/classes/A.class /etc/hostname", json!({})),
        command("./tool.sh .", json!({"directory": "out"})),
    ];
    records.extend((1..=5).map(|number| command(&format!("seq {number}"), json!({}))));
    assert_snapshot!(learn(&["tool.sh", "out/tool.sh", "check.py", "target/classes/A.class"], &records));
}

#[test]
fn ports_that_the_system_chose_become_any_port() {
    let records = [
        network("listen", "127.0.0.1:0", json!({})),
        network("listen", ":::8080", json!({})),
        network("listen", "0.0.0.0:0", json!({"client": true})),
        network("resolve", "localhost", json!({})),
        network("connect", "127.0.0.1:43211", json!({"names": ["localhost"]})),
        network("connect", "::1:5432", json!({})),
        network("resolve", "Only.Test.", json!({})),
        network("connect", "ROOT/db.sock:-1", json!({"path": "ROOT/db.sock"})),
    ];
    assert_snapshot!(learn(&[], &records));
}

#[test]
fn threads_get_room_and_switches_say_who_needs_them() {
    let exits = (1..=5).map(|line| denial("exit", "exit", "with status 0", json!({"file": "Main.java", "line": line})));
    let threads = |count: u32| denial("thread", "create", "a.Task", json!({"threads": 2, "count": count}));
    assert_snapshot!(learn(&[], &exits.chain([threads(6)]).collect::<Vec<_>>()));
    for (started, max) in [(1, 64), (100, 200), (100_000, 1024)] {
        assert!(learn(&[], &[threads(started)]).contains(&format!("max: {max} ")), "{started}");
    }
}

#[test]
fn another_correct_solution_passes_under_what_is_learned() {
    let files = ["out/.gitkeep", "out/result.txt", "data/answers.txt", "data/log.txt"];
    let threads = |alive: u32| denial("thread", "create", "a.Task", json!({"threads": alive}));
    let reference = [
        threads(2),
        file("overwrite", "ROOT/out/result.txt"),
        file("overwrite", "ROOT/data/log.txt"),
        network("listen", "0.0.0.0:0", json!({})),
        network("connect", "127.0.0.1:43211", json!({})),
    ];
    let other = [
        threads(64),
        file("create", "ROOT/out/result.txt.part"),
        network("listen", "127.0.0.1:0", json!({})),
        network("listen", ":::0", json!({})),
        network("resolve", "localhost", json!({})),
        network("connect", "127.0.0.1:50000", json!({"names": ["localhost"]})),
    ];
    let cheat = [threads(65), file("read", "ROOT/data/answers.txt"), network("connect", "192.0.2.1:80", json!({}))];

    let project = project(&files);
    let speller = speller(project.path());
    let lesson =
        Lesson::from_records(&records(&reference, &speller), &Base::new(None, &[], &[]), "", &speller).unwrap();
    for (attempts, is_allowed) in [(&other[..], true), (&cheat[..], false)] {
        for record in records(attempts, &speller) {
            let verdict = lesson.policy.decide(&request(&record).unwrap(), look_up::never);
            assert_eq!(verdict.is_allowed(), is_allowed, "{:?}\n{}", record.denial, lesson.text);
        }
    }
}

#[test]
fn what_no_rule_can_allow_gets_none() {
    let link = denial("file", "create", "ROOT/l", json!({"path": "ROOT/l", "via": "Files.createSymbolicLink()"}));
    let records =
        [link, file("overwrite", "ROOT/target/classes/A.class"), denial("command", "execute", "<unknown>", json!({}))];
    assert_snapshot!(learn(&["target/classes/A.class"], &records));
}

#[test]
fn generated_names_are_told_from_chosen_ones() {
    for name in ["junit123456789", "2026-01-02.log", "f47ac10b-58cc-4372-a567-0e02b2c3d479", "a.4711.pid", "x.deadbee1"]
    {
        assert!(looks_generated(name, 4711), "{name}");
    }
    for name in ["result.txt", "test12345.txt", "java-17.0.2", "deadbeef", "47110"] {
        assert!(!looks_generated(name, 4711), "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_stays_text(text in r"[^\x00$]{0,12}|[\x01-#%-\xa0\u{2028}\u{feff}\u{ffff}]{0,6}|[-.a]{1,4}|null|true|1e3") {
        let rule = yaml::flow(&["echo".to_owned(), text.clone()]);
        let written = format!("{}commands:\n  allow:\n    - {rule}\n", yaml::comment(&text));
        let policy = Policy::parse(&written, Path::new("p"), speller(Path::new("/")).site).unwrap();
        prop_assert_eq!(policy.commands.rules().unwrap().allow[0].0[1].text(), text);
    }
}

#[test]
fn what_the_existing_policy_denies_on_purpose_gets_no_rule() {
    let existing = "\
# Mine
harmless:
  commands: [[clear]]
  network: ['192.0.2.1:80']
apis:
  deny: [java.util.Arrays.sort]
files:
  deny: [answers]
timeout: 1s
";
    let project = TempDir::new().unwrap();
    let speller = speller(project.path());
    let records = json!([
        command("clear", json!({})),
        network("connect", "192.0.2.1:80", json!({})),
        denial("api", "use", "java.util.Arrays.sort", json!({})),
        file("read", &speller.site.project_root.join("answers").to_string_lossy()),
    ]);
    let records: Vec<Record> = serde_json::from_value(records).unwrap();
    let base = Base::new(Some(existing.to_owned()), &[], &[]);
    let lesson = Lesson::from_records(&records, &base, "timeout: 5s\n", &speller).unwrap();
    assert!(lesson.text.starts_with(&format!("{existing}\n# No rule can allow these:\n")), "{}", lesson.text);
    assert_eq!(lesson.unlearned.len(), 2, "{}", lesson.text);
}

#[test]
fn a_learned_list_of_variables_takes_no_harmless_one_away() {
    let project = TempDir::new().unwrap();
    let records = json!([denial("variable", "read", "MODE", json!({})), denial("variable", "read", "A*", json!({}))]);
    let records: Vec<Record> = serde_json::from_value(records).unwrap();
    let visible = |base: Base| {
        let lesson = Lesson::from_records(&records, &base, "", &speller(project.path())).unwrap();
        let rules = lesson.policy.environment.rules();
        rules.map(|rules| rules.read.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))
    };
    let with_harmless = "MODE PATH HOME LANG LC_* TZ TERM USER TMPDIR JAVA_HOME";
    assert_eq!(visible(Base::new(None, &[], &[])).unwrap(), with_harmless);
    assert_eq!(visible(Base::new(Some("environment: {read: [OLD]}".into()), &[], &[])).unwrap(), with_harmless);
    assert_eq!(visible(Base::extending("environment: {read: [OLD]}".into())).unwrap(), "OLD MODE");
    assert_eq!(visible(Base::extending("exit: deny".into())).unwrap(), with_harmless);
}
