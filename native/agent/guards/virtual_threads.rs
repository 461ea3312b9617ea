//! Keeps the JVM from hiding a thread's events for good. It hides them around virtual threads, for a debugger's sake.
//!
//! The JDK sets a flag, works, and clears it in a `finally` block. A stack overflow in that block leaves the flag set, and
//! the thread then loads classes without their patches and binds natives without their gates. So each such flag is either
//! never set, or set only with room to clear it.

use ares_jvm::{jdk, vm};

use super::{Call, Hook, omit, patch};
use crate::hooks::{Outcome, Stop};
use crate::log;
use crate::watch::Condition::{Debugger, NoDebugger, NoPinTracing};
use crate::watch::Topic::Always;

pub const VIRTUAL_THREAD: &str = "java/lang/VirtualThread";

const LAST_WITH_TRACING: u32 = 23;

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    // The JDK needs this flag. As part of its caller, the method's frame could grow between the two calls.
    patch(Always, VIRTUAL_THREAD, "yieldContinuation()", need_room).out_of_line().since(21),
    // Only a debugger needs these.
    omit(VIRTUAL_THREAD, "notifyJvmtiHideFrames(Z)").only_if(NoDebugger).since(21).until(21),
    omit(VIRTUAL_THREAD, "notifyJvmtiDisableSuspend(Z)").only_if(NoDebugger).since(25),
    patch(Always, VIRTUAL_THREAD, "switchToCarrierThread()", need_room).only_if(Debugger).since(21).until(21),
    patch(Always, VIRTUAL_THREAD, "disableSuspendAndPreempt()", need_room).only_if(Debugger).since(25),
    patch(Always, VIRTUAL_THREAD, "start(Ljdk/internal/vm/ThreadContainer;", end_tracing).since(21).until(LAST_WITH_TRACING),
];

fn need_room(call: &Call<'_>) -> Outcome {
    call.env.check_stack_room().map_err(|_| Stop::Thrown)
}

/// With `jdk.tracePinnedThreads`, the JDK prints to `System.out`, which may be anyone's code, while events are hidden.
fn end_tracing(call: &Call<'_>) -> Outcome {
    if vm::release() <= LAST_WITH_TRACING && !call.agent.watch.holds(NoPinTracing) {
        if jdk::stop_tracing_pinned_threads(&call.method()?.class(call.env)?)? {
            log::warn("jdk.tracePinnedThreads is turned off, since no guard could see what its printing runs");
        }
        call.agent.watch.note(NoPinTracing);
    }
    Ok(())
}
