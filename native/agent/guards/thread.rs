//! Starting threads: whose a new thread is, and whether the policy has room for it.

use ares_jvm::{Field, Object, Result, Thread, vm};
use ares_policy::rules::threads::{LAMBDA, ThreadStart};

use super::native_code::check_method;
use super::{Call, Hook, gate, patch};
use crate::attribution::{FORK_JOIN_TASK, KnownMethod, Offender, Owned, Owner};
use crate::hooks::Outcome;
use crate::watch::Topic::{NativeCode, Ownership};

pub const HOOKS: &[Hook] = &[
    gate(Ownership, "java/lang/Thread", "start0()", start),
    patch(Ownership, "java/lang/VirtualThread", "start(Ljdk/internal/vm/ThreadContainer;", start).since(21),
    gate(NativeCode, "java/lang/Thread", "stop0(Ljava/lang/Object;)", control).until(17),
    gate(NativeCode, "java/lang/Thread", "suspend0()", control).until(17),
];

static TARGET: Field = Field::new("java/lang/Thread", "target");
static HOLDER: Field = Field::new("java/lang/Thread", "holder");
static HELD_TASK: Field = Field::new("java/lang/Thread$FieldHolder", "task");
static CONTINUATION: Field = Field::new("java/lang/VirtualThread", "cont");
static CONTINUATION_TARGET: Field = Field::new("jdk/internal/vm/Continuation", "target");
static WRAPPED_TASK: Field = Field::new("java/lang/VirtualThread$VThreadContinuation$1", "val$task");

fn start(call: &Call<'_>) -> Outcome {
    if call.callers().is_hosts() {
        return tell_run(call, false);
    }
    let Some((owner, is_worker)) = owner(call)? else {
        count_stand_in(call)?;
        return tell_run(call, false);
    };
    let (thread, owners) = (call.this()?, &call.attribution.owners);
    // A second start fails by itself, and the thread may be somebody else's.
    if !thread.is_new_thread()? {
        return Ok(());
    }
    let is_innocuous = !CONTINUATION.is_in(&thread) && thread.class()?.extends("jdk/internal/misc/InnocuousThread")?;
    // All of those serve the whole JVM, except that a `Cleaner`'s serves whoever made it.
    if is_innocuous && task_lineage(&thread)?.first().is_none_or(|task| task != "jdk.internal.ref.CleanerImpl") {
        return Ok(());
    }
    // A pool would replace each worker that is ended.
    if call.runs.is_being_ended(call.env) {
        return Err(call.enforcer.refuse_to_ending_thread(call.env));
    }
    let start = ThreadStart { is_worker, is_service: is_innocuous || !owner.is_counted, ..ThreadStart::default() };
    call.enforcer.check_thread(&call.stack, &thread, start, &owners.maker(owner), task_lineage)?;
    tell_run(call, true)?;
    // A thread that fails to start after all stays counted until it is collected.
    Ok(owners.set(Owned::Thread, &thread, owner)?)
}

/// On a small machine, the JDK starts a thread for each task that is meant for the common pool.
fn count_stand_in(call: &Call<'_>) -> Outcome {
    let Some(depth) = call.callers().jdk_frames()?.iter().position(|info| info.is(KnownMethod::SharedThread)) else {
        return Ok(());
    };
    let is_stand_in =
        call.stack.frame(depth)?.is_some_and(|it| it.class_name(call.env).ends_with("$ThreadPerTaskExecutor"));
    if !is_stand_in {
        return Ok(());
    }
    let thread = call.this()?;
    count_service_thread(call, &thread)?;
    // A stage has an owner of its own. Any other task has only its thread's.
    let is_stage = task_lineage(&thread)?.iter().any(|class| class.replace('.', "/") == FORK_JOIN_TASK);
    let owner = thread_owner(call)?.filter(|_| !is_stage);
    Ok(owner.map_or(Ok(()), |owner| call.attribution.owners.set(Owned::Thread, &thread, owner.uncounted()))?)
}

/// Counts a thread that needs no rule, if supervised code has brought it about.
pub fn count_service_thread(call: &Call<'_>, thread: &Object<'_>) -> Outcome {
    let Some(maker) = thread_maker(call)? else { return Ok(()) };
    let start = ThreadStart { is_service: true, ..ThreadStart::default() };
    call.enforcer.check_thread(&call.stack, thread, start, &maker, task_lineage)
}

/// The supervised code to which the thread or pool belongs that is being made.
fn thread_maker(call: &Call<'_>) -> Result<Option<Offender>> {
    call.callers().maker()?.map_or(Ok(None), |maker| call.enforcer.thread_maker(&call.stack, maker))
}

/// The same, unless a library's pool makes it for that pool's owner, or for everybody.
pub fn thread_owner(call: &Call<'_>) -> Result<Option<Owner>> {
    if call.callers().is_hosts() { Ok(None) } else { owner_by(call, call.callers().library_starter()?) }
}

fn owner_by(call: &Call<'_>, library_starter: Option<(KnownMethod, usize)>) -> Result<Option<Owner>> {
    match library_starter {
        Some((KnownMethod::Pool, depth)) => call.callers().owner_at(depth, KnownMethod::Pool),
        Some(_) => Ok(None),
        None => Ok(thread_maker(call)?.map(|maker| call.attribution.owners.for_maker(maker))),
    }
}

fn tell_run(call: &Call<'_>, is_supervised: bool) -> Outcome {
    if call.runs.follow_threads(is_supervised) {
        call.runs.note_thread(&call.stack, &Thread::of(call.this()?)?, is_supervised)?;
    }
    Ok(())
}

/// Whoever can stop or suspend the test runner's threads decides when the JVM ends, and whether it does.
fn control(call: &Call<'_>) -> Outcome {
    let owner = call.attribution.owners.of(&call.this()?)?.map(|owner| owner.sandbox);
    if owner.is_some() && owner == call.callers().suspect()? { Ok(()) } else { check_method(call) }
}

/// Whose a new thread is, and whether it is a pool's worker.
fn owner(call: &Call<'_>) -> Result<Option<(Owner, bool)>> {
    use KnownMethod::{Invocation, Pool, ServiceThread, SharedThread};
    let frames = call.callers().jdk_frames()?;
    let starter = frames.iter().enumerate().find_map(|(depth, info)| match info.known()? {
        known @ (Pool | SharedThread | ServiceThread | Invocation) => Some((known, depth)),
        _ => None,
    });
    let (owner, is_worker) = match starter {
        Some((Pool, depth)) => (call.callers().owner_at(depth, Pool)?, true),
        Some((SharedThread, _)) => (None, false),
        Some((ServiceThread, _)) => (thread_owner(call)?.map(Owner::uncounted), false),
        _ => {
            let library = call.callers().library_starter()?;
            (owner_by(call, library)?, library.is_some() || frames.iter().any(|info| info.is(Pool)))
        }
    };
    Ok(owner.map(|owner| (owner, is_worker)))
}

/// The class of the thread's task, or its own if it has none, and then all supertypes.
fn task_lineage(thread: &Object<'_>) -> Result<Vec<String>> {
    let task = if CONTINUATION.is_in(thread) {
        let wrapper = CONTINUATION_TARGET.require(&CONTINUATION.require(thread)?)?;
        WRAPPED_TASK.get(&wrapper).or_else(|_| wrapper.field("val$task"))?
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
