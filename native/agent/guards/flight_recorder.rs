//! Notices that a flight recording is coming. Until then no class of `jdk.jfr` is loaded.

use ares_jvm::Env;

use super::{Context, Hook, patch};
use crate::watch::Topic::Always;

const RECORDING: &str = "jdk/jfr/Recording";

pub const HOOKS: &[Hook] = &[patch(Always, RECORDING, "<init>(", |call| {
    call.enforcer.flight_recorder.prepare(call.env);
    Ok(())
})];

impl Context {
    /// A Java agent that comes before this one, such as a profiler, may have started a recording already.
    pub fn join_early_recording(&self, env: Env<'_>) {
        if self.hooks.has_patched(RECORDING) {
            self.enforcer.flight_recorder.prepare(env);
        }
    }
}
