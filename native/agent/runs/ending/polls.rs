//! Which polls are armed, and what a thread does at one.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use ares_jvm::{Env, Error, Frame, Poll, Polls, Result, Stack, Thread, ThreadId};

use super::GENTLE;
use super::everybody::Standing;
use crate::runs::Runs;
use crate::sandboxes::SandboxId;
use crate::sync::lock;
use crate::threads::{Reason, Summons};

/// Past so many sandboxes with code, they share classes.
const CLASSES: usize = 256;

/// Arming and disarming throw compiled code away, so polls stay armed for a while in case another order follows.
const LINGER: Duration = Duration::from_millis(200);

/// Code that cleans up is looked at no more often than this, and at most so many times.
const BETWEEN_LOOKS: Duration = Duration::from_millis(1);
const MOST_LOOKS: u32 = 250;

/// Cleaning up is looked for in so many frames.
const CLEANUP_DEPTH: usize = 48;

/// One for each sandbox, so that its neighbours keep their compiled code.
pub struct PollClasses {
    classes: [OnceLock<Polls>; CLASSES],
    /// The class that each sandbox has been given.
    numbers: Mutex<BTreeMap<SandboxId, usize>>,
    pub(super) standing: Mutex<Vec<Standing>>,
    /// Those that are armed, and when they were last needed.
    armed: Mutex<BTreeMap<usize, Instant>>,
}

impl Default for PollClasses {
    fn default() -> Self {
        let (numbers, standing, armed) = Default::default();
        Self { classes: [const { OnceLock::new() }; CLASSES], numbers, standing, armed }
    }
}

impl PollClasses {
    /// The internal name of the class that a sandbox's polls call.
    pub fn name_for(&self, env: Env<'_>, sandbox: SandboxId) -> Result<&str> {
        let mut numbers = lock(&self.numbers);
        let next = numbers.len() % CLASSES;
        let place = self.classes.get(*numbers.entry(sandbox).or_insert(next)).ok_or(Error::Unexpected)?;
        drop(numbers);
        // It runs Java code, so threads that get here together do not wait for each other.
        if place.get().is_none() {
            let _ = place.set(Polls::define(env)?);
        }
        place.get().map(|polls| polls.class.as_str()).ok_or(Error::Unexpected)
    }

    pub(super) fn are_armed(&self) -> bool {
        !lock(&self.armed).is_empty()
    }
}

/// Whether the order's patience with other sandboxes' code has run out, if it has any.
fn reaches_all(summons: &Summons) -> bool {
    summons.order.sandbox.is_none() || summons.order.age() > summons.order.patience().wait
}

