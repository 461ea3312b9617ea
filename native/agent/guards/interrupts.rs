//! The places where the JDK acts on an interrupt, which may be the one with which the agent has woken a thread to end it.

use ares_jvm::ProbeTest::IsInterrupted;

use super::{Call, Hook, patch};
use crate::hooks::{Outcome, Stop};
use crate::watch::Topic::Ownership;

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(Ownership, "java/lang/InterruptedException", "<init>(", |call| thrown_if(call.runs.on_interrupted_wait(&call.stack))),
    patch(Ownership, "java/lang/Thread", "interrupted()", |call| thrown_if(call.runs.on_interrupt_check(&call.stack))).only_when(IsInterrupted),
    patch(Ownership, "java/nio/channels/spi/AbstractInterruptibleChannel", "begin()", before_channel).only_when(IsInterrupted),
];

fn thrown_if(has_thrown: bool) -> Outcome {
    if has_thrown { Err(Stop::Thrown) } else { Ok(()) }
}

fn before_channel(call: &Call<'_>) -> Outcome {
    call.runs.before_channel(call.env);
    Ok(())
}
