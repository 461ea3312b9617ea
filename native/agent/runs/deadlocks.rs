//! Finds deadlocks, and lets threads out of one on `synchronized` once they are to end.
//!
//! Nothing can be thrown in a thread that the JVM has blocked, and it would keep its locks for good, those of
//! `System.out` or a logger among them. So the thread that would close the circle is held here, just before it blocks.
//! When the circle is to end, that thread lets go of its lock as `wait` does, and the others move on to where they throw.

use std::collections::BTreeMap;
use std::iter;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::sleep;
use std::time::Duration;

use ares_jvm::{Env, Field, Frame, Object, Result, Stack, Thread, ThreadId, Weak};

use super::Runs;
use crate::attribution::CallSite;
use crate::sync::lock;
use crate::watch::Condition;

const PAUSE_MILLIS: u16 = 5;

static PARK_BLOCKER: Field = Field::new("java/lang/Thread", "parkBlocker");
static LOCK_OWNER: Field = Field::new("java/util/concurrent/locks/AbstractOwnableSynchronizer", "exclusiveOwnerThread");

/// The threads that wait for a lock, in the order in which they began to.
#[derive(Default)]
pub struct Blocked {
    waiters: Mutex<Vec<Waiter>>,
    /// Spares a host's threads the lock.
    count: AtomicUsize,
}

struct Waiter {
    thread: ThreadId,
    lock: Weak,
    /// The lock's identity hash.
    hash: i32,
}

impl Blocked {
    /// Adds the current thread, and gives the other locks that threads were waiting for before it.
    fn add<'e>(&self, thread: ThreadId, wanted: &Object<'e>) -> Result<Vec<Object<'e>>> {
        let waiter = Waiter { thread, hash: wanted.identity_hash()?, lock: wanted.downgrade()? };
        let (mut waiters, mut seen) = (lock(&self.waiters), vec![waiter.hash]);
        let is_new = |other: &&Waiter| {
            !seen.contains(&other.hash) && {
                seen.push(other.hash);
                true
            }
        };
        let others = waiters.iter().filter(is_new).filter_map(|other| other.lock.upgrade(wanted.env())).collect();
        waiters.push(waiter);
        self.count.store(waiters.len(), Ordering::Release);
        Ok(others)
    }

    fn lock_wanted_by<'e>(&self, env: Env<'e>, thread: ThreadId) -> Option<Object<'e>> {
        lock(&self.waiters).iter().find(|waiter| waiter.thread == thread)?.lock.upgrade(env)
    }

    pub fn has(&self, thread: ThreadId) -> bool {
        lock(&self.waiters).iter().any(|waiter| waiter.thread == thread)
    }

    /// If `thread` waits in a circle: the threads in it, and the lock of its own that the last of them wants.
    fn circle<'e>(&self, env: Env<'e>, thread: ThreadId) -> Option<(Vec<ThreadId>, Object<'e>)> {
        let mut threads = vec![thread];
        loop {
            let wanted = self.lock_wanted_by(env, *threads.last()?)?;
            match wanted.lock_holder().ok()??.id {
                holder if holder == thread && threads.len() > 1 => return Some((threads, wanted)),
                holder if threads.contains(&holder) => return None,
                holder => threads.push(holder),
            }
        }
    }

    fn is_last_of(&self, thread: ThreadId, circle: &[ThreadId]) -> bool {
        lock(&self.waiters)
            .iter()
            .rfind(|waiter| circle.contains(&waiter.thread))
            .is_some_and(|last| last.thread == thread)
    }
}

impl Runs {
    /// The current thread is about to wait for the lock of `wanted`.
    pub fn on_lock_contended(&self, wanted: &Object<'_>) -> Result<()> {
        let (env, has_tests) = (wanted.env(), self.agent.watch.holds(Condition::Tests));
        let stack = Stack::new(env);
        let is_supervised = |frame: &Frame| self.attribution.sandbox_at(env, frame).is_some();
        stack.expect(1);
        // A host's own locks are its own business.
        if !has_tests && !stack.frame(0)?.as_ref().is_some_and(is_supervised) {
            return Ok(());
        }
        let thread = Thread::current(env)?.id;
        let awaited = self.blocked.add(thread, wanted)?;
        let may_hold_hosts =
            || stack.frames().any(|it| it.is_ok_and(|it| !is_supervised(&it) && it.may_hold_monitor()));
        if !awaited.iter().any(|other| other.is_locked_by_current_thread() == Ok(true))
            || (!has_tests && may_hold_hosts())
        {
            return Ok(());
        }
        while let Some((circle, held)) =
            self.blocked.circle(env, thread).filter(|it| self.blocked.is_last_of(thread, &it.0))
        {
            // A thread that got out before its polls are armed could finish as if it had never been stuck.
            let is_to_end = |id: &ThreadId| self.agent.threads.summonses(*id).iter().any(|it| it.progress().is_polled);
            while !circle.iter().any(is_to_end) {
                sleep(Duration::from_millis(PAUSE_MILLIS.into()));
            }
            held.release_lock_for(PAUSE_MILLIS.into());
        }
        Ok(())
    }

