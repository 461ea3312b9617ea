//! Ends threads that do not want to end.
//!
//! Breakpoints that throw and an interrupt come first, since they leave locks and the JDK's state intact. `StopThread`
//! strikes anywhere, and is for what they do not reach.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use ares_jvm::os::socket::Disabled;
use ares_jvm::{Env, Frame, Result, Stack, Thread, ThreadId, Throwable, Weak};

use super::Runs;
use super::unwind_points::{Extent, Stage, UnwindPoints};
use crate::log;
use crate::sync::lock;

/// Each stage, and when it is over.
const STAGES: [(Stage, Duration); 3] = [
    (Stage::Ask, Duration::from_millis(100)),
    (Stage::Insist, Duration::from_millis(200)),
    (Stage::Force, Duration::from_millis(600)),
];
const ROUND: Duration = Duration::from_millis(5);
/// A busy machine makes rounds long, so each stage also lasts at least this many.
const LEAST_ROUNDS: u32 = 10;
/// A stopped thread gets this many rounds to unwind before it is stopped again.
const ROUNDS_BETWEEN_STOPS: u32 = 6;
/// A trusted class whose initialiser is cut short could never be used again. The stages wait this long for one, for a
/// call site that is being linked, for a privileged call and for a log that is rolling.
const INITIALISER_PATIENCE: Duration = Duration::from_secs(20);

/// A thread that is to end, and what it runs now.
pub struct Target<'e> {
    pub thread: Thread<'e>,
    pub frames: Vec<Frame>,
    pub extent: Extent,
}

/// What a thread is to throw at the breakpoint that it has reached.
pub enum Unwinding<'e> {
    Ended(Throwable<'e>),
    /// An ordinary exception, which an event loop survives.
    Cancelled,
    /// The denial of its exit, with this message.
    Exited(String),
}

/// What holds for a condemned thread.
enum Order {
    End {
        extent: Extent,
        reason: Weak,
    },
    /// Its supervised code has called `exit`, and its run accepts that.
    Exit {
        message: String,
        _points: UnwindPoints,
    },
    Abandoned,
}

#[derive(Default)]
pub struct Orders {
    by_thread: Mutex<BTreeMap<ThreadId, Order>>,
    /// Every guarded call reads this.
    has_any: AtomicBool,
    /// Held to interrupt a thread, and by one that clears its interrupt on the way out of supervised code.
    interrupting: Mutex<()>,
}

impl Orders {
    fn set(&self, env: Env<'_>, thread: ThreadId, order: Option<Order>) {
        let mut orders = lock(&self.by_thread);
        let before = match order {
            Some(order) => orders.insert(thread, order),
            None => orders.remove(&thread),
        };
        self.has_any.store(!orders.is_empty(), Ordering::Release);
        if let Some(Order::End { mut reason, .. }) = before {
            reason.release(env);
        }
    }

    pub fn has(&self, thread: ThreadId) -> bool {
        lock(&self.by_thread).contains_key(&thread)
    }

    pub fn is_abandoned(&self, thread: ThreadId) -> bool {
        matches!(lock(&self.by_thread).get(&thread), Some(Order::Abandoned))
    }
}

impl Runs {
    /// Whether the current thread is being ended, or has been abandoned.
    #[inline]
    pub fn is_condemned(&self, env: Env<'_>) -> bool {
        let Orders { by_thread, has_any, .. } = &self.orders;
        has_any.load(Ordering::Acquire)
            && Thread::current(env).ok().is_none_or(|it| lock(by_thread).contains_key(&it.id))
    }

    pub fn is_being_ended(&self, env: Env<'_>) -> bool {
        self.is_condemned(env) && Thread::current(env).is_ok_and(|thread| !self.orders.is_abandoned(thread.id))
    }

