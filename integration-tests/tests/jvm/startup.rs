//! A JVM starts guarded, or says why it does not start.

use std::fs;

use ares_integration_tests::{Jvm, Run};

const MAIN: &str = "de.student.CommandsTest";

fn jvm() -> Jvm {
    Jvm::newest("commands")
}

#[track_caller]
fn assert_refused(jvm: Jvm, causes: &[&str]) {
    let run = jvm.launch(&[MAIN]);
    assert!(run.status == Some(1) && run.stdout.is_empty() && run.stderr.starts_with("ares: "), "{run}");
    for cause in causes {
        assert!(run.stderr.contains(cause), "expected `{cause}`\n{run}");
    }
    assert!(!has_crash_dump(&run), "{run}");
}

fn has_crash_dump(run: &Run) -> bool {
    let names = fs::read_dir(&run.root).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.into_iter().any(|name| name.starts_with("hs_err") || name.starts_with("core"))
}

#[test]
fn a_bad_policy_or_option_stops_the_jvm_before_main() {
    for jvm in Jvm::each("commands") {
        assert_refused(jvm.clone().option("absent.yaml"), &["absent.yaml", "No such file"]);
        assert_refused(jvm.clone().policy("version: 1\ncomands: deny"), &["policy.yaml:2:1", "comands"]);
        assert_refused(jvm.policy("").option("colour=red"), &["colour"]);
    }
}

#[test]
fn each_fault_is_named() {
    assert_refused(jvm().policy("commands:\n  allow: [[echo, hello]\n"), &["policy.yaml:"]);
    assert_refused(jvm().policy("exit: perhaps"), &["policy.yaml:1:7", "perhaps"]);
    assert_refused(jvm().policy("aopMode: WEAVING\nrestrictedPackage: de.student."), &["policy.yaml:1:", "WEAVING"]);
    assert_refused(jvm().option("marks"), &["marks"]);
    assert_refused(jvm().policy("").option("lang=fr"), &["lang", "fr"]);
    assert_refused(jvm().policy("").option("mode=lenient"), &["mode", "lenient"]);
    assert_refused(jvm().policy("").option("audit=absent/log.jsonl"), &["absent/log.jsonl"]);
}

#[test]
fn lists_of_unequal_length_are_refused_in_the_words_of_ares() {
    let policy = "aopMode: INSTRUMENTATION\nrestrictedPackage: de.student.\n\
        commandsAllowedToBeExecuted: [ls, echo]\nargumentsAllowedToBePassed: [[--help]]";
    let words = "The number of elements in argumentsAllowedToBePassed (currently '1') must be equal to the number of \
        elements in commandsAllowedToBeExecuted (currently '2').";
    assert_refused(jvm().policy(policy), &[words]);
}

#[test]
fn an_oversized_or_endless_policy_is_refused() {
    assert_refused(jvm().policy(&format!("version: 1\n#{}", "x".repeat(1 << 20))), &["policy.yaml", "1 MiB"]);
    assert_refused(jvm().option("/dev/zero"), &["/dev/zero"]);
}

#[test]
fn an_alias_bomb_is_refused() {
    let level = |n: usize| format!("    - &a{} [{}]\n", n + 1, vec![format!("*a{n}"); 9].join(", "));
    let bomb = format!("commands:\n  allow:\n    - &a0 [echo]\n{}", (0..30).map(level).collect::<String>());
    assert_refused(jvm().policy(&bomb), &["policy.yaml"]);
}

#[test]
fn with_nobody_to_supervise_the_start_is_refused() {
    let jvm = jvm().prepare(|root| fs::remove_dir_all(root.join("target/classes")).unwrap());
    assert_refused(jvm, &["target/classes"]);
}

#[test]
fn one_warning_says_that_no_supervised_class_was_loaded() {
    for jvm in Jvm::each("commands") {
        let run =
            jvm.folder("plugins").policy("supervise: {locations: [plugins], packages: [de.typo]}").launch(&[MAIN]);
        assert!(run.status == Some(0) && run.stdout == "main ran" && run.stderr.lines().count() == 1, "{run}");
        for text in ["ares: ", "no supervised class was loaded", "plugins", "de.typo"] {
            assert!(run.stderr.contains(text), "expected `{text}`\n{run}");
        }
    }
}

#[test]
fn a_supervised_class_that_does_nothing_guarded_brings_no_warning() {
    for jvm in Jvm::each("harness") {
        jvm.run(&["de.student.Samples.idle"]).assert_quiet();
    }
}
