//! Starting threads: whose a new thread is, and whether the policy has room for it.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use ares_policy::rules::threads::{LAMBDA, Limit, Tally, ThreadStart};
use ares_policy::{Reason, Request};

use super::native_code::check_method;
use crate::attribution::marks::{self, Mark};
use crate::attribution::{self, Landmark, Origin};
use crate::bridge::{self, ScopeId};
use crate::enforce;
use crate::hooks::{Call, Hook, Outcome, breakpoint, breakpoints, gate};
use crate::jvmti::{Env, Error, Field, Object, Result, Weak, vm};
use crate::options::Mode;
use crate::state::Topic::{NativeCode, Ownership};
use crate::state::{agent, lock};

pub const HOOKS: &[Hook] = &[
    gate(Ownership, "java/lang/Thread", "start0()", start),
    breakpoint(Ownership, "java/lang/VirtualThread", "start(Ljdk/internal/vm/ThreadContainer;", start).since(21),
    gate(NativeCode, "java/lang/Thread", "stop0(Ljava/lang/Object;)", control).until(17),
    gate(NativeCode, "java/lang/Thread", "suspend0()", control).until(17),
];

/// A pool says that it has terminated a moment before its workers have. They get this long, in steps, to make room.
const GRACE: [Duration; 3] = [Duration::from_millis(1), Duration::from_millis(4), Duration::from_millis(20)];

static TARGET: Field = Field::new("java/lang/Thread", "target");
static HOLDER: Field = Field::new("java/lang/Thread", "holder");
static HELD_TASK: Field = Field::new("java/lang/Thread$FieldHolder", "task");
static CONTINUATION: Field = Field::new("java/lang/VirtualThread", "cont");
static CONTINUATION_TARGET: Field = Field::new("jdk/internal/vm/Continuation", "target");

/// One for each running test, so that the counts refill, and one for all else.
static LEDGERS: Mutex<BTreeMap<ScopeId, Ledger>> = Mutex::new(BTreeMap::new());

/// The counted threads. Deciding and charging happen under its lock, which makes the count exact.
#[derive(Default)]
struct Ledger {
    /// Those that have not been seen to end.
    threads: Vec<Weak>,
    /// The length at which the next sweep is due, so that the list stays in proportion to the living.
    sweep_at: usize,
    tally: Tally,
}

impl Ledger {
    /// Drops the threads that have ended.
    fn sweep(&mut self, env: Env<'_>) {
        self.threads.retain_mut(|weak| weak.keep_unless_ended(env));
        self.sweep_at = self.threads.len() * 2 + 64;
        self.tally.alive = u32::try_from(self.threads.len()).unwrap_or(u32::MAX);
    }
}

/// Drops the ledger of a test that is over.
pub fn close_account(env: Env<'_>, scope: ScopeId) {
    let ledger = lock(&LEDGERS).remove(&scope);
    ledger.into_iter().flat_map(|ledger| ledger.threads).for_each(|mut weak| weak.release(env));
}

/// Whose a new thread is.
struct Owner {
    mark: Mark,
    is_worker: bool,
}

fn start(call: &Call<'_>) -> Outcome {
    let Some(Owner { mark, is_worker }) = owner(call)? else { return Ok(bridge::note_thread(call, false)?) };
    let thread = call.this()?;
    // A second start fails by itself, and the thread may be somebody else's.
    if !thread.is_new_thread()? {
        return Ok(());
    }
    if thread.class()?.extends("jdk/internal/misc/InnocuousThread")? {
        // These are never counted. All serve the whole JVM, except that a `Cleaner`'s serves whoever made it.
        if task_lineage(&thread)?.first().is_none_or(|task| task != "jdk.internal.ref.CleanerImpl") {
            return Ok(());
        }
    } else if mark.is_counted() {
        admit(call, &thread, mark.origin(), is_worker)?;
    }
    bridge::note_thread(call, true)?;
    // A thread that fails to start after all stays counted until it is collected.
    Ok(marks::set_on_thread(&thread, mark)?)
}

/// Whoever can stop or suspend the test runner's threads decides when the JVM ends, and whether it does.
fn control(call: &Call<'_>) -> Outcome {
    if marks::of(&call.this()?)?.is_some() { Ok(()) } else { check_method(call) }
}

