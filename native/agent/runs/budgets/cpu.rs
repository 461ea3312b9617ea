//! Counts the processor time of runs.
//!
//! The warden reads each platform thread's clock some fifty times within a limit, and so does a thread when it ends. What
//! the clock has gained goes to the run that the thread works for at that moment.

use std::collections::BTreeMap;
use std::iter;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use ares_jvm::vm::{self, Event};
use ares_jvm::{Env, Result, Thread, ThreadId};
use rustc_hash::FxHashMap;

use super::Limit;
use crate::attribution::CallSite;
use crate::runs::calls::is_fork_join_worker;
use crate::runs::{RunId, Runs};
use crate::sync::lock;

const READINGS_IN_LIMIT: u32 = 50;
const SHORTEST_PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Meter {
    runs: Mutex<BTreeMap<RunId, Usage>>,
    /// What each thread's clock said last, and when.
    clocks: Mutex<FxHashMap<ThreadId, (Duration, Instant)>>,
    hears_of_ends: OnceLock<Result<()>>,
}

struct Usage {
    limit: Duration,
    used: Duration,
    since: Instant,
    /// Where its threads were seen in the second half of its time, and how often.
    places: FxHashMap<CallSite, u32>,
}

impl Usage {
    fn new(limit: Duration) -> Self {
        Self { limit, used: Duration::ZERO, since: Instant::now(), places: FxHashMap::default() }
    }
}

fn pause_for(limit: Duration) -> Duration {
    (limit / READINGS_IN_LIMIT).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
}

impl Meter {
    /// Gives the pause between readings that the run needs.
    pub(super) fn open(&self, run: RunId, limit: Duration) -> Result<Duration> {
        (*self.hears_of_ends.get_or_init(|| vm::enable(Event::ThreadEnd)))?;
        lock(&self.runs).insert(run, Usage::new(limit));
        Ok(pause_for(limit))
    }

    pub(super) fn close(&self, run: RunId) {
        lock(&self.runs).remove(&run);
    }

    pub(super) fn refill(&self, run: RunId) {
        lock(&self.runs).entry(run).and_modify(|usage| *usage = Usage::new(usage.limit));
    }

    pub(super) fn pause(&self) -> Option<Duration> {
        lock(&self.runs).values().map(|usage| pause_for(usage.limit)).min()
    }

    /// What the thread's clock has gained since the last reading.
    fn gain(&self, thread: &Thread<'_>) -> Option<Duration> {
        let (clock, now) = (thread.cpu_time().ok()?, Instant::now());
        let before = lock(&self.clocks).insert(thread.id, (clock, now));
        Some(before.map_or(clock, |(before, then)| clock.saturating_sub(before).min(now - then)))
            .filter(|it| !it.is_zero())
    }
}

impl Runs {
    /// What a run may still use.
    pub(in crate::runs) fn cpu_left(&self, run: RunId) -> Option<Duration> {
        lock(&self.budgets.cpu.runs).get(&run).map(|usage| usage.limit.saturating_sub(usage.used))
    }

    pub(super) fn read_clocks(&self, env: Env<'_>) {
        if lock(&self.budgets.cpu.runs).is_empty() {
            return;
        }
        // Looking at a running thread's stack waits until that gets a processor, so a round looks at one for each run.
        let mut seen = Vec::new();
        Thread::all(env).into_iter().flatten().for_each(|thread| self.charge(thread, &mut seen));
    }

    pub fn on_thread_end(&self, env: Env<'_>) -> Result<()> {
        let thread = Thread::current(env)?;
        let id = thread.id;
        if !lock(&self.budgets.cpu.runs).is_empty() {
            self.charge(thread, &mut Vec::new());
        }
        lock(&self.budgets.cpu.clocks).remove(&id);
        Ok(())
    }

    fn charge(&self, thread: Thread<'_>, seen: &mut Vec<RunId>) {
        let Some(gain) = self.budgets.cpu.gain(&thread) else { return };
        let thread = thread.mounted().unwrap_or(thread);
        let around = |run: &RunId| self.run(*run)?.call()?.around();
        for run in iter::successors(self.payer(&thread), around) {
            let add = |usage: &mut Usage| {
                let was_within = usage.used <= usage.limit;
                usage.used += gain.min(usage.since.elapsed());
                (was_within && usage.used > usage.limit / 2).then_some((usage.limit, usage.used > usage.limit))
            };
            let Some((limit, is_over)) = lock(&self.budgets.cpu.runs).get_mut(&run).and_then(add) else { continue };
            let place = (!seen.contains(&run)).then(|| self.place_of(&thread)).flatten();
            seen.extend(place.is_some().then_some(run));
            let note = |usage: &mut Usage| {
                place.into_iter().for_each(|place| *usage.places.entry(place).or_default() += 1);
                usage.places.iter().max_by_key(|(_, count)| **count).map(|(place, _)| place.clone())
            };
            let busiest = lock(&self.budgets.cpu.runs).get_mut(&run).and_then(note);
            if is_over {
                self.overrun(run, Limit::Cpu(limit), busiest.unwrap_or_else(CallSite::unknown));
            }
        }
    }

    /// A `ForkJoinTask` of the sandbox's own class does not say for which run it is, so it counts only if there is just one.
    fn payer(&self, thread: &Thread<'_>) -> Option<RunId> {
        if let Some(member) = self.member(thread).filter(|member| self.run(member.run).is_some()) {
            return Some(member.run);
        }
        let frames = is_fork_join_worker(thread).then(|| thread.frames())?;
        let sandbox = self.attribution.innermost_sandbox(thread.env(), &frames)?;
        lock(&self.tree).only_work_in(sandbox)
    }
}
