//! Tasks that supervised code hands to somebody else's thread. They keep its sandbox and its run, whoever wrote their class.
//!
//! A task gets an owner when it is handed over or made, and the frame that runs it notes that owner.

use ares_jvm::ProbeTest::{HasOwnThread, IsNoCarrier};
use ares_jvm::{Class, Field, Object, Result, Stack, Thread};

use super::receivers::enter;
use super::thread::thread_owner;
use super::{Call, Context, Hook, filter, patch};
use crate::attribution::KnownMethod::{ServiceThread, SharedThread, Task};
use crate::attribution::{Author, Bound, FORK_JOIN_TASK, TASK_METHODS, is_bulk_task};
use crate::hooks::Outcome;
use crate::sandboxes::Sandbox;
use crate::watch::Topic::Ownership;

const POOL: &str = "java/util/concurrent/ThreadPoolExecutor";
const RUNNER: &str = "java/util/concurrent/ThreadPerTaskExecutor$TaskRunner";
const BOUND_FUTURE: &str = "java/util/concurrent/ThreadPerTaskExecutor$ThreadBoundFuture";
const SCHEDULED: [&str; 2] = ["java/util/concurrent/Delayed", "java/util/TimerTask"];
const STREAM_ROOT: &str = "<init>(Ljava/util/stream/PipelineHelper;";

const fn made(class: &'static str) -> Hook {
    patch(Ownership, class, "<init>(", new_task)
}

const fn run(class: &'static str, method: &'static str) -> Hook {
    patch(Ownership, class, method, |call| begin(call, &call.stack, || call.this()))
}

/// The scheduler of virtual threads has such a task each time that it runs one, and those have owners of their own.
const fn run_adapted(class: &'static str) -> Hook {
    run(class, "exec(").only_when(IsNoCarrier)
}

/// A class that runs its own objects.
macro_rules! task {
    ($class:literal, $method:literal) => {
        [made(concat!("java/", $class)), run(concat!("java/", $class), $method)]
    };
}

macro_rules! stages {
    ($($stage:literal)*) => {
        &[
            made("java/util/concurrent/CompletableFuture$UniCompletion"),
            $(run(concat!("java/util/concurrent/CompletableFuture$", $stage), "tryFire("),)*
        ]
    };
}

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(Ownership, POOL, "execute(", to_pool),
    patch(Ownership, "java/util/concurrent/ScheduledThreadPoolExecutor", "delayedExecute(", to_pool),
    patch(Ownership, "java/util/Timer", "sched(", to_pool),
    filter(Ownership, "java/util/TaskQueue", "getMin()", next_timer_task),
    patch(Ownership, "javax/swing/Timer", "start(", new_task),
    patch(Ownership, "javax/swing/Timer", "fireActionPerformed(", |call| enter(call, Task)),
    patch(Ownership, POOL, "runWorker(", first_task),
    filter(Ownership, POOL, "getTask()", next_task),
    patch(Ownership, RUNNER, "<init>(", for_new_thread).since(21),
    run(RUNNER, "run(").since(21),
    patch(Ownership, BOUND_FUTURE, "<init>(", for_new_thread).since(21),
    run("java/util/concurrent/FutureTask", "run(").only_when(HasOwnThread).until(21),
    run(BOUND_FUTURE, "run(").since(25),
    made("java/util/concurrent/ForkJoinTask$RunnableExecuteAction").until(21),
    run_adapted("java/util/concurrent/ForkJoinTask$RunnableExecuteAction").until(21),
    made("java/util/concurrent/ForkJoinTask$AdaptedInterruptibleCallable").until(21),
    run("java/util/concurrent/ForkJoinTask$AdaptedInterruptibleCallable", "exec(").until(21),
    made("java/util/concurrent/ForkJoinTask$InterruptibleTask").since(22),
    run_adapted("java/util/concurrent/ForkJoinTask$InterruptibleTask").since(22),
    made("java/util/concurrent/ForkJoinTask$AdaptedRunnableAction"),
    run_adapted("java/util/concurrent/ForkJoinTask$AdaptedRunnableAction"),
];

