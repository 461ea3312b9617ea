//! Limits the memory that a run or a sandbox keeps alive. It is over its limit if a full collection leaves more.

use std::sync::atomic::Ordering;
use std::thread::sleep;
use std::time::{Duration, Instant};

use ares_jvm::{Env, Object, Result, Stack};
use ares_policy::Size;

use super::accounts::{Account, Holder, Urgency};
use super::samples::{Sample, weight};
use super::{Breach, Limit, Task};
use crate::attribution::CallSite;
use crate::runs::{Outcome, RunId, Runs};
use crate::sandboxes::SandboxId;
use crate::sync::lock;
use crate::watch::Condition;

/// Until it is ended, a thread that is over a limit takes this long to allocate as much again.
const BRAKE: Duration = Duration::from_secs(5);
const LONGEST_BRAKE: Duration = Duration::from_millis(200);

/// A sandbox that still keeps too much after so many stops in a row may not run until it keeps less.
const STOPS_BEFORE_BAR: u32 = 3;

/// What a sandbox keeps.
pub struct Kept {
    pub bytes: u64,
    pub is_barred: bool,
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
        holders.try_for_each(|holder| {
            self.book(env, holder, Sample { object: object.downgrade()?, bytes, allocator, taken: Instant::now() })
        })?;
        self.keep_headroom(env)
    }

    fn book(&self, env: Env<'_>, holder: Holder, sample: Sample) -> Result<()> {
        let (memory, bytes) = (&self.budgets.memory, sample.bytes);
        match memory.add(env, holder, sample) {
            Urgency::None => {}
            Urgency::Soon => self.budgets.hand_to_warden(Task::Judge(holder)),
            Urgency::Now => self.judge(env, holder)?,
        }
        let limit = memory.with(holder, |account| account.is_over.then_some(account.limit)).flatten();
        if let Some(limit) = limit.filter(|_| self.agent.enforces() || holder.is_run()) {
            sleep(BRAKE.mul_f64((bytes as f64 / limit.0 as f64).min(1.0)).min(LONGEST_BRAKE));
        }
        Ok(())
    }

    /// Leaves no doubt whether a run keeps too much.
    pub(super) fn settle_memory(&self, env: Env<'_>, run: RunId) -> Result<()> {
        self.judge(env, Holder::Run(run))
    }

    pub(super) fn judge(&self, env: Env<'_>, holder: Holder) -> Result<()> {
        let memory = &self.budgets.memory;
        let excused = if let Holder::Sandbox(sandbox) = holder { self.kept_by_ending_runs(env, sandbox)? } else { 0 };
        let declare = |account: &mut Account| {
            account.is_over = account.samples.survivors.saturating_sub(excused) > account.limit.0;
            account.samples.main_allocator().filter(|_| account.is_over).map(|allocator| (account.limit, allocator))
        };
        let is_collected = memory.collect_if(env, holder, |account| account.may_be_over())?;
        let over = memory.with(holder, |it| (is_collected && !it.is_over).then(|| declare(it))).flatten().flatten();
        let Some((limit, allocator)) = over else { return Ok(()) };
        let (limit, place): (_, CallSite) = (Limit::Memory(limit), self.attribution.owners.maker(allocator).call_site);
        match holder {
            Holder::Run(run) => self.overrun(run, limit, place),
            Holder::Sandbox(sandbox) => self.budgets.hand_to_warden(Task::Stop(Breach {
                sandbox,
                limit,
                place,
                is_enforced: self.agent.enforces(),
            })),
        }
        Ok(())
    }

    /// A run that is over its own limit ends alone, and is no reason to stop its whole sandbox.
    fn kept_by_ending_runs(&self, env: Env<'_>, sandbox: SandboxId) -> Result<u64> {
        let memory = &self.budgets.memory;
        let is_its = |account: &Account| {
            account.samples.main_allocator().is_some_and(|it| self.attribution.owners.maker(it).sandbox == sandbox)
        };
        let mut bytes = 0;
        for run in memory.runs() {
            if memory.with(run, |account| is_its(account)) == Some(true) {
                self.judge(env, run)?;
                bytes += memory.with(run, |it| if it.is_over { it.samples.bytes } else { 0 }).unwrap_or(0);
            }
        }
        Ok(bytes)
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
