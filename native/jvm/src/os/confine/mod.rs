//! Starts a child that the kernel holds to some plans, with all its descendants.
//!
//! ```text
//! the JVM ── keeper: a thread that answers the system calls which the filter cannot judge
//!               └── the child: a session, a Landlock domain for each plan, and a seccomp filter
//! ```
//!
//! No thread of the JVM ever shares the child's domain, so the child cannot trace one. The keeper knows each process group
//! of the child's family, and makes up for what an older Landlock lacks.

mod attributes;
mod filter;
mod groups;
mod keeper;
mod notification;
mod rulesets;
mod scratch;
mod sockets;
mod spawn;
mod support;
mod trace;
mod variables;
mod watchdog;

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::path::PathBuf;

use ares_policy::Request;
use ares_policy::confinement::Plan;

pub use self::keeper::Family;
pub use self::support::{Lack, Support};

/// A command, as the JDK is about to start it.
#[derive(Default)]
pub struct Job {
    /// The program as it was named, and its arguments.
    pub words: Vec<Vec<u8>>,
    /// Each is `NAME=VALUE`.
    pub variables: Vec<Vec<u8>>,
    pub directory: Option<PathBuf>,
    /// Its input, output and errors.
    pub streams: [Stream; 3],
    /// Whether its errors go where its output does.
    pub merges_errors: bool,
    /// It is held to each.
    pub plans: Vec<Plan>,
    /// Where it gets a temporary folder of its own, if the plans give it none.
    pub temp_dir: Option<PathBuf>,
    /// Hears what the family is kept from. That slows down each `open`.
    pub tracer: Option<Tracer>,
}

pub type Tracer = Box<dyn FnMut(Request) + Send>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Stream {
    /// A new pipe.
    Pipe,
    /// What the JVM has open under this number.
    Open(i32),
    #[default]
    Nothing,
}

/// A child that runs. The caller has to wait for it, as for any other.
pub struct Child {
    pub pid: i32,
    /// The JVM's ends of its pipes.
    pub pipes: [Option<OwnedFd>; 3],
    pub family: Family,
}

/// Why there is no child.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the program or its working directory is missing")]
    Missing,
    #[error("{}, and the policy confines this command, which needs `files.read` for its program and what that loads", as_jdk(.0))]
    KeptOut(io::Error),
    #[error("{}", as_jdk(.0))]
    NotStarted(io::Error),
    #[error("the command cannot be confined: {0}")]
    NotConfined(#[from] io::Error),
}

/// In the words of the JDK's own messages.
fn as_jdk(error: &io::Error) -> String {
    let text = error.to_string();
    format!("error={}, {}", error.raw_os_error().unwrap_or(0), text.split(" (os error").next().unwrap_or_default())
}

/// The result of a raw system call.
fn checked(result: impl Into<i64>) -> io::Result<i64> {
    Some(result.into()).filter(|result| *result >= 0).ok_or_else(io::Error::last_os_error)
}

/// # Safety
/// `result` is that of a system call which has just made a descriptor, or failed to.
unsafe fn new_descriptor(result: i64) -> io::Result<OwnedFd> {
    // SAFETY: the caller's promise.
    checked(result).map(|fd| unsafe { OwnedFd::from_raw_fd(fd as i32) })
}
