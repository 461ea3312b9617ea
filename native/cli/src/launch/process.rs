//! Runs a command in the foreground, as if nothing stood between it and the shell.

use std::io::{self, ErrorKind, IsTerminal};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use anyhow::Result;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

/// The command could not be started.
#[derive(Debug, thiserror::Error)]
#[error("cannot run {program}")]
pub struct NotStarted {
    program: String,
    source: io::Error,
}

impl NotStarted {
    /// The status that a shell gives.
    pub fn status(&self) -> u8 {
        if self.source.kind() == ErrorKind::NotFound { 127 } else { 126 }
    }
}

/// Passes signals on to the command until it ends, and gives its status as a shell would.
pub fn run(command: &mut Command) -> Result<u8> {
    let mut signals = Signals::new([SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    let program = command.get_program().to_string_lossy().into_owned();
    let mut child = command.spawn().map_err(|source| NotStarted { program, source })?;
    // A terminal sends what is typed to the command itself.
    let is_typed = |signal| matches!(signal, SIGINT | SIGQUIT) && io::stdin().is_terminal();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(u8::try_from(status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default()))?);
        }
        for signal in signals.wait().filter(|&it| it != SIGCHLD && !is_typed(it)).filter_map(Signal::from_named_raw) {
            kill_process(Pid::from_child(&child), signal)?;
        }
    }
}
