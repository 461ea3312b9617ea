//! The confined children, each of which can be ended with all its descendants.

use std::collections::BTreeSet;
use std::sync::Mutex;

use ares_jvm::os::confine::Family;
use ares_policy::message::shorten;

use super::{NO_RUN, RunId};
use crate::sandboxes::SandboxId;
use crate::sync::lock;

/// The failures of so many different programs are remarked on.
const MOST_REMARKS: usize = 10;

#[derive(Default)]
pub struct Confined(Mutex<State>);

#[derive(Default)]
struct State {
    entries: Vec<Entry>,
    failed_programs: BTreeSet<String>,
    /// Whether the JVM is ending.
    is_closed: bool,
}

struct Entry {
    family: Family,
    /// The child's id and program, until the JDK has its status.
    child: Option<(i32, String)>,
    sandboxes: Vec<SandboxId>,
    run: RunId,
}

impl Confined {
    pub fn note(&self, family: Family, child: (i32, String), sandboxes: Vec<SandboxId>, run: RunId) {
        let mut state = lock(&self.0);
        if state.is_closed {
            family.kill();
        }
        state.entries.retain(|entry| entry.child.is_some() || !entry.family.has_ended());
        state.entries.push(Entry { family, child: Some(child), sandboxes, run });
    }

    /// Notes that a process has ended. Gives its program if it was confined, and is the first of that name to fail.
    pub fn first_failure(&self, pid: i64, has_failed: bool) -> Option<String> {
        let State { entries, failed_programs, .. } = &mut *lock(&self.0);
        let (_, program) = entries.iter_mut().find_map(|it| it.child.take_if(|child| i64::from(child.0) == pid))?;
        let program = shorten(&program).into_owned();
        (has_failed && failed_programs.len() < MOST_REMARKS && failed_programs.insert(program.clone()))
            .then_some(program)
    }

    /// `kill_known` ends those that can be found without the kernel's help.
    pub(super) fn kill_run(&self, run: RunId, kill_known: impl FnOnce()) {
        self.kill(|entry| run != NO_RUN && entry.run == run, kill_known);
    }

    pub(super) fn kill_sandbox(&self, sandbox: SandboxId, kill_known: impl FnOnce()) {
        self.kill(|entry| entry.sandboxes.contains(&sandbox), kill_known);
    }

    /// Kills all, also those that are only just being started.
    pub fn close(&self) {
        lock(&self.0).is_closed = true;
        self.kill(|_| true, || {});
    }

    fn kill(&self, is_meant: impl Fn(&Entry) -> bool, kill_known: impl FnOnce()) {
        let families: Vec<_> =
            lock(&self.0).entries.iter().filter(|it| is_meant(it)).map(|it| it.family.clone()).collect();
        families.iter().for_each(Family::kill);
        kill_known();
        families.iter().for_each(Family::wait);
    }
}
