//! Chooses what to end when a run's time is up, and when it is over.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::iter;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread::sleep;
use std::time::{Duration, Instant};

use ares_jvm::os::socket::Disabled;
use ares_jvm::{Env, Frame, Result, Thread, ThreadId, Throwable};

use super::ending::Target;
use super::tree::Surroundings;
use super::{NO_RUN, RunId, Runs};
use crate::attribution::{Author, CallSite};
use crate::sync::lock;
use crate::threads::{Extent, Member, Order, Reason, Tie};

/// Threads that are just finishing, or just going idle, get this long after their run.
pub(super) const GRACE: Duration = Duration::from_millis(100);

/// Why threads are looked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Occasion {
    /// The work on this thread has run out of time.
    TimeLimit(ThreadId),
    Close,
}

/// The threads that static fields keep, looked for at most once in each clean-up.
#[derive(Default)]
struct Held {
    by_supervised: OnceCell<BTreeSet<ThreadId>>,
    by_libraries: OnceCell<BTreeSet<ThreadId>>,
}

impl Runs {
    /// Ends or abandons a run's worker, and all that the run's supervised code has running.
    pub fn end_at_time_limit(&'static self, worker: &Thread<'_>, run: RunId, reason: &Throwable<'_>) -> Result<()> {
        self.unschedule(worker.env(), run);
        let held = Held::default();
        let find = || self.leftover_threads(worker.env(), run, Occasion::TimeLimit(worker.id), &held);
        let ended = self.end(&self.order_test(run, reason)?, find, || self.unblock(run));
        self.release(run);
        self.refill(run);
        ended
    }

    pub(super) fn clean_up(&'static self, env: Env<'_>, run: RunId, reason: &Throwable<'_>) -> Result<()> {
        if !self.agent.has_supervised_class() {
            return Ok(());
        }
        let (start, held) = (Instant::now(), Held::default());
        let find = || {
            // A task that is still running may schedule another.
            self.unschedule(env, run);
            self.leftover_threads(env, run, Occasion::Close, &held)
        };
        let mut is_quiet = find()?.is_empty();
        while !is_quiet && start.elapsed() < GRACE {
            sleep(Duration::from_millis(2));
            is_quiet = find()?.is_empty();
        }
        let ended = if is_quiet && !self.keeps_relaying(run) {
            Ok(())
        } else {
            self.end(&self.order_test(run, reason)?, find, || self.unblock(run))
        };
        self.release(run);
        self.sockets.forget(run);
        ended
    }

    /// A task that hands itself over again and again is seldom seen running.
    fn keeps_relaying(&self, run: RunId) -> bool {
        let has_relayed = || self.run(run).is_some_and(|run| run.has_relayed.swap(false, Ordering::AcqRel));
        if !has_relayed() {
            return false;
        }
        sleep(GRACE);
        has_relayed()
    }

    fn order_test(&self, run: RunId, reason: &Throwable<'_>) -> Result<Arc<Order>> {
        lock(&self.tree).note_ending(run, None);
        order(reason)
    }

    /// Throws `thread` out of the supervised code that it runs, and lets it live.
    pub fn recall(&'static self, thread: &Thread<'_>, reason: &Throwable<'_>) -> Result<()> {
        let (env, runs) = (thread.env(), self.concerned(thread));
        // The lock that it waits for may be held by a thread that the supervised code has started.
        let is_blocked = self.blocked.has(thread.id);
        let is_started_by_it = |it: Member| it.tie == Tie::Supervised && runs.contains(&it.run);
        let find = || {
            let mut threads = if is_blocked { self.agent.threads.living(env)? } else { Vec::new() };
            threads.retain(|(other, member)| other.id != thread.id && member.is_some_and(is_started_by_it));
            let threads = iter::once(thread.duplicate()?).chain(threads.into_iter().map(|(other, _)| other));
            let busy = threads.filter(|it| self.is_busy(env, &it.frames()) && !self.is_abandoned(it.id));
            let targets: Vec<_> = busy.map(|thread| (thread, Extent::SupervisedCode)).collect();
            // It is let go at once, since the next supervised code that it meets may be another run's.
            Ok(if targets.iter().any(|(it, _)| it.id == thread.id) { targets } else { Vec::new() })
        };
        let ended =
            self.end(&order(reason)?, find, || runs.iter().flat_map(|run| self.unblock(*run)).collect::<Vec<_>>());
        runs.iter().for_each(|run| self.refill(*run));
        ended
    }

    /// The place in the supervised code that `thread` runs. Failing that, one where the run's other threads are.
    pub fn locate(&self, thread: &Thread<'_>, run: RunId) -> Result<Option<String>> {
        let place = match self.place_of(thread) {
            None if run != NO_RUN => {
                let others =
                    self.leftover_threads(thread.env(), run, Occasion::TimeLimit(thread.id), &Held::default())?;
                others.iter().find_map(|(thread, _)| self.place_of(thread))
            }
            found => found,
        };
        Ok(place.as_ref().map(CallSite::place))
    }

    /// The other threads that run supervised code now.
    pub(super) fn busy_threads(&self, env: Env<'_>) -> Result<Vec<ThreadId>> {
        let threads = if self.agent.has_supervised_class() { self.agent.threads.living(env)? } else { Vec::new() };
        let own = Thread::current(env)?.id;
        Ok(threads
            .iter()
            .filter(|(thread, _)| thread.id != own && self.is_busy(env, &thread.frames()))
            .map(|(thread, _)| thread.id)
            .collect())
    }

