//! Runs. A run is one piece of work in a sandbox, such as a test. It may have rules of its own, collects denials, can be
//! ended when its time is up, and is cleaned up after.

mod budgets;
mod calls;
mod cleanup;
mod confined;
mod deadlocks;
mod denials;
mod ending;
mod members;
mod output;
mod processes;
mod scheduled;
mod sockets;
mod static_state;
mod stopping;
mod swallowed_denials;
mod thread_counts;
mod tree;

use std::hash::RandomState;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use ares_jvm::{Class, Env, Frame, Result, Thread, Throwable, Weak};

pub use self::budgets::{Breach, Limit, Limits};
pub use self::calls::{Outcome, Terms, Values};
pub use self::denials::{Denial, Serial};
pub use self::output::Stream;
pub use self::static_state::Keepers;
pub use self::tree::{Kind, NO_RUN, Plan};
use self::tree::{Run, Tree};
use crate::agent::Agent;
use crate::attribution::{Attribution, CallSite, KnownMethod};
use crate::sandboxes::{RunRules, SandboxId};
use crate::sync::lock;
pub use crate::threads::RunId;
use crate::watch::Condition;
use ares_policy::Size;

pub struct Runs {
    agent: &'static Agent,
    attribution: &'static Attribution,
    /// Whether the class of that name is part of what opens runs. A thread that it is using is left alone.
    is_runner: fn(&str) -> bool,
    tree: Mutex<Tree>,
    /// What makes the token of a call.
    secret: RandomState,
    denials: denials::Denials,
    swallowed: swallowed_denials::Watched,
    ender: ending::Ender,
    pub polls: ending::PollClasses,
    blocked: deadlocks::Blocked,
    pub budgets: budgets::Budgets,
    /// The Java class that puts back what a run's supervised code changes for the whole JVM.
    settings_keeper: Mutex<Option<Weak>>,
    pub outputs: output::Outputs,
    pub processes: processes::Processes,
    scheduled: scheduled::Scheduled,
    pub sockets: sockets::Sockets,
    pub thread_counts: thread_counts::ThreadCounts,
}

impl Runs {
    pub fn new(agent: &'static Agent, attribution: &'static Attribution, is_runner: fn(&str) -> bool) -> Self {
        Self {
            agent,
            attribution,
            is_runner,
            tree: Mutex::default(),
            secret: RandomState::new(),
            denials: Default::default(),
            swallowed: Default::default(),
            ender: Default::default(),
            polls: Default::default(),
            blocked: Default::default(),
            budgets: Default::default(),
            settings_keeper: Mutex::default(),
            outputs: Default::default(),
            processes: Default::default(),
            scheduled: Default::default(),
            sockets: Default::default(),
            thread_counts: Default::default(),
        }
    }

    /// Whether anybody could open a run. Until then, every way in returns at once.
    pub fn are_in_use(&self) -> bool {
        self.agent.watch.holds(Condition::Runs)
    }

    fn run(&self, run: RunId) -> Option<Arc<Run>> {
        lock(&self.tree).get(run).cloned()
    }

    fn is_call(&self, run: RunId) -> bool {
        self.run(run).is_some_and(|run| run.call().is_some())
    }

    /// Opens a test or a group, with its limits. The extension sees to its time.
    pub fn open(&'static self, env: Env<'_>, plan: Plan, output: Size, limits: Limits) -> Result<RunId> {
        self.start_threads(limits)?;
        let (sandbox, busy_before) = (plan.sandbox, self.busy_threads(env)?);
        let mut tree = lock(&self.tree);
        let run = tree.open(plan, busy_before);
        if let Err(cause) = self.open_budgets(run, limits) {
            tree.close(run);
            let _ = self.budgets.close(run);
            return Err(cause);
        }
        self.outputs.open(run, output);
        self.publish_rules(&tree, sandbox);
        Ok(run)
    }

    /// Ends a run and what its supervised code left behind. Gives the first denial that nobody has taken.
    pub fn close(&'static self, env: Env<'_>, run: RunId, reason: &Throwable<'_>) -> Result<Option<Denial>> {
        let ended = self.clean_up(env, run, reason).and(self.budgets.close(run));
        let mut tree = lock(&self.tree);
        if let Some(closed) = tree.close(run) {
            self.publish_rules(&tree, closed.plan.sandbox);
        }
        drop(tree);
        self.agent.threads.sweep(env);
        self.thread_counts.forget(run);
        let denial = self.take_denial(run);
        self.denials.forget(run);
        ended.map(|()| denial)
    }

