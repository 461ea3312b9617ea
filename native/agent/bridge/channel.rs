//! Surefire sends results over the JVM's standard output, and commands over its standard input. Whoever writes to the
//! one can forge a result, and whoever closes either loses them all. `System.out` is Surefire's own, and is free.

use std::sync::atomic::{AtomicBool, Ordering};

use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::{Reason, Request};

use crate::guards::network::descriptor;
use crate::hooks::{self, Call, Hook, Outcome, breakpoint};
use crate::jvmti::{Env, Result};
use crate::state::Topic::Files;
use crate::{attribution, enforce};

const INPUT: &str = "java/io/FileInputStream";
const OUTPUT: &str = "java/io/FileOutputStream";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    breakpoint(Files, INPUT, "<init>(Ljava/io/FileDescriptor;)", |call| wrap(call, Operation::Read)).only_if(is_in_use),
    breakpoint(Files, OUTPUT, "<init>(Ljava/io/FileDescriptor;)", |call| wrap(call, Operation::Write)).only_if(is_in_use),
];

static IS_IN_USE: AtomicBool = AtomicBool::new(false);

fn is_in_use() -> bool {
    IS_IN_USE.load(Ordering::Acquire)
}

pub fn note_surefire(env: Env<'_>) -> Result<()> {
    IS_IN_USE.store(true, Ordering::Release);
    [INPUT, OUTPUT].into_iter().try_for_each(|name| hooks::install(&env.find_class(name)?, name))
}

fn wrap(call: &Call<'_>, operation: Operation) -> Outcome {
    let Some(offender) = attribution::maker(&call.stack)? else { return Ok(()) };
    let stream = match call.optional(0)?.map(|fd| descriptor(&fd)).transpose()? {
        Some(0) => "/dev/stdin",
        Some(1) => "/dev/stdout",
        _ => return Ok(()),
    };
    enforce::deny(call, &Request::File(FileAccess::new(operation, stream)), Reason::NotPermitted, offender)
}
