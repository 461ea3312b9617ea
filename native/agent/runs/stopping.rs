//! Stopping a sandbox: for its host, for an operator, or for the memory that it keeps.

use ares_jvm::{Env, Frame, Result, Thread, Throwable};

use super::ending::Target;
use super::{Outcome, Runs};
use crate::sandboxes::SandboxId;
use crate::sync::lock;
use crate::threads::{CANCELLATION, Extent, Order, Reason};

impl Runs {
    /// As [`Self::stop`], in a host that has not asked for it and may know nothing of the agent.
    pub fn stop_unasked(&'static self, env: Env<'_>, sandbox: SandboxId, outcome: Outcome) -> Result<()> {
        let name = self.agent.sandboxes.name(sandbox).unwrap_or_default();
        let why = match outcome {
            Outcome::Over(limit) => format!("it went over its budget, {limit}"),
            _ => "an operator asked for that".to_owned(),
        };
        let reason = Throwable::new(env, CANCELLATION, &format!("ares stopped the sandbox {name}, because {why}"))?;
        self.start_ender().and_then(|()| self.stop(env, sandbox, &reason, outcome))
    }

    /// Ends a sandbox's calls, threads, processes and sockets, and throws its code out of the threads of others.
    pub fn stop(
        &'static self,
        env: Env<'_>,
        sandbox: SandboxId,
        reason: &Throwable<'_>,
        outcome: Outcome,
    ) -> Result<()> {
        let (own, order) = (Thread::current(env)?.id, Order::new(Some(sandbox), Reason::Thrown(reason.hold()?)));
        let runs: Vec<_> = lock(&self.tree).calls_into(sandbox).cloned().collect();
        let calls = || runs.iter().filter_map(|run| run.call()).filter(|call| call.thread != own);
        for run in &runs {
            let thread =
                run.call().filter(|it| it.thread != own).and_then(|it| self.agent.threads.thread(env, it.thread));
            thread.map(|thread| self.order_call(&thread, run, &order, outcome)).transpose()?;
        }
        // A call that has begun since is none of its business, and neither is what that starts.
        let is_later = |thread: &Thread<'_>| {
            let run = self.agent.threads.member(thread.id).and_then(|member| self.run(member.run));
            run.is_some_and(|run| {
                run.call().is_some() && run.plan.sandbox == sandbox && runs.iter().all(|it| it.id != run.id)
            })
        };
        let is_its = |frame: &Frame| self.attribution.sandbox_at(env, frame) == Some(sandbox);
        // If they cannot be listed, as on a full heap, those that run are still found where they poll.
        let mut unlisted = Thread::all_virtual(env).unwrap_or_default();
        unlisted.retain(|thread| self.agent.threads.member(thread.id).is_none() && thread.frames().iter().any(is_its));
        let find = || {
            let started = self.thread_counts.living(env, sandbox).into_iter().map(|thread| (thread, Extent::Whole));
            let mut targets: Vec<_> = started.collect();
            let is_known = |it: &Thread<'_>| {
                targets.iter().any(|(other, _)| other.id == it.id)
                    || calls().any(|call| call.thread == it.id && !call.has_left())
            };
            let mut borrowed = self.borrowed_by(env, sandbox, |thread| !is_known(thread))?;
            for thread in unlisted.iter().filter(|it| !is_known(it) && it.frames().iter().any(is_its)) {
                borrowed.push((thread.duplicate()?, Extent::Borrowed));
            }
            targets.extend(borrowed);
            targets.retain(|(thread, _)| thread.id != own && !is_later(thread));
            let going_on = calls().filter(|call| !call.has_left());
            targets
                .extend(going_on.filter_map(|call| Some((self.agent.threads.thread(env, call.thread)?, Extent::Call))));
            Ok(targets)
        };
        let unblock = || {
            self.processes.kill_sandbox(sandbox);
            self.sockets.close_sandbox(sandbox)
        };
        let ended = self.with_all_polling(env, &order, || self.end(&order, find, unblock));
        drop(unblock());
        self.thread_counts.forget_ended(env, sandbox);
        ended
    }

    /// The threads that run a sandbox's code now, among those that pass `test`.
    pub(super) fn borrowed_by<'e>(
        &self,
        env: Env<'e>,
        sandbox: SandboxId,
        test: impl Fn(&Thread<'_>) -> bool,
    ) -> Result<Vec<Target<'e>>> {
        let is_its = |frame: &Frame| self.attribution.sandbox_at(env, frame) == Some(sandbox);
        let threads = self.agent.threads.living(env)?.into_iter().map(|(thread, _)| thread).filter(test);
        Ok(threads
            .filter(|thread| thread.frames().iter().any(is_its))
            .map(|thread| (thread, Extent::Borrowed))
            .collect())
    }
}
