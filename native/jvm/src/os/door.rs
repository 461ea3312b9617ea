//! The socket through which an operator reaches a running JVM. It has no file and no port.
//!
//! The JVM's descendants must stay out, also one whose parent has ended. So the JVM lowers a resource limit that the kernel
//! has long stopped using. Each descendant inherits that, and cannot raise it again.

use std::hash::{BuildHasher, RandomState};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::{fs, io, iter};

pub use std::os::unix::net::UnixStream as Connection;

use rustix::process::{Resource, Rlimit, geteuid, getrlimit, setrlimit};

use super::process;

const NAME: &str = "ares-agent";

/// Stands for a limit that is not set.
const NO_LIMIT: u64 = i64::MAX as u64;

pub struct Door {
    listener: UnixListener,
    /// The JVM's limit, which no descendant can be above.
    mark: u64,
}

/// The process at the other end, or 0 if it is outside this one's namespace, and its user.
fn peer(connection: &Connection) -> io::Result<(i32, u32)> {
    let (mut peer, mut length) = (libc::ucred { pid: 0, uid: 0, gid: 0 }, size_of::<libc::ucred>() as libc::socklen_t);
    let socket = std::os::fd::AsRawFd::as_raw_fd(connection);
    // SAFETY: the out-parameters are ours, and have the size that they say.
    let status = unsafe {
        libc::getsockopt(socket, libc::SOL_SOCKET, libc::SO_PEERCRED, (&raw mut peer).cast(), &raw mut length)
    };
    if status == 0 { Ok((peer.pid, peer.uid)) } else { Err(io::Error::last_os_error()) }
}

fn mark_of(pid: i32) -> Option<u64> {
    let limits = fs::read_to_string(format!("/proc/{pid}/limits")).ok()?;
    let hard = limits.lines().find_map(|line| line.strip_prefix("Max file locks"))?.split_whitespace().nth(1)?;
    if hard == "unlimited" { Some(NO_LIMIT) } else { hard.parse().ok() }
}

impl Door {
    pub fn open() -> io::Result<Self> {
        let Rlimit { current, maximum } = getrlimit(Resource::Locks);
        let mark = maximum.unwrap_or(NO_LIMIT).min(NO_LIMIT).saturating_sub(1);
        setrlimit(Resource::Locks, Rlimit { current: Some(current.unwrap_or(mark).min(mark)), maximum: Some(mark) })?;
        // Nobody can take a name first that they cannot guess.
        let name = format!("{NAME}/{}/{:016x}", process::own_id(), RandomState::new().hash_one(NAME));
        Ok(Self { listener: UnixListener::bind_addr(&SocketAddr::from_abstract_name(name)?)?, mark })
    }

    /// Waits for the next caller, and says why that must stay out, if it must.
    pub fn next_caller(&self) -> io::Result<(Connection, Option<&'static str>)> {
        let (connection, _) = self.listener.accept()?;
        let (pid, user) = peer(&connection)?;
        let mut lineage = iter::successors(Some(pid), |pid| process::parent(*pid)).take(1024);
        let refusal = if user != 0 && user != geteuid().as_raw() {
            Some("only the JVM's own user and root may do this")
        } else if pid != 0
            && (lineage.any(|it| it == process::own_id()) || mark_of(pid).is_none_or(|it| it <= self.mark))
        {
            Some("a process that a guarded JVM has started may not do this")
        } else {
            None
        };
        Ok((connection, refusal))
    }
}

/// Why a process cannot be reached.
#[derive(Debug, thiserror::Error)]
pub enum Unreachable {
    #[error("there is no process {0}")]
    NoProcess(i32),
    #[error("the process {0} is not a JVM")]
    NoJvm(i32),
    #[error("the process {0} has no ares agent of release 0.3.0 or later")]
    NoAgent(i32),
    #[error("the JVM {0} is in another container. Run this command there")]
    Elsewhere(i32),
}

/// Connects to the door of a process, and of no other that poses as it.
pub fn knock(pid: i32) -> Result<Connection, Unreachable> {
    let read = |file: &str| fs::read(format!("/proc/{pid}/{file}")).map(|it| String::from_utf8_lossy(&it).into_owned());
    let status = read("status").map_err(|_| Unreachable::NoProcess(pid))?;
    let own_id = status.lines().find_map(|line| line.strip_prefix("NSpid:")?.split_whitespace().last());
    let start = format!("{NAME}/{}/", own_id.map_or(pid.to_string(), str::to_owned));
    let sockets = read("net/unix").unwrap_or_default();
    let names =
        sockets.split_whitespace().filter_map(|word| word.strip_prefix('@')).filter(|it| it.starts_with(&start));
    let connect = |name| Connection::connect_addr(&SocketAddr::from_abstract_name(name).ok()?).ok();
    let door = names.clone().filter_map(connect).find(|door| peer(door).is_ok_and(|(peer, _)| peer == pid));
    door.ok_or_else(|| match read("maps") {
        Ok(maps) if !maps.contains("/libjvm.so") => Unreachable::NoJvm(pid),
        _ if names.count() > 0 => Unreachable::Elsewhere(pid),
        _ => Unreachable::NoAgent(pid),
    })
}
