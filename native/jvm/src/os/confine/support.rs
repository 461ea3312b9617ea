//! Finds out what this kernel can hold a child to, by trying it.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::{ptr, thread};

use rustix::thread::set_no_new_privs;

use super::signals::SignalScope;
use super::{checked, filter, rulesets, spawn};

const ASK_FOR_VERSION: u32 = 1;

/// The versions of Landlock that bring something we need, the Linux releases that have them, and what is open without.
const STEPS: &[(u32, &str, &str)] = &[
    (1, "5.13", "reach every file that the JVM can, and its memory and environment"),
    (3, "6.2", "empty any file that the JVM can write"),
    (4, "6.7", "use every TCP port if it may use one"),
    (6, "6.12", "signal the JVM, and outlive its run"),
];

pub struct Support {
    /// Landlock's version, or 0.
    pub(super) abi: u32,
    why_no_landlock: Option<io::Error>,
    pub(super) signal_scope: Option<SignalScope>,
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
        // SAFETY: with this flag, the call reads no memory.
        let abi = checked(unsafe {
            libc::syscall(libc::SYS_landlock_create_ruleset, ptr::null::<u8>(), 0_usize, ASK_FOR_VERSION)
        });
        let abi = abi.and_then(|abi| {
            let ruleset = rulesets::for_signals(abi as u32)?;
            apart(|| ruleset.as_ref().map_or(Ok(()), |it| rulesets::enter(it.as_fd(), 0)))?;
            Ok((abi as u32, ruleset))
        });
        let ((abi, ruleset), why_no_landlock) =
            abi.map_or_else(|cause| ((0, None), Some(cause)), |found| (found, None));
        let try_filter = |has_listener| {
            apart(|| filter::install(&filter::ALLOW_ALL, has_listener, abi).map(drop::<Option<OwnedFd>>)).err()
        };
        // The child hands its listener over with that call.
        let why_no_listener = try_filter(true).or_else(|| spawn::try_closing().err());
        Self {
            abi,
            why_no_landlock,
            signal_scope: ruleset.and_then(|ruleset| SignalScope::prove(ruleset, abi)),
            why_no_filter: why_no_listener.as_ref().and_then(|_| try_filter(false)),
            why_no_listener,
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
        let abi = if self.signal_scope.is_some() { self.abi } else { self.abi.min(5) };
        let missing = STEPS.iter().filter(|(version, ..)| *version > abi);
        // Without Landlock at all, emptying files goes without saying.
        let open: Vec<_> = missing.clone().filter(|it| abi > 0 || it.0 != 3).map(|(.., open)| *open).collect();
        let landlock = missing.clone().next_back().map(|(version, linux, _)| Lack {
            what: match &self.why_no_landlock {
                Some(cause) => {
                    format!("Landlock, which Linux {linux} has unless it is turned off or filtered ({cause})")
                }
                None => format!("Landlock ABI {version}, which comes with Linux {linux} (it enforces ABI {abi})"),
            },
            consequence: open.join("; "),
        });
        let attributes = "change the mode, owner and times of any file, and listen on a port that the system chooses";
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

/// Runs `trial` on a thread that is thrown away, with all that it has been bound to.
pub(super) fn apart<T: Send>(trial: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().spawn_scoped(scope, || {
            set_no_new_privs(true)?;
            trial()
        })?;
        thread.join().unwrap_or_else(|_| Err(io::ErrorKind::Other.into()))
    })
}
