//! Ends supervised code, in its own frames.
//!
//! Whoever ends something gives an order, and summons the threads that it concerns. Those throw at their next poll. One thread
//! of the agent's, the ender, keeps the polls armed, wakes those that wait, and sees to the time limits of calls.

mod channels;
mod ender;
mod everybody;
mod last_resort;
mod polls;
mod tasks;
mod waits;

use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use ares_jvm::{Env, Frame, Result, Thread, ThreadId, Throwable};

pub use self::ender::Ender;
pub use self::polls::PollClasses;
use super::Runs;
use crate::attribution::KnownMethod;
use crate::log;
use crate::threads::{Extent, Order, Reason, Summons};

const ROUND: Duration = Duration::from_millis(5);

/// Until then only loops throw and sockets stay open, so that code which is on its way out gets there.
const GENTLE: Duration = Duration::from_millis(100);

/// Whoever ends something waits this long. The ender goes on with the rest.
const MOST_WAIT: Duration = Duration::from_millis(800);

/// The same for an initialiser, and in processor time for a deep stack that is unwinding.
const MOST_WAIT_FOR_PROGRESS: Duration = Duration::from_secs(3);

/// A busy machine makes rounds long.
const LEAST_ROUNDS: u32 = 30;

/// A pool's worker may be between two tasks.
const QUIET_ROUNDS: u32 = 2;

/// A thread that is to end.
pub type Target<'e> = (Thread<'e>, Extent);