    pub(super) fn is_busy(&self, env: Env<'_>, frames: &[Frame]) -> bool {
        frames.iter().any(|frame| self.is_supervised(env, frame))
    }

    /// The threads of a run that would disturb the next.
    fn leftover_threads<'e>(
        &self,
        env: Env<'e>,
        run: RunId,
        occasion: Occasion,
        held: &Held,
    ) -> Result<Vec<Target<'e>>> {
        let (surroundings, own) = (lock(&self.tree).surroundings(run), Thread::current(env)?.id);
        let is_held = |thread: &Thread<'_>| self.is_held(thread, held);
        let (mut targets, mut idle) = (Vec::new(), Vec::new());
        for (thread, member) in self.agent.threads.living(env)? {
            if thread.id == own || self.is_abandoned(thread.id) {
                continue;
            }
            let frames = thread.frames();
            let is_busy = self.is_busy(env, &frames);
            let is_resident = member.is_some_and(|it| it.tie == Tie::Resident);
            let is_idle = if is_resident { thread.is_waiting() } else { thread.is_dormant() && !is_busy };
            let is_librarys = || thread.is_waiting() && !is_busy && self.is_librarys_loop(env, &frames);
            let is_runs_own =
                member.is_some_and(|it| it.run == run && matches!(it.tie, Tie::Supervised | Tie::Resident));
            if occasion == Occasion::TimeLimit(thread.id) {
                targets.push((thread, Extent::Whole));
            } else if is_runs_own && is_librarys() {
                continue;
            } else if is_runs_own && is_idle {
                idle.extend((!is_resident).then_some((thread, Extent::Whole)));
            } else if is_runs_own && is_held(&thread) {
                // A static timer or pool lives as long as its class, and loses only the task that it is running.
                targets.extend(is_busy.then_some((thread, Extent::Borrowed)));
            } else if is_runs_own {
                targets.push((thread, Extent::Whole));
            } else if is_busy
                && !is_idle
                && works_for(run, &surroundings, occasion, thread.id, member)
                && !self.is_runners(env, &frames)
            {
                targets.push((thread, Extent::Borrowed));
            }
        }
        // An idle worker of a scheduled pool would take over from the one that is ended.
        if targets.iter().any(|(it, extent)| *extent == Extent::Whole && occasion != Occasion::TimeLimit(it.id)) {
            targets.extend(idle.into_iter().filter(|(it, _)| !is_held(it)));
        }
        Ok(targets)
    }

    fn is_held(&self, thread: &Thread<'_>, held: &Held) -> bool {
        let (env, frames) = (thread.env(), thread.frames());
        // Searching the libraries takes long, and none of them shares a thread that only runs a supervised task.
        let mut around_task = frames.iter().rev().take_while(|frame| !self.is_supervised(env, frame));
        let is_plain = self.is_busy(env, &frames) && around_task.all(|it| it.class_name(env) == "java.lang.Thread");
        let by_libraries = || held.by_libraries.get_or_init(|| self.libraries_threads(env).unwrap_or_default());
        held.by_supervised.get_or_init(|| self.held_threads(env, None, None).unwrap_or_default()).contains(&thread.id)
            || (!is_plain && by_libraries().contains(&thread.id))
    }

    /// Whether a thread's task is a library's own, such as a reaper's, and not one that acts for somebody.
    fn is_librarys_loop(&self, env: Env<'_>, frames: &[Frame]) -> bool {
        let infos: Vec<_> = frames.iter().flat_map(|frame| self.attribution.frame_info(env, frame.method)).collect();
        infos.iter().any(|info| info.author != Author::Jdk) && infos.iter().all(|info| info.known().is_none())
    }

    /// With parallel runs, another of the runner's threads may be preparing one.
    fn is_runners(&self, env: Env<'_>, frames: &[Frame]) -> bool {
        let mut outer = frames.iter().rev().take_while(|frame| !self.is_supervised(env, frame));
        outer.any(|frame| (self.is_runner)(&frame.class_name(env)))
    }

    pub(super) fn unblock(&self, run: RunId) -> Vec<Disabled> {
        self.processes.kill(run);
        self.sockets.close_all(run)
    }

    pub(super) fn release(&self, run: RunId) {
        self.processes.kill(run);
        self.sockets.close_listening(run);
    }
}

fn order(reason: &Throwable<'_>) -> Result<Arc<Order>> {
    Ok(Order::new(None, Reason::Thrown(reason.hold()?)))
}

/// Whether the supervised code on a thread that the run's supervised code did not start works for that run.
fn works_for(run: RunId, around: &Surroundings, occasion: Occasion, thread: ThreadId, member: Option<Member>) -> bool {
    let owner = member.map_or(NO_RUN, |member| member.run);
    // A group's own thread may be a server that has only just got going. It is left alone, unless a run hangs.
    let is_kept = around.others.contains(&owner) || (around.ancestors.contains(&owner) && occasion == Occasion::Close);
    let was_busy = around.busy_before.contains(&thread) && (member.is_none() || around.ancestors.contains(&owner));
    owner == run || !(is_kept || was_busy || around.has_other_work)
}
