//! Notes what supervised code schedules on the JDK's shared timers, so that it can end with its test.

use ares_jvm::Object;

use crate::guards::{Call, Hook, filter, patch};
use crate::hooks::Outcome;
use crate::watch::Condition::Tests;
use crate::watch::Topic::Ownership;

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(Ownership, "javax/swing/Timer", "start()", |call| note(call, Some(call.this()?))),
    filter(Ownership, "java/util/concurrent/CompletableFuture$Delayer", "delay(", |call| note(call, call.filtered()?.result())).until(21),
    patch(Ownership, "java/util/concurrent/ForkJoinPool", "scheduleDelayedTask(", on_pool).since(25),
];

/// The pool of virtual threads has such a task for each that sleeps.
fn on_pool(call: &Call<'_>) -> Outcome {
    if !call.agent.watch.holds(Tests) {
        return Ok(());
    }
    let pool = call.this()?;
    let common = pool.class()?.static_field("common", "Ljava/util/concurrent/ForkJoinPool;")?;
    if common.is_some_and(|common| common.is_same(&pool)) { note(call, call.optional(0)?) } else { Ok(()) }
}

/// A library's task is its own business, and a static initialiser will not schedule its task again.
fn note(call: &Call<'_>, task: Option<Object<'_>>) -> Outcome {
    let Some(task) = task.filter(|_| call.agent.watch.holds(Tests)) else { return Ok(()) };
    let callers = call.callers();
    let is_own = callers.at(callers.jdk_frames()?.len())?.is_some_and(|caller| caller.author.is_supervised());
    if is_own && !callers.is_in_supervised_initialiser() { Ok(call.runs.note_scheduled(&task)?) } else { Ok(()) }
}
