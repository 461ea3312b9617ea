//! The places where the JDK acts on an interrupt or waits again, after the agent may have woken a thread to end it.

use ares_jvm::ProbeTest::IsInterrupted;

use super::{Call, Hook, gate, patch};
use crate::hooks::{Outcome, Stop};
use crate::watch::Topic::Ownership;

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(Ownership, "java/lang/InterruptedException", "<init>(", |call| thrown_if(call.runs.on_interrupted_wait(&call.stack))),
    patch(Ownership, "java/lang/Thread", "interrupted()", |call| thrown_if(call.runs.on_interrupt_check(&call.stack))).only_when(IsInterrupted),
    patch(Ownership, "java/nio/channels/spi/AbstractInterruptibleChannel", "begin()", before_channel).only_when(IsInterrupted),
    gate(Ownership, "sun/nio/ch/Net", "poll(Ljava/io/FileDescriptor;IJ)", before_channel_wait),
    gate(Ownership, "sun/nio/ch/EPoll", "wait(IJII)", before_channel_wait),
    patch(Ownership, "sun/nio/ch/Poller", "poll(IIJ", before_channel_wait).since(21),
    patch(Ownership, "sun/nio/ch/Poller", "pollSelector(", before_channel_wait).since(25),
];

fn thrown_if(has_thrown: bool) -> Outcome {
    if has_thrown { Err(Stop::Thrown) } else { Ok(()) }
}

fn before_channel(call: &Call<'_>) -> Outcome {
    call.runs.before_channel(call.env);
    Ok(())
}

fn before_channel_wait(call: &Call<'_>) -> Outcome {
    thrown_if(call.runs.before_channel_wait(&call.stack))
}
