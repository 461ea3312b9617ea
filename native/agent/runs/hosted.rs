//! The runs that a host makes. Unlike tests, they are strangers to each other and to every thread that they did not start.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use ares_jvm::{Env, Result, Thread, ThreadId};
use ares_policy::Policy;

use super::tree::{Member, Tie};
use super::{RunId, Runs};
use crate::sandboxes::SandboxId;
use crate::sync::lock;

/// Their numbers go down from here, and start again when they run out.
const FIRST: RunId = -2;

pub fn is_hosted(run: RunId) -> bool {
    run <= FIRST
}

/// The values of a run's placeholders.
pub struct Values {
    pub given: Vec<(String, String)>,
    /// The sandbox's policy, and what these make of it. The first changes with a reload.
    pub applied: Mutex<(Arc<Policy>, Arc<Policy>)>,
}

pub(super) struct HostedRun {
    pub id: RunId,
    pub sandbox: SandboxId,
    pub thread: ThreadId,
    /// The host's own number for it, or 0.
    pub ticket: i64,
    values: Option<Values>,
    /// What the thread was doing before, if this run lies within a privileged call.
    outer: (Option<Member>, Option<SandboxId>),
    pub has_started_something: AtomicBool,
    pub has_left: AtomicBool,
    /// Whether it has been ended. Whoever ends it holds this, and its thread waits for it before it goes on.
    pub was_ended: Mutex<bool>,
}

#[derive(Default)]
pub(super) struct HostedRuns {
    open: Mutex<(HashMap<RunId, Arc<HostedRun>>, RunId)>,
    secret: RandomState,
}

impl HostedRuns {
    pub fn get(&self, run: RunId) -> Option<Arc<HostedRun>> {
        lock(&self.open).0.get(&run).cloned()
    }

    pub fn matching(&self, test: impl Fn(&HostedRun) -> bool) -> Vec<Arc<HostedRun>> {
        lock(&self.open).0.values().filter(|run| test(run)).cloned().collect()
    }

    /// A run's number, with bits that a script in it cannot guess.
    fn token(&self, run: RunId) -> i64 {
        (self.secret.hash_one(run) << 32 | u64::from(run.cast_unsigned())).cast_signed()
    }
}

impl Runs {
    /// Begins a run on the current thread, and gives the token with which to leave it.
    pub fn enter(&self, env: Env<'_>, sandbox: SandboxId, values: Option<Values>, ticket: i64) -> Result<i64> {
        let thread = Thread::current(env)?;
        let (open, last) = &mut *lock(&self.hosted.open);
        let mut numbers =
            std::iter::successors(Some(*last), |run| Some(run.checked_sub(1).unwrap_or(FIRST).min(FIRST)));
        let id = numbers.nth(1).into_iter().chain(numbers).find(|run| !open.contains_key(run)).unwrap_or(FIRST);
        let member = self.members.set(&thread, Member { run: id, tie: Tie::Assigned })?;
        let outer = (member, self.attribution.set_run_sandbox(thread.id, Some(sandbox)));
        let (has_started_something, has_left, was_ended) = Default::default();
        let thread = thread.id;
        let run = HostedRun { id, sandbox, thread, ticket, values, outer, has_started_something, has_left, was_ended };
        open.insert(id, Arc::new(run));
        *last = id;
        Ok(self.hosted.token(id))
    }

    /// Takes the current thread out of its run, and lets `clean_up` end what that has started.
    ///
    /// Says whether the run was ended from outside. Leaving again does nothing.
    pub fn leave(
        &self,
        env: Env<'_>,
        token: i64,
        clean_up: impl FnOnce(RunId, SandboxId) -> Result<()>,
    ) -> Result<bool> {
        let (id, thread) = (token as RunId, Thread::current(env)?);
        let is_its = |run: &Arc<HostedRun>| self.hosted.token(id) == token && run.thread == thread.id;
        let Some(run) = self.hosted.get(id).filter(is_its) else { return Ok(false) };
        run.has_left.store(true, Ordering::Release);
        let was_ended = *lock(&run.was_ended);
        if was_ended {
            self.pardon(&thread);
            Thread::clear_interrupt(env);
        }
        self.attribution.set_run_sandbox(thread.id, run.outer.1);
        let restored = self.members.restore(&thread, run.outer.0);
        let cleaned =
            if run.has_started_something.load(Ordering::Acquire) { clean_up(id, run.sandbox) } else { Ok(()) };
        lock(&self.hosted.open).0.remove(&id);
        restored.and(cleaned).map(|()| was_ended)
    }

    /// `policy` as it holds for a sandbox's code on the current thread.
    pub fn with_values(&self, env: Env<'_>, sandbox: SandboxId, policy: &Arc<Policy>) -> Arc<Policy> {
        let run = (!policy.for_runs.is_empty()).then(|| self.hosted.get(self.account(env))).flatten();
        let Some(values) = run.as_ref().filter(|run| run.sandbox == sandbox).and_then(|run| run.values.as_ref()) else {
            return policy.clone();
        };
        let mut applied = lock(&values.applied);
        if !Arc::ptr_eq(&applied.0, policy) {
            let nothing = |_| Policy::denying(policy.site.clone(), policy.supervision.clone());
            *applied = (policy.clone(), Arc::new(policy.with_values(&values.given).unwrap_or_else(nothing)));
        }
        applied.1.clone()
    }
}
