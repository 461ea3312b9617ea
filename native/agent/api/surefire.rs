//! Surefire sends results over the JVM's standard output, and commands over its standard input. Whoever writes to the
//! one can forge a result, and whoever closes either loses them all. `System.out` is Surefire's own, and is free.

use ares_jvm::jdk;
use ares_jvm::os::file::STANDARD_STREAMS;
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::{Reason, Request};

use crate::guards::{Call, Hook, patch};
use crate::hooks::Outcome;
use crate::watch::Condition::Surefire;
use crate::watch::Topic::Files;

const INPUT: &str = "java/io/FileInputStream";
const OUTPUT: &str = "java/io/FileOutputStream";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(Files, INPUT, "<init>(Ljava/io/FileDescriptor;)", |call| wrap(call, Operation::Read)).only_if(Surefire),
    patch(Files, OUTPUT, "<init>(Ljava/io/FileDescriptor;)", |call| wrap(call, Operation::Write)).only_if(Surefire),
];

fn wrap(call: &Call<'_>, operation: Operation) -> Outcome {
    let Some(offender) = call.callers().maker()? else { return Ok(()) };
    let fd = call.optional(0)?.map(|fd| jdk::descriptor_number(&fd)).transpose()?;
    let Some(stream) = fd.and_then(|fd| STANDARD_STREAMS.get(usize::try_from(fd).ok()?)) else { return Ok(()) };
    call.enforcer.deny(&call.stack, &Request::File(FileAccess::new(operation, stream)), Reason::NotPermitted, &offender)
}
