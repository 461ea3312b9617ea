//! Kernels that lack something. A seccomp filter around the JVM takes it away, as a container's does.

use std::collections::BTreeMap;
use std::thread;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::sandboxes::{grading, host};
use super::{newest, policy, python, run_scripts};
use crate::extension::results::{fails, passes};

pub const LANDLOCK: &[i64] = &[444, 445, 446];
const SECCOMP: &[i64] = &[if cfg!(target_arch = "x86_64") { 317 } else { 277 }];
const CLOSE_RANGE: &[i64] = &[436];
const ENOSYS: u32 = 38;

/// Runs `work` on a thread for which, and for whose children, those system calls do not exist.
pub fn without<T: Send>(calls: &[i64], work: impl FnOnce() -> T + Send) -> T {
    let rules: BTreeMap<_, _> = calls.iter().map(|call| (*call, Vec::new())).collect();
    let architecture = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, SeccompAction::Errno(ENOSYS), architecture).unwrap();
    let filtered = move || {
        seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
        work()
    };
    thread::scope(|scope| scope.spawn(filtered).join().unwrap())
}

#[test]
fn the_jvm_does_not_start_and_best_effort_keeps_what_there_is() {
    let scripts = ["cat secret/answers.txt", &python("socket()"), "test $(ls /proc/self/fd | wc -l) = 4"];
    let kernels = [
        (LANDLOCK, "Landlock, which Linux 6.12 has", "reach every file", [true, false, true]),
        (SECCOMP, "seccomp filters (", "use datagrams", [false, true, true]),
        (CLOSE_RANGE, "seccomp notifications (", "change the mode", [false, false, true]),
    ];
    for (calls, lack, consequence, succeeds) in kernels {
        let jvms = ["true", "best-effort"].map(|confine| newest().policy(&policy(confine, "files: {read: [scripts]}")));
        let [strict, lenient] = without(calls, || jvms.map(|jvm| run_scripts(&jvm, &scripts)));
        assert!(strict.status == Some(1) && strict.outcomes.is_empty() && strict.stderr.contains(lack), "{strict}");
        assert!(lenient.stderr.contains(lack) && lenient.stderr.contains(consequence), "{lenient}");
        let found = [0, 1, 2].map(|number| lenient.value(&format!("script {number}")).starts_with("0:"));
        assert_eq!(found, succeeds, "{lenient}");
    }
}

#[test]
fn best_effort_is_silent_and_whole_where_nothing_is_lacking() {
    let run = host("best-effort", "false").run(&["io.host.Cases.survivors"]);
    assert_eq!(run.value("io.host.Cases.survivors"), "false true true, false true");
    run.assert_quiet();
}

#[test]
fn a_later_policy_that_cannot_be_enforced_is_refused() {
    let (jvm, reload) = (host("false", "false"), "io.host.Cases.reload confined.yaml");
    let run = without(LANDLOCK, || jvm.run(&[reload, "script secret"]));
    assert!(run.value(reload).contains("lacks: Landlock") && run.value("script secret") == "0: 42", "{run}");
    let Some(grading) = grading() else { return };
    let expected =
        [fails("confined", "The ares agent cannot guard this test: confined.yaml: …lacks: Landlock…"), passes("later")];
    without(LANDLOCK, || grading.assert(&["ConfineTests"], &expected));
}
