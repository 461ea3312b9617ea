//! Ends a wait for a socket, a pipe or a selector that supervised code has asked the JDK for.
//!
//! An interrupt would close the channel, which may be the host's or serve later runs. So the thread is only woken, and throws
//! where the JDK begins to wait again.

use ares_jvm::{Env, Frame, Stack};

use crate::runs::Runs;
use crate::threads::Summons;

impl Runs {
    /// Whether those are the frames of such a wait, and it is time to end it.
    pub(super) fn is_stuck_on_channel(&self, env: Env<'_>, summons: &Summons, frames: &[Frame]) -> bool {
        let (order, patience) = (&summons.order, summons.order.patience());
        if order.age() <= patience.wait {
            return false;
        }
        let (in_jdk, callers) = self.split_after_jdk(env, frames);
        let is_cleaning_up = || self.is_cleaning_up(env, callers.iter().copied());
        callers.first().is_some_and(|asker| self.is_meant(env, order, asker))
            && in_jdk.iter().any(|frame| frame.class_name(env).starts_with("sun.nio.ch."))
            && !in_jdk.iter().any(|frame| self.must_finish(env, frame))
            && (order.age() > patience.work || !is_cleaning_up())
    }

    /// The current thread is about to wait for a channel. Says whether it throws instead.
    pub fn before_channel_wait(&self, stack: &Stack<'_>) -> bool {
        self.throw_from_wait(stack, |thread, summons| {
            let frames: Vec<_> = stack.frames().map_while(Result::ok).collect();
            self.is_task_meant(thread, summons) != Some(false) && self.is_stuck_on_channel(stack.env, summons, &frames)
        })
    }
}
