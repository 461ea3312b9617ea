//! A host's uses of runs: a call into a sandbox, and `stop()`.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::{Duration, Instant};

use ares_jvm::os::socket::Disabled;
use ares_jvm::{Env, Frame, Kept, Object, Result, Thread, ThreadId, Throwable};
use ares_policy::Policy;

use super::cleanup::GRACE;
use super::ending::Target;
use super::tree::{Kind, Run};
use super::{NO_RUN, Plan, RunId, Runs};
use crate::sandboxes::SandboxId;
use crate::sync::lock;
use crate::threads::{Extent, Member, Order, Reason, Tie};

/// A call that has not ended by then may wait for its other threads, or in the kernel.
const OTHERS_AFTER: Duration = Duration::from_millis(50);

/// The values of a run's placeholders.
pub struct Values {
    pub given: Vec<(String, String)>,
    /// The sandbox's policy, and what these make of it. The first changes with a reload.
    pub applied: Mutex<(Arc<Policy>, Arc<Policy>)>,
}

/// What a run has if it is a call.
pub struct Call {
    thread: ThreadId,
    values: Option<Values>,
    /// What the thread was before, if this lies within a privileged call.
    outer: Option<Member>,
    /// When its time is up, and what is thrown then.
    limit: Option<(Instant, Arc<Kept>)>,
    state: Mutex<State>,
}

impl Call {
    fn has_left(&self) -> bool {
        matches!(*lock(&self.state), State::Left)
    }
}

#[derive(Default)]
enum State {
    #[default]
    Going,
    Ordered(Arc<Order>, Outcome),
    Left,
}

/// In the order of the host's `Agent.leave`.
#[derive(Clone, Copy)]
pub enum Outcome {
    Finished,
    TimedOut,
    Stopped,
}

/// A call whose time is up, as the ender follows it.
pub struct Expired {
    run: Arc<Run>,
    order: Arc<Order>,
    held: OnceCell<BTreeSet<ThreadId>>,
    sockets: Vec<Disabled>,
}

