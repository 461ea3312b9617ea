//! Other processes.

use std::fs;
use std::path::PathBuf;

use rustix::process::{Pid, Signal, kill_process};

pub fn own_id() -> i32 {
    std::process::id().cast_signed()
}

/// The ids of all processes that can be seen.
pub fn all() -> impl Iterator<Item = i32> {
    ids_in("/proc")
}

/// The numbers among the names in a folder of `/proc`.
pub(super) fn ids_in(folder: &'static str) -> impl Iterator<Item = i32> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// None once the process is gone.
pub fn parent(pid: i32) -> Option<i32> {
    let status = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The program's name comes in parentheses, and may hold anything. Then come the state and the parent.
    String::from_utf8_lossy(&status).rsplit(')').next()?.split_whitespace().nth(1)?.parse().ok()
}

/// Kills a process, if it is still there.
pub fn kill(pid: i32) {
    let _ = Pid::from_raw(pid.max(0)).map(|pid| kill_process(pid, Signal::KILL));
}

/// The process that a thread belongs to.
pub fn of_thread(thread: i32) -> Option<i32> {
    let status = fs::read(format!("/proc/{thread}/status")).ok()?;
    String::from_utf8_lossy(&status).lines().find_map(|line| line.strip_prefix("Tgid:")?.trim().parse().ok())
}

/// False once a process has let go of its files and ports.
pub fn has_open_files(pid: i32) -> bool {
    descriptors(pid).next().is_some()
}

/// The links in `/proc` to what a process has open.
pub fn descriptors(pid: i32) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// A pipe's identity, which is the same at both ends.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pipe(PathBuf);

impl Pipe {
    /// The pipe that a process has open as `fd`, if that is one.
    pub fn of(pid: i32, fd: i32) -> Option<Self> {
        let target = fs::read_link(format!("/proc/{pid}/fd/{fd}")).ok();
        target.filter(|target| target.to_string_lossy().starts_with("pipe:")).map(Self)
    }
}
