//! Limits the memory that a run or a sandbox keeps alive. It is over its limit if a full collection leaves more.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::thread::sleep;
use std::time::{Duration, Instant};

use ares_jvm::{Env, Object, Result, Stack, has_flag, jdk, vm};
use ares_policy::Size;

use super::samples::{Sample, Samples, new_canary, weight};
use super::{Breach, Limit};
use crate::attribution::CallSite;
use crate::runs::{Outcome, RunId, Runs};
use crate::sandboxes::SandboxId;
use crate::sync::lock;
use crate::watch::Condition;

/// A limit's worth of memory is about this many samples, so the standard error there is 1 in its square root.
const SAMPLES_IN_LIMIT: u64 = 256;
const SHORTEST_INTERVAL: u64 = 1 << 12;
const LONGEST_INTERVAL: u64 = 1 << 20;

/// A collection that we force is followed by this many times its length without one, unless the JVM's own show cause.
const REST: u32 = 100;
/// A sandbox's rest doubles with each that shows only garbage, up to so many times. A host notices the pauses.
const MOST_DOUBLINGS: u32 = 8;

/// Until it is ended, a thread that is over a limit takes this long to allocate as much again.
const BRAKE: Duration = Duration::from_secs(5);
const LONGEST_BRAKE: Duration = Duration::from_millis(200);

/// A sandbox that still keeps too much after so many stops in a row may not run until it keeps less.
const STOPS_BEFORE_BAR: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    Run(RunId),
    Sandbox(SandboxId),
}

#[derive(Default)]
pub struct Accounts {
    all: Mutex<BTreeMap<Holder, Account>>,
    /// The mean number of bytes between two samples.
    interval: AtomicU64,
    /// The lowest of the sandboxes' limits, or 0 if the policy has none.
    least_of_sandboxes: AtomicU64,
    has_runs: AtomicBool,
    /// Held while a collection is forced. Whoever needs one too waits for that.
    collecting: Mutex<()>,
    is_collector_concurrent: OnceLock<bool>,
}

struct Account {
    limit: Size,
    samples: Samples,
    rests_until: Instant,
    false_alarms: u32,
    /// Whether its code is being ended.
    is_over: bool,
    vain_stops: u32,
}

/// What a sandbox keeps.
pub struct Kept {
    pub bytes: u64,
    pub is_barred: bool,
}

impl Account {
    fn new(limit: Size) -> Self {
        Self {
            limit,
            samples: Samples::default(),
            rests_until: Instant::now(),
            false_alarms: 0,
            is_over: false,
            vain_stops: 0,
        }
    }

    fn is_rested(&self) -> bool {
        Instant::now() >= self.rests_until
    }

    fn may_be_over(&self) -> bool {
        !self.is_over && self.samples.bytes > self.limit.0
    }
}

impl Accounts {
    pub(super) fn open(&self, run: RunId, limit: Size) -> Result<()> {
        self.has_runs.store(true, Ordering::Release);
        lock(&self.all).insert(Holder::Run(run), Account::new(limit));
        self.fit_interval()
    }

    pub(super) fn close(&self, run: RunId) -> Result<()> {
        let closed = self.has_runs.load(Ordering::Acquire).then(|| lock(&self.all).remove(&Holder::Run(run)));
        closed.flatten().map_or(Ok(()), |_| self.fit_interval())
    }

    pub(super) fn refill(&self, run: RunId) {
        self.with(Holder::Run(run), |account| *account = Account::new(account.limit));
    }

    fn fit_interval(&self) -> Result<()> {
        let all = lock(&self.all);
        let of_runs = all.range(..Holder::Sandbox(SandboxId::DEFAULT)).map(|(_, account)| account.limit.0);
        let least = of_runs.chain([self.least_of_sandboxes.load(Ordering::Acquire)]).filter(|it| *it > 0).min();
        let interval = (least.unwrap_or(u64::MAX) / SAMPLES_IN_LIMIT).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        self.interval.store(interval, Ordering::Release);
        vm::sample_allocations(interval)
    }

    fn with<T>(&self, holder: Holder, work: impl FnOnce(&mut Account) -> T) -> Option<T> {
        lock(&self.all).get_mut(&holder).map(work)
    }

    /// Takes account of the JVM's own collections.
    fn catch_up(&self, env: Env<'_>, holder: Holder) {
        if self.with(holder, |account| account.samples.is_outdated(env)) == Some(true) {
            let canary = new_canary(env);
            self.with(holder, |account| account.samples.drop_garbage(env, canary));
        }
    }

