//! Lets threads out of a deadlock on `synchronized` once they are to end.
//!
//! Nothing can be thrown in a thread that the JVM has blocked, and it would keep its locks for good, those of
//! `System.out` or a logger among them. So the thread that would close the circle is held here, just before it blocks.
//! When the circle is to end, that thread lets go of its lock as `wait` does, and the others move on to where they throw.

use std::sync::Mutex;
use std::thread::sleep;
use std::time::Duration;

use ares_jvm::{Env, Object, Result, Thread, ThreadId, Weak};

use super::Runs;
use crate::sync::lock;

const PAUSE_MILLIS: u16 = 5;

/// The threads that wait for a lock, in the order in which they began to.
#[derive(Default)]
pub struct Blocked(Mutex<Vec<Waiter>>);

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
        let (mut waiters, mut seen) = (lock(&self.0), vec![waiter.hash]);
        let is_new = |other: &&Waiter| {
            !seen.contains(&other.hash) && {
                seen.push(other.hash);
                true
            }
        };
        let others = waiters.iter().filter(is_new).filter_map(|other| other.lock.upgrade(wanted.env())).collect();
        waiters.push(waiter);
        Ok(others)
    }

    fn lock_wanted_by<'e>(&self, env: Env<'e>, thread: ThreadId) -> Option<Object<'e>> {
        lock(&self.0).iter().find(|waiter| waiter.thread == thread)?.lock.upgrade(env)
    }

    pub fn has(&self, thread: ThreadId) -> bool {
        lock(&self.0).iter().any(|waiter| waiter.thread == thread)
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
        lock(&self.0).iter().rfind(|waiter| circle.contains(&waiter.thread)).is_some_and(|last| last.thread == thread)
    }
}

impl Runs {
    /// The current thread is about to wait for the lock of `wanted`.
    pub fn on_lock_contended(&self, wanted: &Object<'_>) -> Result<()> {
        let (env, thread) = (wanted.env(), Thread::current(wanted.env())?.id);
        let awaited = self.blocked.add(thread, wanted)?;
        if !awaited.iter().any(|other| other.is_locked_by_current_thread() == Ok(true)) {
            return Ok(());
        }
        while let Some((circle, held)) =
            self.blocked.circle(env, thread).filter(|it| self.blocked.is_last_of(thread, &it.0))
        {
            while !circle.iter().any(|member| self.orders.has(*member)) {
                sleep(Duration::from_millis(PAUSE_MILLIS.into()));
            }
            held.release_lock_for(PAUSE_MILLIS.into());
        }
        Ok(())
    }

    pub fn on_lock_taken(&self, env: Env<'_>) -> Result<()> {
        let thread = Thread::current(env)?.id;
        lock(&self.blocked.0).extract_if(.., |waiter| waiter.thread == thread).for_each(|mut it| it.lock.release(env));
        Ok(())
    }
}
