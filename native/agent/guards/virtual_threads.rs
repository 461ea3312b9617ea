//! Keeps the JVM from hiding a thread's events, which it does for a debugger's sake around virtual threads.
//!
//! The JDK sets a flag, works, and clears it in a `finally` block. A stack overflow in that block leaves the flag set, and
//! the thread then passes every breakpoint. So each such flag is either never set, or set only with room to clear it.

use ares_jvm::{Answer, jdk, vm};

use super::{Call, Hook, breakpoint, gate};
use crate::hooks::{Outcome, Stop};
use crate::log;
use crate::watch::Condition::NoPinTracing;
use crate::watch::Topic::Always;

const VIRTUAL_THREAD: &str = "java/lang/VirtualThread";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    // The JDK needs this call, so it cannot be skipped like the others. The breakpoint also keeps the frame from growing between the two calls.
    breakpoint(Always, VIRTUAL_THREAD, "yieldContinuation()", |call| call.env.check_stack_room().map_err(|_| Stop::Thrown)).since(21),
    // These breakpoints keep the compiler from putting code of its own in place of the gated methods.
    gate(Always, VIRTUAL_THREAD, "notifyJvmtiHideFrames(Z)", skip).since(21).until(21),
    breakpoint(Always, VIRTUAL_THREAD, "switchToCarrierThread|switchToVirtualThread(", |_| Ok(())).since(21).until(21),
    gate(Always, VIRTUAL_THREAD, "notifyJvmtiDisableSuspend(Z)", skip).since(25),
    breakpoint(Always, VIRTUAL_THREAD, "disableSuspendAndPreempt|enableSuspendAndPreempt(", |_| Ok(())).since(25),
    breakpoint(Always, VIRTUAL_THREAD, "start(Ljdk/internal/vm/ThreadContainer;", end_tracing).since(21),
];

/// A debugger needs the flag, and leaves the agent no breakpoints to lose.
fn skip(call: &Call<'_>) -> Outcome {
    if call.agent.has_breakpoints() {
        call.native()?.answer(Answer::Nothing)?;
    }
    Ok(())
}

/// With `jdk.tracePinnedThreads`, the JDK prints to `System.out`, which may be anyone's code, while events are hidden.
fn end_tracing(call: &Call<'_>) -> Outcome {
    /// The last release with that property.
    const LAST: u32 = 23;
    if vm::release() <= LAST && !call.agent.watch.holds(NoPinTracing) {
        if jdk::stop_tracing_pinned_threads(&call.method()?.class(call.env)?)? {
            log::warn("jdk.tracePinnedThreads is turned off, since no guard could see what its printing runs");
        }
        call.agent.watch.note(NoPinTracing);
    }
    Ok(())
}
