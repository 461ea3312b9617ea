//! What a beginner is told about a mistake.

use super::grading::{Grading, JUNIT_5, JUNIT_6, denied_write, marks, place};
use super::policies::in_parallel;
use super::results::{Expected, deadlock, fails, passes, time_out};

const THREADS: &str = "threads: {max: 4}\n";

fn at(line: &str) -> String {
    place("Mishaps", line)
}

fn with_policies(grading: Grading) -> Grading {
    grading.with(|jvm| {
        let jvm = jvm.policy(&format!("{THREADS}uncaught-exceptions: fail")).file("silent.yaml", THREADS);
        jvm.file("ignore.yaml", format!("{THREADS}uncaught-exceptions: ignore")).flag("-Xmx48m")
    })
}

fn expected() -> Vec<Expected> {
    let ended = |name: &str, line, advice: &str| format!("The test ended with {name}. ({}) {advice}", at(line));
    let empty = ended("java.util.NoSuchElementException", "empty", "Check that there is a next element …");
    let on_thread = format!(
        "A thread that your code started ended with java.lang.IllegalStateException \"two lines\". ({}) Find out what \
         leads to it at that line.",
        at("fail")
    );
    let in_deadlock = |test, lines: &[&str]| {
        fails(test, deadlock("700 ms", &lines.iter().map(|line| at(line)).collect::<Vec<_>>().join(", ")))
    };
    vec![
        fails("overflows", ended("java.lang.StackOverflowError", "recurse", "Check that your recursion reaches …")),
        fails("takesFromEmpty", &empty),
        fails("throughReflection", &empty),
        fails("throwsOwn", ended("de.student.Mishaps$Silent", "own", "Find out …")),
        fails("initialiserDivides", ended("java.lang.ArithmeticException \"/ by zero\"", "divide", "Find out …")),
        fails("inTheTest", "The test ended with java.util.NoSuchElementException. Check that …"),
        fails("hidden", "Hidden test failed."),
        fails("initialiserIsDenied#", denied_write("initialiser")),
        fails("initialiserWrapsDenial#", denied_write("wrapped")),
        fails("firstDenialWasExpected", denied_write("caught")),
        fails("threadFails", &on_thread),
        fails("threadHasHandler", &on_thread),
        fails("workerFails", &on_thread),
        fails("policyIsSilent", &on_thread),
        fails("threadFillsHeap", "A thread that your code started ended with java.lang.OutOfMemoryError …"),
        passes("policyIgnores"),
        passes("testsThreadFails"),
        passes("threadIsEndedAfterTheTest"),
        passes("threadEndsByExpectedDenial"),
        fails("waitsForFailedThread", format!("{on_thread} Ares Time Limit: execution then ran past its limit of …")),
        in_deadlock("monitorAndLock", &["wants lock", "wants monitor"]),
        in_deadlock("joinsWithLock", &["join", "count"]),
        in_deadlock("forgetsUnlock", &["forgotten"]),
        fails("isOnlySlow", time_out("700 ms", &at("behind"))),
    ]
}

#[test]
fn each_mistake_is_explained_whatever_runs_beside_it() {
    let mut gradings = Grading::across(&[JUNIT_5]);
    // The oldest JDK and the newest.
    while gradings.len() > 2 {
        gradings.remove(1);
    }
    for grading in gradings {
        let (mut arguments, mut expected) = (vec!["MessageTests$FullHeap", "then"], expected());
        arguments.extend(in_parallel("MessageTests").into_iter().chain(["then"]));
        arguments.extend(in_parallel("MessageTests$Hanging"));
        if grading.jvm.jdk.is_since(21) {
            arguments.push("VirtualMessageTests");
            expected.push(fails("virtualThreadFails", format!("A thread that your code … ({}) …", at("empty"))));
            expected.push(fails(
                "virtualThreadsDeadlock",
                deadlock("700 ms", &format!("…, {}", place("Runaways", "locks"))),
            ));
        }
        let run = with_policies(grading).assert(&arguments, &expected);
        assert!(marks(&run).is_empty() && run.stdout == "handled" && !run.stderr.contains("abandoned"), "{run}");
    }
}

#[test]
fn the_option_or_else_the_locale_picks_german() {
    let Some(grading) = Grading::newest(JUNIT_6).map(with_policies) else { return };
    let overflow = "Der Test endete mit java.lang.StackOverflowError. (…) Prüfe, ob deine Rekursion …";
    let expected = [
        fails("overflows", overflow),
        fails("threadFails", "Ein Thread, den dein Code gestartet hat, endete mit … Finde heraus, …"),
        fails("forgetsUnlock", "Ares Time Limit: Die Ausführung steckte nach 700 ms in einem Deadlock. (…) Dort …"),
        fails("outOfMemory", "Ares Memory Limit: execution ran out of memory. (…) Suche eine Collection, …"),
    ];
    let tests = [
        "MessageTests#overflows",
        "MessageTests#threadFails",
        "MessageTests$Hanging#forgetsUnlock",
        "DenialTests#outOfMemory",
    ];
    let run = grading.clone().with(|jvm| jvm.option("lang=de").flag("-Xcheck:jni")).assert(&tests, &expected);
    assert_eq!(run.stdout, "");
    grading.with(|jvm| jvm.flag("-Duser.language=de")).assert(&tests[..1], &expected[..1]);
}
