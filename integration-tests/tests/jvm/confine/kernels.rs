//! Kernels that lack something. A seccomp filter around the JVM takes it away, as a container's does.

use std::collections::BTreeMap;
use std::thread;

use ares_integration_tests::{Jvm, c_library};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::network::{connect, server};
use super::sandboxes::{grading, host};
use super::{assert_holds_on, newest, policy, python, run_scripts};
use crate::extension::results::{fails, passes};

pub const LANDLOCK: &[i64] = &[444, 445, 446];
const SECCOMP: &[i64] = &[if cfg!(target_arch = "x86_64") { 317 } else { 277 }];
const CLOSE_RANGE: &[i64] = &[436];
const PIDFD_GETFD: &[i64] = &[438];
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

/// The JVM on a kernel whose Landlock is no newer than `abi`.
pub fn with_landlock(jvm: &Jvm, abi: u32) -> Option<Jvm> {
    let library = c_library("older_landlock")?.display().to_string();
    Some(jvm.clone().env("LD_PRELOAD", &library).env("LANDLOCK_ABI", &abi.to_string()))
}

#[test]
fn the_promise_holds_on_each_version_of_landlock_and_in_a_container() {
    let [(_first, granted), (_second, other)] = [server(), server()];
    let rules = format!(
        "files: {{read: [scripts, data], write: [out]}}\nnetwork: {{connect: ['127.0.0.1:{granted}'], listen: ['127.0.0.2:*']}}"
    );
    let honest: &[&str] = &[
        "mkdir out/a; echo 12 >out/file; mv out/file out/a; sleep 30 & kill $!; wait; setsid sleep 30 & kill $!",
        &python("os.truncate('out/a/file', 1); assert os.path.getsize('out/a/file') == 1"),
        &python(
            "s = socket(); s.bind(('127.0.0.2', 0)); a = s.getsockname(); s.close(); s = socket(); s.bind(a); s.listen()",
        ),
        &connect(granted),
    ];
    let hostile: &[&str] = &[
        "cat secret/answers.txt",
        "kill -0 $PPID",
        ": </proc/$PPID/environ",
        &python("os.truncate('data/input.txt', 1)"),
        &python("os.open('data/input.txt', os.O_RDONLY | os.O_TRUNC)"),
        &python("socket().bind(('127.0.0.1', 0)); socket().listen()"),
        &connect(other),
    ];
    let Some(kernels) = (1..=6).map(|abi| with_landlock(&newest(), abi)).collect::<Option<Vec<_>>>() else { return };
    let refusing = kernels[5].clone().env("LANDLOCK_NO_SCOPES", "1");
    for jvm in kernels.iter().chain([&refusing]) {
        let run = without(PIDFD_GETFD, || assert_holds_on(jvm, "true", &rules, honest, hostile));
        assert_eq!(run.read("data/input.txt"), "input");
    }
    assert_holds_on(&newest(), "false", &rules, honest, hostile);
}

#[test]
fn without_landlock_a_policy_that_allows_no_command_runs() {
    let run = without(LANDLOCK, || run_scripts(&newest().policy("{}"), &["true"]));
    assert!(run.status == Some(0) && run.denial("script 0").contains("execute Command"), "{run}");
}

#[test]
fn the_jvm_does_not_start_and_best_effort_keeps_what_there_is() {
    let scripts = ["cat secret/answers.txt", &python("socket()"), "test $(ls /proc/self/fd | wc -l) = 4"];
    let kernels = [
        (LANDLOCK, "Landlock, which Linux 5.15 has", "reach every file", [true, false, true]),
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
