//! Hands a denial to all that keep a record of it.

use ares_jvm::{Env, Field};
use ares_policy::audit::Denial;
use ares_policy::message::{UNKNOWN, shorten};

use super::Enforcer;

static THREAD_NAME: Field = Field::new("java/lang/Thread", "name");

impl Enforcer {
    pub(super) fn publish(&self, env: Env<'_>, denial: impl FnOnce() -> Denial) {
        if self.agent.audit.is_none() && !self.listeners.has_any() && !self.flight_recorder.is_in_use() {
            return;
        }
        let denial = denial();
        if self.listeners.has_any() {
            self.listeners.tell(denial.clone());
        }
        self.flight_recorder.commit(env, &denial);
        if let Some(audit) = &self.agent.audit {
            let thread = env.current_thread().and_then(|thread| THREAD_NAME.require(&thread)?.text());
            audit.record(denial, shorten(thread.as_deref().unwrap_or(UNKNOWN)).into_owned());
        }
    }
}
