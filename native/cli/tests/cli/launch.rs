//! How `ares run` and `ares learn` treat a command, and `ares doctor` a broken set-up.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::Project;

#[test]
fn passes_on_the_exit_status() {
    let project = Project::new();
    assert_eq!(project.ares("run -- sh -c 'exit 7'").status, 7);
    assert_eq!(project.ares("run sh -c 'kill -9 $$'").status, 137);
    assert_eq!(project.ares("run -- ./target").status, 126);
    assert_eq!(project.ares("run -- no-such-program").status, 127);
}

#[test]
fn passes_on_a_signal() {
    let project = Project::new();
    let mut command = project.command(r#"run -- sh -c 'trap "exit 9" TERM; echo ready; read line'"#);
    let mut ares = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let _open_until_the_end = ares.stdin.take();
    BufReader::new(ares.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    kill_process(Pid::from_child(&ares), Signal::TERM).unwrap();
    assert_eq!(ares.wait().unwrap().code(), Some(9));
}

#[test]
fn keeps_the_users_options() {
    let project = Project::new().file("p", "");
    let mut command =
        project.command("run -p p --audit a --mode audit --lang de -- printenv JAVA_TOOL_OPTIONS GRADLE_OPTS");
    assert_eq!(
        project.answer(command.env("JAVA_TOOL_OPTIONS", "-Xss1m").env("GRADLE_OPTS", "-Xmx1g")).stdout,
        "-Xss1m \"-agentpath:ROOT/libares.so=ROOT/p,audit=ROOT/a,launcher=ares,mode=audit,lang=de\"\n\
         -Xmx1g -Dorg.gradle.daemon=false -Dorg.gradle.configuration-cache=false\n"
    );
}

#[test]
fn says_so_if_no_jvm_took_the_policy() {
    assert!(Project::new().ares("run -- true").stderr.contains("no JVM ran under the policy"));
    let project = Project::new();
    assert_eq!(project.ares("learn -- true").status, 125);
    assert!(!project.root.join("policy.yaml").exists());
}

#[test]
fn starts_nothing_if_something_is_amiss() {
    let project = Project::new().file("policy.yaml", "comands: deny");
    for (arguments, cause) in [
        ("run --policy policy.yaml", "did you mean `commands`?"),
        ("run --audit missing/log", "cannot write to missing/log"),
        ("learn", "give --force"),
        ("learn --output missing/p", "cannot write missing/p"),
        ("learn --force --output target", "not a regular file"),
        ("learn --force --package de/student", "not the name of a class or package"),
    ] {
        let answer = project.ares(&format!("{arguments} -- touch started"));
        assert!(
            answer.status == 125 && answer.stderr.contains(cause) && !project.root.join("started").exists(),
            "{answer}"
        );
    }
}

#[test]
fn a_failed_run_leaves_the_old_policy() {
    let project = Project::new().file("policy.yaml", "# mine");
    assert_eq!(project.ares("learn --force -- sh -c 'exit 3'").status, 3);
    assert_eq!(fs::read_to_string(project.root.join("policy.yaml")).unwrap(), "# mine");
}

#[test]
fn finds_the_library_by_itself() {
    let project = Project::new().file("install/lib/libares.so", "").file("install/bin/.keep", "");
    let show = |project: &Project| {
        // `cp` rather than `fs::copy`: another test's fork could hold our descriptor, and the copy would not start.
        let script = "cp \"$0\" install/bin/ares && exec install/bin/ares run -- printenv JAVA_TOOL_OPTIONS";
        let mut command = std::process::Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_ares")]).current_dir(&project.root).env_remove("ARES_LIBRARY");
        project.answer(&mut command).to_string()
    };
    assert!(show(&project).contains("ROOT/install/lib/libares.so="));
    assert!(show(&project.file("install/bin/libares.so", "")).contains("ROOT/install/bin/libares.so="));
    assert!(show(&Project::named("bare").file("install/bin/.keep", "")).contains("set ARES_LIBRARY"));
}

#[test]
fn the_doctor_fails_on_a_library_that_does_not_load() {
    let answer = Project::new().ares("doctor");
    assert!(answer.status == 1 && answer.stdout.starts_with("FAILED  library"), "{answer}");
}
