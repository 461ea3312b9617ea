//! Reaches all of a family with one signal, and nothing else.

use std::io;
use std::marker::PhantomData;
use std::os::fd::{AsFd, OwnedFd};

use rustix::io::Errno;
use rustix::process::{Pid, getpid, getppid, test_kill_process};

use super::{rulesets, spawn, support};

/// `LANDLOCK_RESTRICT_SELF_LOG_SAME_EXEC_OFF`, since ABI 7. Without it the kernel logs each process that is spared.
const QUIETLY: u32 = 1;

/// A ruleset that has been seen to keep a thread from signalling a process that it did not start.
pub struct SignalScope {
    ruleset: OwnedFd,
    flags: u32,
}

/// Shows that the thread which has it is bound by a [`SignalScope`]. It cannot leave that thread.
pub struct Scoped(PhantomData<*const ()>);

impl SignalScope {
    /// None unless a process that can be signalled from outside the scope cannot be from within.
    pub fn prove(ruleset: OwnedFd, abi: u32) -> Option<Self> {
        let scope = Self { ruleset, flags: if abi >= 7 { QUIETLY } else { 0 } };
        let holds = support::apart(|| {
            spawn::with_ended_process(|outsider| {
                test_kill_process(outsider)?;
                scope.enter()?;
                Ok(test_kill_process(outsider) == Err(Errno::PERM))
            })
        });
        holds.unwrap_or(false).then_some(scope)
    }

    /// Binds the current thread for good. From then on it can signal only the JVM, and what it starts itself.
    pub fn enter(&self) -> io::Result<Scoped> {
        rulesets::enter(self.ruleset.as_fd(), self.flags).map(|()| Scoped(PhantomData))
    }
}

impl Scoped {
    /// Whether that process or thread is of the family.
    pub fn has(&self, id: i32) -> bool {
        let can_signal = Pid::from_raw(id.max(0)).is_some_and(|id| test_kill_process(id).is_ok());
        can_signal && std::fs::exists(format!("/proc/self/task/{id}")).is_ok_and(|is_ours| !is_ours)
    }

    /// Kills the family at one stroke, so that no fork can outrun it.
    pub fn kill_all(&self) {
        let mut outsiders = getppid().into_iter().chain([Pid::INIT]).filter(|pid| *pid != getpid());
        if outsiders.all(|pid| test_kill_process(pid).is_err()) {
            // SAFETY: it takes no pointer. -1 is every other process that this thread may signal, and under the scope
            // those are its descendants.
            unsafe { libc::kill(-1, libc::SIGKILL) };
        }
    }
}