    fn publish_rules(&self, tree: &Tree, sandbox: SandboxId) {
        self.agent.sandboxes.set_run_rules(&self.agent.watch, sandbox, tree.rules_in_force(sandbox));
    }

    /// The runs whose rules hold for the current thread. There are several if it may be working for any of them.
    pub fn rules_for_thread(&self, env: Env<'_>, sandbox: SandboxId) -> Vec<(RunId, RunRules)> {
        let member = Thread::current(env).ok().and_then(|thread| self.member(&thread));
        lock(&self.tree).rules_for(member, sandbox)
    }

    /// The runs for which a thread may be acting. Only with parallel runs can there be several.
    pub fn concerned(&self, thread: &Thread<'_>) -> Vec<RunId> {
        let member = self.member(thread);
        lock(&self.tree).concerned(member)
    }

    /// The run that owns, and pays for, what the current thread starts. It is the last to have begun of those concerned.
    pub fn account(&self, env: Env<'_>) -> RunId {
        let run = || self.concerned(&Thread::current(env).ok()?).pop();
        self.are_in_use().then(run).flatten().unwrap_or(NO_RUN)
    }

    /// As [`Self::account`], for something that the run will have to clean up.
    pub fn adopt(&self, env: Env<'_>) -> RunId {
        let run = self.account(env);
        self.run(run).iter().for_each(|run| run.has_started_something.store(true, Ordering::Release));
        run
    }

    /// The run whose count a new thread goes on. Each test has its own, and a host's runs share their sandbox's.
    pub fn thread_account(&self, env: Env<'_>) -> RunId {
        self.agent
            .watch
            .holds(Condition::Tests)
            .then(|| self.account(env))
            .filter(|run| !self.is_call(*run))
            .unwrap_or(NO_RUN)
    }

    /// Whether the current thread may be working for a run whose own code is trusted.
    pub fn is_trusted_work(&self, env: Env<'_>) -> bool {
        let concerned = Thread::current(env).map(|thread| self.concerned(&thread)).unwrap_or_default();
        lock(&self.tree).plans().any(|(run, plan)| concerned.contains(&run) && !plan.is_supervised)
    }

    /// Whether a thread can only be running for the sake of supervised code.
    pub fn is_leftover(&self, thread: &Thread<'_>) -> Result<bool> {
        Ok(self.attribution.owners.of(thread)?.is_some() || self.is_abandoned(thread.id))
    }

    pub fn set_settings_keeper(&self, class: &Class<'_>) -> Result<()> {
        *lock(&self.settings_keeper) = Some(class.downgrade()?);
        Ok(())
    }

    pub fn settings_keeper<'e>(&self, env: Env<'e>) -> Option<Class<'e>> {
        let keeper = lock(&self.settings_keeper).as_ref()?.upgrade(env)?;
        keeper.into_class().ok()
    }

    /// The line of supervised code that a thread is at.
    pub fn place_of(&self, thread: &Thread<'_>) -> Option<CallSite> {
        self.place_among(thread.env(), thread.frames().into_iter())
    }

    fn place_among(&self, env: Env<'_>, frames: impl Iterator<Item = Frame>) -> Option<CallSite> {
        let supervised = frames.filter(|frame| self.is_supervised(env, frame));
        let sites: Vec<_> = supervised.take(4).flat_map(|frame| CallSite::of(env, frame)).collect();
        // A lambda's own class has no lines.
        sites.iter().find(|site| site.line.is_some()).or(sites.first()).cloned()
    }

    /// How many of a host's calls are going on in a sandbox.
    pub fn calls_into(&self, sandbox: SandboxId) -> usize {
        lock(&self.tree).calls_into(sandbox).count()
    }

    fn is_supervised(&self, env: Env<'_>, frame: &Frame) -> bool {
        self.attribution
            .frame_info(env, frame.method)
            .is_ok_and(|info| info.author.is_supervised() || info.is(KnownMethod::Run))
    }
}
