//! Budgets of time, processor time and memory, and what becomes of a run or sandbox that goes over one.
//!
//! One thread of the agent's, the warden, reads the threads' clocks and stops the sandboxes that keep too much.

mod accounts;
mod cpu;
mod crowding;
mod memory;
mod samples;

use std::collections::VecDeque;
use std::fmt::{self, Display};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use ares_jvm::{Bell, Env, Result, Thread, start_daemon};
use ares_policy::{Policy, Size, TimeLimit};

use super::tree::Run;
use super::{RunId, Runs};
use crate::attribution::CallSite;
use crate::sandboxes::SandboxId;
use crate::sync::lock;

const IDLE_PAUSE: Duration = Duration::from_secs(60);

/// One limit that has been passed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Time(Duration),
    Cpu(Duration),
    Memory(Size),
}

/// As a policy has it.
impl Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time(time) => write!(f, "timeout {}", TimeLimit(*time)),
            Self::Cpu(time) => write!(f, "cpu {}", TimeLimit(*time)),
            Self::Memory(size) => write!(f, "memory {size}"),
        }
    }
}

/// Those of one run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Limits {
    pub time: Option<Duration>,
    pub cpu: Option<Duration>,
    pub memory: Option<Size>,
}

impl Limits {
    /// What a sandbox's policy says of each run. Its `memory` is for all of them together.
    pub fn of_calls(policy: &Policy) -> Self {
        Self {
            time: policy.timeout.and_then(TimeLimit::limit),
            cpu: policy.cpu.and_then(TimeLimit::limit),
            memory: None,
        }
    }

    /// The tighter of each.
    pub fn within(self, other: Self) -> Self {
        fn least<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
            one.into_iter().chain(other).min()
        }
        Self {
            time: least(self.time, other.time),
            cpu: least(self.cpu, other.cpu),
            memory: least(self.memory, other.memory),
        }
    }
}

#[derive(Clone)]
pub struct Breach {
    pub sandbox: SandboxId,
    pub limit: Limit,
    /// The line that used most.
    pub place: CallSite,
    /// False if it is only recorded.
    pub is_enforced: bool,
}

