//! A `java.util.Timer` dies of any exception in a task, but for `InterruptedException`. So that is what ends a task there.

use ares_jvm::{Env, Object, Result, Thread, ThreadId, Throwable, jdk};

use super::{CANCELLATION, Threads};

impl Threads {
    /// Says which task of supervised code's a timer's thread runs next, if any.
    pub fn set_timer_task(&self, thread: &Thread<'_>, task: Option<&Object<'_>>) -> Result<()> {
        let task = task.map(Object::downgrade).transpose()?;
        self.change(thread, |record| record.timer_task = task)
    }

    /// What takes a thread out of supervised code, and lets it go on. A timer's task is not repeated after that.
    pub fn cancellation<'e>(&self, env: Env<'e>, thread: ThreadId, why: &str) -> Result<Throwable<'e>> {
        let task = self.records.get(&thread).and_then(|record| record.timer_task.as_ref()?.upgrade(env));
        let Some(task) = task else { return Throwable::new(env, CANCELLATION, why) };
        jdk::cancel_timer_task(&task)?;
        Throwable::new(env, "java/lang/InterruptedException", why)
    }
}
