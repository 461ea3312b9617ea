//! Ending the JVM.

use ares_policy::Request;

use super::{Call, Hook, gate};
use crate::enforce::Refusal;
use crate::hooks::Outcome;
use crate::watch::Topic::Exit;

pub const HOOKS: &[Hook] = &[
    // `exit` and `halt` both come here before any shutdown hook runs.
    gate(Exit, "java/lang/Shutdown", "beforeHalt()", before_halt),
    gate(Exit, "java/lang/Shutdown", "halt0(I)", |call| call.check(&Request::Exit(Some(call.int(0)?)))),
];

fn before_halt(call: &Call<'_>) -> Outcome {
    // Ares 2 calls `Runtime.halt` when a test is out of time. With runs, that test is ended and the others go on.
    let is_by_ares = |frame: ares_jvm::Frame| frame.class_name(call.env).starts_with("de.tum.cit.ase.ares.api.");
    if call.runs.are_in_use() && call.stack.frame(2)?.is_some_and(is_by_ares) {
        return Err(call.enforcer.refuse(&call.stack, &Refusal::HaltByAres));
    }
    // The caller is the static `Shutdown.exit(status)`, or `Runtime.halt(status)`.
    let status = call.stack.local_int(1, 0).or_else(|_| call.stack.local_int(1, 1));
    call.check(&Request::Exit(status.ok()))
}