impl Runs {
    /// Summons what `find` names, round by round, until it names nothing or patience runs out.
    ///
    /// `unblock` wakes threads that wait in the kernel. What it returns is kept until they have woken.
    pub(super) fn end<'e, T>(
        &'static self,
        order: &Arc<Order>,
        find: impl Fn() -> Result<Vec<Target<'e>>>,
        unblock: impl Fn() -> T,
    ) -> Result<()> {
        let (mut quiet, mut unblocked) = (0, Vec::new());
        let mut rounds = || {
            for round in 0.. {
                let targets = find()?;
                quiet = if targets.is_empty() { quiet + 1 } else { 0 };
                let is_late = order.age() > MOST_WAIT && round >= LEAST_ROUNDS;
                if quiet >= QUIET_ROUNDS || (is_late && !self.is_worth_waiting(order, &targets)) {
                    return Ok(targets);
                }
                // A call is summoned once, while it cannot leave.
                let mut others = targets.iter().filter(|(_, extent)| *extent != Extent::Call);
                others.try_for_each(|(thread, extent)| self.summon(thread, order, *extent))?;
                unblocked.extend((order.age() > GENTLE).then(&unblock));
                sleep(ROUND);
            }
            Ok(Vec::new())
        };
        let left = rounds();
        order.close();
        left.map(|left| self.abandon(order, &left))
    }

    fn is_worth_waiting(&self, order: &Order, targets: &[Target<'_>]) -> bool {
        let gets_on = |(thread, _): &Target<'_>| {
            let is_unwinding = |it: &Arc<Summons>| {
                it.progress().last_poll + MOST_WAIT > it.order.age() && it.work_of(thread) < MOST_WAIT_FOR_PROGRESS
            };
            let is_finishing = || thread.frames().iter().any(|frame| self.must_finish(thread.env(), frame));
            (thread.is_runnable() && self.agent.threads.summonses(thread.id).iter().any(is_unwinding))
                || (order.age() < MOST_WAIT_FOR_PROGRESS && is_finishing())
        };
        order.sandbox.is_none() && targets.iter().any(gets_on)
    }

    /// What a test leaves behind would otherwise have the rules of later tests.
    fn abandon(&self, order: &Order, left: &[Target<'_>]) {
        if order.sandbox.is_some() {
            return;
        }
        let summonses = left.iter().flat_map(|(thread, _)| self.agent.threads.summonses(thread.id));
        summonses.for_each(|summons| summons.progress().is_abandoned = true);
        match left.len() {
            0 => {}
            1 => log::warn("abandoned a thread that could not be ended: all that is guarded is denied to it"),
            count => log::warn(format_args!(
                "abandoned {count} threads that could not be ended: all that is guarded is denied to them"
            )),
        }
    }

    pub(super) fn summon(&'static self, thread: &Thread<'_>, order: &Arc<Order>, extent: Extent) -> Result<()> {
        let Some(summons) = self.agent.threads.summon(thread, order, extent)? else { return Ok(()) };
        if let (Extent::Whole, Reason::Thrown(reason)) = (extent, &order.reason) {
            // The agent's error is its own handler, so nobody else hears of it.
            thread.set_uncaught_handler(&reason.get(thread.env())?)?;
        }
        self.hand_to_ender(summons)
    }

    /// Makes the supervised code on the current thread's stack end as if its `exit` had worked, whatever it catches.
    pub fn unwind_for_exit(&'static self, thread: &Thread<'_>, reason: &Throwable<'_>, extent: Extent) -> Result<()> {
        let order = Order::new(None, Reason::Exit(reason.hold()?));
        self.summon(thread, &order, extent)?;
        order.close();
        self.arm_polls(thread.env());
        Ok(())
    }

    /// Lets the thread run supervised code again.
    pub fn forget_exit(&self, thread: &Thread<'_>) {
        self.agent.threads.dismiss_where(thread, |summons| matches!(summons.order.reason, Reason::Exit(_)));
    }

    /// Whether one of the current thread's summonses passes `test`.
    #[inline]
    fn is_summoned(&self, env: Env<'_>, test: impl Fn(&Summons) -> bool) -> bool {
        self.own_summonses(env).is_some_and(|(_, summonses)| summonses.iter().any(|it| test(it)))
    }

    #[inline]
    fn own_summonses<'e>(&self, env: Env<'e>) -> Option<(Thread<'e>, Vec<Arc<Summons>>)> {
        let thread = self.agent.threads.is_any_summoned().then(|| Thread::current(env).ok())??;
        let summonses = self.agent.threads.summonses(thread.id);
        Some((thread, summonses))
    }

    /// Whether the supervised code on the current thread has no rights left: it has exited, or its test has given it up.
    #[inline]
    pub fn is_condemned(&self, env: Env<'_>) -> bool {
        self.is_summoned(env, |it| matches!(it.order.reason, Reason::Exit(_)) || it.progress().is_abandoned)
    }

    /// Whether the current thread is to end, or a test is ending the code on it. What it tries then is the agent's doing.
    pub fn is_being_ended(&self, env: Env<'_>) -> bool {
        self.is_summoned(env, |it| {
            (it.extent == Extent::Whole || it.order.sandbox.is_none()) && !it.progress().is_abandoned
        })
    }

    pub(super) fn is_abandoned(&self, thread: ThreadId) -> bool {
        self.agent.threads.summonses(thread).iter().any(|summons| summons.progress().is_abandoned)
    }

    /// Whether `order` is about the code of that frame.
    fn is_meant(&self, env: Env<'_>, order: &Order, frame: &Frame) -> bool {
        self.attribution.sandbox_at(env, frame).is_some_and(|own| order.sandbox.is_none_or(|meant| meant == own))
    }

    /// Whether it is trusted work that would stay broken if it were cut short.
    fn must_finish(&self, env: Env<'_>, frame: &Frame) -> bool {
        use KnownMethod::{Bootstrap, BuiltInLoading, Linking, Loading, Rolling, Rotating};
        self.attribution.frame_info(env, frame.method).is_ok_and(|info| {
            // The JVM remembers a call site that has failed to link.
            let is_known =
                matches!(info.known(), Some(Bootstrap | BuiltInLoading | Linking | Loading | Rolling | Rotating));
            !info.author.is_supervised() && (info.is_initialiser || is_known)
        })
    }
}
