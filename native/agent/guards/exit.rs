//! Ending the JVM.

use ares_policy::Request;

use crate::hooks::{Call, Hook, Outcome, gate};
use crate::state::Topic::Exit;
use crate::{bridge, enforce};

pub const HOOKS: &[Hook] = &[
    // `exit` and `halt` both come here before any shutdown hook runs.
    gate(Exit, "java/lang/Shutdown", "beforeHalt()", before_halt),
    gate(Exit, "java/lang/Shutdown", "halt0(I)", |call| enforce::check(call, &Request::Exit(Some(call.int(0)?)))),
];

fn before_halt(call: &Call<'_>) -> Outcome {
    bridge::refuse_halt_by_ares(call)?;
    // The caller is the static `Shutdown.exit(status)`, or `Runtime.halt(status)`.
    let status = call.stack.local_int(1, 0).or_else(|_| call.stack.local_int(1, 1));
    enforce::check(call, &Request::Exit(status.ok()))
}
