//! A JVM that never outlives its use, not even after Ctrl-C.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

/// How long a wait lasts before it looks for a signal and at the clock.
pub const GLANCE: Duration = Duration::from_millis(10);

/// Whether a signal has asked `ares` to stop.
static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

#[derive(Debug, thiserror::Error)]
#[error("interrupted, so no grades were written")]
pub struct Interrupted;

/// From now on a signal ends each wait with [`Interrupted`], so that JVMs and folders are cleaned up.
pub fn watch_for_interrupts() -> io::Result<()> {
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, IS_INTERRUPTED.clone())?;
    }
    Ok(())
}

pub fn check_for_interrupt() -> Result<(), Interrupted> {
    if IS_INTERRUPTED.load(Ordering::Relaxed) { Err(Interrupted) } else { Ok(()) }
}

/// It is killed with its process group when it is dropped.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let started = command.process_group(0).spawn();
        started.map(Self).with_context(|| format!("cannot run {}", command.get_program().display()))
    }

    /// How it has ended, if it has. It keeps its number until it is dropped, so that no stranger is killed.
    pub fn end(&self) -> Result<Option<String>> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(Pid::from_child(&self.0)), options)?.map(|end| match end.exit_status() {
            Some(status) => format!("status {status}"),
            None => format!("signal {}", end.terminating_signal().unwrap_or_default()),
        }))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it is gone already.
        _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        drop(self.0.wait());
    }
}
