//! An order to end belongs to a run or a sandbox. Each thread that it concerns gets a summons.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use ares_jvm::{Env, Frame, Kept, Result, Thread, ThreadId, Throwable, Weak};

use super::Threads;
use crate::sandboxes::SandboxId;
use crate::sync::lock;

/// What code is thrown out with where no error of the shim's will do.
pub const CANCELLATION: &str = "java/util/concurrent/CancellationException";

pub struct Order {
    /// Whose code is to end. For a test, that is all supervised code.
    pub sandbox: Option<SandboxId>,
    pub reason: Reason,
    /// Where its code was first found.
    pub found_at: OnceLock<Frame>,
    since: Instant,
    is_closed: AtomicBool,
}

pub enum Reason {
    /// What the Java side wants thrown.
    Thrown(Kept),
    /// Supervised code has called `exit`, and is to end as if that had worked. No `finally` block runs.
    Exit(Kept),
}

/// How long an order waits before it does what could disturb.
pub struct Patience {
    /// For supervised code's `finally` blocks, `close` methods and initialisers.
    pub cleanup: Duration,
    /// For a wait within trusted code, and for another sandbox's code.
    pub wait: Duration,
    /// For trusted code that computes, or waits in a `finally` block.
    pub work: Duration,
}

/// A test has its result within a second. A host must stay whole.
const OF_TESTS: Patience = Patience {
    cleanup: Duration::from_millis(250),
    wait: Duration::from_millis(300),
    work: Duration::from_millis(400),
};
const OF_HOSTS: Patience =
    Patience { cleanup: Duration::from_secs(5), wait: Duration::from_secs(1), work: Duration::from_secs(5) };

impl Order {
    pub fn new(sandbox: Option<SandboxId>, reason: Reason) -> Arc<Self> {
        Arc::new(Self {
            sandbox,
            reason,
            found_at: OnceLock::new(),
            since: Instant::now(),
            is_closed: AtomicBool::new(false),
        })
    }

    pub fn age(&self) -> Duration {
        self.since.elapsed()
    }

    pub fn patience(&self) -> &'static Patience {
        if self.sandbox.is_some() { &OF_HOSTS } else { &OF_TESTS }
    }

    /// From now on it holds only for what is running already.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Release);
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Acquire)
    }
}

/// How much of a thread is to end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// A call, at whose end the thread dismisses the summons itself.
    Call,
    /// It is somebody else's, and goes on once it has left the supervised code.
    SupervisedCode,
    /// The same, for a thread whose own code knows nothing of runs and must go on undisturbed, as an event loop.
    Borrowed,
    /// The same, for no longer than it runs a task of a run that has been ended.
    Task,
}

pub struct Summons {
    pub id: ThreadId,
    pub order: Arc<Order>,
    pub extent: Extent,
    thread: Weak,
    /// The thread's processor time when it was summoned. A virtual thread has none.
    clock: Option<Duration>,
    progress: Mutex<Progress>,
    /// It changes only while `progress` is held.
    pub(super) is_dismissed: AtomicBool,
}

/// What has been seen of the thread, and done to it. The times are ages of the order.
#[derive(Default)]
pub struct Progress {
    /// Whether a test has given up waiting for it.
    pub is_abandoned: bool,
    /// Whether its interrupt, if it has one, is the agent's.
    pub is_interrupted: bool,
    /// Whether the wait that it was woken from is to throw.
    pub is_woken_to_end: bool,
    /// The lock or future at which it was first woken, and when.
    pub blocker: Option<(Kept, Duration)>,
    /// Whether it has stayed there, and is to be taken out of that queue.
    pub is_evicted: bool,
    /// Another sandbox whose code it has stayed in.
    pub other_sandbox: Option<SandboxId>,
    /// Whether it has waited for a monitor, which may have been that of a method.
    pub was_blocked: bool,
    /// Whether the polls have been armed for it.
    pub is_polled: bool,
    pub last_poll: Duration,
    /// When it was first and last seen cleaning up, and how often.
    pub cleanup: Option<(Duration, Duration, u32)>,
    /// Since when it has been in code that is known to run away.
    pub running_away: Option<Duration>,
    pub last_throw: Option<Duration>,
}

impl Progress {
    pub fn take_interrupt_back(&mut self, thread: &Thread<'_>) {
        if std::mem::take(&mut self.is_interrupted) {
            thread.clear_interrupt();
        }
        (self.is_woken_to_end, self.is_evicted) = (false, false);
    }
}

impl Summons {
    pub(super) fn new(thread: &Thread<'_>, order: Arc<Order>, extent: Extent) -> Result<Self> {
        Ok(Self {
            id: thread.id,
            order,
            extent,
            thread: thread.downgrade()?,
            clock: thread.cpu_time().ok(),
            progress: Mutex::default(),
            is_dismissed: AtomicBool::new(false),
        })
    }

    pub fn thread<'e>(&self, env: Env<'e>) -> Option<Thread<'e>> {
        Thread::of(self.thread.upgrade(env)?).ok()
    }

    pub fn progress(&self) -> MutexGuard<'_, Progress> {
        lock(&self.progress)
    }

    /// How long the thread has worked since. On a busy machine that is far less than the order's age.
    pub fn work_of(&self, thread: &Thread<'_>) -> Duration {
        self.clock.zip(thread.cpu_time().ok()).map_or_else(|| self.order.age(), |(then, now)| now.saturating_sub(then))
    }

    pub fn is_dismissed(&self) -> bool {
        self.is_dismissed.load(Ordering::Acquire)
    }

    /// Whether it is over once the thread has left the supervised code.
    pub fn is_on_loan(&self) -> bool {
        matches!(self.extent, Extent::SupervisedCode | Extent::Borrowed | Extent::Task)
    }

    /// What the thread is to throw. An event loop survives an ordinary exception.
    pub fn throwable<'e>(&self, env: Env<'e>, threads: &Threads) -> Result<Throwable<'e>> {
        match &self.order.reason {
            Reason::Exit(reason) => Throwable::of(reason.get(env)?),
            Reason::Thrown(reason) => (self.extent == Extent::Borrowed)
                .then(|| threads.cancellation(env, self.id, "ares ended the supervised code on this thread").ok())
                .flatten()
                .map_or_else(|| Throwable::of(reason.get(env)?), Ok),
        }
    }
}
