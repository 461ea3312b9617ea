//! Hands a denial to all that keep a record of it.

use ares_jvm::{Env, Field};
use ares_policy::Reason;
use ares_policy::audit::{Denial, Details};
use ares_policy::message::{Attempt, Kind, UNKNOWN, shorten};

use super::Enforcer;
use super::denial::record;
use crate::attribution::Route;
use crate::runs::Breach;
use crate::sandboxes::SandboxId;

static THREAD_NAME: Field = Field::new("java/lang/Thread", "name");

pub(super) fn thread_name(env: Env<'_>) -> String {
    let name = env.current_thread().and_then(|thread| THREAD_NAME.require(&thread)?.text());
    shorten(name.as_deref().unwrap_or(UNKNOWN)).into_owned()
}

impl Enforcer {
    /// How many denials a sandbox has had.
    pub fn denials_of(&self, sandbox: SandboxId) -> u64 {
        self.denial_counts.get(&sandbox).map_or(0, |count| *count)
    }

    pub fn publish_breach(&self, env: Env<'_>, Breach { sandbox, limit, place, is_enforced }: &Breach) {
        let attempt = Attempt { kind: Kind::Budget, action: "exceed", target: limit.to_string() };
        self.publish(env, Some(*sandbox), || Denial {
            enforced: *is_enforced,
            details: Details { sandbox: self.sandbox_name(*sandbox), ..Details::default() },
            ..record(&attempt, Reason::NotPermitted, place, &Route { via: String::new(), called_by: None })
        });
    }

    pub(super) fn publish(&self, env: Env<'_>, sandbox: Option<SandboxId>, denial: impl FnOnce() -> Denial) {
        sandbox.inspect(|sandbox| *self.denial_counts.entry(*sandbox).or_default() += 1);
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
