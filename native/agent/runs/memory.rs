//! Limits the memory that a run's supervised code keeps alive.
//!
//! The JVM reports one allocation in so many bytes. Each such sample stands for those bytes for as long as its object
//! lives. A run is over its limit if the samples that survive a full collection add up to more.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};

use ares_jvm::{Env, Object, Result, Stack, Thread, Weak, jdk, vm};
use ares_policy::Size;

use super::{RunId, Runs};
use crate::attribution::Owner;
use crate::sync::lock;

/// A limit's worth of memory is about this many samples, so the standard error there is 1 in its square root.
const SAMPLES_IN_LIMIT: u64 = 256;
/// A collection that we force is followed by this many times its length without one, unless the JVM's own show cause.
const REST: u32 = 100;
/// A thread that goes on allocating in a run that is over its limit pauses this long at each sample, until it is ended.
const BRAKE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Budgets(Mutex<BTreeMap<RunId, Budget>>);

struct Budget {
    limit: Size,
    samples: Vec<Sample>,
    /// What the samples stand for. Those since the last collection may be garbage.
    bytes: u64,
    /// The part of that which has survived a collection.
    survivors: u64,
    /// An object that nothing refers to, and so is gone after any collection.
    canary: Option<Weak>,
    rests_until: Instant,
    /// Why the run must end, once it must.
    verdict: Option<String>,
}

struct Sample {
    object: Weak,
    bytes: u64,
    allocator: Owner,
}

impl Budget {
    fn new(limit: Size) -> Self {
        Self {
            limit,
            samples: Vec::new(),
            bytes: 0,
            survivors: 0,
            canary: None,
            rests_until: Instant::now(),
            verdict: None,
        }
    }

    fn drop_garbage(&mut self, env: Env<'_>) {
        self.samples.retain(|it| !it.object.is_gone(env));
        self.bytes = self.samples.iter().map(|sample| sample.bytes).sum();
        self.survivors = self.bytes;
    }

    /// Says whether only a full collection can tell if the run is over its limit, and it is time for one.
    fn add(&mut self, env: Env<'_>, sample: Sample) -> bool {
        if self.canary.as_ref().is_none_or(|canary| canary.upgrade(env).is_none()) {
            self.drop_garbage(env);
            self.canary = jdk::new_object(env).and_then(|canary| canary.downgrade()).ok();
        }
        self.bytes += sample.bytes;
        let is_certain = self.survivors.max(sample.bytes) > self.limit.0;
        self.samples.push(sample);
        self.bytes > self.limit.0 && (is_certain || Instant::now() >= self.rests_until)
    }

    /// The place that allocated most of what is alive.
    fn main_allocator(&self) -> Option<Owner> {
        let mut shares = HashMap::<Owner, u64>::new();
        self.samples.iter().for_each(|sample| *shares.entry(sample.allocator).or_default() += sample.bytes);
        shares.into_iter().max_by_key(|(_, bytes)| *bytes).map(|(allocator, _)| allocator)
    }
}

/// The mean number of bytes between two samples.
fn interval(budgets: &BTreeMap<RunId, Budget>) -> Option<u64> {
    budgets.values().map(|budget| (budget.limit.0 / SAMPLES_IN_LIMIT).clamp(1 << 12, 1 << 24)).min()
}

/// The bytes that a sampled object stands for. The larger it is, the likelier it was to be sampled.
fn weight(size: u64, interval: u64) -> u64 {
    (size as f64 / -(-(size as f64) / interval as f64).exp_m1()) as u64
}

impl Budgets {
    pub(super) fn open(&self, run: RunId, limit: Size) -> Result<()> {
        let Some(_) = limit.limit() else { return Ok(()) };
        let mut budgets = lock(&self.0);
        budgets.insert(run, Budget::new(limit));
        vm::sample_allocations(interval(&budgets))
    }

    pub(super) fn close(&self, env: Env<'_>, run: RunId) -> Result<()> {
        let mut budgets = lock(&self.0);
        let Some(budget) = budgets.remove(&run) else { return Ok(()) };
        drop((budget, env));
        vm::sample_allocations(interval(&budgets))
    }

    /// After a run's work has been ended, what comes next in it starts from nothing.
    pub(super) fn refill(&self, env: Env<'_>, run: RunId) {
        if let Some(budget) = lock(&self.0).get_mut(&run) {
            *budget = Budget::new(budget.limit);
        }
    }

    fn with<T>(&self, run: RunId, work: impl FnOnce(&mut Budget) -> T) -> Option<T> {
        lock(&self.0).get_mut(&run).map(work)
    }
}

impl Runs {
    /// The JVM has sampled an object that the current thread has just allocated.
    pub fn on_allocation(&self, object: &Object<'_>, size: u64) -> Result<()> {
        let (env, run) = (object.env(), self.account(object.env()));
        let Some(is_over) = self.memory.with(run, |budget| budget.verdict.is_some()) else { return Ok(()) };
        let Some(maker) = self.attribution.callers(&Stack::new(env)).maker()? else { return Ok(()) };
        if is_over {
            sleep(BRAKE);
            return Ok(());
        }
        let bytes = weight(size, interval(&lock(&self.memory.0)).unwrap_or(1));
        let mut sample =
            Some(Sample { object: object.downgrade()?, bytes, allocator: self.attribution.owners.for_maker(maker) });
        let is_due = self.memory.with(run, |budget| sample.take().is_some_and(|sample| budget.add(env, sample)));
        if is_due == Some(true) { self.collect_and_judge(env, run) } else { Ok(()) }
    }

    /// Why a run that `thread` works for must end, if it keeps too much. With `is_final`, no doubt is left open.
    pub fn memory_verdict(&self, thread: &Thread<'_>, is_final: bool) -> Result<Option<String>> {
        let Some(run) = self.concerned(thread).pop() else { return Ok(None) };
        if is_final && self.memory.with(run, |it| it.verdict.is_none() && it.bytes > it.limit.0) == Some(true) {
            self.collect_and_judge(thread.env(), run)?;
        }
        Ok(self.memory.with(run, |budget| budget.verdict.clone()).flatten())
    }

    fn collect_and_judge(&self, env: Env<'_>, run: RunId) -> Result<()> {
        let start = Instant::now();
        vm::collect_garbage()?;
        self.memory.with(run, |budget| {
            budget.drop_garbage(env);
            budget.rests_until = Instant::now() + start.elapsed() * REST;
            budget.verdict = budget.main_allocator().filter(|_| budget.bytes > budget.limit.0).map(|allocator| {
                let place = self.attribution.owners.maker(allocator).call_site.place();
                format!("Ares Memory Limit: execution kept more than {} alive. ({place})", budget.limit)
            });
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::weight;

    #[test]
    fn a_small_object_stands_for_the_interval_and_a_huge_one_for_itself() {
        assert!((1_000_000..1_000_020).contains(&weight(16, 1_000_000)));
        assert_eq!(weight(1 << 30, 1_000_000), 1 << 30);
    }
}
