//! Keeps the heap from becoming full while tests run in parallel, where the JVM would throw at whoever allocates next.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use ares_jvm::{Env, Result, jdk, vm};
use ares_policy::Size;

use super::accounts::{Account, Holder};
use crate::runs::{RunId, Runs};
use crate::sync::lock;

/// With more of the heap in use, a collection is forced.
const DOUBTFUL_PERCENT: u64 = 90;
/// If that leaves more, the run that keeps most has run out of memory.
const FULL_PERCENT: u64 = 85;
/// Until it is ended, it waits this long at each sample.
const BRAKE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Crowding {
    is_watched: AtomicBool,
    culprits: Mutex<BTreeSet<RunId>>,
    collecting: Mutex<()>,
}

impl Runs {
    /// Begins to watch the heap. Gives a limit that no run reaches, under which one is sampled often enough.
    pub fn share_heap(&self, env: Env<'_>) -> Result<Size> {
        self.budgets.crowding.is_watched.store(true, Ordering::Release);
        Ok(Size(jdk::heap_size_and_use(env)?.0.saturating_mul(2)))
    }

    /// Whether a run has all but filled the heap, and must be ended.
    pub fn is_crowding(&self, run: RunId) -> bool {
        lock(&self.budgets.crowding.culprits).contains(&run)
    }

    /// Says that a run has been ended, and that what it kept is gone.
    pub fn forget_crowding(&self, run: RunId) {
        self.budgets.crowding.forget(run);
    }

    /// The current thread has allocated for supervised code.
    pub(super) fn keep_headroom(&self, env: Env<'_>) -> Result<()> {
        let Crowding { is_watched, culprits, collecting } = &self.budgets.crowding;
        let is_over = |percent| jdk::heap_size_and_use(env).map(|(size, used)| used > size / 100 * percent);
        if !is_watched.load(Ordering::Acquire) || !is_over(DOUBTFUL_PERCENT)? {
            return Ok(());
        }
        // Asking for the heap's size may be sampled itself, so nobody waits for this lock.
        let alone = collecting.try_lock().ok();
        if alone.is_some() && lock(culprits).is_empty() {
            let began = Instant::now();
            vm::collect_garbage()?;
            let least = jdk::heap_size_and_use(env)?.0 / 8;
            let largest = is_over(FULL_PERCENT)?.then(|| self.largest_run(env, began)).flatten();
            lock(culprits).extend(largest.filter(|(bytes, _)| *bytes > least).map(|(_, run)| run));
        }
        drop(alone);
        // The others wait too, since one of them may be filling the heap as well.
        if !lock(culprits).is_empty() {
            sleep(BRAKE);
        }
        Ok(())
    }

    /// The run that keeps most, with its bytes, after a collection that began at that time.
    fn largest_run(&self, env: Env<'_>, began: Instant) -> Option<(u64, RunId)> {
        let weigh = |(holder, account): (&Holder, &mut Account)| {
            account.samples.drop_garbage(env, began);
            if let Holder::Run(run) = holder { Some((account.samples.survivors, *run)) } else { None }
        };
        lock(&self.budgets.memory.all).iter_mut().filter_map(weigh).max()
    }
}

impl Crowding {
    pub(super) fn forget(&self, run: RunId) {
        lock(&self.culprits).remove(&run);
    }
}