    /// Forces a collection if `is_due` still holds once no other is going on, and says whether it has.
    fn collect_if(&self, env: Env<'_>, holder: Holder, is_due: impl FnOnce(&mut Account) -> bool) -> Result<bool> {
        let (alone, start) = (lock(&self.collecting), Instant::now());
        if self.with(holder, is_due) != Some(true) {
            return Ok(false);
        }
        vm::collect_garbage()?;
        self.with(holder, |account| {
            account.samples.drop_garbage(env, None);
            let is_false_alarm = matches!(holder, Holder::Sandbox(_)) && account.samples.bytes < account.limit.0 / 2;
            account.false_alarms = if is_false_alarm { (account.false_alarms + 1).min(MOST_DOUBLINGS) } else { 0 };
            account.rests_until = Instant::now() + start.elapsed() * (REST << account.false_alarms);
        });
        drop(alone);
        self.catch_up(env, holder);
        Ok(true)
    }

    /// ZGC and Shenandoah may not look at a sample before the heap is full. But a collection of theirs is no pause.
    fn is_heap_in_danger(&self, env: Env<'_>, unchecked: u64) -> bool {
        let is_concurrent =
            self.is_collector_concurrent.get_or_init(|| has_flag(c"UseZGC") || has_flag(c"UseShenandoahGC"));
        *is_concurrent && jdk::heap_size_and_use(env).is_ok_and(|(size, used)| used > size / 2 && unchecked > size / 16)
    }
}

impl Runs {
    /// Begins to measure the sandboxes if one of them has the key `memory`. It comes after each reading of the policy.
    pub fn watch_sandboxes(&'static self) -> Result<()> {
        let memory = &self.budgets.memory;
        let least = self.agent.sandboxes.all().iter().filter_map(|it| it.starting_policy.memory).min();
        if memory.least_of_sandboxes.swap(least.map_or(0, |it| it.0), Ordering::AcqRel) == 0 && least.is_none() {
            return Ok(());
        }
        self.start_warden().and_then(|()| memory.fit_interval())
    }

    fn measures_sandboxes(&self) -> bool {
        self.budgets.memory.least_of_sandboxes.load(Ordering::Acquire) > 0
    }

    /// Where tests run, the top level's limit is for each test. None if nothing is measured.
    pub fn memory_limit(&self, sandbox: SandboxId) -> Option<Size> {
        let watch = &self.agent.watch;
        let is_for_tests =
            sandbox == SandboxId::DEFAULT && (watch.holds(Condition::Tests) || watch.holds(Condition::TestRunner));
        let limit =
            || self.agent.sandboxes.with(sandbox, |it| it.starting_policy.memory).flatten().unwrap_or(Size::UNLIMITED);
        (self.measures_sandboxes() && !is_for_tests).then(limit)
    }

    /// The JVM has sampled an object that the current thread has just allocated.
    pub fn on_allocation(&self, object: &Object<'_>, size: u64) -> Result<()> {
        let (env, memory) = (object.env(), &self.budgets.memory);
        let run = memory.has_runs.load(Ordering::Acquire).then(|| Holder::Run(self.account(env)));
        let run = run.filter(|run| memory.with(*run, |_| ()).is_some());
        if run.is_none() && !self.measures_sandboxes() {
            return Ok(());
        }
        let Some(maker) = self.attribution.callers(&Stack::new(env)).maker()? else { return Ok(()) };
        let sandbox = self.memory_limit(maker.sandbox).map(|limit| {
            let holder = Holder::Sandbox(maker.sandbox);
            lock(&memory.all).entry(holder).or_insert_with(|| Account::new(limit)).limit = limit;
            holder
        });
        let (bytes, allocator) =
            (weight(size, memory.interval.load(Ordering::Acquire)), self.attribution.owners.for_maker(maker));
        let mut holders = run.into_iter().chain(sandbox);
        holders.try_for_each(|holder| self.book(env, holder, Sample { object: object.downgrade()?, bytes, allocator }))
    }

