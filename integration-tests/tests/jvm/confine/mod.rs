//! `commands.confine`, by effect. A shell is the adversary, and each script also runs unconfined.

mod files;
pub mod kernels;
mod network;
mod processes;
mod sandboxes;
mod work;

use ares_integration_tests::{Jvm, Run};

/// The system's own programs, and none that a version manager keeps in somebody's home.
const PATH: &str = "/usr/bin:/bin";

/// `strerror` for what Landlock and the filter answer.
const REFUSALS: &[&str] = &[
    "Permission denied",
    "Operation not permitted",
    "Invalid cross-device link",
    "Operation not supported",
    "Function not implemented",
];

fn policy(confine: &str, rules: &str) -> String {
    format!("commands: {{allow: [['**']], environment: [LANG], confine: {confine}}}\n{rules}")
}

fn project(jvm: Jvm) -> Jvm {
    let jvm = jvm.class("de.student.Children").class_path(&["target/test-classes", "target/classes", "api"]);
    let jvm = jvm.env("PATH", PATH).env("HOME", "{root}/home").env("LC_ALL", "C").env("TMPDIR", "{root}/tmp");
    jvm.folder("out").file("data/input.txt", "input").file("secret/answers.txt", "42")
}

fn newest() -> Jvm {
    project(Jvm::newest("confine"))
}

/// As the user of the tests and, if that is root, as another.
fn as_each_user() -> Vec<Jvm> {
    let other = rustix::process::geteuid().is_root().then(|| Jvm::unprivileged("confine").pop()).flatten();
    other.map(project).into_iter().chain([newest()]).collect()
}

/// A script that runs Python, in which `call` makes a system call and raises its error.
fn python(code: &str) -> String {
    let call = "def call(*arguments):\n  if ctypes.CDLL(None, use_errno=True).syscall(*arguments) < 0:\n    \
                raise OSError(os.strerror(ctypes.get_errno()))";
    let call = if code.contains("call(") { format!("import ctypes\n{call}") } else { String::new() };
    format!("python3 -I -S - <<'END'\nimport os\nfrom _socket import *\n{call}\n{code}\nEND")
}

/// Runs each script, which stops at its first error, in one JVM.
fn run_scripts(jvm: &Jvm, scripts: &[&str]) -> Run {
    let write = |jvm: Jvm, (number, script)| jvm.file(&format!("scripts/{number}"), format!("set -e\n{script}\n"));
    let routes: Vec<_> = (0..scripts.len()).map(|number| format!("script {number}")).collect();
    scripts.iter().enumerate().fold(jvm.clone(), write).run(&routes.iter().map(String::as_str).collect::<Vec<_>>())
}

/// All scripts succeed unconfined. Confined, the `honest` ones do, and the kernel refuses each `hostile` one something.
#[track_caller]
fn assert_holds(jvm: &Jvm, rules: &str, honest: &[&str], hostile: &[&str]) -> Run {
    assert_holds_on(jvm, "false", rules, honest, hostile);
    if let Some(on_debian_12) = kernels::with_landlock(jvm, 2) {
        assert_holds_on(&on_debian_12, "true", rules, honest, hostile);
    }
    assert_holds_on(jvm, "true", rules, honest, hostile)
}

#[track_caller]
fn assert_holds_on(jvm: &Jvm, confine: &str, rules: &str, honest: &[&str], hostile: &[&str]) -> Run {
    let scripts = [honest, hostile].concat();
    let run = run_scripts(&jvm.clone().policy(&policy(confine, rules)), &scripts);
    let fault = |(number, script): (usize, &&str)| {
        let outcome = run.value(&format!("script {number}"));
        let is_right = match confine == "true" && number >= honest.len() {
            true => !outcome.starts_with("0:") && REFUSALS.iter().any(|refusal| outcome.contains(refusal)),
            false => outcome.starts_with("0:"),
        };
        (!is_right).then(|| format!("{script}\n=> {outcome}\n\n"))
    };
    let faults: String = scripts.iter().enumerate().filter_map(fault).collect();
    assert!(faults.is_empty(), "with confine: {confine}\n{faults}{run}");
    run
}

/// Whether that process is there, and has not ended.
fn is_alive(pid: &str) -> bool {
    std::fs::read_link(format!("/proc/{pid}/exe")).is_ok()
}
