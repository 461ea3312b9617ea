//! A host's calls into sandboxes.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::{Duration, Instant};

use ares_jvm::os::socket::Disabled;
use ares_jvm::{Env, Kept, Object, Result, Thread, ThreadId, Throwable};
use ares_policy::Policy;

use super::cleanup::GRACE;
use super::ending::Target;
use super::tree::{Kind, Run};
use super::{Limit, Limits, NO_RUN, Plan, RunId, Runs};
use crate::attribution::CallSite;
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

/// What a host asks for when it begins a call.
pub struct Terms<'e> {
    pub values: Option<Values>,
    pub limits: Limits,
    /// What is thrown in the call once it is over one of them.
    pub reason: Throwable<'e>,
}

/// What a run has if it is a call.
pub struct Call {
    pub(super) thread: ThreadId,
    values: Option<Values>,
    /// What the thread was before, if this lies within a privileged call.
    outer: Option<Member>,
    /// When its time is up, and the limit that says so.
    deadline: Option<(Instant, Duration)>,
    /// Only if it has limits.
    reason: Option<Kept>,
    /// False if a breach of those is only recorded.
    pub(super) is_enforced: bool,
    state: Mutex<State>,
}

impl Call {
    pub(super) fn has_left(&self) -> bool {
        matches!(*lock(&self.state), State::Left)
    }

    /// The call within which it is made.
    pub(super) fn around(&self) -> Option<RunId> {
        self.outer.filter(|it| matches!(it.tie, Tie::Calling(_))).map(|it| it.run)
    }
}

#[derive(Default)]
enum State {
    #[default]
    Going,
    Ordered(Arc<Order>, Outcome),
    Left,
}

#[derive(Clone, Copy)]
pub enum Outcome {
    Finished,
    Stopped,
    Over(Limit),
}

/// A call that is over a limit, as the ender follows it.
pub struct Expired {
    run: Arc<Run>,
    order: Arc<Order>,
    held: OnceCell<BTreeSet<ThreadId>>,
    sockets: Vec<Disabled>,
}

impl Runs {
    /// Begins a call on the current thread, and gives the token with which to leave it. It outlasts no call around it.
    pub fn enter(&'static self, sandbox: SandboxId, Terms { values, limits, reason }: Terms<'_>) -> Result<i64> {
        let declared =
            self.agent.sandboxes.with(sandbox, |it| Limits::of_calls(&it.starting_policy)).unwrap_or_default();
        // Under `mode=audit` the host's own limits hold, and the policy's do not.
        let is_enforced = self.agent.enforces() || limits != Limits::default();
        let limits = if is_enforced && !self.agent.enforces() { limits } else { limits.within(declared) };
        let thread = Thread::current(reason.env())?;
        let outer = self.agent.threads.member(thread.id);
        let mut call = Call {
            thread: thread.id,
            values,
            outer,
            deadline: None,
            reason: None,
            is_enforced,
            state: Mutex::default(),
        };
        let around = call.around().and_then(|run| self.run(run));
        let limits =
            limits.within(Limits { cpu: around.as_ref().and_then(|it| self.cpu_left(it.id)), ..Limits::default() });
        let own = limits.time.and_then(|limit| Some((Instant::now().checked_add(limit)?, limit)));
        let deadline = own.into_iter().chain(around.and_then(|it| it.call()?.deadline)).min();
        call.deadline = deadline;
        call.reason = (deadline.is_some() || limits != Limits::default()).then(|| reason.hold()).transpose()?;
        self.start_threads(limits)?;
        let run = lock(&self.tree).open(Plan::of_call(sandbox, call), Vec::new());
        let member = Member { run, tie: Tie::Calling(sandbox) };
        if let Err(cause) =
            self.open_budgets(run, limits).and_then(|()| self.agent.threads.set_member(&thread, Some(member)))
        {
            lock(&self.tree).close(run);
            return self.budgets.close(run).and(Err(cause));
        }
        deadline.into_iter().for_each(|(deadline, _)| self.ender.add_deadline(deadline, run));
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
            if lock(&run.breach).is_some() {
                self.record_breach(work.env(), run, || place_of(work.env(), &order));
                let helpers = || self.helpers_of(work.env(), run);
                // Waiting for them blocks a virtual thread's carrier.
                if run.has_handed_over.load(Ordering::Acquire) || helpers().is_ok_and(|it| !it.is_empty()) {
                    // If this fails, a helper goes on, which is no reason to keep the thread in the call.
                    let _ = self.end(&order, helpers, || ());
                }
            }
        }
        call.deadline.iter().for_each(|(deadline, _)| self.ender.remove_deadline(*deadline, id));
        let closed = if call.reason.is_some() { self.budgets.close(id) } else { Ok(()) };
        let restored = self.agent.threads.set_member(&thread, call.outer);
        let has_started = run.has_started_something.load(Ordering::Acquire);
        let cleaned = if has_started { self.clean_up_call(run, work, reason) } else { Ok(()) };
        lock(&self.tree).close(id);
        restored.and(closed).and(cleaned).map(|()| outcome)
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
    pub(super) fn order_call(
        &'static self,
        thread: &Thread<'_>,
        run: &Run,
        order: &Arc<Order>,
        outcome: Outcome,
    ) -> Result<bool> {
        let Some(call) = run.call() else { return Ok(false) };
        let mut state = lock(&call.state);
        if !matches!(*state, State::Going) {
            return Ok(false);
        }
        *state = State::Ordered(order.clone(), outcome);
        lock(&self.tree).note_ending(run.id, order.sandbox);
        self.summon(thread, order, Extent::Call).map(|()| true)
    }

    /// Ends a call that is over one of its budgets, or else whose time is up.
    pub(super) fn expire(&'static self, env: Env<'_>, run: RunId) -> Option<Expired> {
        let run = self.run(run)?;
        let call = run.call()?;
        let time = Limit::Time(call.deadline.map(|(_, limit)| limit).unwrap_or_default());
        let (breach, thread) =
            (run.note_breach(time, CallSite::unknown()), self.agent.threads.thread(env, call.thread)?);
        if !breach.is_enforced {
            self.record_breach(env, &run, || self.place_of(&thread));
            return None;
        }
        let order =
            Order::new(Some(run.plan.sandbox), Reason::Thrown(call.reason.as_ref()?.get(env).ok()?.hold().ok()?));
        let is_ordered = self.order_call(&thread, &run, &order, Outcome::Over(breach.limit)).ok()?;
        is_ordered.then(|| Expired { run, order, held: OnceCell::new(), sockets: Vec::new() })
    }

    /// Goes after all that may keep a call from ending, and says whether it still goes on.
    pub(super) fn pursue(&'static self, env: Env<'_>, Expired { run, order, held, sockets }: &mut Expired) -> bool {
        let has_left = run.call().is_none_or(Call::has_left);
        if order.age() > order.patience().wait {
            self.record_breach(env, run, || place_of(env, order));
        }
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

fn place_of(env: Env<'_>, order: &Order) -> Option<CallSite> {
    CallSite::of(env, *order.found_at.get()?).ok()
}

impl Plan {
    fn of_call(sandbox: SandboxId, call: Call) -> Self {
        Self { parent: NO_RUN, sandbox, kind: Kind::Call(call), rules: Vec::new(), is_supervised: true }
    }
}

pub(super) fn is_fork_join_worker(thread: &Thread<'_>) -> bool {
    thread.class().and_then(|class| class.extends("java/util/concurrent/ForkJoinWorkerThread")).unwrap_or(false)
}
