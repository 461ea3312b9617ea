//! Wakes a summoned thread that waits.
//!
//! A wait that supervised code has asked the JDK for throws the order's reason. Trusted code gets an ordinary interrupt, and
//! only late. The agent takes its interrupt back before that can close a channel, or reach the thread's next task.

use std::time::Duration;

use ares_jvm::{Env, Frame, Stack, Thread};

use crate::attribution::{Author, KnownMethod};
use crate::runs::Runs;
use crate::threads::{Extent, Summons};

/// A thread that is still at the same lock that long after an interrupt does not heed one.
const DEAF_AFTER: Duration = Duration::from_millis(30);

/// The JDK's waits that go on after an interrupt, and keep it for later.
const DEAF_WAITS: &[&str] =
    &["lock", "readLock", "writeLock", "acquireUninterruptibly", "awaitUninterruptibly", "waitingGet", "awaitAdvance"];

impl Runs {
    /// `called` are the frames above the innermost supervised one.
    pub(super) fn wake(&self, thread: &Thread<'_>, summons: &Summons, frames: &[Frame], called: &[Frame]) {
        let (env, order, age) = (thread.env(), &summons.order, summons.order.age());
        let (patience, info) = (order.patience(), |frame: &Frame| self.attribution.frame_info(env, frame.method).ok());
        let (in_jdk, _) = self.split_after_jdk(env, called);
        let is_own = frames.get(in_jdk.len()).map_or(summons.extent == Extent::Whole, |asker| {
            self.is_meant(env, order, asker)
                || info(asker).and_then(|it| it.known()).and_then(KnownMethod::interpreter).is_some()
        });
        let is_in = |package: &str| in_jdk.iter().any(|frame| frame.class_name(env).starts_with(package));
        let is_deaf =
            || in_jdk.iter().any(|frame| frame.method.name().is_ok_and(|name| DEAF_WAITS.contains(&name.as_str())));
        let due = match is_own {
            // An interrupt closes a channel, and that may be the host's.
            _ if order.sandbox.is_some() && is_in("sun.nio.ch.") => return,
            _ if called.iter().any(Frame::is_in_finally) => patience.work,
            true if self.is_cleaning_up(env, frames.iter().copied()) => patience.wait,
            // The JDK takes a lock in the middle of its own work, as a queue does to tell of a new element.
            true if is_deaf()
                && (is_in("java.io.") || in_jdk.iter().any(|it| it.class_name(env).contains("Blocking"))) =>
            {
                patience.work
            }
            true => Duration::ZERO,
            false if is_deaf() => patience.work,
            false => patience.wait,
        };
        // Nothing runs on a thread that is ending, so trusted code that waits there again and again is thrown out too.
        let is_to_throw = is_own || (age > patience.work && (summons.extent == Extent::Whole || is_deaf()));
        let (blocker, mut progress) = (thread.blocker().ok().flatten(), summons.progress());
        let is_hosts_own = thread.is_interrupted() && !progress.is_interrupted;
        if age < due || summons.is_dismissed() || !thread.is_waiting() || is_hosts_own {
            return;
        }
        let is_same =
            |held: &ares_jvm::Kept| blocker.as_ref().is_some_and(|now| held.get(env).is_ok_and(|it| it.is_same(now)));
        match &progress.blocker {
            Some((held, since)) if is_same(held) => progress.is_evicted = is_to_throw && age > *since + DEAF_AFTER,
            _ => {
                (progress.blocker, progress.is_evicted) =
                    (blocker.and_then(|it| it.hold().ok()).map(|it| (it, age)), false)
            }
        }
        (progress.is_interrupted, progress.is_woken_to_end) = (true, is_to_throw);
        // This fails on a thread that has just ended.
        let _ = thread.interrupt();
    }

    /// The innermost frames that are the JDK's, and the rest.
    pub(super) fn split_after_jdk<'f>(&self, env: Env<'_>, frames: &'f [Frame]) -> (&'f [Frame], &'f [Frame]) {
        let is_jdks =
            |frame: &&Frame| self.attribution.frame_info(env, frame.method).is_ok_and(|it| it.author == Author::Jdk);
        frames.split_at(frames.iter().take_while(is_jdks).count())
    }

    /// The current thread is about to use a channel, which its interrupt would close.
    pub fn before_channel(&self, env: Env<'_>) {
        let Some((thread, summonses)) = self.own_summonses(env) else { return };
        summonses.iter().for_each(|summons| summons.progress().take_interrupt_back(&thread));
    }

    /// A wait is about to throw `InterruptedException`, and so has put all in order. Says whether it throws the reason now.
    pub fn on_interrupted_wait(&self, stack: &Stack<'_>) -> bool {
        self.throw_from_wait(stack, |_, summons| summons.progress().is_woken_to_end)
    }

    /// The current thread asks whether it has been interrupted, as it does between two parks. Says whether that throws.
    pub fn on_interrupt_check(&self, stack: &Stack<'_>) -> bool {
        self.throw_from_wait(stack, |thread, summons| {
            let progress = summons.progress();
            let blocker =
                progress.blocker.as_ref().filter(|_| progress.is_evicted).and_then(|(it, _)| it.get(stack.env).ok());
            drop(progress);
            blocker.is_some_and(|blocker| thread.leave_queue(&blocker) == Ok(true))
        })
    }

    pub(super) fn throw_from_wait(&self, stack: &Stack<'_>, is_due: impl Fn(&Thread<'_>, &Summons) -> bool) -> bool {
        let Some((thread, summonses)) = self.own_summonses(stack.env) else { return false };
        let Some(summons) = summonses.iter().find(|summons| is_due(&thread, summons)) else { return false };
        summons.progress().take_interrupt_back(&thread);
        summons.throwable(stack.env, &self.agent.threads).map(|it| it.throw()).is_ok()
    }
}
