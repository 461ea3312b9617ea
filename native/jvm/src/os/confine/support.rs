//! Finds out what this kernel can hold a child to, by trying it.

use std::os::fd::{AsFd, OwnedFd};
use std::{io, ptr, thread};

use libc::{SECCOMP_FILTER_FLAG_NEW_LISTENER, SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, c_ulong};
use rustix::thread::set_no_new_privs;

use super::watchdog::Watchdog;
use super::{checked, filter, rulesets, spawn};

const ASK_FOR_VERSION: u32 = 1;

pub struct Support {
    /// The newest version of Landlock that works, or 0.
    pub(super) abi: u32,
    /// The flags for a filter with a listener, if there can be one.
    pub(super) listening: Option<c_ulong>,
    pub(super) watchdog: Watchdog,
    why_no_landlock: Option<io::Error>,
    why_no_filter: Option<io::Error>,
    why_no_listener: Option<io::Error>,
}

/// What a kernel lacks, and what a child can do for that.
pub struct Lack {
    pub what: String,
    pub consequence: String,
}

impl Support {
    /// Nothing stays of the trials, which run on threads of their own.
    pub fn find() -> Self {
        let try_filter = |flags| apart(|| filter::install(&filter::ALLOW_ALL, flags).map(drop::<Option<OwnedFd>>));
        let try_listener = |flags| try_filter(Some(flags)).map(|()| flags);
        // Without the second flag, which came with Linux 5.19, a call that a signal interrupts may be carried out twice.
        let listening = try_listener(SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
            .or_else(|_| try_listener(SECCOMP_FILTER_FLAG_NEW_LISTENER))
            // The child hands its listener over with that call.
            .and_then(|flags| spawn::try_closing().map(|()| flags));
        let abi = working_abi();
        Self {
            abi: *abi.as_ref().unwrap_or(&0),
            listening: listening.as_ref().ok().copied(),
            watchdog: Watchdog::default(),
            why_no_landlock: abi.err(),
            why_no_filter: listening.as_ref().err().and_then(|_| try_filter(None).err()),
            why_no_listener: listening.err(),
        }
    }

    pub(super) fn has_filter(&self) -> bool {
        self.why_no_filter.is_none()
    }

    pub(super) fn has_listener(&self) -> bool {
        self.why_no_listener.is_none()
    }

    /// Empty if a child can be held to all that is promised.
    pub fn lacks(&self) -> Vec<Lack> {
        let landlock = self.why_no_landlock.as_ref().map(|cause| Lack {
            what: format!("Landlock, which Linux 5.15 has unless it is turned off or filtered ({cause})"),
            consequence: "reach every file that the JVM can, and its memory and environment".to_owned(),
        });
        let attributes = "change the mode, owner and times of any file, reach every host if it may reach one, outlive its \
                          run and, before Linux 6.12, signal the JVM";
        let seccomp = match (&self.why_no_filter, &self.why_no_listener) {
            (Some(cause), _) => Some(Lack {
                what: format!("seccomp filters ({cause})"),
                consequence: format!("use datagrams, Unix sockets and every system call; {attributes}"),
            }),
            (None, Some(cause)) => {
                Some(Lack { what: format!("seccomp notifications ({cause})"), consequence: attributes.to_owned() })
            }
            (None, None) => None,
        };
        landlock.into_iter().chain(seccomp).collect()
    }
}

/// Some kernels report a version and refuse a part of it.
fn working_abi() -> io::Result<u32> {
    // SAFETY: with this flag, the call reads no memory.
    let reported =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, ptr::null::<u8>(), 0_usize, ASK_FOR_VERSION) };
    let trial = |abi| apart(|| rulesets::enter(rulesets::for_trial(abi)?.as_fd())).map(|()| abi);
    let mut later = (2..=rulesets::NEWEST.min(checked(reported)? as u32)).rev();
    later.find_map(|abi| trial(abi).ok()).map_or_else(|| trial(1), Ok)
}

/// Runs `trial` on a thread that is thrown away, with all that it has been bound to.
fn apart<T: Send>(trial: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().spawn_scoped(scope, || {
            set_no_new_privs(true)?;
            trial()
        })?;
        thread.join().unwrap_or_else(|_| Err(io::ErrorKind::Other.into()))
    })
}
