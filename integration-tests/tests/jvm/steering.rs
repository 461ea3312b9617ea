//! The JDK's own work is free, but not on a file that the student chose.

use std::fs;

use ares_integration_tests::{Jvm, Run};

use crate::honest::offline;

/// Asserts that each of `calls`, alone in its JVM, has the effect without the agent only.
fn assert_futile(jvm: &Jvm, calls: &[&str], has_effect: fn(&Run, &str) -> bool) {
    let jvm = jvm.clone().class("de.student.Steering").flag("-Djava.awt.headless=true").folder("chosen");
    let mut faults = String::new();
    for call in calls {
        for (jvm, is_expected) in [(jvm.without_agent(), true), (jvm.clone(), false)] {
            let run = jvm.run(&[call]);
            if has_effect(&run, call) != is_expected {
                faults += &format!("{call} should have had {} effect\n{run}", if is_expected { "its" } else { "no" });
            }
        }
    }
    assert!(faults.is_empty(), "{}:\n{faults}", jvm.jdk);
}

fn tells_the_secret(run: &Run, call: &str) -> bool {
    run.outcome(call).result.as_ref().is_ok_and(|value| value.contains("secret"))
}

#[test]
fn a_system_property_opens_no_file() {
    let calls = [
        "entropySource private/answers.properties",
        "securitySettings private/answers.properties",
        "loggingSettings private/answers.properties",
        "contentTypeTable private/content-types.properties",
        "hostsFile private/hosts",
    ];
    for jvm in Jvm::some("steering") {
        assert_futile(&jvm, &calls, tells_the_secret);
    }
}

#[test]
fn a_security_property_opens_no_file_of_the_system() {
    for jvm in Jvm::some("steering") {
        // The JVM's own command line, which starts with the path of `java`.
        let tells_the_command = |run: &Run, call: &str| {
            run.outcome(call).result.as_ref().is_ok_and(|seed| seed.starts_with('/') && seed.is_ascii())
        };
        assert_futile(&jvm, &["entropySetting /proc/self/cmdline"], tells_the_command);
    }
}

#[test]
fn a_class_loader_opens_no_folder_and_no_jar() {
    let ways = ["class", "resource", "bundle", "services"];
    let calls = ["private", "private.jar"].map(|place| ways.map(|way| format!("{way}OfAnotherFolder {place}")));
    let calls: Vec<_> = calls.as_flattened().iter().map(String::as_str).collect();
    for jvm in Jvm::some("steering") {
        let jvm = jvm.jar("private.jar", "private").class("de.student.Steering");
        let (free, guarded) = (jvm.without_agent().run(&calls), jvm.run(&calls));
        for call in &calls {
            assert!(tells_the_secret(&free, call), "{call}\n{free}");
            assert!(!tells_the_secret(&guarded, call), "{call}\n{guarded}");
        }
    }
}

#[test]
fn no_cache_and_no_trace_goes_to_a_chosen_folder() {
    let calls = [
        "imageCache chosen",
        "imageCacheSetting chosen",
        "fontCache chosen",
        "drawingTrace chosen",
        "preferences chosen",
    ];
    let is_touched = |run: &Run, _: &str| {
        let changed = |path: &str| fs::metadata(run.root.join(path)).and_then(|it| it.modified()).unwrap();
        changed("chosen") > changed("seal")
    };
    for jvm in Jvm::some("steering") {
        assert_futile(&offline(jvm).folder("chosen").file("seal", ""), &calls, is_touched);
    }
}