type Recorder = Box<dyn Fn(Env<'_>, &Breach) + Send + Sync>;

#[derive(Default)]
pub struct Budgets {
    memory: accounts::Accounts,
    cpu: cpu::Meter,
    crowding: crowding::Crowding,
    recorder: OnceLock<Recorder>,
    warden: OnceLock<Result<()>>,
    agenda: Mutex<Agenda>,
    bell: Bell,
}

enum Task {
    /// Finds out whether an account is over its limit.
    Judge(accounts::Holder),
    Stop(Breach),
}

#[derive(Default)]
struct Agenda {
    tasks: VecDeque<Task>,
    /// When the warden reads the clocks next, unless no run has a limit on them.
    pause: Option<Duration>,
}

impl Budgets {
    /// Has `recorder` told of each breach.
    pub fn record_with(&self, recorder: Recorder) {
        let _ = self.recorder.set(recorder);
    }

    pub(super) fn record(&self, env: Env<'_>, breach: &Breach) {
        self.recorder.get().inspect(|record| record(env, breach));
    }

    pub(super) fn close(&self, run: RunId) -> Result<()> {
        self.cpu.close(run);
        self.crowding.forget(run);
        self.memory.close(run)
    }

    fn hand_to_warden(&self, task: Task) {
        lock(&self.agenda).tasks.push_back(task);
        self.bell.ring();
    }

    /// Waits until it is time to read the clocks, or gives another task.
    fn next_task(&self) -> Option<Task> {
        let (mut agenda, mut since) = (lock(&self.agenda), None);
        agenda.pause = self.cpu.pause();
        while agenda.tasks.is_empty() {
            let left = agenda.pause.map(|pause| pause.saturating_sub(since.get_or_insert_with(Instant::now).elapsed()));
            if left == Some(Duration::ZERO) {
                break;
            }
            drop(agenda);
            self.bell.wait(left.unwrap_or(IDLE_PAUSE));
            agenda = lock(&self.agenda);
        }
        agenda.tasks.pop_front()
    }
}

impl Run {
    /// Only the first counts, and this gives that.
    pub(super) fn note_breach(&self, limit: Limit, place: CallSite) -> Breach {
        let is_enforced = self.call().is_none_or(|call| call.is_enforced);
        let new = Breach { sandbox: self.plan.sandbox, limit, place, is_enforced };
        lock(&self.breach).get_or_insert((new, false)).0.clone()
    }
}

impl Runs {
    /// Begins to count what a run uses. Its time is the ender's business.
    pub(super) fn open_budgets(&'static self, run: RunId, limits: Limits) -> Result<()> {
        limits.memory.map(|limit| self.budgets.memory.open(run, limit)).transpose()?;
        let Some(limit) = limits.cpu else { return Ok(()) };
        let (pause, mut agenda) = (self.budgets.cpu.open(run, limit)?, lock(&self.budgets.agenda));
        if agenda.pause.is_none_or(|longer| pause < longer) {
            agenda.pause = Some(pause);
            drop(agenda);
            self.budgets.bell.ring();
        }
        Ok(())
    }

    /// They come before the run, since there may be no room for a thread once it is to end.
    pub(super) fn start_threads(&'static self, limits: Limits) -> Result<()> {
        if limits.cpu.is_some() || limits.memory.is_some() { self.start_warden() } else { self.start_ender() }
    }

    fn start_warden(&'static self) -> Result<()> {
        self.start_ender()?;
        let round = |env: Env<'_>| match self.budgets.next_task() {
            // If this fails, the next sample asks again.
            Some(Task::Judge(holder)) => drop(self.judge(env, holder)),
            Some(Task::Stop(breach)) => self.stop_hoarder(env, &breach),
            None => self.read_clocks(env),
        };
        *self.budgets.warden.get_or_init(|| start_daemon(c"ares-warden", round))
    }

    /// A run has gone over a limit. A host's call is ended, and a test's extension will ask.
    fn overrun(&self, run: RunId, limit: Limit, place: CallSite) {
        let Some(run) = self.run(run) else { return };
        run.note_breach(limit, place);
        if run.call().is_some() {
            self.ender.add_deadline(Instant::now(), run.id);
        }
    }

    /// Records a run's breach, once. One that has no place yet gets `place`.
    pub(super) fn record_breach(&self, env: Env<'_>, run: &Run, place: impl FnOnce() -> Option<CallSite>) {
        let new = |(breach, is_told): &mut (Breach, bool)| (!std::mem::replace(is_told, true)).then(|| breach.clone());
        let Some(mut breach) = lock(&run.breach).as_mut().and_then(new) else { return };
        if breach.place == CallSite::unknown() {
            breach.place = place().unwrap_or(breach.place);
        }
        self.budgets.record(env, &breach);
    }

    /// Why a test that `thread` works for must end, if it uses too much. With `is_final`, no doubt is left open.
    pub fn budget_verdict(&self, thread: &Thread<'_>, is_final: bool) -> Result<Option<String>> {
        let Some(run) = self.concerned(thread).pop().and_then(|run| self.run(run)) else { return Ok(None) };
        if is_final {
            self.settle_memory(thread.env(), run.id)?;
        }
        let Some((breach, _)) = lock(&run.breach).clone() else { return Ok(None) };
        self.record_breach(thread.env(), &run, || None);
        let place = breach.place.place();
        Ok(Some(match breach.limit {
            Limit::Memory(limit) => format!("Ares Memory Limit: execution kept more than {limit} alive. ({place})"),
            Limit::Cpu(limit) | Limit::Time(limit) => {
                format!("Ares Time Limit: execution used more than {} of processor time. ({place})", TimeLimit(limit))
            }
        }))
    }

    /// After a test's work has been ended, what comes next in it starts from nothing.
    pub(super) fn refill(&self, run: RunId) {
        self.run(run).inspect(|run| *lock(&run.breach) = None);
        self.budgets.cpu.refill(run);
        self.budgets.memory.refill(run);
    }
}