fn owner(call: &Call<'_>) -> Result<Option<Owner>> {
    let frames = attribution::jdk_frames(&call.stack)?;
    let starter = frames.iter().find_map(|(frame, role)| match role.landmark()? {
        // Without breakpoints no pool has a mark, and its workers go to whoever makes it grow.
        Landmark::Pool if !breakpoints::are_enabled() => None,
        landmark @ (Landmark::Pool | Landmark::SharedThread | Landmark::ServiceThread | Landmark::Invocation) => {
            Some((landmark, frame.depth))
        }
        _ => None,
    });
    let by_caller = || Ok::<_, Error>(attribution::maker(&call.stack)?.map(Mark::new));
    let (mark, is_worker) = match starter {
        Some((Landmark::Pool, depth)) => (marks::of_pool(|| call.stack.receiver(depth))?, true),
        Some((Landmark::SharedThread, _)) => (None, false),
        Some((Landmark::ServiceThread, _)) => (by_caller()?.map(Mark::uncounted), false),
        _ if !breakpoints::are_enabled()
            && call.this()?.class()?.extends("java/util/concurrent/ForkJoinWorkerThread")? =>
        {
            (None, true)
        }
        _ => (by_caller()?, frames.iter().any(|(_, role)| role.landmark() == Some(Landmark::Pool))),
    };
    Ok(mark.map(|mark| Owner { mark, is_worker }))
}

/// Counts the thread, unless the policy denies it.
fn admit(call: &Call<'_>, thread: &Object<'_>, origin: Origin, is_worker: bool) -> Outcome {
    let mut start =
        ThreadStart { starter: origin.class.clone(), task: task_lineage(thread)?, is_worker, tally: Tally::default() };
    let is_enforced = agent().options.mode == Mode::Enforce;
    let is_limited = matches!(agent().policy().threads.rules().map(|rules| &rules.limit), Some(Limit::Alive(1..)));
    let mut denial = try_admit(thread, &mut start, !is_enforced)?;
    for pause in GRACE.into_iter().filter(|_| is_limited && is_enforced) {
        if denial.is_some() {
            thread::sleep(pause);
            denial = try_admit(thread, &mut start, false)?;
        }
    }
    denial.map_or(Ok(()), |reason| enforce::deny(call, &Request::Thread(start), reason, origin))
}

/// Returns why the thread may not start. It is counted if it may, or if it will start `anyway`.
fn try_admit(thread: &Object<'_>, start: &mut ThreadStart, anyway: bool) -> Result<Option<Reason>> {
    let (policy, account) = (enforce::policy(thread.env()), bridge::account(thread.env()));
    let mut ledgers = lock(&LEDGERS);
    let ledger = ledgers.entry(account).or_default();
    let mut decide = |ledger: &Ledger| {
        start.tally = ledger.tally.clone();
        policy.decide(&Request::Thread(start.clone())).reason()
    };
    let mut denial = decide(ledger);
    if denial.is_some() || ledger.threads.len() >= ledger.sweep_at {
        ledger.sweep(thread.env());
        denial = decide(ledger);
    }
    if denial.is_none() || anyway {
        ledger.threads.push(thread.downgrade()?);
        ledger.tally = policy.threads.rules().cloned().unwrap_or_default().charge(start);
    }
    Ok(denial)
}

/// The class of the thread's task, or its own if it has none, and then all supertypes.
fn task_lineage(thread: &Object<'_>) -> Result<Vec<String>> {
    let task = if thread.class()?.extends("java/lang/VirtualThread")? {
        CONTINUATION_TARGET.require(&CONTINUATION.require(thread)?)?.field("val$task")?
    } else if vm::release() < 19 {
        TARGET.get(thread)?
    } else {
        HELD_TASK.get(&HOLDER.require(thread)?)?
    };
    let class = task.as_ref().unwrap_or(thread).class()?;
    if class.name()?.split_once('/').is_some_and(|(hidden, _)| hidden.contains("$$Lambda")) {
        return Ok(vec![LAMBDA.to_owned()]);
    }
    // Not by recursion: supervised code chooses how deep the types go, and how little stack is left.
    let (mut lineage, mut pending) = (Vec::new(), vec![class]);
    while let Some(class) = pending.pop() {
        let name = class.name()?;
        if !lineage.contains(&name) {
            lineage.push(name);
            pending.extend(class.interfaces()?.into_iter().rev().chain(class.superclass()));
        }
    }
    Ok(lineage)
}
