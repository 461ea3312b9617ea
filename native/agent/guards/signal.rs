//! Signalling processes. Supervised code may signal those that it started, and their descendants.

use ares_policy::Request;

use super::{Call, Hook, gate};
use crate::hooks::Outcome;
use crate::watch::Topic::{Commands, Exit};

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    gate(Commands, "java/lang/ProcessHandleImpl", "destroy0(JJZ)", destroy),
    // A signal to the JVM itself, or a changed handler for one, decides when it ends.
    gate(Exit, "jdk/internal/misc/Signal", "raise0(I)", signal_self),
    gate(Exit, "jdk/internal/misc/Signal", "handle0(IJ)", signal_self),
];

fn destroy(call: &Call<'_>) -> Outcome {
    let pid = call.native()?.long(0)?;
    let starter = i32::try_from(pid).ok().and_then(|pid| call.runs.processes.sandbox_of(pid));
    let request = Request::Signal(pid);
    let mut strangers = call.callers().offenders(&request).into_iter().filter(|it| Some(it.sandbox) != starter);
    strangers.try_for_each(|offender| call.enforcer.check_by(&call.stack, &request, offender))
}

fn signal_self(call: &Call<'_>) -> Outcome {
    call.check(&Request::Exit(Some(128_i32.saturating_add(call.int(0)?))))
}
