//! The threads that count against a policy's limit. Each run has a count of its own, and there is one for all else.

use std::collections::BTreeMap;
use std::sync::Mutex;

use ares_jvm::{Env, Object, Result, Thread, Weak};
use ares_policy::rules::threads::Tally;

use super::{NO_RUN, RunId};
use crate::sandboxes::SandboxId;
use crate::sync::lock;

/// The methods that a thread runs last.
const EXITS: [(&str, &str); 4] = [
    ("java.lang.Thread", "exit"),
    ("java.util.concurrent.ForkJoinPool", "deregisterWorker"),
    ("java.util.concurrent.ThreadPerTaskExecutor", "taskComplete"),
    ("java.util.concurrent.ThreadPoolExecutor", "processWorkerExit"),
];

/// A run, a sandbox, and whether the count is that of the JDK's service threads.
type Account = (RunId, SandboxId, bool);

#[derive(Default)]
pub struct ThreadCounts(Mutex<BTreeMap<Account, Count>>);

#[derive(Default)]
pub struct Count {
    /// Those that have not been seen to end.
    threads: Vec<Weak>,
    /// The length at which the next sweep is due, so that the list stays in proportion to the living.
    sweep_at: usize,
    pub tally: Tally,
}

impl Count {
    /// Drops the threads that have ended.
    pub fn sweep(&mut self, env: Env<'_>) {
        self.threads.retain(|weak| weak.is_unended_thread(env));
        self.sweep_at = self.threads.len() * 2 + 64;
        self.tally.alive = u32::try_from(self.threads.len()).unwrap_or(u32::MAX);
    }

    /// Whether one of the threads has done all its work, and is about to end.
    pub fn has_exiting_thread(&self, env: Env<'_>) -> bool {
        let is_exit = |frame: &ares_jvm::Frame| {
            frame.method.name().is_ok_and(|name| EXITS.contains(&(frame.class_name(env).as_str(), name.as_str())))
        };
        let mut threads = self.threads.iter().filter_map(|weak| Thread::of(weak.upgrade(env)?).ok());
        threads.any(|thread| thread.is_alive() && thread.frames().iter().rev().take(6).any(is_exit))
    }

    /// Counts a thread, which brings the tally to `tally`.
    pub fn add(&mut self, thread: &Object<'_>, tally: Tally) -> Result<()> {
        self.threads.push(thread.downgrade()?);
        self.tally = tally;
        Ok(())
    }

    pub fn is_sweep_due(&self) -> bool {
        self.threads.len() >= self.sweep_at
    }
}

impl ThreadCounts {
    /// Deciding and counting in one call of this makes a limit exact.
    pub fn with<T>(&self, account: Account, work: impl FnOnce(&mut Count) -> T) -> T {
        work(lock(&self.0).entry(account).or_default())
    }

    /// The threads of a sandbox that are alive, outside tests.
    pub fn living<'e>(&self, env: Env<'e>, sandbox: SandboxId) -> Vec<Thread<'e>> {
        let counts = lock(&self.0);
        let counts = counts.range((NO_RUN, sandbox, false)..=(NO_RUN, sandbox, true));
        let weaks: Vec<_> = counts.flat_map(|(_, count)| &count.threads).collect();
        env.expect_references(weaks.len());
        weaks.iter().filter_map(|weak| Thread::of(weak.upgrade(env)?).ok()).filter(Thread::is_alive).collect()
    }

    /// For a service thread that will not start after all.
    pub fn discount(&self, thread: &Object<'_>) {
        let mut counts = lock(&self.0);
        let of_services = counts.iter_mut().filter(|((.., is_service), _)| *is_service);
        of_services.for_each(|(_, count)| count.threads.retain(|it| !it.refers_to(thread)));
    }

    pub(super) fn forget_ended(&self, env: Env<'_>, sandbox: SandboxId) {
        lock(&self.0).retain(|(run, counted, _), count| {
            let is_it = (*run, *counted) == (NO_RUN, sandbox);
            if is_it {
                count.sweep(env);
            }
            !(is_it && count.threads.is_empty())
        });
    }

    pub(super) fn forget(&self, run: RunId) {
        lock(&self.0).retain(|(counted, ..), _| *counted != run);
    }
}
