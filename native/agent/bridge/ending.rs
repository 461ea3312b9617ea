//! Ends threads that do not want to end.
//!
//! No handler can keep an exception that is thrown at a loop's backward jump from leaving that loop, so breakpoints
//! there end even a loop that catches `Throwable`. They come first, with an interrupt, since they leave locks and the
//! JDK's state intact. `StopThread` strikes anywhere, and is for what they do not reach.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::bytecode::{Instruction, instructions};
use super::traps::{Purpose, Traps};
use super::{class_name, is_connected, is_supervised};
use crate::attribution::Role;
use crate::hooks::{Call, Outcome, Stop};
use crate::jvmti::{Env, Frame, Method, Result, Stack, Thread, ThreadId, Throwable, Weak};
use crate::log;
use crate::state::lock;

const FORCE_AFTER: Duration = Duration::from_millis(150);
const ABANDON_AFTER: Duration = Duration::from_millis(600);
const ROUND: Duration = Duration::from_millis(5);
/// A busy machine makes rounds long, so each stage also lasts at least this many.
const LEAST_ROUNDS: u32 = 16;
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
        _traps: Traps,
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
        Some(Order::End { extent, reason }) if *extent == Extent::Whole || is_in_supervised_code() => {
            reason.upgrade(env).map(Throwable::of).into_iter().flatten().for_each(|reason| reason.throw());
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
/// `unblock` is called in each round of force, to wake threads that wait in the kernel.
pub fn end<'e>(
    env: Env<'e>,
    reason: &Throwable<'_>,
    find: impl Fn() -> Result<Vec<Target<'e>>>,
    unblock: impl Fn(),
) -> Result<()> {
    let mut ending = Ending { env, condemned: BTreeSet::new(), snare: Snare::new() };
    let (start, mut rounds, mut forced_rounds) = (Instant::now(), 0, 0);
    loop {
        let targets = find()?;
        ending.condemn(&targets, reason)?;
        if targets.is_empty() {
            return Ok(());
        }
        if start.elapsed() >= ABANDON_AFTER && forced_rounds >= LEAST_ROUNDS {
            ending.abandon(&targets);
            return Ok(());
        }
        let is_forced = start.elapsed() >= FORCE_AFTER && rounds >= LEAST_ROUNDS;
        for Target { thread, frames, extent } in &targets {
            ending.snare.lay(env, frames, *extent, is_forced);
            // Both fail on a thread that has just ended, and the second on a virtual one.
            let _ = thread.interrupt();
            if is_forced
                && forced_rounds % ROUNDS_BETWEEN_STOPS == ROUNDS_BETWEEN_STOPS / 2
                && may_stop(thread, *extent)
            {
                let _ = thread.stop(reason);
            }
        }
        if is_forced {
            unblock();
            forced_rounds += 1;
        }
        rounds += 1;
        drop(targets);
        sleep(ROUND);
    }
}

/// Looks afresh, since a borrowed thread may be back at its own work. A trusted class whose initialiser is cut short
/// could never be used again.
fn may_stop(thread: &Thread<'_>, extent: Extent) -> bool {
    let (env, frames) = (thread.env(), thread.frames());
    let trusted: Vec<_> = frames.iter().take_while(|frame| !is_supervised(env, frame)).collect();
    (extent == Extent::Whole || trusted.len() < frames.len()) && !trusted.iter().any(|frame| is_initialiser(env, frame))
}

fn is_initialiser(env: Env<'_>, frame: &Frame) -> bool {
    Role::of(env, frame.method).is_ok_and(|role| role.is_initialiser)
}

/// The orders and breakpoints of one [`end`], which are taken back on drop.
struct Ending<'e> {
    env: Env<'e>,
    condemned: BTreeSet<ThreadId>,
    snare: Snare,
}

impl Ending<'_> {
    /// Makes the condemned just these.
    fn condemn(&mut self, targets: &[Target<'_>], reason: &Throwable<'_>) -> Result<()> {
        let current: BTreeSet<_> = targets.iter().map(|target| target.thread.id).collect();
        self.condemned.difference(&current).for_each(|thread| set_order(self.env, *thread, None));
        self.condemned.retain(|thread| current.contains(thread));
        for Target { thread, extent, .. } in targets {
            if self.condemned.insert(thread.id) {
                set_order(self.env, thread.id, Some(Order::End { extent: *extent, reason: reason.downgrade()? }));
            }
        }
        Ok(())
    }

    fn abandon(&mut self, targets: &[Target<'_>]) {
        for target in targets {
            self.condemned.remove(&target.thread.id);
            set_order(self.env, target.thread.id, Some(Order::Abandoned));
        }
        let (count, plural) = (targets.len(), if targets.len() == 1 { "" } else { "s" });
        log::warn(format_args!("abandoned {count} thread{plural} that could not be ended, and may do nothing guarded"));
    }
}

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.condemned.iter().for_each(|thread| set_order(self.env, *thread, None));
    }
}

/// Breakpoints in the methods that condemned threads run.
struct Snare {
    traps: Traps,
    /// Each method, and whether its calls have breakpoints too.
    laid: BTreeSet<(Method, bool)>,
}

impl Snare {
    fn new() -> Self {
        Self { traps: Traps::new(Purpose::Ending), laid: BTreeSet::new() }
    }

    /// Without force, trusted code is left to finish what supervised code has asked of it, and `finally` blocks run.
    fn lay(&mut self, env: Env<'_>, frames: &[Frame], extent: Extent, is_forced: bool) {
        let outermost = frames.iter().rposition(|frame| is_supervised(env, frame));
        let is_initialising = frames.iter().any(|frame| is_initialiser(env, frame) && !is_supervised(env, frame));
        frames.iter().filter(|frame| is_supervised(env, frame)).for_each(|frame| self.lay_in(frame.method, is_forced));
        if is_initialising || !(is_forced || outermost.is_none()) {
            return;
        }
        let end = if extent == Extent::Whole { frames.len() } else { outermost.unwrap_or(0) };
        let mut seen = BTreeSet::new();
        for frame in
            frames.iter().take(end).rev().filter(|frame| seen.insert(frame.method) && !is_supervised(env, frame))
        {
            let class = class_name(env, frame);
            // A lock whose waiter is thrown out, there or further in, may be of no use afterwards.
            if class.starts_with("java.util.concurrent.locks.") && !is_forced {
                break;
            }
            if !class.starts_with("jdk.internal.") && !class.starts_with("java.lang.VirtualThread") {
                self.lay_in(frame.method, false);
            }
        }
    }

    fn lay_in(&mut self, method: Method, at_calls: bool) {
        // A native method has no code.
        if let Some(code) = self.laid.insert((method, at_calls)).then(|| method.bytecodes().ok()).flatten() {
            let is_chosen = |instruction: &Instruction| instruction.closes_loop || (at_calls && instruction.is_call());
            self.traps.set(method, instructions(&code).filter(is_chosen).map(|instruction| instruction.location));
        }
    }
}

/// Makes the supervised code on the current thread's stack end as if its `exit` had worked, whatever it catches.
pub fn unwind_for_exit(thread: &Thread<'_>, message: &str) {
    let (env, mut snare) = (thread.env(), Snare::new());
    thread.frames().iter().filter(|frame| is_supervised(env, frame)).for_each(|frame| snare.lay_in(frame.method, true));
    set_order(env, thread.id, Some(Order::Exit { message: message.to_owned(), _traps: snare.traps }));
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
