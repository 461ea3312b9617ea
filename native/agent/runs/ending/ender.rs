//! The thread that sees to all summonses and to the time limits of calls. It needs no room on the heap.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use ares_jvm::{Bell, Env, Result, add_thread_capabilities, start_daemon};

use super::{GENTLE, ROUND};
use crate::runs::calls::Expired;
use crate::runs::{RunId, Runs};
use crate::sync::lock;
use crate::threads::{Extent, Reason, Summons};

/// A thread that has not ended after that long is looked at less often.
const STUCK_AFTER: Duration = Duration::from_secs(2);
const LONG_ROUND: Duration = Duration::from_millis(50);
const IDLE_ROUND: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Ender {
    started: OnceLock<Result<()>>,
    work: Mutex<Work>,
    bell: Bell,
}

#[derive(Default)]
struct Work {
    summonses: Vec<Arc<Summons>>,
    deadlines: BTreeSet<(Instant, RunId)>,
    /// When it will wake by itself.
    alarm: Option<Instant>,
}

impl Ender {
    pub(super) fn summonses(&self) -> Vec<Arc<Summons>> {
        lock(&self.work).summonses.iter().filter(|summons| !summons.is_dismissed()).cloned().collect()
    }

    pub(in crate::runs) fn add_deadline(&self, deadline: Instant, run: RunId) {
        let mut work = lock(&self.work);
        work.deadlines.insert((deadline, run));
        let is_earlier = work.alarm.take_if(|alarm| deadline < *alarm).is_some();
        drop(work);
        if is_earlier {
            self.wake();
        }
    }

    pub(in crate::runs) fn wake(&self) {
        self.bell.ring();
    }

    pub(in crate::runs) fn remove_deadline(&self, deadline: Instant, run: RunId) {
        lock(&self.work).deadlines.remove(&(deadline, run));
    }

    /// Waits for at most `pause`, and gives the calls whose time is up.
    fn wait(&self, pause: Duration) -> Vec<RunId> {
        let (mut work, now) = (lock(&self.work), Instant::now());
        let pause = if work.summonses.last().is_some_and(|it| it.order.age() < STUCK_AFTER) { ROUND } else { pause };
        let pause = work.deadlines.first().map_or(pause, |(first, _)| pause.min(first.saturating_duration_since(now)));
        work.alarm = Some(now + pause);
        drop(work);
        self.bell.wait(pause);
        let mut work = lock(&self.work);
        let later = work.deadlines.split_off(&(Instant::now(), RunId::MAX));
        std::mem::replace(&mut work.deadlines, later).into_iter().map(|(_, run)| run).collect()
    }
}

impl Runs {
    /// It comes before any run, since there may be no room for a thread once one is to end.
    pub(in crate::runs) fn start_ender(&'static self) -> Result<()> {
        let mut expired = Vec::new();
        let start = || start_daemon(c"ares-ender", move |env| self.round(env, &mut expired));
        *self.ender.started.get_or_init(|| add_thread_capabilities().and_then(|()| start()))
    }

    pub(super) fn hand_to_ender(&'static self, summons: Arc<Summons>) -> Result<()> {
        lock(&self.ender.work).summonses.push(summons);
        self.ender.wake();
        self.start_ender()
    }

    fn round(&'static self, env: Env<'_>, expired: &mut Vec<Expired>) {
        let has_work = !expired.is_empty() || self.polls.are_armed() || !lock(&self.ender.work).summonses.is_empty();
        let due = self.ender.wait(if has_work { LONG_ROUND } else { IDLE_ROUND });
        expired.extend(due.into_iter().filter_map(|run| self.expire(env, run)));
        // Looking at a running thread's stack waits until that gets a processor, so the polls come first.
        self.arm_polls(env);
        expired.retain_mut(|call| self.pursue(env, call));
        self.ender.summonses().iter().for_each(|summons| self.press(env, summons));
        lock(&self.ender.work).summonses.retain(|summons| !summons.is_dismissed());
    }

    fn press(&self, env: Env<'_>, summons: &Summons) {
        let Some(thread) = summons.thread(env).filter(|thread| thread.is_alive()) else {
            return self.agent.threads.dismiss(env, summons);
        };
        let (order, is_waiting) = (&summons.order, thread.is_waiting());
        let has_exited = matches!(order.reason, Reason::Exit(_)) && !summons.is_on_loan();
        if has_exited || !(is_waiting || summons.is_on_loan() || order.age() > GENTLE) {
            return;
        }
        let frames = thread.frames();
        frames.iter().find(|frame| self.is_meant(env, order, frame)).inspect(|frame| _ = order.found_at.set(**frame));
        if self.is_task_meant(&thread, summons) == Some(false) {
            return self.agent.threads.dismiss(env, summons);
        }
        if summons.is_on_loan() && !frames.iter().any(|frame| self.is_meant(env, order, frame)) {
            // A pool's worker may only be between two tasks, or have just begun one.
            let is_beginning = || thread.is_runnable() && self.is_task_meant(&thread, summons) == Some(true);
            if (order.is_closed() || summons.extent == Extent::SupervisedCode) && !is_beginning() {
                self.agent.threads.dismiss(env, summons);
            }
            return summons.progress().take_interrupt_back(&thread);
        }
        if order.age() > order.patience().wait {
            let other = self.attribution.innermost_sandbox(env, &frames);
            summons.progress().other_sandbox = other;
        }
        if self.is_stuck_on_channel(env, summons, &frames) {
            // If this fails, the next round tries again.
            let _ = thread.nudge();
        }
        // What supervised code has called, innermost first.
        let called = frames.split(|frame| self.is_supervised(env, frame)).next().unwrap_or_default();
        if called.iter().any(|frame| self.must_finish(env, frame)) {
            summons.progress().take_interrupt_back(&thread);
        } else if is_waiting {
            self.wake(&thread, summons, &frames, called);
        } else {
            self.throw_as_last_resort(&thread, summons, &frames, called.len());
        }
    }
}
