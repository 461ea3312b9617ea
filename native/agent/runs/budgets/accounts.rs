//! What each run and sandbox with a limit on memory has allocated, and when that is worth a forced collection.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use ares_jvm::{Env, Result, has_flag, jdk, vm};
use ares_policy::Size;

use super::samples::{Sample, Samples};
use crate::runs::RunId;
use crate::sandboxes::SandboxId;
use crate::sync::lock;

/// A limit's worth of memory is about this many samples, so the standard error there is 1 in its square root.
const SAMPLES_IN_LIMIT: u64 = 256;
const SHORTEST_INTERVAL: u64 = 1 << 12;
const LONGEST_INTERVAL: u64 = 1 << 20;

/// A collection that we force is followed by this many times its length without one, unless there is cause.
const REST: u32 = 100;
/// A sandbox's rest doubles with each that shows only garbage, up to so many times. A host notices the pauses.
const MOST_DOUBLINGS: u32 = 8;
/// The rest between concurrent collections, where much is unchecked.
const SHORT_REST: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Run(RunId),
    Sandbox(SandboxId),
}

impl Holder {
    pub fn is_run(&self) -> bool {
        matches!(self, Self::Run(_))
    }
}

/// When a collection has to tell whether an account is over its limit.
pub enum Urgency {
    None,
    /// The allocating thread need not wait for it.
    Soon,
    Now,
}

#[derive(Default)]
pub struct Accounts {
    pub all: Mutex<BTreeMap<Holder, Account>>,
    /// The mean number of bytes between two samples.
    pub interval: AtomicU64,
    /// The lowest of the sandboxes' limits, or 0 if the policy has none.
    pub least_of_sandboxes: AtomicU64,
    pub has_runs: AtomicBool,
    /// Held while a collection is forced. Whoever needs one too waits for that.
    collecting: Mutex<()>,
    is_collector_concurrent: OnceLock<bool>,
}

pub struct Account {
    pub limit: Size,
    pub samples: Samples,
    /// Whether its code is being ended.
    pub is_over: bool,
    pub vain_stops: u32,
    /// When the last forced collection ended, and how long it took.
    collected: (Instant, Duration),
    false_alarms: u32,
    is_collection_asked_for: bool,
}

impl Account {
    pub fn new(limit: Size) -> Self {
        let (samples, is_over, vain_stops, false_alarms, is_collection_asked_for) = Default::default();
        let collected = (Instant::now(), Duration::ZERO);
        Self { limit, samples, is_over, vain_stops, collected, false_alarms, is_collection_asked_for }
    }

    pub fn is_rested(&self) -> bool {
        self.has_rested(REST << self.false_alarms)
    }

    fn has_rested(&self, lengths: u32) -> bool {
        self.collected.0.elapsed() >= self.collected.1 * lengths
    }

    pub fn may_be_over(&self) -> bool {
        !self.is_over && self.samples.bytes > self.limit.0
    }

    /// ZGC and Shenandoah may not look at a sample before the heap is full. `heap` is their size and use.
    fn urgency(&mut self, newest: u64, heap: Option<(u64, u64)>) -> Urgency {
        let has_cause = self.samples.survivors.max(newest) > self.limit.0;
        let unchecked = self.samples.bytes - self.samples.survivors;
        match heap {
            None if has_cause || self.is_rested() => Urgency::Now,
            Some((size, used)) if has_cause || unchecked > size.saturating_sub(used) => Urgency::Now,
            Some((size, _)) if self.is_rested() || (unchecked > size / 16 && self.has_rested(SHORT_REST)) => {
                if std::mem::replace(&mut self.is_collection_asked_for, true) {
                    Urgency::None
                } else {
                    Urgency::Soon
                }
            }
            _ => Urgency::None,
        }
    }
}

impl Accounts {
    pub fn open(&self, run: RunId, limit: Size) -> Result<()> {
        self.has_runs.store(true, Ordering::Release);
        lock(&self.all).insert(Holder::Run(run), Account::new(limit));
        self.fit_interval()
    }

