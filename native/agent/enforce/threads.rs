//! Holds a new thread to the policy's limit.

use std::thread::sleep;
use std::time::{Duration, Instant};

use ares_jvm::{Object, Result, Stack};
use ares_policy::rules::threads::{Limit, Tally, ThreadStart, Threads, starter_among};
use ares_policy::{Policy, Reason, Request};

use super::Enforcer;
use crate::attribution::{Bound, Offender};
use crate::hooks::Outcome;
use crate::sandboxes::Sandbox;

/// A thread that has just handed over its result gets this long, in steps, to make room.
const GRACE: [Duration; 3] = [Duration::from_millis(1), Duration::from_millis(4), Duration::from_millis(20)];
/// A pool says that it has terminated before its workers have. On a busy machine they may take this long.
const PATIENCE: Duration = Duration::from_secs(5);

impl Enforcer {
    /// Whose thread or pool it is that `maker` is about to make. None if a library makes it for the host.
    pub fn thread_maker(&self, stack: &Stack<'_>, mut maker: Offender) -> Result<Option<Offender>> {
        if self.is_in_library(stack, |rules| !rules.threads.is_guarded()) {
            return Ok(None);
        }
        let callers = self.attribution.callers(stack);
        let lists = |sandbox: &Sandbox| {
            let rules = sandbox.policies().filter_map(|policy| policy.threads.rules());
            rules.flat_map(|rules| rules.allow.iter().chain(&rules.deny)).cloned().collect::<Vec<_>>()
        };
        let listed = self.agent.sandboxes.with(maker.sandbox, lists).unwrap_or_default();
        if !listed.is_empty() {
            let mut sites = callers.call_sites_in(maker.sandbox)?;
            let starter = starter_among(&sites.iter().map(|site| site.class.as_str()).collect::<Vec<_>>(), &listed);
            maker.call_site = starter.map_or(maker.call_site, |index| sites.swap_remove(index));
        }
        Ok(Some(maker))
    }

    /// Counts `thread`, unless the policy denies it. `task_of` is asked only if its answer matters.
    pub fn check_thread(
        &self,
        stack: &Stack<'_>,
        thread: &Object<'_>,
        mut start: ThreadStart,
        starter: &Offender,
        task_of: fn(&Object<'_>) -> Result<Vec<String>>,
    ) -> Outcome {
        let policies = self.policies(stack.env, starter.sandbox);
        let policies: Vec<&Policy> =
            policies.iter().flat_map(|(_, policies)| policies).map(|policy| &**policy).collect();
        let limits = || policies.iter().filter_map(|policy| policy.threads.rules()).map(|rules| &rules.limit);
        let may_wait = self.agent.enforces() && limits().any(|limit| matches!(limit, Limit::Alive(1..)));
        let is_shared = self.agent.sandboxes.all().only.is_none()
            && !(start.is_worker || start.is_service)
            && self.attribution.callers(stack).bound() != Bound::Only(starter.sandbox);
        if is_shared || limits().any(|limit| matches!(limit, Limit::Quotas(_))) {
            start.task = task_of(thread)?;
        }
        if is_shared {
            self.check_other_sandboxes(stack, &start, starter)?;
        }
        start.starter.clone_from(&starter.call_site.class);
        let mut objection = self.count(thread, &mut start, starter, &policies)?;
        let (began, mut grace) = (Instant::now(), GRACE.into_iter());
        let is_service = start.is_service;
        let account = || (self.runs.thread_account(stack.env), starter.sandbox, is_service);
        let is_room_near = || self.runs.thread_counts.with(account(), |count| count.has_exiting_thread(stack.env));
        while objection.is_some() && may_wait {
            let is_last_try = grace.len() == 0 && !(began.elapsed() < PATIENCE && is_room_near());
            sleep(grace.next().unwrap_or(Duration::from_millis(1)));
            objection = self.count(thread, &mut start, starter, &policies)?;
            if is_last_try {
                break;
            }
        }
        let Some(reason) = objection else { return Ok(()) };
        self.deny(stack, &Request::Thread(ThreadStart { task: task_of(thread)?, ..start }), reason, starter)
    }

    /// A sandbox that may start no thread cannot have another start one. The thread does not count against it.
    fn check_other_sandboxes(&self, stack: &Stack<'_>, start: &ThreadStart, starter: &Offender) -> Outcome {
        let offenders = self.attribution.callers(stack).offenders(&Request::Thread(start.clone()));
        offenders.into_iter().filter(|other| other.sandbox != starter.sandbox).try_for_each(|other| {
            let start = ThreadStart { starter: other.call_site.class.clone(), ..start.clone() };
            self.check_by(stack, &Request::Thread(start), other)
        })
    }

    /// Returns why the thread may not start. It is counted if it will start.
    fn count(
        &self,
        thread: &Object<'_>,
        start: &mut ThreadStart,
        starter: &Offender,
        policies: &[&Policy],
    ) -> Result<Option<Reason>> {
        let account = (self.runs.thread_account(thread.env()), starter.sandbox, start.is_service);
        let rules = || policies.iter().filter_map(|policy| policy.threads.rules());
        let decide = |start: &mut ThreadStart, tally: &Tally| {
            start.tally.clone_from(tally);
            rules().find_map(|rules| rules.decide(start).reason())
        };
        self.runs.thread_counts.with(account, |count| {
            let mut objection = decide(start, &count.tally);
            if objection.is_some() || count.is_sweep_due() {
                count.sweep(thread.env());
                objection = decide(start, &count.tally);
            }
            if objection.is_none() || !self.agent.enforces() {
                let charged = policies.last().and_then(|policy| policy.threads.rules());
                count.add(thread, charged.unwrap_or(&Threads::default()).charge(start))?;
            }
            Ok(objection)
        })
    }
}