/// A stream splits into many tasks. They all have the owner of the first.
#[rustfmt::skip]
pub const STREAMS: &[Hook] = &[
    patch(Ownership, "java/util/stream/AbstractTask", STREAM_ROOT, new_task),
    patch(Ownership, "java/util/stream/ForEachOps$ForEachTask", STREAM_ROOT, new_task),
    patch(Ownership, "java/util/stream/ForEachOps$ForEachOrderedTask", STREAM_ROOT, new_task),
    patch(Ownership, "java/util/stream/Nodes$SizedCollectorTask", "<init>(Ljava/util/Spliterator;", new_task),
    patch(Ownership, "java/util/stream/Nodes$SizedCollectorTask", "compute()", in_stream),
    patch(Ownership, "java/util/stream/AbstractTask", "compute()", in_stream),
    patch(Ownership, "java/util/stream/AbstractShortCircuitTask", "compute()", in_stream),
    patch(Ownership, "java/util/stream/ForEachOps$ForEachTask", "compute()", in_stream),
    patch(Ownership, "java/util/stream/ForEachOps$ForEachOrderedTask", "compute()", in_stream),
];

pub const SELF_RUNNING: &[Hook] = [
    task!("util/concurrent/ForkJoinTask$AdaptedRunnable", "exec("),
    task!("util/concurrent/ForkJoinTask$AdaptedCallable", "exec("),
    task!("util/concurrent/CompletableFuture$AsyncRun", "run("),
    task!("util/concurrent/CompletableFuture$AsyncSupply", "run("),
    task!("util/concurrent/SubmissionPublisher$ConsumerTask", "exec|run("),
    task!("awt/event/InvocationEvent", "dispatch("),
]
.as_flattened();

pub const STAGES: &[Hook] = stages!(
    "UniApply" "UniAccept" "UniRun" "UniWhenComplete" "UniHandle" "UniExceptionally" "UniComposeExceptionally" "UniCompose"
    "BiApply" "BiAccept" "BiRun" "OrApply" "OrAccept" "OrRun"
);

static FIRST_TASK: Field = Field::new("java/util/concurrent/ThreadPoolExecutor$Worker", "firstTask");
static PARENT_TASK: Field = Field::new("java/util/concurrent/CountedCompleter", "completer");

static TASK_MADE: Hook = made("");
static TASK_RUN: Hook = run("", "");

/// Patches a kind of `ForkJoinTask` that has no row. Supervised code's has frames that say whose it is, and is often tiny. So
/// that is patched only if it may need its run's values.
pub fn on_prepare(context: &Context, class: &Class<'_>, internal_name: &str) -> Result<()> {
    let Some(root) = context.fork_join_task.get() else {
        let is_root = internal_name == FORK_JOIN_TASK;
        return if is_root { class.keep().map(|root| _ = context.fork_join_task.set(root)) } else { Ok(()) };
    };
    if !class.is_subclass_of(&root.get(class.env()).into_class()?) {
        return Ok(());
    }
    let has_values = |sandbox: &Sandbox| !sandbox.starting_policy.for_runs.is_empty();
    let is_due = |class: &Class<'_>| {
        context.attribution.author(class).map(|author| match author {
            Author::Jdk => class.internal_name().is_ok_and(|name| is_bulk_task(&name)),
            Author::Supervised(sandbox) => context.agent.sandboxes.with(sandbox, has_values) == Some(true),
            Author::Trusted | Author::Privileged => true,
        })
    };
    // A hidden class cannot be changed, and alone has a dot in its name.
    if !is_due(class)? || internal_name.contains('.') {
        return Ok(());
    }
    let is_first = !class.superclass().map_or(Ok(false), |parent| is_due(&parent))?;
    let methods =
        TASK_METHODS.map(|name| (name, &TASK_RUN)).into_iter().chain(is_first.then_some(("<init>", &TASK_MADE)));
    context.hooks.add_patches(class, || Ok(methods.clone().map(|(name, hook)| (name.to_owned(), hook)).collect()))
}

