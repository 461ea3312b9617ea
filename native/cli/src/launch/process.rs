//! Runs a command in the foreground, as if nothing stood between it and the shell.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use anyhow::Result;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

/// The `si_code` of a signal that no process has sent.
const SI_KERNEL: i32 = 0x80;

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

/// How a command ended.
pub struct End {
    /// As a shell would report it.
    pub status: u8,
    /// Whether this process got SIGINT or SIGTERM, and the command then ended as a server does.
    pub was_stopped: bool,
}

/// Passes signals on to the command until it ends.
pub fn run(command: &mut Command) -> Result<End> {
    let mut signals = SignalsInfo::<WithRawSiginfo>::new([SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    let program = command.get_program().to_string_lossy().into_owned();
    let mut child = command.spawn().map_err(|source| NotStarted { program, source })?;
    let mut received = HashSet::new();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default());
        }
        for signal in signals.wait().filter(|it| it.si_signo != SIGCHLD) {
            received.insert(signal.si_signo);
            // A terminal sends what is typed to the command itself.
            let is_typed = matches!(signal.si_signo, SIGINT | SIGQUIT) && signal.si_code == SI_KERNEL;
            if let Some(signal) = Signal::from_named_raw(signal.si_signo).filter(|_| !is_typed) {
                kill_process(Pid::from_child(&child), signal)?;
            }
        }
    };
    received.extend(signals.pending().map(|signal| signal.si_signo));
    let has_stopped_it = |signal: &i32| received.contains(signal) && [0, 128 + signal].contains(&status);
    Ok(End { status: u8::try_from(status)?, was_stopped: [SIGINT, SIGTERM].iter().any(has_stopped_it) })
}
