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
        if self.agent.audit.is_none() && !self.listeners.has_any() && !self.flight_recorder.is_in_use() {
            return;
        }
        let (denial, thread) = (denial(), thread_name(env));
        let is_audited_command = denial.kind == Kind::Command && !denial.enforced;
        let now = if is_audited_command { self.drafts.sift(denial, thread) } else { Some((denial, thread)) };
        now.into_iter().for_each(|(denial, thread)| self.hand_out(env, denial, thread));
    }

    /// Those that are still held back when the JVM ends.
    pub fn publish_drafts(&self, env: Env<'_>) {
        self.drafts.take_all().into_iter().for_each(|(denial, thread)| self.hand_out(env, denial, thread));
    }

    fn hand_out(&self, env: Env<'_>, denial: Denial, thread: String) {
        self.flight_recorder.commit(env, &denial);
        self.publish_without_java(denial, thread);
    }

    /// For a thread that the JVM does not know. `thread` names the Java thread that it acts for.
    pub(super) fn publish_without_java(&self, denial: Denial, thread: String) {
        if self.listeners.has_any() {
            self.listeners.tell(denial.clone());
        }
        if let Some(audit) = &self.agent.audit {
            audit.record(denial, thread);
        }
    }
}
