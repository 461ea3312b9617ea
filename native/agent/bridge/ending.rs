//! Ends threads that do not want to end.
//!
//! Breakpoints that throw and an interrupt come first, since they leave locks and the JDK's state intact. `StopThread`
//! strikes anywhere, and is for what they do not reach.

use std::collections::{BTreeMap, BTreeSet};
use std::os::fd::OwnedFd;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::snare::{Snare, Stage};
use super::{class_name, is_connected, is_initialiser, is_supervised};
use crate::hooks::{Call, Outcome, Stop};
use crate::jvmti::{Env, Frame, Result, Stack, Thread, ThreadId, Throwable, Weak};
use crate::log;
use crate::state::lock;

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

static ORDERS: Mutex<BTreeMap<ThreadId, Order>> = Mutex::new(BTreeMap::new());
/// Every guarded call reads this.
static HAS_ORDER: AtomicBool = AtomicBool::new(false);

/// How much of a thread is to end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// It is somebody else's, and goes on once it has left the supervised code.
    SupervisedCode,
}

/// A thread that is to end, and what it runs now.
pub struct Target<'e> {
    pub thread: Thread<'e>,
    pub frames: Vec<Frame>,
    pub extent: Extent,
}

/// What holds for a condemned thread.
enum Order {
    End {
        extent: Extent,
        reason: Weak,
    },
    /// Its supervised code has called `exit`, and a test accepts that.
    Exit {
        message: String,
        _snare: Snare,
    },
    Abandoned,
}

fn set_order(env: Env<'_>, thread: ThreadId, order: Option<Order>) {
    let mut orders = lock(&ORDERS);
    let before = match order {
        Some(order) => orders.insert(thread, order),
        None => orders.remove(&thread),
    };
    HAS_ORDER.store(!orders.is_empty(), Ordering::Release);
    if let Some(Order::End { mut reason, .. }) = before {
        reason.release(env);
    }
}

/// Whether the current thread is being ended, or has been abandoned.
#[inline]
pub fn is_condemned(env: Env<'_>) -> bool {
    HAS_ORDER.load(Ordering::Acquire) && Thread::current(env).ok().is_none_or(|it| lock(&ORDERS).contains_key(&it.id))
}

pub fn is_abandoned(thread: ThreadId) -> bool {
    matches!(lock(&ORDERS).get(&thread), Some(Order::Abandoned))
}

pub fn on_trap(env: Env<'_>) {
    let Ok(thread) = Thread::current(env) else { return };
    let is_in_supervised_code = || Stack::new(env).frames().map_while(Result::ok).any(|it| is_supervised(env, &it));
    let orders = lock(&ORDERS);
    match orders.get(&thread.id) {
        Some(Order::End { extent, reason }) => {
            let (extent, reason) = (*extent, reason.upgrade(env));
            drop(orders);
            if extent == Extent::Whole || is_in_supervised_code() {
                reason.map(Throwable::of).into_iter().flatten().for_each(|reason| reason.throw());
            }
        }
        Some(Order::Exit { message, .. }) => {
            let message = message.clone();
            drop(orders);
            env.throw_security_exception(&message);
        }
        _ => {}
    }
}

/// Ends what `find` names, round by round, until it names nothing or the rest is abandoned.
///
/// `unblock` wakes threads that wait in the kernel, and returns the sockets to close once they have woken. `quiet_rounds`
/// is how often in a row `find` must name nothing: a pool's worker may be between two tasks.
pub fn end<'e>(
    env: Env<'e>,
    reason: &Throwable<'_>,
    quiet_rounds: u32,
    find: impl Fn() -> Result<Vec<Target<'e>>>,
    unblock: impl Fn() -> Vec<OwnedFd>,
) -> Result<()> {
    let mut ending = Ending { env, condemned: BTreeSet::new(), snare: Snare::new(), sockets: Vec::new() };
    let (start, mut quiet, mut fewest_frames) = (Instant::now(), 0, usize::MAX);
    for (stage, until) in STAGES {
        let (mut round, mut last_round) = (0, LEAST_ROUNDS);
        while round < last_round || start.elapsed() < until {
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
            for target in targets {
                ending.press(&target, stage, reason)?;
                if stage == Stage::Force && round % ROUNDS_BETWEEN_STOPS == 2 && may_stop(&target) {
                    // This fails on a virtual thread, and on one that has just ended.
                    let _ = target.thread.stop(reason);
                }
            }
            if stage >= Stage::Insist {
                ending.sockets.extend(unblock());
            }
            sleep(ROUND);
            round += 1;
        }
    }
    ending.abandon(&find()?);
    Ok(())
}

/// Looks afresh, since a borrowed thread may be back at its own work. A trusted class whose initialiser is cut short
/// could never be used again.
fn may_stop(Target { thread, extent, .. }: &Target<'_>) -> bool {
    let (env, frames) = (thread.env(), thread.frames());
    let trusted: Vec<_> = frames.iter().take_while(|frame| !is_supervised(env, frame)).collect();
    (*extent == Extent::Whole || trusted.len() < frames.len())
        && !trusted.iter().any(|frame| is_initialiser(env, frame))
}

/// The orders, breakpoints and sockets of one [`end`], which go on drop.
struct Ending<'e> {
    env: Env<'e>,
    condemned: BTreeSet<ThreadId>,
    snare: Snare,
    sockets: Vec<OwnedFd>,
}

impl Ending<'_> {
    fn press(&mut self, target: &Target<'_>, stage: Stage, reason: &Throwable<'_>) -> Result<()> {
        let Target { thread, frames, extent } = target;
        if self.condemned.insert(thread.id) {
            set_order(self.env, thread.id, Some(Order::End { extent: *extent, reason: reason.downgrade()? }));
        }
        self.snare.lay(self.env, frames, *extent, stage);
        // This fails on a thread that has just ended.
        let _ = thread.interrupt();
        Ok(())
    }

    fn abandon(&mut self, targets: &[Target<'_>]) {
        for target in targets {
            self.condemned.remove(&target.thread.id);
            set_order(self.env, target.thread.id, Some(Order::Abandoned));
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

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.condemned.iter().for_each(|thread| set_order(self.env, *thread, None));
    }
}

/// Makes the supervised code on the current thread's stack end as if its `exit` had worked, whatever it catches.
pub fn unwind_for_exit(thread: &Thread<'_>, message: &str) {
    let mut snare = Snare::new();
    snare.lay(thread.env(), &thread.frames(), Extent::SupervisedCode, Stage::Insist);
    set_order(thread.env(), thread.id, Some(Order::Exit { message: message.to_owned(), _snare: snare }));
}

/// Lets the thread run supervised code again.
pub fn forget_exit(thread: &Thread<'_>) {
    if matches!(lock(&ORDERS).get(&thread.id), Some(Order::Exit { .. })) {
        set_order(thread.env(), thread.id, None);
    }
}

/// Ares 2 halts the JVM when a test outlives its `@StrictTimeout`. Here that test is ended, and the others go on.
pub fn refuse_halt_by_ares(call: &Call<'_>) -> Outcome {
    let is_ares = |frame: Frame| class_name(call.env, &frame).starts_with("de.tum.cit.ase.ares.api.");
    // `Shutdown.beforeHalt`, `Runtime.halt`, and its caller.
    if is_connected() && call.stack.frame(2)?.is_some_and(is_ares) {
        call.env.throw_security_exception("Ares Time Limit: execution timed out after its @StrictTimeout.");
        return Err(Stop::Thrown);
    }
    Ok(())
}