impl Runs {
    pub(in crate::runs) fn arm_polls(&self, env: Env<'_>) {
        let mut armed = lock(&self.polls.armed);
        let mut wanted = BTreeMap::new();
        let mut want = |sandbox: Option<SandboxId>, first: ThreadId, last: ThreadId| {
            let number = sandbox.map(|sandbox| lock(&self.polls.numbers).get(&sandbox).copied());
            let range = wanted.entry(number).or_insert((first, last));
            *range = (range.0.min(first), range.1.max(last));
        };
        let summonses = self.ender.summonses();
        for summons in &summonses {
            let other = summons.progress().other_sandbox.map(Some);
            other.into_iter().chain([summons.order.sandbox]).for_each(|sandbox| want(sandbox, summons.id, summons.id));
        }
        self.swallowed.threads().into_iter().for_each(|(sandbox, thread)| want(Some(sandbox), thread, thread));
        lock(&self.polls.standing).iter().for_each(|standing| want(standing.sandbox(), 1, ThreadId::MAX));
        for (index, polls) in self.polls.classes.iter().enumerate().filter_map(|(at, it)| Some((at, it.get()?))) {
            let ranges = [None, Some(Some(index))].into_iter().filter_map(|number| wanted.get(&number).copied());
            let threads =
                ranges.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1))).map(|(first, last)| first..=last);
            if threads.is_some() {
                armed.insert(index, Instant::now());
            }
            let Some(needed) = armed.get(&index) else { continue };
            let is_lingering = needed.elapsed() < LINGER;
            // If this fails, the next round tries again. No thread has the id 0.
            if polls.arm(env, threads.or(is_lingering.then_some(0..=0))).is_ok() && !is_lingering {
                armed.remove(&index);
            }
        }
        summonses.iter().for_each(|summons| summons.progress().is_polled = true);
    }

    /// Throws if the supervised code that polls is to end now.
    pub fn on_poll(&'static self, env: Env<'_>, poll: Poll) {
        let Ok(thread) = Thread::current(env) else { return };
        let stack = Stack::without_top(env, Poll::OWN_FRAMES);
        self.follow_calls(&thread, &stack, poll);
        let summonses = self.agent.threads.summonses(thread.id);
        if summonses.is_empty() {
            return self.on_unsummoned_poll(&thread, &stack, poll);
        }
        for summons in summonses {
            if self.is_due(&thread, &stack, &summons, poll) {
                stack.frame(0).into_iter().flatten().for_each(|top| _ = summons.order.found_at.set(top));
                return summons.throwable(env, &self.agent.threads).iter().for_each(|it| it.throw());
            }
        }
    }

    fn is_due(&self, thread: &Thread<'_>, stack: &Stack<'_>, summons: &Summons, poll: Poll) -> bool {
        let (env, order, age) = (stack.env, &summons.order, summons.order.age());
        if matches!(order.reason, Reason::Exit(_)) {
            return poll != Poll::Return;
        }
        let mut progress = summons.progress();
        progress.take_interrupt_back(thread);
        progress.last_poll = age;
        let (cleanup, is_gentle) = (progress.cleanup, age < GENTLE && !order.is_closed() && !progress.was_blocked);
        drop(progress);
        if !poll.may_throw()
            || (poll == Poll::Entry && is_gentle)
            || cleanup.is_some_and(|(_, last, _)| age < last + BETWEEN_LOOKS)
        {
            return false;
        }
        let frames = || stack.frames().map_while(Result::ok);
        let mut meant = frames().filter(|frame| self.is_meant(env, order, frame));
        let is_own = frames().next().is_some_and(|top| self.is_meant(env, order, &top));
        if summons.is_on_loan() {
            // The class of a lambda only passes the call on.
            let is_earlier =
                |frame: Frame| (frame.depth > 0 || poll != Poll::Entry) && !frame.class_name(env).contains("$$Lambda");
            let has_left = || (order.is_closed() || !is_own) && !meant.any(is_earlier);
            if self.is_task_meant(thread, summons).map_or_else(has_left, |is_meant| !is_meant) {
                self.agent.threads.dismiss(env, summons);
                return false;
            }
        }
        if !is_own && !reaches_all(summons) {
            return false;
        }
        let (first, _, looks) = cleanup.unwrap_or((age, age, 0));
        let is_spared =
            looks < MOST_LOOKS && age < first + order.patience().cleanup && self.is_cleaning_up(env, frames());
        if is_spared {
            summons.progress().cleanup = Some((first, order.age(), looks + 1));
        }
        !is_spared
    }

    /// Whether supervised code is in a `finally` block, a `close` method or an initialiser.
    pub(super) fn is_cleaning_up(&self, env: Env<'_>, frames: impl Iterator<Item = Frame>) -> bool {
        let is_named = |frame: &Frame| frame.method.name().is_ok_and(|name| name == "close" || name == "<clinit>");
        let is_supervised = |frame: &Frame| self.attribution.sandbox_at(env, frame).is_some();
        frames.take(CLEANUP_DEPTH).filter(is_supervised).any(|frame| is_named(&frame) || frame.is_in_finally())
    }
}
