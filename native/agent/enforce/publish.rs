//! Hands a denial to all that keep a record of it.

use ares_jvm::{Env, Field};
use ares_policy::audit::Denial;
use ares_policy::message::{Kind, UNKNOWN, shorten};

use super::Enforcer;

static THREAD_NAME: Field = Field::new("java/lang/Thread", "name");

pub(super) fn thread_name(env: Env<'_>) -> String {
    let name = env.current_thread().and_then(|thread| THREAD_NAME.require(&thread)?.text());
    shorten(name.as_deref().unwrap_or(UNKNOWN)).into_owned()
}

impl Enforcer {
    pub(super) fn publish(&self, env: Env<'_>, denial: impl FnOnce() -> Denial) {
        self.publish_for(|| thread_name(env), denial);
    }

    /// As [`Self::publish`], for the Java thread of that name.
    pub(super) fn publish_for(&self, thread: impl FnOnce() -> String, denial: impl FnOnce() -> Denial) {
        if self.agent.audit.is_none() && !self.listeners.has_any() {
            return;
        }
        let (denial, thread) = (denial(), thread());
        let is_audited_command = denial.kind == Kind::Command && !denial.enforced;
        let now = if is_audited_command { self.drafts.sift(denial, thread) } else { Some((denial, thread)) };
        now.into_iter().for_each(|(denial, thread)| self.hand_out(denial, thread));
    }

    /// Those that are still held back when the JVM ends.
    pub fn publish_drafts(&self) {
        self.drafts.take_all().into_iter().for_each(|(denial, thread)| self.hand_out(denial, thread));
    }

    fn hand_out(&self, denial: Denial, thread: String) {
        if self.listeners.has_any() {
            self.listeners.tell(denial.clone());
        }
        if let Some(audit) = &self.agent.audit {
            audit.record(denial, thread);
        }
    }
}