    fn book(&self, env: Env<'_>, holder: Holder, sample: Sample) -> Result<()> {
        let (memory, bytes) = (&self.budgets.memory, sample.bytes);
        memory.catch_up(env, holder);
        let add = |account: &mut Account| {
            account.samples.add(sample);
            let is_due = account.samples.survivors.max(bytes) > account.limit.0 || account.is_rested();
            account.may_be_over().then_some((is_due, account.samples.bytes - account.samples.survivors))
        };
        let doubt = memory.with(holder, add).flatten();
        if doubt.is_some_and(|(is_due, unchecked)| is_due || memory.is_heap_in_danger(env, unchecked)) {
            self.judge(env, holder)?;
        }
        let limit = memory.with(holder, |account| account.is_over.then_some(account.limit)).flatten();
        if let Some(limit) = limit.filter(|_| self.agent.enforces() || matches!(holder, Holder::Run(_))) {
            sleep(BRAKE.mul_f64((bytes as f64 / limit.0 as f64).min(1.0)).min(LONGEST_BRAKE));
        }
        Ok(())
    }

    /// Leaves no doubt whether a run keeps too much.
    pub(super) fn settle_memory(&self, env: Env<'_>, run: RunId) -> Result<()> {
        self.judge(env, Holder::Run(run))
    }

    fn judge(&self, env: Env<'_>, holder: Holder) -> Result<()> {
        let memory = &self.budgets.memory;
        let declare = |account: &mut Account| {
            account.is_over = account.samples.survivors > account.limit.0;
            account.samples.main_allocator().filter(|_| account.is_over).map(|allocator| (account.limit, allocator))
        };
        let is_collected = memory.collect_if(env, holder, |account| account.may_be_over())?;
        let over = memory.with(holder, |it| (is_collected && !it.is_over).then(|| declare(it))).flatten().flatten();
        let Some((limit, allocator)) = over else { return Ok(()) };
        let (limit, place): (_, CallSite) = (Limit::Memory(limit), self.attribution.owners.maker(allocator).call_site);
        match holder {
            Holder::Run(run) => self.overrun(run, limit, place),
            Holder::Sandbox(sandbox) => {
                self.budgets.stop_soon(Breach { sandbox, limit, place, is_enforced: self.agent.enforces() })
            }
        }
        Ok(())
    }

    /// Under `mode=audit` a sandbox stays over its limit, and so is recorded once.
    pub(super) fn stop_hoarder(&'static self, env: Env<'_>, breach: &Breach) {
        self.budgets.record(env, breach);
        if !breach.is_enforced {
            return;
        }
        let (memory, holder) = (&self.budgets.memory, Holder::Sandbox(breach.sandbox));
        // If one of these fails, the sandbox's next sample finds it over its limit again.
        let _ = self.stop_unasked(env, breach.sandbox, Outcome::Over(breach.limit));
        let _ = memory.collect_if(env, holder, |_| true);
        let count = |account: &mut Account| {
            account.vain_stops = if account.samples.survivors > account.limit.0 { account.vain_stops + 1 } else { 0 };
            account.is_over = false;
            account.vain_stops
        };
        if memory.with(holder, count) == Some(STOPS_BEFORE_BAR) {
            self.bar(breach.sandbox);
        }
    }

    /// Whether a sandbox that has been barred keeps too much still. The host may have dropped it, or raised its limit.
    pub(in crate::runs) fn is_still_hoarding(&self, env: Env<'_>, sandbox: SandboxId) -> bool {
        let (memory, holder) = (&self.budgets.memory, Holder::Sandbox(sandbox));
        let limit = self.memory_limit(sandbox).unwrap_or(Size::UNLIMITED);
        memory.catch_up(env, holder);
        let _ = memory.collect_if(env, holder, |account| account.is_rested() && account.samples.survivors > limit.0);
        let update = |account: &mut Account| {
            account.vain_stops *= u32::from(account.samples.survivors > limit.0);
            account.vain_stops > 0
        };
        memory.with(holder, update).unwrap_or(false)
    }

    /// None if sandboxes are not measured. With `may_collect` it forces a collection, unless it has done so lately.
    pub fn kept_by(&self, env: Env<'_>, sandbox: SandboxId, may_collect: bool) -> Option<Kept> {
        let (memory, holder) = (&self.budgets.memory, Holder::Sandbox(sandbox));
        self.memory_limit(sandbox)?;
        memory.catch_up(env, holder);
        let is_unsure =
            |it: &mut Account| it.is_rested() && it.samples.bytes > it.samples.survivors + it.samples.survivors / 8;
        let _ = memory.collect_if(env, holder, |account| may_collect && is_unsure(account));
        let bytes = memory.with(holder, |account| account.samples.survivors).unwrap_or(0);
        Some(Kept { bytes, is_barred: self.is_barred(sandbox) })
    }
}
