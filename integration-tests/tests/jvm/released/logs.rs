//! Released audit logs are still read, and today's records say all that theirs did.

use std::process::Command;

use ares_integration_tests::{cli, succeed};
use serde_json::Value;

use super::{exercise, read, released};

/// Where the logs were written.
const PROJECT: &str = "/tmp/exercise";

/// Each log, and the agent's option with which it was written.
const LOGS: [(&str, &str); 3] = [("enforce", "mode=enforce"), ("audit", "mode=audit"), ("rules", "native.yaml")];

fn released_records(name: &str) -> Vec<Value> {
    records(&read(&format!("logs/{name}.jsonl")))
}

fn records(log: &str) -> Vec<Value> {
    log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Whether `new` has all that `old` has. An object may have gained fields.
fn covers(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(name, old)| new.get(name).is_some_and(|new| covers(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| covers(new, old))
        }
        _ => new == old,
    }
}

/// Leaves only the type of what depends on the moment, the machine, the JDK or the harness.
fn steady(mut record: Value) -> Value {
    let target = if record["kind"] == "signal" { "/target" } else { "/time" };
    for field in [target, "/time", "/process", "/line", "/via", "/folders/java"] {
        match record.pointer_mut(field) {
            Some(value @ Value::String(_)) => *value = "".into(),
            Some(value @ Value::Number(_)) => *value = 0.into(),
            _ => {}
        }
    }
    // The system chooses the ports.
    let port = regex_lite::Regex::new(r":\d{4,5}$").unwrap();
    record["target"] = port.replace(record["target"].as_str().unwrap_or_default(), ":PORT").into();
    record
}

#[test]
fn report_reads_them_whole() {
    let mut report = Command::new(cli());
    report.args(["report", "--json", "--top", "100"]).arg(released("logs"));
    let summary: Value = serde_json::from_str(&succeed(&mut report)).unwrap();
    let logs = LOGS.map(|(name, _)| released_records(name)).concat();
    assert_eq!(summary["denials"], logs.iter().map(|record| record["count"].as_u64().unwrap()).sum::<u64>());
    assert!(covers(&summary, &serde_json::from_str(&read("logs/report.json")).unwrap()), "{summary:#}");
}

#[test]
fn the_same_attempts_are_recorded_with_the_same_fields() {
    let routes = read("logs/routes.txt");
    for (name, option) in LOGS {
        let jvm = exercise().option(option).option("audit=log.jsonl");
        let run = jvm.run(&Vec::from_iter(routes.lines()));
        let log = run.read("log.jsonl").replace(run.root.to_str().unwrap(), PROJECT);
        let new: Vec<_> = records(&log).into_iter().map(steady).collect();
        // A builder that goes on to start its command is no longer counted beside it.
        let is_counted_twice = |old: &Value| old["draft"] == true && old["enforced"] == false;
        let old = released_records(name).into_iter().filter(|old| !is_counted_twice(old)).map(steady);
        let lost: String =
            old.filter(|old| !new.iter().any(|new| covers(new, old))).map(|old| format!("{old}\n")).collect();
        assert!(!new.is_empty() && lost.is_empty(), "with {option} it no longer writes\n{lost}in\n{log}{run}");
    }
}
