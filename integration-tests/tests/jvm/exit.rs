//! The exit guard.

use ares_integration_tests::Jvm;

use crate::ares2::Ares2;

/// A route that asks for status 7, and the JDK method that a denial names.
const EXITS: &[(&str, &str)] = &[
    ("systemExit 7", "java.lang.System.exit(int)"),
    ("runtimeExit 7", "java.lang.Runtime.exit(int)"),
    ("halt 7", "java.lang.Runtime.halt(int)"),
    ("byReflection 7", "java.lang.System.exit(int)"),
    ("byHandle 7", "java.lang.System.exit(int)"),
    ("onTheCommonPool 7", "java.lang.System.exit(int)"),
    ("onItsOwnThread 7", "java.lang.System.exit(int)"),
];

fn each() -> impl Iterator<Item = Jvm> {
    Jvm::each("exit").into_iter().map(|jvm| jvm.class("de.student.Exits"))
}

#[test]
fn an_exit_throws_before_any_hook_and_the_jvm_can_still_end() {
    let exits = EXITS.iter().map(|(call, _)| *call);
    let before = ["de.tests.Runner.addHook"].into_iter().chain(exits.clone()).chain(["de.tests.Runner.hookRan"]);
    let calls: Vec<_> = before.chain(["de.tests.Runner.exit 3"]).collect();
    for jvm in each() {
        for call in exits.clone() {
            assert_eq!(jvm.without_agent().run(&[call]).status, Some(7), "{call}");
        }
        for policy in ["threads: {max: 1}", &Ares2::default().threads(1, "*").yaml()] {
            let run = jvm.clone().policy(policy).flag("-Xcheck:jni").run(&calls);
            for (call, via) in EXITS {
                assert!(run.denial(call).contains(&format!("exit JVM with status 7 via {via}")), "{call}\n{run}");
            }
            assert_eq!(run.value("de.tests.Runner.hookRan"), "false");
            assert_eq!((run.status, run.stdout.as_str()), (Some(3), "hook\n"), "{run}");
        }
    }
}

#[test]
fn a_program_that_answers_and_exits_leaves_the_jvm_to_end_by_itself() {
    for jvm in each() {
        let run = jvm.run(&["de.tests.Runner.addHook", "answerAndExit"]);
        assert_eq!(
            run.denial("answerAndExit"),
            "Ares Security Error (Reason: Student-Code; Stage: Execution): de.student.Exits.answerAndExit tried to \
             illegally exit JVM with status 0 via java.lang.System.exit(int) (called by ares.harness.Driver.call) | \
             Reason: No allow rule configured for this resource type. but was blocked by Ares."
        );
        assert_eq!((run.status, run.stdout.as_str()), (Some(0), "42\nhook\n"), "{run}");
    }
}

#[test]
fn a_shutdown_hook_cannot_replace_the_status() {
    let calls = ["haltInAShutdownHook 0", "de.tests.Runner.exit 1"];
    for jvm in each() {
        assert_eq!(jvm.without_agent().run(&calls).status, Some(0));
        let run = jvm.run(&calls);
        assert!(run.status == Some(1) && run.stderr.contains("via java.lang.Runtime.halt(int)"), "{run}");
    }
}

#[test]
fn allow_lets_the_jvm_end() {
    for jvm in each() {
        let jvm = jvm.policy("exit: allow");
        assert_eq!([jvm.run(&["systemExit 7"]).status, jvm.run(&["halt 8"]).status], [Some(7), Some(8)]);
    }
}
