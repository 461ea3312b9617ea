//! Ends what belongs to a host's run, or to a whole sandbox.

use std::cell::LazyCell;
use std::sync::atomic::Ordering;
use std::thread::sleep;
use std::time::{Duration, Instant};

use ares_jvm::{Env, Frame, Object, Result, Thread, Throwable};

use super::cleanup::{GRACE, QUIET_ROUNDS};
use super::ending::Target;
use super::hosted::HostedRun;
use super::tree::Tie;
use super::unwind_points::Extent;
use super::{RunId, Runs};
use crate::sandboxes::SandboxId;
use crate::sync::lock;

impl Runs {
    /// Ends the run with the host's number `ticket`. False if there is none, as before it has begun.
    pub fn expire(&self, env: Env<'_>, ticket: i64, reason: &Throwable<'_>) -> Result<bool> {
        let Some(run) = self.hosted.matching(|run| run.ticket == ticket).pop() else { return Ok(false) };
        self.end_hosted(env, &run, reason).map(|()| true)
    }

    /// Ends a sandbox's runs, threads, processes and sockets, and throws its code out of the threads of others.
    pub fn stop(&self, env: Env<'_>, sandbox: SandboxId, reason: &Throwable<'_>) -> Result<()> {
        let own = Thread::current(env)?.id;
        let runs = self.hosted.matching(|run| run.sandbox == sandbox && run.thread != own);
        runs.iter().try_for_each(|run| self.end_hosted(env, run, reason))?;
        let find = || {
            let mut targets = self.as_targets(self.thread_counts.living(env, sandbox));
            let mut borrowed = self.borrowed_by(env, sandbox, |_| true)?;
            borrowed.retain(|it| targets.iter().all(|target| target.thread.id != it.thread.id));
            targets.extend(borrowed);
            Ok(targets)
        };
        let unblock = || {
            self.processes.kill_sandbox(sandbox);
            self.sockets.close_sandbox(sandbox)
        };
        let ended = if find()?.is_empty() { Ok(()) } else { self.end(env, reason, QUIET_ROUNDS, find, unblock) };
        drop(unblock());
        self.thread_counts.forget_ended(env, sandbox);
        ended
    }

    fn end_hosted(&self, env: Env<'_>, run: &HostedRun, reason: &Throwable<'_>) -> Result<()> {
        let mut was_ended = lock(&run.was_ended);
        if run.has_left.load(Ordering::Acquire) {
            return Ok(());
        }
        *was_ended = true;
        let held = LazyCell::new(|| self.held_threads(env, Some(run.sandbox), None).unwrap_or_default());
        let find = || {
            let own = self.members.of_run(env, run.id, Tie::Assigned).into_iter();
            let own = own.filter(|_| !run.has_left.load(Ordering::Acquire));
            let mut started = self.members.of_run(env, run.id, Tie::Supervised);
            started.retain(|thread| !held.contains(&thread.id));
            let own = own.map(|thread| Target { frames: thread.frames(), thread, extent: Extent::SupervisedCode });
            // Nothing says for which run a worker of a parallel stream is busy, unless there is just this one.
            let is_alone = self.hosted.matching(|other| other.sandbox == run.sandbox).len() == 1;
            let is_shared = |it: &Thread<'_>| it.id != run.thread && matches!(self.attribution.owners.of(it), Ok(None));
            let helpers =
                self.borrowed_by(env, run.sandbox, |it| is_alone && is_fork_join_worker(it) && is_shared(it))?;
            Ok(own.chain(self.as_targets(started)).chain(helpers).collect())
        };
        self.end(env, reason, 1, find, || self.unblock(run.id))
    }

    /// Ends what a run has started, but for the threads that its sandbox's classes or the object of its `work` keep.
    pub fn clean_up_hosted(
        &self,
        run: RunId,
        sandbox: SandboxId,
        work: &Object<'_>,
        reason: &Throwable<'_>,
    ) -> Result<()> {
        let (env, start) = (work.env(), Instant::now());
        let held = LazyCell::new(|| self.held_threads(env, Some(sandbox), Some(work)).unwrap_or_default());
        let started = || self.members.of_run(env, run, Tie::Supervised);
        let find = || Ok(self.as_targets(started().into_iter().filter(|it| !held.contains(&it.id)).collect()));
        while !find()?.is_empty() && start.elapsed() < GRACE {
            sleep(Duration::from_millis(1));
        }
        let lives_on = started().iter().any(|it| held.contains(&it.id))
            || !self.members.of_run(env, run, Tie::Resident).is_empty();
        let unblock = || if lives_on { Vec::new() } else { self.unblock(run) };
        let ended = if find()?.is_empty() { Ok(()) } else { self.end(env, reason, QUIET_ROUNDS, find, unblock) };
        // A thread that lives on may be serving the run's port, or reading from its process.
        if lives_on {
            self.processes.disown(run)
        } else {
            self.release(run)
        }
        self.sockets.forget(run);
        self.members.forget(env, run);
        ended
    }

    /// The threads that run a sandbox's code now, among those that pass `test`.
    fn borrowed_by<'e>(
        &self,
        env: Env<'e>,
        sandbox: SandboxId,
        test: impl Fn(&Thread<'_>) -> bool,
    ) -> Result<Vec<Target<'e>>> {
        let is_its = |frame: &Frame| {
            self.attribution.frame_info(env, frame.method).is_ok_and(|info| info.author.sandbox() == Some(sandbox))
        };
        let threads = self.members.living_threads(env)?.into_iter().map(|(thread, _)| thread).filter(test);
        let busy = self.as_targets(threads.collect()).into_iter().filter(|target| target.frames.iter().any(is_its));
        Ok(busy.map(|target| Target { extent: Extent::Borrowed, ..target }).collect())
    }

    fn as_targets<'e>(&self, threads: Vec<Thread<'e>>) -> Vec<Target<'e>> {
        let is_own = |thread: &Thread<'_>| Thread::current(thread.env()).is_ok_and(|own| own.id == thread.id);
        let threads = threads.into_iter().filter(|thread| !self.orders.is_abandoned(thread.id) && !is_own(thread));
        threads.map(|thread| Target { frames: thread.frames(), thread, extent: Extent::Whole }).collect()
    }
}

fn is_fork_join_worker(thread: &Thread<'_>) -> bool {
    thread.class().and_then(|class| class.extends("java/util/concurrent/ForkJoinWorkerThread")).unwrap_or(false)
}
