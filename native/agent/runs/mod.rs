//! Runs. A run is one piece of work in a sandbox, such as a test. It may have rules of its own, collects denials, can be
//! ended when its time is up, and is cleaned up after.

mod cleanup;
mod confined;
mod deadlocks;
mod denials;
mod ending;
mod hosted;
mod members;
mod memory;
mod output;
mod processes;
mod sockets;
mod static_state;
mod stopping;
mod swallowed_denials;
mod temporary_breakpoints;
mod thread_counts;
mod tree;
mod unwind_points;

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use ares_jvm::{Class, Env, Frame, Position, Result, Thread, Throwable, Weak};

pub use self::denials::{Denial, Serial};
pub use self::ending::Unwinding;
pub use self::hosted::Values;
use self::hosted::is_hosted;
pub use self::output::Stream;
use self::temporary_breakpoints::{Purpose, TemporaryBreakpoints};
use self::tree::Tree;
pub use self::tree::{NO_RUN, Plan, RunId};
use crate::agent::Agent;
use crate::attribution::{Attribution, KnownMethod};
use crate::sandboxes::{RunRules, SandboxId};
use crate::sync::lock;
use crate::watch::Condition;

pub struct Runs {
    agent: &'static Agent,
    attribution: &'static Attribution,
    /// Whether the class of that name is part of what opens runs. A thread that it is using is left alone.
    is_runner: fn(&str) -> bool,
    tree: Mutex<Tree>,
    hosted: hosted::HostedRuns,
    members: members::Members,
    denials: denials::Denials,
    swallowed: swallowed_denials::Watched,
    orders: ending::Orders,
    breakpoints: Arc<TemporaryBreakpoints>,
    blocked: deadlocks::Blocked,
    memory: memory::Budgets,
    /// The Java class that puts back what a run's supervised code changes for the whole JVM.
    settings_keeper: Mutex<Option<Weak>>,
    pub outputs: output::Outputs,
    pub processes: processes::Processes,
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
            hosted: Default::default(),
            members: Default::default(),
            denials: Default::default(),
            swallowed: Default::default(),
            orders: Default::default(),
            breakpoints: Arc::default(),
            blocked: Default::default(),
            memory: Default::default(),
            settings_keeper: Mutex::default(),
            outputs: Default::default(),
            processes: Default::default(),
            sockets: Default::default(),
            thread_counts: Default::default(),
        }
    }

    /// Whether anybody could open a run. Until then, every way in returns at once.
    pub fn are_in_use(&self) -> bool {
        self.agent.watch.holds(Condition::Runs)
    }

    pub fn open(&self, env: Env<'_>, plan: Plan) -> Result<RunId> {
        let (sandbox, output, memory, busy_before) = (plan.sandbox, plan.output, plan.memory, self.busy_threads(env)?);
        let mut tree = lock(&self.tree);
        let run = tree.open(plan, busy_before);
        if let Err(cause) = self.memory.open(run, memory) {
            tree.close(run);
            let _ = self.memory.close(env, run);
            return Err(cause);
        }
        self.outputs.open(run, output);
        self.publish_rules(&tree, sandbox);
        Ok(run)
    }

    /// Ends a run and what its supervised code left behind. Gives the first denial that nobody has taken.
    pub fn close(&self, env: Env<'_>, run: RunId, reason: &Throwable<'_>) -> Result<Option<Denial>> {
        let ended = self.clean_up(env, run, reason).and(self.memory.close(env, run));
        let mut tree = lock(&self.tree);
        if let Some(plan) = tree.close(run) {
            self.publish_rules(&tree, plan.sandbox);
        }
        drop(tree);
        self.members.sweep(env);
        self.thread_counts.forget(env, run);
        let denial = self.take_denial(run);
        self.denials.forget(run);
        ended.map(|()| denial)
    }

    fn publish_rules(&self, tree: &Tree, sandbox: SandboxId) {
        self.agent.sandboxes.set_run_rules(&self.agent.watch, sandbox, tree.rules_in_force(sandbox));
    }

    /// The runs whose rules hold for the current thread. There are several if it may be working for any of them.
    pub fn rules_for_thread(&self, env: Env<'_>, sandbox: SandboxId) -> Vec<(RunId, RunRules)> {
        let member = Thread::current(env).ok().and_then(|thread| self.members.get(thread.id));
        lock(&self.tree).rules_for(member, sandbox)
    }

    /// The runs for which a thread may be acting. Only with parallel runs can there be several.
    pub fn concerned(&self, thread: &Thread<'_>) -> Vec<RunId> {
        let member = self.members.get(thread.id);
        match member.map(|member| member.run).filter(|run| is_hosted(*run)) {
            Some(run) => vec![run],
            None => lock(&self.tree).concerned(member),
        }
    }

    /// The run that owns, and pays for, what the current thread starts. It is the last to have begun of those concerned.
    pub fn account(&self, env: Env<'_>) -> RunId {
        let run = || self.concerned(&Thread::current(env).ok()?).pop();
        self.are_in_use().then(run).flatten().unwrap_or(NO_RUN)
    }

    /// As [`Self::account`], for something that the run will have to clean up.
    pub fn adopt(&self, env: Env<'_>) -> RunId {
        let run = self.account(env);
        let hosted = is_hosted(run).then(|| self.hosted.get(run)).flatten();
        hosted.iter().for_each(|run| run.has_started_something.store(true, Ordering::Release));
        run
    }

    /// The run whose count a new thread goes on. Each test has its own, and a host's runs share their sandbox's.
    pub fn thread_account(&self, env: Env<'_>) -> RunId {
        if self.agent.watch.holds(Condition::Tests) { self.account(env).max(NO_RUN) } else { NO_RUN }
    }

    /// Whether the current thread may be working for a run whose own code is trusted.
    pub fn is_trusted_work(&self, env: Env<'_>) -> bool {
        let concerned = Thread::current(env).map(|thread| self.concerned(&thread)).unwrap_or_default();
        lock(&self.tree).plans().any(|(run, plan)| concerned.contains(&run) && !plan.is_supervised)
    }

    /// Whether a thread can only be running for the sake of supervised code.
    pub fn is_leftover(&self, thread: &Thread<'_>) -> Result<bool> {
        Ok(self.attribution.owners.of(thread)?.is_some() || self.orders.is_abandoned(thread.id))
    }

    pub fn set_settings_keeper(&self, class: &Class<'_>) -> Result<()> {
        lock(&self.settings_keeper).replace(class.downgrade()?).iter_mut().for_each(|it| it.release(class.env()));
        Ok(())
    }

    pub fn settings_keeper<'e>(&self, env: Env<'e>) -> Option<Class<'e>> {
        let keeper = lock(&self.settings_keeper).as_ref()?.upgrade(env)?;
        keeper.into_class().ok()
    }

    /// Looks at any breakpoint that the current thread has reached, and says if it is to unwind from there.
    pub fn on_breakpoint<'e>(&self, env: Env<'e>, position: Position) -> Option<Unwinding<'e>> {
        if self.breakpoints.is_set(Purpose::SwallowedDenial, position) {
            self.see_where_call_ended(env, position);
        }
        self.breakpoints.is_set(Purpose::Ending, position).then(|| self.unwinding(env))?
    }

    fn is_supervised(&self, env: Env<'_>, frame: &Frame) -> bool {
        self.attribution
            .frame_info(env, frame.method)
            .is_ok_and(|info| info.author.is_supervised() || info.is(KnownMethod::Run))
    }

    /// Whether it is work that would leave trusted code broken if it were cut short.
    fn must_finish(&self, env: Env<'_>, frame: &Frame) -> bool {
        use KnownMethod::{Bootstrap, Linking, Privilege, Rolling, Rotating};
        self.attribution.frame_info(env, frame.method).is_ok_and(|info| {
            // The JVM remembers a call site that has failed to link.
            info.is_initialiser || matches!(info.known(), Some(Bootstrap | Linking | Privilege | Rolling | Rotating))
        })
    }
}
