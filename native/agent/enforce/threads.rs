//! Holds a new thread to the policy's limit.

use std::thread::sleep;
use std::time::{Duration, Instant};

use ares_jvm::{Object, Result, Stack};
use ares_policy::rules::threads::{Limit, Tally, ThreadStart};
use ares_policy::{Policy, Reason, Request};

use super::Enforcer;
use crate::attribution::Offender;
use crate::hooks::Outcome;

/// A thread that has just handed over its result gets this long, in steps, to make room.
const GRACE: [Duration; 3] = [Duration::from_millis(1), Duration::from_millis(4), Duration::from_millis(20)];
/// A pool says that it has terminated before its workers have. On a busy machine they may take this long.
const PATIENCE: Duration = Duration::from_secs(5);

impl Enforcer {
    /// Counts `thread`, unless the policy denies it.
    pub fn check_thread(
        &self,
        stack: &Stack<'_>,
        thread: &Object<'_>,
        mut start: ThreadStart,
        starter: &Offender,
    ) -> Outcome {
        let policies = self.policies(stack.env, starter.sandbox);
        let policies: Vec<&Policy> =
            policies.iter().flat_map(|(_, policies)| policies).map(|policy| &**policy).collect();
        let is_limited =
            |policy: &&Policy| matches!(policy.threads.rules().map(|it| &it.limit), Some(Limit::Alive(1..)));
        let may_wait = self.agent.enforces() && policies.iter().any(is_limited);
        let mut objection = self.count(thread, &mut start, starter, &policies)?;
        let (began, mut grace) = (Instant::now(), GRACE.into_iter());
        let account = (self.runs.account(stack.env), starter.sandbox, start.is_service);
        let is_room_near = || self.runs.thread_counts.with(account, |count| count.has_exiting_thread(stack.env));
        while objection.is_some() && may_wait {
            let is_last_try = grace.len() == 0 && !(began.elapsed() < PATIENCE && is_room_near());
            sleep(grace.next().unwrap_or(Duration::from_millis(1)));
            objection = self.count(thread, &mut start, starter, &policies)?;
            if is_last_try {
                break;
            }
        }
        objection.map_or(Ok(()), |reason| self.deny(stack, &Request::Thread(start), reason, starter))
    }

    /// Returns why the thread may not start. It is counted if it will start.
    fn count(
        &self,
        thread: &Object<'_>,
        start: &mut ThreadStart,
        starter: &Offender,
        policies: &[&Policy],
    ) -> Result<Option<Reason>> {
        let account = (self.runs.account(thread.env()), starter.sandbox, start.is_service);
        let mut decide = |tally: &Tally| {
            start.tally = tally.clone();
            let request = Request::Thread(start.clone());
            (policies.iter().find_map(|policy| policy.decide(&request, self.look_up).reason()), start.clone())
        };
        self.runs.thread_counts.with(account, |count| {
            let mut decided = decide(&count.tally);
            if decided.0.is_some() || count.is_sweep_due() {
                count.sweep(thread.env());
                decided = decide(&count.tally);
            }
            let (objection, start) = decided;
            if objection.is_none() || !self.agent.enforces() {
                let rules = policies.last().and_then(|policy| policy.threads.rules());
                count.add(thread, rules.cloned().unwrap_or_default().charge(&start))?;
            }
            Ok(objection)
        })
    }
}
