//! Ending the JVM.

use ares_policy::Request;

use super::{Call, Hook, gate, patch};
use crate::enforce::Refusal;
use crate::hooks::Outcome;
use crate::watch::Topic::Exit;

pub const HOOKS: &[Hook] = &[
    // Before any shutdown hook runs.
    patch(Exit, "java/lang/Runtime", "exit|halt(I)", exit),
    gate(Exit, "java/lang/Shutdown", "halt0(I)", |call| call.check(&Request::Exit(Some(call.int(0)?)))),
];

fn exit(call: &Call<'_>) -> Outcome {
    // Ares 2 calls `Runtime.halt` when a test is out of time. With runs, that test is ended and the others go on.
    let is_by_ares = |frame: ares_jvm::Frame| frame.class_name(call.env).starts_with("de.tum.cit.ase.ares.api.");
    if call.runs.are_in_use() && call.stack.frame(1)?.is_some_and(is_by_ares) {
        return Err(call.enforcer.refuse(&call.stack, &Refusal::HaltByAres));
    }
    call.check(&Request::Exit(Some(call.int(0)?)))
}