impl Runs {
    /// Begins a call on the current thread, and gives the token with which to leave it. It outlasts no call around it.
    pub fn enter(
        &'static self,
        env: Env<'_>,
        sandbox: SandboxId,
        values: Option<Values>,
        limit: Option<(Duration, Throwable<'_>)>,
    ) -> Result<i64> {
        self.start_ender()?;
        let thread = Thread::current(env)?;
        let outer = self.agent.threads.member(thread.id);
        let parent = outer.filter(|it| matches!(it.tie, Tie::Calling(_))).and_then(|it| self.run(it.run));
        let own = limit.and_then(|(limit, reason)| Some((Instant::now().checked_add(limit)?, reason)));
        let own = own.map(|(deadline, reason)| reason.hold().map(|reason| (deadline, Arc::new(reason)))).transpose()?;
        let limit = own.into_iter().chain(parent.and_then(|it| it.call()?.limit.clone())).min_by_key(|it| it.0);
        let deadline = limit.as_ref().map(|it| it.0);
        let call = Call { thread: thread.id, values, outer, limit, state: Mutex::default() };
        let run = lock(&self.tree).open(Plan::of_call(sandbox, call), Vec::new());
        if let Err(cause) = self.agent.threads.set_member(&thread, Some(Member { run, tie: Tie::Calling(sandbox) })) {
            lock(&self.tree).close(run);
            return Err(cause);
        }
        deadline.into_iter().for_each(|deadline| self.ender.add_deadline(deadline, run));
        Ok(self.token(run))
    }

    /// A run's number, with bits that a script in it cannot guess.
    fn token(&self, run: RunId) -> i64 {
        (self.secret.hash_one(run) << 32 | u64::from(run.cast_unsigned())).cast_signed()
    }

    /// Takes the current thread out of its call, and ends what that has started. Leaving again does nothing.
    pub fn leave(&'static self, token: i64, work: &Object<'_>, reason: &Throwable<'_>) -> Result<Outcome> {
        let (id, thread) = (token as RunId, Thread::current(work.env())?);
        let run = self.run(id).filter(|_| self.token(id) == token);
        let Some((run, call)) = run.as_ref().and_then(|it| Some((it, it.call().filter(|it| it.thread == thread.id)?)))
        else {
            return Ok(Outcome::Finished);
        };
        let mut outcome = Outcome::Finished;
        let state = std::mem::replace(&mut *lock(&call.state), State::Left);
        if let State::Ordered(order, how) = state {
            self.agent.threads.dismiss_where(&thread, |summons| Arc::ptr_eq(&summons.order, &order));
            outcome = how;
            if matches!(how, Outcome::TimedOut) {
                // If this fails, a helper goes on, which is no reason to keep the thread in the call.
                let _ = self.end(&order, || self.helpers_of(work.env(), run), || ());
            }
        }
        call.limit.iter().for_each(|(deadline, _)| self.ender.remove_deadline(*deadline, id));
        let restored = self.agent.threads.set_member(&thread, call.outer);
        let has_started = run.has_started_something.load(Ordering::Acquire);
        let cleaned = if has_started { self.clean_up_call(run, work, reason) } else { Ok(()) };
        lock(&self.tree).close(id);
        restored.and(cleaned).map(|()| outcome)
    }

    /// Ends what a call has started, but for the threads that its sandbox's classes or the object of its `work` keep.
    fn clean_up_call(&'static self, run: &Run, work: &Object<'_>, reason: &Throwable<'_>) -> Result<()> {
        let (start, held) = (Instant::now(), OnceCell::new());
        let find = || Ok(self.started_by(work.env(), run, Some(work), &held));
        while !find()?.is_empty() && start.elapsed() < GRACE {
            sleep(Duration::from_millis(1));
        }
        let order = || Ok(Order::new(Some(run.plan.sandbox), Reason::Thrown(reason.hold()?)));
        let ended = if find()?.is_empty() {
            Ok(())
        } else {
            order().and_then(|it| self.end(&it, find, || self.unblock(run.id)))
        };
        self.release(run.id);
        self.sockets.forget(run.id);
        ended
    }

    /// `held` remembers the threads that live on.
    fn started_by<'e>(
        &self,
        env: Env<'e>,
        run: &Run,
        holder: Option<&Object<'e>>,
        held: &OnceCell<BTreeSet<ThreadId>>,
    ) -> Vec<Target<'e>> {
        let held = || held.get_or_init(|| self.held_threads(env, Some(run.plan.sandbox), holder).unwrap_or_default());
        let started = self.agent.threads.members(env, |it| it.run == run.id && it.tie == Tie::Supervised).into_iter();
        started.filter(|(thread, _)| !held().contains(&thread.id)).map(|(thread, _)| (thread, Extent::Whole)).collect()
    }

    /// Summons the thread of a call that is still going on.
    fn order_call(
        &'static self,
        thread: &Thread<'_>,
        call: &Call,
        order: &Arc<Order>,
        outcome: Outcome,
    ) -> Result<bool> {
        let mut state = lock(&call.state);
        if !matches!(*state, State::Going) {
            return Ok(false);
        }
        *state = State::Ordered(order.clone(), outcome);
        self.summon(thread, order, Extent::Call).map(|()| true)
    }

    pub(super) fn expire(&'static self, env: Env<'_>, run: RunId) -> Option<Expired> {
        let run = self.run(run)?;
        let (call, (_, reason)) = run.call().and_then(|call| Some((call, call.limit.as_ref()?)))?;
        let order = Order::new(Some(run.plan.sandbox), Reason::Thrown(reason.get(env).ok()?.hold().ok()?));
        let thread = self.agent.threads.thread(env, call.thread)?;
        let is_ordered = self.order_call(&thread, call, &order, Outcome::TimedOut).ok()?;
        is_ordered.then(|| Expired { run, order, held: OnceCell::new(), sockets: Vec::new() })
    }

    /// Goes after all that may keep a call from ending, and says whether it still goes on.
    pub(super) fn pursue(&'static self, env: Env<'_>, Expired { run, order, held, sockets }: &mut Expired) -> bool {
        let has_left = run.call().is_none_or(Call::has_left);
        if !has_left && order.age() > OTHERS_AFTER {
            let mut others = self.helpers_of(env, run).unwrap_or_default();
            if run.has_started_something.load(Ordering::Acquire) {
                others.extend(self.started_by(env, run, None, held));
                sockets.extend(self.unblock(run.id));
            }
            // If this fails, the next round tries again.
            others.iter().for_each(|(thread, extent)| _ = self.summon(thread, order, *extent));
        }
        !has_left
    }

    /// The threads of others that run its tasks. A task of the plugin's own class on the common pool does not say for which
    /// call it is, so it counts only if there is just this one.
    fn helpers_of<'e>(&self, env: Env<'e>, run: &Run) -> Result<Vec<Target<'e>>> {
        let is_alone = lock(&self.tree).calls_into(run.plan.sandbox).all(|other| other.id == run.id);
        if !is_alone && !run.has_handed_over.load(Ordering::Acquire) {
            return Ok(Vec::new());
        }
        let is_shared = |it: &Thread<'_>| is_fork_join_worker(it) && matches!(self.attribution.owners.of(it), Ok(None));
        let is_helper = |it: &Thread<'_>| match self.attribution.task_on(it) {
            _ if run.call().is_some_and(|call| call.thread == it.id) => false,
            Some(task) => task == (run.plan.sandbox, run.id),
            None => is_alone && is_shared(it),
        };
        self.borrowed_by(env, run.plan.sandbox, is_helper)
    }

    /// Ends a sandbox's calls, threads, processes and sockets, and throws its code out of the threads of others.
    pub fn stop(&'static self, env: Env<'_>, sandbox: SandboxId, reason: &Throwable<'_>) -> Result<()> {
        let (own, order) = (Thread::current(env)?.id, Order::new(Some(sandbox), Reason::Thrown(reason.hold()?)));
        let runs: Vec<_> = lock(&self.tree).calls_into(sandbox).cloned().collect();
        let calls = || runs.iter().filter_map(|run| run.call()).filter(|call| call.thread != own);
        for (thread, call) in calls().filter_map(|call| Some((self.agent.threads.thread(env, call.thread)?, call))) {
            self.order_call(&thread, call, &order, Outcome::Stopped)?;
        }
        // A call that has begun since is none of its business, and neither is what that starts.
        let is_later = |thread: &Thread<'_>| {
            let run = self.agent.threads.member(thread.id).and_then(|member| self.run(member.run));
            run.is_some_and(|run| {
                run.call().is_some() && run.plan.sandbox == sandbox && runs.iter().all(|it| it.id != run.id)
            })
        };
        let find = || {
            let started = self.thread_counts.living(env, sandbox).into_iter().map(|thread| (thread, Extent::Whole));
            let mut targets: Vec<_> = started.collect();
            let is_known = |it: &Thread<'_>| {
                targets.iter().any(|(other, _)| other.id == it.id)
                    || calls().any(|call| call.thread == it.id && !call.has_left())
            };
            let borrowed = self.borrowed_by(env, sandbox, |thread| !is_known(thread))?;
            targets.extend(borrowed);
            targets.retain(|(thread, _)| thread.id != own && !is_later(thread));
            let going_on = calls().filter(|call| !call.has_left());
            targets
                .extend(going_on.filter_map(|call| Some((self.agent.threads.thread(env, call.thread)?, Extent::Call))));
            Ok(targets)
        };
        let unblock = || {
            self.processes.kill_sandbox(sandbox);
            self.sockets.close_sandbox(sandbox)
        };
        let ended = self.end(&order, find, unblock);
        drop(unblock());
        self.thread_counts.forget_ended(env, sandbox);
        ended
    }

    /// The threads that run a sandbox's code now, among those that pass `test`.
    fn borrowed_by<'e>(
        &self,
        env: Env<'e>,
        sandbox: SandboxId,
        test: impl Fn(&Thread<'_>) -> bool,
    ) -> Result<Vec<Target<'e>>> {
        let is_its = |frame: &Frame| self.attribution.sandbox_at(env, frame) == Some(sandbox);
        let threads = self.agent.threads.living(env)?.into_iter().map(|(thread, _)| thread).filter(test);
        Ok(threads
            .filter(|thread| thread.frames().iter().any(is_its))
            .map(|thread| (thread, Extent::Borrowed))
            .collect())
    }

    /// `policy` as it holds for a sandbox's code on the current thread.
    pub fn with_values(&self, env: Env<'_>, sandbox: SandboxId, policy: &Arc<Policy>) -> Arc<Policy> {
        let run = (!policy.for_runs.is_empty()).then(|| self.run(self.account(env))).flatten();
        let Some(values) =
            run.as_ref().filter(|run| run.plan.sandbox == sandbox).and_then(|run| run.call()?.values.as_ref())
        else {
            return policy.clone();
        };
        let mut applied = lock(&values.applied);
        if !Arc::ptr_eq(&applied.0, policy) {
            let nothing = |_| Policy::denying(policy.site.clone(), policy.supervision.clone());
            *applied = (policy.clone(), Arc::new(policy.with_values(&values.given).unwrap_or_else(nothing)));
        }
        applied.1.clone()
    }
}

impl Plan {
    fn of_call(sandbox: SandboxId, call: Call) -> Self {
        Self { parent: NO_RUN, sandbox, kind: Kind::Call(call), rules: Vec::new(), is_supervised: true }
    }
}

fn is_fork_join_worker(thread: &Thread<'_>) -> bool {
    thread.class().and_then(|class| class.extends("java/util/concurrent/ForkJoinWorkerThread")).unwrap_or(false)
}