    pub(super) fn unwinding<'e>(&self, env: Env<'e>) -> Option<Unwinding<'e>> {
        let thread = Thread::current(env).ok()?;
        let (extent, reason) = match lock(&self.orders.by_thread).get(&thread.id)? {
            Order::End { extent, reason } => (*extent, reason.upgrade(env)?),
            Order::Exit { message, .. } => return Some(Unwinding::Exited(message.clone())),
            Order::Abandoned => return None,
        };
        // A runaway recursion comes here at each of its frames, so none is read beyond the first supervised one.
        let (stack, mut frames) = (Stack::new(env), Vec::new());
        for frame in stack.frames().map_while(Result::ok) {
            frames.push(frame);
            if self.is_supervised(env, &frame) {
                break;
            }
        }
        match extent {
            _ if !self.may_throw_in(env, &frames, extent) => None,
            Extent::Borrowed => {
                drop(lock(&self.orders.interrupting));
                Thread::clear_interrupt(env);
                Some(Unwinding::Cancelled)
            }
            _ => Throwable::of(reason).ok().map(Unwinding::Ended),
        }
    }

    /// Ends what `find` names, round by round, until it names nothing or the rest is abandoned.
    ///
    /// `unblock` wakes threads that wait in the kernel, and returns the sockets to close once they have woken.
    /// `quiet_rounds` is how often in a row `find` must name nothing: a pool's worker may be between two tasks.
    pub(super) fn end<'e>(
        &self,
        env: Env<'e>,
        reason: &Throwable<'_>,
        quiet_rounds: u32,
        find: impl Fn() -> Result<Vec<Target<'e>>>,
        unblock: impl Fn() -> Vec<Disabled>,
    ) -> Result<()> {
        let points = UnwindPoints::new(self);
        let mut ending = Ending {
            runs: self,
            env,
            condemned: BTreeSet::new(),
            interrupted: BTreeSet::new(),
            points,
            sockets: Vec::new(),
        };
        let (start, mut waited, mut quiet, mut fewest_frames) = (Instant::now(), Duration::ZERO, 0, usize::MAX);
        for (stage, until) in STAGES {
            let (mut round, mut last_round) = (0, LEAST_ROUNDS);
            while round < last_round || start.elapsed() < until + waited {
                let round_start = Instant::now();
                let targets = find()?;
                quiet = if targets.is_empty() { quiet + 1 } else { 0 };
                if quiet >= quiet_rounds {
                    return Ok(());
                }
                // A deep stack takes a while to unwind, and is not given up while it shrinks.
                let frames = targets.iter().map(|target| target.frames.len()).sum();
                if stage == Stage::Force && frames < fewest_frames {
                    (fewest_frames, last_round) = (frames, round + LEAST_ROUNDS);
                }
                let (initialising, targets): (Vec<_>, Vec<_>) =
                    targets.into_iter().partition(|target| self.is_in_work_that_must_finish(env, &target.frames));
                for target in targets {
                    ending.press(&target, stage, reason)?;
                    if stage == Stage::Force && round % ROUNDS_BETWEEN_STOPS == 2 && self.may_stop(&target) {
                        // This fails on a virtual thread, and on one that has just ended.
                        let _ = target.thread.stop(reason);
                    }
                }
                if stage >= Stage::Insist {
                    ending.sockets.extend(unblock());
                }
                sleep(ROUND);
                match !initialising.is_empty() && waited < INITIALISER_PATIENCE {
                    true => waited += round_start.elapsed(),
                    false => round += 1,
                }
            }
        }
        ending.abandon(&find()?);
        Ok(())
    }

    /// Looks afresh, since a borrowed thread may be back at its own work.
    fn may_stop(&self, Target { thread, extent, .. }: &Target<'_>) -> bool {
        self.may_throw_in(thread.env(), &thread.frames(), *extent)
    }

    fn may_throw_in(&self, env: Env<'_>, frames: &[Frame], extent: Extent) -> bool {
        (extent == Extent::Whole || self.is_busy(env, frames)) && !self.is_in_work_that_must_finish(env, frames)
    }

    /// Supervised code that such work has called is ended all the same.
    fn is_in_work_that_must_finish(&self, env: Env<'_>, frames: &[Frame]) -> bool {
        frames.iter().take_while(|frame| !self.is_supervised(env, frame)).any(|frame| self.must_finish(env, frame))
    }

    /// Makes the supervised code on the current thread's stack end as if its `exit` had worked, whatever it catches.
    pub(super) fn unwind_for_exit(&self, thread: &Thread<'_>, message: &str) {
        let mut points = UnwindPoints::new(self);
        points.place(self, thread.env(), &thread.frames(), Extent::SupervisedCode, Stage::Insist);
        self.orders.set(thread.env(), thread.id, Some(Order::Exit { message: message.to_owned(), _points: points }));
    }

    /// Gives a thread its rights back that was abandoned, and has left the supervised code after all.
    pub(super) fn pardon(&self, thread: &Thread<'_>) {
        self.orders.set(thread.env(), thread.id, None);
    }

    /// Lets the thread run supervised code again.
    pub fn forget_exit(&self, thread: &Thread<'_>) {
        if matches!(lock(&self.orders.by_thread).get(&thread.id), Some(Order::Exit { .. })) {
            self.orders.set(thread.env(), thread.id, None);
        }
    }
}

/// The orders, breakpoints and sockets of one [`Runs::end`], which go on drop.
struct Ending<'a, 'e> {
    runs: &'a Runs,
    env: Env<'e>,
    condemned: BTreeSet<ThreadId>,
    interrupted: BTreeSet<(ThreadId, Stage)>,
    points: UnwindPoints,
    sockets: Vec<Disabled>,
}

impl Ending<'_, '_> {
    fn press(&mut self, target: &Target<'_>, stage: Stage, reason: &Throwable<'_>) -> Result<()> {
        let Target { thread, frames, extent } = target;
        // The order lets a thread out of a deadlock, so the points come first.
        self.points.place(self.runs, self.env, frames, *extent, stage);
        if self.condemned.insert(thread.id) {
            self.runs.orders.set(
                self.env,
                thread.id,
                Some(Order::End { extent: *extent, reason: reason.downgrade()? }),
            );
        }
        self.interrupt(target, stage);
        Ok(())
    }

    /// A thread that is running would keep the interrupt for whatever it does next. So would one that gets a second while
    /// it wakes from the first, which only matters if it goes on.
    fn interrupt(&mut self, target: &Target<'_>, stage: Stage) {
        let Target { thread, extent, .. } = target;
        let _until_interrupted = lock(&self.runs.orders.interrupting);
        let is_in_kernel = || thread.is_in_native_code() && thread.frames().first().is_some_and(Frame::is_native);
        let is_due = (thread.is_waiting() || is_in_kernel()) && self.runs.may_stop(target);
        if is_due && (*extent == Extent::Whole || self.interrupted.insert((thread.id, stage))) {
            // This fails on a thread that has just ended.
            let _ = thread.interrupt();
        }
    }

    fn abandon(&mut self, targets: &[Target<'_>]) {
        for target in targets {
            self.condemned.remove(&target.thread.id);
            self.runs.orders.set(self.env, target.thread.id, Some(Order::Abandoned));
        }
        match targets.len() {
            0 => {}
            1 => log::warn("abandoned a thread that could not be ended: all that is guarded is denied to it"),
            count => log::warn(format_args!(
                "abandoned {count} threads that could not be ended: all that is guarded is denied to them"
            )),
        }
    }
}

impl Drop for Ending<'_, '_> {
    fn drop(&mut self) {
        self.condemned.iter().for_each(|thread| self.runs.orders.set(self.env, *thread, None));
    }
}
