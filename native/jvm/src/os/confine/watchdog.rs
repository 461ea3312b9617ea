//! A process that outlives the JVM, and then kills the confined children. Nothing in the JVM runs after `kill -9`.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use rustix::process::{Pid, WaitOptions, waitpid};

use super::{Job, Stream, spawn};
use crate::os::process;

/// Keeps the last line of its input, which ends with the JVM. It runs in the background, and so is no child of the JVM's.
const SCRIPT: &str = "exec 3<&0; { while read -r line <&3; do groups=$line; done; kill -9 $groups; } &";

#[derive(Default)]
pub struct Watchdog(Mutex<State>);

#[derive(Default)]
struct State {
    input: Option<File>,
    groups: BTreeSet<i32>,
}

impl Watchdog {
    /// Changes the process groups to kill. The current thread must have blocked all signals.
    pub fn change(&self, change: impl FnOnce(&mut BTreeSet<i32>)) {
        let State { input, groups } = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        change(groups);
        let line: String = groups.iter().map(|group| format!("-{group} ")).chain(["\n".to_owned()]).collect();
        *input = input.take().or_else(start).filter(|mut input| input.write_all(line.as_bytes()).is_ok());
    }
}

/// With a container's first process, the kernel ends all others.
fn start() -> Option<File> {
    if process::own_id() == Pid::INIT.as_raw_pid() {
        return None;
    }
    let job = Job {
        words: ["/bin/sh", "-c", SCRIPT, "ares-watchdog"].map(Vec::from).into(),
        directory: Some("/".into()),
        streams: [Stream::Pipe, Stream::Nothing, Stream::Nothing],
        ..Job::default()
    };
    let (streams, [input, ..]) = spawn::open_streams(&job).ok()?;
    let (shell, _) = spawn::start(&job, None, &streams).ok()?;
    let _ = waitpid(Some(shell), WaitOptions::empty());
    input.map(File::from)
}