    pub fn close(&self, run: RunId) -> Result<()> {
        let closed = self.has_runs.load(Ordering::Acquire).then(|| lock(&self.all).remove(&Holder::Run(run)));
        closed.flatten().map_or(Ok(()), |_| self.fit_interval())
    }

    pub fn runs(&self) -> Vec<Holder> {
        lock(&self.all).keys().copied().filter(Holder::is_run).collect()
    }

    pub fn refill(&self, run: RunId) {
        self.with(Holder::Run(run), |account| *account = Account::new(account.limit));
    }

    pub fn fit_interval(&self) -> Result<()> {
        let all = lock(&self.all);
        let of_runs = all.iter().filter(|(holder, _)| holder.is_run()).map(|(_, account)| account.limit.0);
        let least = of_runs.chain([self.least_of_sandboxes.load(Ordering::Acquire)]).filter(|it| *it > 0).min();
        let interval = (least.unwrap_or(u64::MAX) / SAMPLES_IN_LIMIT).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        self.interval.store(interval, Ordering::Release);
        vm::sample_allocations(interval)
    }

    pub fn with<T>(&self, holder: Holder, work: impl FnOnce(&mut Account) -> T) -> Option<T> {
        lock(&self.all).get_mut(&holder).map(work)
    }

    fn is_collector_concurrent(&self) -> bool {
        *self.is_collector_concurrent.get_or_init(|| has_flag(c"UseZGC") || has_flag(c"UseShenandoahGC"))
    }

    pub fn add(&self, env: Env<'_>, holder: Holder, sample: Sample) -> Urgency {
        let newest = sample.bytes;
        self.catch_up(env, holder);
        let add = |account: &mut Account| {
            account.samples.add(sample);
            account.may_be_over()
        };
        if self.with(holder, add) != Some(true) {
            return Urgency::None;
        }
        let heap = self.is_collector_concurrent().then(|| jdk::heap_size_and_use(env).ok()).flatten();
        self.with(holder, |account| account.urgency(newest, heap)).unwrap_or(Urgency::None)
    }

    /// Takes account of the JVM's own collections.
    pub fn catch_up(&self, env: Env<'_>, holder: Holder) {
        let is_concurrent = self.is_collector_concurrent();
        let needs_canary = |Account { samples, .. }: &mut Account| {
            if let Some((_, made)) = samples.canary.take_if(|(canary, _)| canary.is_gone(env)) {
                samples.drop_garbage(env, if is_concurrent { made } else { Instant::now() });
            }
            samples.canary.is_none()
        };
        if self.with(holder, needs_canary) == Some(true) {
            // It may be sampled itself, so no lock is held.
            let canary = jdk::new_object(env).and_then(|canary| canary.downgrade()).ok();
            self.with(holder, |account| account.samples.canary = canary.zip(Some(Instant::now())));
        }
    }

    /// Forces a collection if `is_due` still holds once no other is going on, and says whether it has.
    pub fn collect_if(&self, env: Env<'_>, holder: Holder, is_due: impl FnOnce(&mut Account) -> bool) -> Result<bool> {
        let (_alone, start) = (lock(&self.collecting), Instant::now());
        let begin = |account: &mut Account| {
            account.is_collection_asked_for = is_due(account);
            account.is_collection_asked_for
        };
        if self.with(holder, begin) != Some(true) {
            return Ok(false);
        }
        let collected = vm::collect_garbage();
        self.with(holder, |account| {
            account.samples.drop_garbage(env, start);
            let is_false_alarm = !holder.is_run() && account.samples.survivors < account.limit.0 / 2;
            account.false_alarms = if is_false_alarm { (account.false_alarms + 1).min(MOST_DOUBLINGS) } else { 0 };
            (account.collected, account.is_collection_asked_for) = ((Instant::now(), start.elapsed()), false);
        });
        collected.map(|()| true)
    }
}
