//! Which run a thread works for.

use std::sync::atomic::Ordering;

use ares_jvm::{Env, Result, Stack, Thread};

use super::{NO_RUN, RunId, Runs};
use crate::attribution::KnownMethod;
use crate::sandboxes::SandboxId;
use crate::sync::lock;
use crate::threads::{Member, Tie};
use crate::watch::Condition;

impl Runs {
    /// A thread works for the run of the task that it runs, unless it is doing a run's own work.
    pub(super) fn member(&self, thread: &Thread<'_>) -> Option<Member> {
        let own = self.agent.threads.member(thread.id);
        if own.is_some_and(|it| matches!(it.tie, Tie::Assigned | Tie::Calling(_))) {
            return own;
        }
        let is_open =
            |(sandbox, run): &(SandboxId, RunId)| self.run(*run).is_some_and(|it| it.plan.sandbox == *sandbox);
        let of_task = self.attribution.task_on(thread).filter(is_open);
        of_task.map(|(_, run)| Member { run, tie: Tie::Supervised }).or(own)
    }

    /// The run that a task gets which the current thread hands over. None if that could be one of several.
    pub fn handing_run(&self, env: Env<'_>) -> RunId {
        let Some(thread) = self.are_in_use().then(|| Thread::current(env).ok()).flatten() else { return NO_RUN };
        let [run] = self.concerned(&thread)[..] else { return NO_RUN };
        let is_in_its_task = || self.attribution.task_on(&thread).is_some_and(|(_, own)| own == run);
        let is_test = self.agent.watch.holds(Condition::Tests);
        // A test's tear-down comes after its ending.
        if is_test && self.has_ended(run) && !self.is_being_ended(env) && !is_in_its_task() {
            return NO_RUN;
        }
        if let Some(run) = self.run(run) {
            run.has_handed_over.store(true, Ordering::Release);
            let is_relay = is_test && self.agent.threads.member(thread.id).is_none() && is_in_its_task();
            run.has_relayed.fetch_or(is_relay, Ordering::AcqRel);
        }
        run
    }

    /// Makes `thread` do the work of `run`, and returns the run that it worked for.
    pub fn assign(&self, thread: &Thread<'_>, run: RunId) -> Result<RunId> {
        let before = self.agent.threads.set_member(thread, Some(Member { run, tie: Tie::Assigned }))?;
        Ok(before.map(|member| member.run).filter(|run| lock(&self.tree).is_open(*run)).unwrap_or(NO_RUN))
    }

    /// Whether [`Self::note_thread`] can have any use for a thread. A host's own threads are none of its runs' business.
    pub fn follow_threads(&self, is_supervised: bool) -> bool {
        self.agent.watch.holds(if is_supervised { Condition::Runs } else { Condition::Tests })
    }

    /// Notes a thread that is about to be started from `stack`. The JDK's shared threads work for no run.
    pub fn note_thread(&self, stack: &Stack<'_>, thread: &Thread<'_>, is_supervised: bool) -> Result<()> {
        let run = if is_supervised { self.adopt(stack.env) } else { self.account(stack.env) };
        if (run == NO_RUN && !self.agent.watch.holds(Condition::Tests)) || (self.is_call(run) && !is_supervised) {
            return Ok(());
        }
        let tie = match is_supervised {
            true if self.attribution.callers(stack).is_in_supervised_initialiser() => Tie::Resident,
            true => Tie::Supervised,
            false if self.attribution.callers(stack).is_within(KnownMethod::SharedThread)? => return Ok(()),
            false if thread.class()?.extends("java/util/concurrent/ForkJoinWorkerThread")? => return Ok(()),
            false => Tie::Trusted,
        };
        if thread.is_new_thread()? {
            self.agent.threads.set_member(thread, Some(Member { run, tie })).map(drop)
        } else {
            Ok(())
        }
    }
}
