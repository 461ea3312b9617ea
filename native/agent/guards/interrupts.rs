//! The places where the JDK acts on an interrupt, which may be the one with which the agent has woken a thread to end it.

use ares_jvm::ProbeTest::IsInterrupted;

use super::{Call, Hook, patch};
use crate::hooks::{Outcome, Stop};
use crate::watch::Condition::Runs;
use crate::watch::Topic::Ownership;

const fn hook(class: &'static str, method: &'static str, run: fn(&Call<'_>) -> Outcome) -> Hook {
    patch(Ownership, class, method, run).only_if(Runs)
}

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    hook("java/lang/InterruptedException", "<init>(", |call| thrown_if(call.runs.on_interrupted_wait(&call.stack))),
    hook("java/lang/Thread", "interrupted()", |call| thrown_if(call.runs.on_interrupt_check(&call.stack))).only_when(IsInterrupted),
    hook("java/nio/channels/spi/AbstractInterruptibleChannel", "begin()", before_channel).only_when(IsInterrupted),
];

fn thrown_if(has_thrown: bool) -> Outcome {
    if has_thrown { Err(Stop::Thrown) } else { Ok(()) }
}

fn before_channel(call: &Call<'_>) -> Outcome {
    call.runs.before_channel(call.env);
    Ok(())
}
