//! The tasks of a run that has been ended. Some still lie in a pool's queue then, as the parts of a parallel stream do.

use ares_jvm::{Env, Result, Thread, Throwable};

use crate::runs::{RunId, Runs};
use crate::sync::lock;
use crate::threads::{CANCELLATION, Extent, Order, Reason, Summons};

impl Runs {
    pub fn has_ended(&self, run: RunId) -> bool {
        lock(&self.tree).ending_of(run).is_some()
    }

    /// The current thread is about to begin a task of such a run.
    pub fn end_late_task(&'static self, env: Env<'_>, run: RunId) -> Result<()> {
        let Some(sandbox) = lock(&self.tree).ending_of(run) else { return Ok(()) };
        let reason = Throwable::new(env, CANCELLATION, "ares has ended the run of this task")?;
        let order = Order::new(sandbox, Reason::Thrown(reason.hold()?));
        order.close();
        self.summon(&Thread::current(env)?, &order, Extent::Task)?;
        // A short task would be over, and have handed over the next, before the ender got to it.
        self.arm_polls(env);
        Ok(())
    }

    /// Whether a thread on loan is to end the task that it runs. None if the task does not tell.
    pub(super) fn is_task_meant(&self, thread: &Thread<'_>, summons: &Summons) -> Option<bool> {
        let task =
            matches!(summons.extent, Extent::Borrowed | Extent::Task).then(|| self.attribution.task_on(thread))?;
        match task.filter(|(own, _)| summons.order.sandbox.is_none_or(|meant| meant == *own)) {
            Some((_, run)) if self.has_ended(run) => Some(true),
            Some((_, run)) if self.is_call(run) => Some(false),
            _ => (summons.extent == Extent::Task).then_some(false),
        }
    }
}