    pub fn on_lock_taken(&self, env: Env<'_>) -> Result<()> {
        if self.blocked.count.load(Ordering::Acquire) == 0 {
            return Ok(());
        }
        let thread = Thread::current(env)?.id;
        self.agent.threads.summonses(thread).iter().for_each(|summons| summons.progress().was_blocked = true);
        let mut waiters = lock(&self.blocked.waiters);
        waiters.retain(|waiter| waiter.thread != thread);
        self.blocked.count.store(waiters.len(), Ordering::Release);
        Ok(())
    }
}

/// A thread of a run, as it is at one moment.
struct Seen<'e> {
    thread: Thread<'e>,
    /// Whether it runs supervised code.
    is_busy: bool,
    /// Whether only another thread can make it go on.
    is_stuck: bool,
    /// Who has the lock that it waits for.
    holder: Option<Thread<'e>>,
}

type Sighting<'e> = BTreeMap<ThreadId, Seen<'e>>;

impl Runs {
    /// The places where the threads wait that are in a deadlock, among those that work for the same run as `thread`.
    pub fn deadlock(&self, thread: &Thread<'_>) -> Result<Vec<String>> {
        let first = self.deadlocked(&self.look_at_threads(thread)?);
        if first.is_empty() {
            return Ok(Vec::new());
        }
        // The threads are not seen all at once, so busy ones could seem to wait for each other.
        sleep(Duration::from_millis(PAUSE_MILLIS.into()));
        let seen = self.look_at_threads(thread)?;
        let confirmed = self.deadlocked(&seen).into_iter().filter(|id| first.contains(id));
        let mut sites: Vec<_> = confirmed.filter_map(|id| self.where_it_waits(&seen.get(&id)?.thread)).collect();
        sites.sort_by_key(|site| (site.file.clone(), site.line));
        let mut places: Vec<_> = sites.iter().map(CallSite::place).collect();
        places.dedup();
        Ok(places)
    }

    fn look_at_threads<'e>(&self, worker: &Thread<'e>) -> Result<Sighting<'e>> {
        let (env, runs) = (worker.env(), self.concerned(worker));
        let (caller, mut seen) = (Thread::current(env)?.id, Sighting::new());
        for (thread, member) in self.agent.threads.living(env)? {
            if thread.id == caller || self.is_abandoned(thread.id) || self.concerned(&thread) != runs {
                continue;
            }
            let is_busy = self.is_busy(env, &thread.frames());
            let is_stuck = thread.is_dormant() || self.blocked.has(thread.id);
            // The test itself may look at its threads from time to time.
            let is_helper = member.is_some_and(|it| runs.contains(&it.run)) && (thread.id != worker.id || is_stuck);
            if is_busy || is_helper {
                env.expect_references(seen.len() * 2 + 16);
                let holder = if is_stuck { self.holder_of_wanted_lock(&thread) } else { None };
                seen.insert(thread.id, Seen { thread, is_busy, is_stuck, holder });
            }
        }
        Ok(seen)
    }

    fn holder_of_wanted_lock<'e>(&self, thread: &Thread<'e>) -> Option<Thread<'e>> {
        match self.blocked.lock_wanted_by(thread.env(), thread.id) {
            Some(wanted) => wanted.lock_holder().ok()?,
            None => Thread::of(LOCK_OWNER.get(&PARK_BLOCKER.get(thread).ok()??).ok()??).ok(),
        }
    }

    /// Those in a circle of locks. Or, if none can go on, those that want a lock for good, and its holder.
    fn deadlocked(&self, seen: &Sighting<'_>) -> Vec<ThreadId> {
        let holder = |id: &ThreadId| seen.get(id)?.holder.as_ref().map(|holder| holder.id);
        let is_in_circle = |id: &ThreadId| iter::successors(holder(id), holder).take(seen.len()).any(|it| it == *id);
        let circle: Vec<_> = seen.keys().copied().filter(is_in_circle).collect();
        if !circle.is_empty() || !seen.values().all(|it| it.is_stuck) {
            return circle;
        }
        let keeps_it = |holder: &&Thread<'_>| {
            !holder.is_alive()
                || seen.get(&holder.id).is_some_and(|it| it.is_busy || self.is_leftover(holder) == Ok(true))
        };
        seen.iter().filter_map(|(id, it)| Some([*id, it.holder.as_ref().filter(keeps_it)?.id])).flatten().collect()
    }

    fn where_it_waits(&self, thread: &Thread<'_>) -> Option<CallSite> {
        // The interpreter is past the instruction that blocks, and so on the next line.
        let is_past = |frame: &Frame| frame.depth == 0 && frame.location > 0 && self.blocked.has(thread.id);
        let step_back = |frame: Frame| Frame { location: frame.location - i64::from(is_past(&frame)), ..frame };
        self.place_among(thread.env(), thread.frames().into_iter().map(step_back))
    }
}
