//! Surefire sends results over the JVM's standard output, and commands over its standard input. Whoever writes to the
//! one can forge a result, and whoever closes either loses them all. `System.out` is Surefire's own, and is free.

use std::sync::atomic::{AtomicBool, Ordering};

use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::{Reason, Request};

use crate::guards::network::descriptor;
use crate::hooks::{Call, Hook, Outcome, breakpoint};
use crate::state::Topic::Files;
use crate::{attribution, enforce};

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    breakpoint(Files, "java/io/FileInputStream", "<init>(Ljava/io/FileDescriptor;)", |call| wrap(call, Operation::Read)),
    breakpoint(Files, "java/io/FileOutputStream", "<init>(Ljava/io/FileDescriptor;)", |call| wrap(call, Operation::Write)),
];

static IS_IN_USE: AtomicBool = AtomicBool::new(false);

pub fn note_surefire() {
    IS_IN_USE.store(true, Ordering::Release);
}

fn wrap(call: &Call<'_>, operation: Operation) -> Outcome {
    if !IS_IN_USE.load(Ordering::Acquire) {
        return Ok(());
    }
    let Some(offender) = attribution::maker(&call.stack)? else { return Ok(()) };
    let stream = match call.optional(0)?.map(|fd| descriptor(&fd)).transpose()? {
        Some(0) => "/dev/stdin",
        Some(1) => "/dev/stdout",
        _ => return Ok(()),
    };
    enforce::deny(call, &Request::File(FileAccess::new(operation, stream)), Reason::NotPermitted, offender)
}
