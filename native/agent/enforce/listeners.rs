//! Keeps the latest denials for a host's listeners. Each reads at its own pace, and none holds up a verdict.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use ares_policy::audit::Denial;

use crate::sync::lock;

const MOST_KEPT: usize = 1024;

#[derive(Default)]
pub struct Listeners {
    has_any: AtomicBool,
    latest: Mutex<Latest>,
    has_grown: Condvar,
}

#[derive(Default)]
struct Latest {
    denials: VecDeque<Denial>,
    /// The number that the next denial will have.
    end: u64,
}

impl Listeners {
    pub(super) fn has_any(&self) -> bool {
        self.has_any.load(Ordering::Acquire)
    }

    /// The number of the first denial that a new listener is to hear of.
    pub fn join(&self) -> u64 {
        self.has_any.store(true, Ordering::Release);
        lock(&self.latest).end
    }

    pub(super) fn tell(&self, denial: Denial) {
        let mut latest = lock(&self.latest);
        if latest.denials.len() == MOST_KEPT {
            latest.denials.pop_front();
        }
        latest.denials.push_back(denial);
        latest.end += 1;
        self.has_grown.notify_all();
    }

    /// The first denial from number `wanted` on that is still kept, with its number. None if none comes in time.
    pub fn next(&self, wanted: u64, patience: Duration) -> Option<(u64, Denial)> {
        let waited = self.has_grown.wait_timeout_while(lock(&self.latest), patience, |latest| latest.end <= wanted);
        let (latest, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let first = latest.end - latest.denials.len() as u64;
        let number = wanted.max(first);
        Some((number, latest.denials.get(usize::try_from(number - first).ok()?)?.clone()))
    }
}
