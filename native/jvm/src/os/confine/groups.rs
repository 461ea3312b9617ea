//! Who belongs to a child's family, and whom those may signal.
//!
//! The child begins a session, and the keeper hears of each further process group before it is made. So the family is a set
//! of groups. A signal to a group reaches all of it at one stroke, and no fork can outrun that.

use std::collections::BTreeSet;
use std::io;

use libc::c_long;
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process_group, test_kill_process, test_kill_process_group};

use super::notification::Notification;
use super::watchdog::Watchdog;
use crate::os::process;

const MOST_GROUPS: usize = 1024;

pub const REGROUPING: [c_long; 2] = [libc::SYS_setsid, libc::SYS_setpgid];

/// The calls whose first argument says who gets a signal.
pub const SIGNALLING: [c_long; 5] =
    [libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo];

/// Those that are left when it is dropped are killed.
pub struct Groups<'w> {
    ids: BTreeSet<i32>,
    watchdog: &'w Watchdog,
}

fn pid(id: i32) -> Option<Pid> {
    Pid::from_raw(id.max(0))
}

impl<'w> Groups<'w> {
    pub fn of(child: Pid, watchdog: &'w Watchdog) -> Self {
        let mut groups = Self { ids: BTreeSet::new(), watchdog };
        groups.set([child.as_raw_pid()].into());
        groups
    }

    fn set(&mut self, ids: BTreeSet<i32>) {
        if ids != self.ids {
            self.watchdog.change(|all| *all = &(&*all - &self.ids) | &ids);
            self.ids = ids;
        }
    }

    pub fn count(&self) -> usize {
        self.ids.len()
    }

    /// Whether that process or thread is of the family.
    pub fn has(&self, id: i32) -> bool {
        // SAFETY: it takes no pointer. Unlike rustix's, it can give the group 0, which the kernel's own threads have.
        id > 0 && self.ids.contains(&unsafe { libc::getpgid(id) })
    }

    /// The id of a group that has ended could become anybody's. One that is only about to be made has its leader.
    pub fn forget_ended(&mut self) {
        let is_there = |id: &i32| pid(*id).is_some_and(|group| test_kill_process_group(group).is_ok()) || self.has(*id);
        self.set(self.ids.iter().copied().filter(is_there).collect());
    }

    pub fn kill(&mut self) {
        self.forget_ended();
        self.ids.iter().filter_map(|id| pid(*id)).for_each(|group| _ = kill_process_group(group, Signal::KILL));
    }

    /// Notes the group that one of [`REGROUPING`] may make. The kernel lets nobody join a group of another session.
    pub fn expect(&mut self, call: &Notification<'_>) -> io::Result<()> {
        let named = Some(call.int(0)).filter(|id| call.call() == libc::SYS_setpgid && *id != 0);
        let leader =
            named.or_else(|| process::of_thread(call.thread())).filter(|id| self.has(*id)).ok_or(Errno::SRCH)?;
        self.forget_ended();
        if self.count() >= MOST_GROUPS {
            return Err(Errno::AGAIN.into());
        }
        self.set(self.ids.iter().copied().chain([leader]).collect());
        Ok(())
    }

    /// Refuses a signal to anybody else. As for `kill`, 0 is the caller's group and a negative `target` another.
    pub fn admit_signal(&self, target: i32) -> io::Result<()> {
        let exists = |id: Pid| if target > 0 { test_kill_process(id) } else { test_kill_process_group(id) };
        if target == 0 || self.has(target) || self.ids.contains(&target.wrapping_neg()) {
            Ok(())
        } else if pid(target.wrapping_abs()).is_some_and(|id| exists(id) == Err(Errno::SRCH)) {
            Err(Errno::SRCH.into())
        } else {
            Err(Errno::PERM.into())
        }
    }
}

impl Drop for Groups<'_> {
    fn drop(&mut self) {
        self.kill();
        self.set(BTreeSet::new());
    }
}