fn new_task(call: &Call<'_>) -> Outcome {
    if call.callers().is_hosts() { Ok(()) } else { hand_over(call, &call.this()?) }
}

/// On a sandbox's own thread-per-task executor, the thread says whose the task is.
fn for_new_thread(call: &Call<'_>) -> Outcome {
    match call.callers().bound() {
        Bound::Nobody => Ok(()),
        Bound::Only(own) if call.attribution.owners.of(&call.object(0)?)?.is_some_and(|it| it.sandbox == own) => Ok(()),
        _ => hand_over(call, &call.this()?),
    }
}

fn in_stream(call: &Call<'_>) -> Outcome {
    let root = || {
        let mut task = call.this()?;
        while let Some(parent) = PARENT_TASK.get(&task)? {
            task = parent;
        }
        Ok(task)
    };
    begin(call, &call.stack, root)
}

pub fn to_pool(call: &Call<'_>) -> Outcome {
    call.optional(0)?.map_or(Ok(()), |task| hand_over(call, &task))
}

/// The JDK's shared threads and a library with rights of its own do the host's work.
fn hand_over(call: &Call<'_>, task: &Object<'_>) -> Outcome {
    let callers = call.callers();
    let is_plugins = !callers.is_hosts()
        && !callers.is_within(SharedThread)?
        && !callers.is_within(ServiceThread)?
        && callers.making_sandbox()?.is_some()
        && !call.enforcer.is_in_any_library(&call.stack);
    let owner = if is_plugins { thread_owner(call)? } else { None };
    Ok(call.attribution.owners.set_for_task(task, owner.map(|owner| (owner, call.runs.handing_run(call.env))))?)
}

fn first_task(call: &Call<'_>) -> Outcome {
    begin(call, &call.stack, || FIRST_TASK.get(&call.object(0)?)?.map_or_else(|| call.this(), Ok))
}

pub fn run_argument(call: &Call<'_>) -> Outcome {
    begin(call, &call.stack, || call.object(0))
}

/// The innermost frame of `stack` is about to run the task. A scheduled one outlives its run, as a static timer does.
fn begin<'e>(call: &Call<'e>, stack: &Stack<'e>, task: impl Fn() -> Result<Object<'e>>) -> Outcome {
    let run = call.attribution.callers(stack).note_entry(Task, &task)?;
    let Some(run) = run.filter(|run| call.runs.has_ended(*run)) else { return Ok(()) };
    let task = task()?;
    let is_scheduled = |class: &&str| call.env.find_boot_class(class).is_ok_and(|class| task.is_instance_of(&class));
    // If this fails, the task runs as if it had begun a moment earlier.
    let _ = (!SCHEDULED.iter().any(is_scheduled)).then(|| call.runs.end_late_task(call.env, run));
    Ok(())
}

/// The note is for the frame below, which runs all of a worker's tasks.
fn next_task(call: &Call<'_>) -> Outcome {
    begin(call, &Stack::without_top(call.env, 2), || call.filtered()?.result().map_or_else(|| call.this(), Ok))
}

/// A timer asks its queue when it is given a task too.
fn next_timer_task(call: &Call<'_>) -> Outcome {
    if !call.callers().at(1)?.is_some_and(|caller| caller.is(Task)) {
        return Ok(());
    }
    next_task(call)?;
    let Some(task) = call.filtered()?.result() else { return Ok(()) };
    let is_supervised =
        call.attribution.owners.of_task(&task)?.is_some() || call.author(&task.class()?)?.is_supervised();
    Ok(call.agent.threads.set_timer_task(&Thread::current(call.env)?, is_supervised.then_some(&task))?)
}
