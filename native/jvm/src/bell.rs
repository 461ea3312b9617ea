//! What a daemon of the agent's waits for between its rounds.
//!
//! A JVM that ends gives each thread in native code 300 ms to come out. One that waits here counts as blocked instead.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{ptr, thread};

use super::bindings::jrawMonitorID;

#[derive(Default)]
pub struct Bell {
    /// The address of a raw monitor, which is never destroyed.
    monitor: OnceLock<Option<usize>>,
    has_rung: AtomicBool,
}

impl Bell {
    /// Ends the wait that is going on, or else the next. Only for the JVM's threads.
    pub fn ring(&self) {
        self.has_rung.store(true, Ordering::Release);
        // SAFETY: this thread holds the monitor.
        self.holding(|monitor| _ = unsafe { jvmti!(RawMonitorNotify(monitor)) });
    }

    /// For one thread at a time. It may return early.
    pub fn wait(&self, most: Duration) {
        let millis = i64::try_from(most.as_nanos().div_ceil(1_000_000)).unwrap_or(i64::MAX);
        let waited = self.holding(|monitor| {
            if millis > 0 && !self.has_rung.load(Ordering::Acquire) {
                // SAFETY: this thread holds the monitor. An interrupt only cuts the wait short.
                let _ = unsafe { jvmti!(RawMonitorWait(monitor, millis)) };
            }
            self.has_rung.swap(false, Ordering::AcqRel);
        });
        if waited.is_none() {
            thread::sleep(most.min(Duration::from_millis(5)));
        }
    }

    fn holding(&self, work: impl FnOnce(jrawMonitorID)) -> Option<()> {
        // SAFETY: the name is a C string, the out-parameter is ours, and the monitor is the one that the JVM has made.
        unsafe {
            let address = self.monitor.get_or_init(|| {
                let mut monitor = ptr::null_mut();
                jvmti!(CreateRawMonitor(c"ares".as_ptr(), &raw mut monitor)).ok().map(|()| monitor.expose_provenance())
            });
            let monitor = ptr::with_exposed_provenance_mut((*address)?);
            jvmti!(RawMonitorEnter(monitor)).ok()?;
            work(monitor);
            jvmti!(RawMonitorExit(monitor)).ok()
        }
    }
}
