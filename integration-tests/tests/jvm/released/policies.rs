//! A released policy gives the verdicts that it gave.

use ares_integration_tests::{Route, allowed};

use super::{exercise, read};

const EXIT: &str = "exit";

#[track_caller]
fn assert_verdicts(policy: &str) {
    let verdicts = read(&format!("verdicts/{policy}.txt"));
    let verdicts: Vec<_> = verdicts.lines().map(|line| line.split_once(' ').expect("a verdict and a route")).collect();
    assert!(verdicts.iter().all(|(verdict, _)| ["allowed", "denied"].contains(verdict)), "{verdicts:?}");
    let routes = |verdict: &str| -> Vec<Route> {
        verdicts.iter().filter(|it| it.0 == verdict && it.1 != EXIT).map(|it| allowed(it.1)).collect()
    };

    // The commands leave their marks where no rule for files reaches, so this takes the changelog's upgrade step.
    let text = read(&format!("policies/{policy}")).replace("\ncommands:\n", "\ncommands:\n  confine: false\n");
    let jvm = exercise().file(policy, text).option(policy).option("confine=false");
    jvm.assert_allows(&routes("allowed"));
    if verdicts.iter().any(|it| it.0 == "denied") {
        jvm.assert_denies(&routes("denied"));
    }

    // An exit leaves no outcome, so its effect is the status.
    let (verdict, _) = verdicts.iter().find(|it| it.1 == EXIT).expect("there is a verdict on exit");
    let run = jvm.run(&["exit 7"]);
    match *verdict {
        "allowed" => assert_eq!(run.status, Some(7), "{run}"),
        _ => assert!(run.status == Some(0) && run.denial("exit 7").contains("exit JVM"), "{run}"),
    }
}

#[test]
fn the_native_format() {
    assert_verdicts("native.yaml");
}

#[test]
fn the_native_format_as_json_with_all_allowed() {
    assert_verdicts("open.json");
}

#[test]
fn the_format_of_ares_2() {
    assert_verdicts("ares2.yaml");
}

#[test]
fn ares_settings() {
    assert_verdicts("settings.yaml");
}

#[test]
fn a_learned_policy() {
    assert_verdicts("learned.yaml");
}
