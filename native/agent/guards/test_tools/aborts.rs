//! Keeps supervised code from making the exception that has a test skipped. Throwing one would turn a failure into no result.

use std::iter;

use ares_jvm::{Class, Result};

use super::is_test_tool;
use crate::attribution::Author;
use crate::enforce::Refusal;
use crate::guards::{Call, Context, Hook, gate};
use crate::hooks::Outcome;
use crate::watch::Condition::AbortClass;
use crate::watch::Topic::Ownership;

const ABORTS: [&str; 2] = ["org/opentest4j/TestAbortedException", "org/junit/internal/AssumptionViolatedException"];

/// Every constructor of an exception comes here. The shim fails a test whose abort was made without one.
pub const HOOKS: &[Hook] = &[gate(Ownership, "java/lang/Throwable", "fillInStackTrace(I)", make).only_if(AbortClass)];

pub fn note_class(context: &Context, internal_name: &str) {
    if ABORTS.contains(&internal_name) {
        context.agent.watch.note(AbortClass);
    }
}

fn make(call: &Call<'_>) -> Outcome {
    // The guard runs for all exceptions, on full stacks too, where a failure must not replace them.
    match is_forged(call) {
        Ok(true) => Err(call.enforcer.refuse(&call.stack, &Refusal::Api("an exception that skips the test"))),
        _ => Ok(()),
    }
}

fn is_forged(call: &Call<'_>) -> Result<bool> {
    let lineage = iter::successors(Some(call.this()?.class()?), Class::superclass);
    let mut outside_jdk = lineage.take_while(|class| !matches!(class.loader(), Ok(None)));
    let is_abort = outside_jdk.any(|class| class.internal_name().is_ok_and(|name| ABORTS.contains(&name.as_str())));
    Ok(is_abort && call.runs.is_trusted_work(call.env) && call.is_supervised()? && !is_tests_callback(call)?)
}

/// Whether the assumption stands in code of the test's that supervised code has called back.
fn is_tests_callback(call: &Call<'_>) -> Result<bool> {
    let callers = call.callers();
    for frame in call.stack.frames() {
        let frame = frame?;
        match callers.at(frame.depth)?.map(|info| info.author) {
            Some(Author::Jdk) => {}
            Some(Author::Trusted) if is_test_tool(&frame.method.class(call.env)?.internal_name()?) => {}
            _ => return Ok(callers.is_test_code(frame.depth)? && !callers.is_plain_static(frame.depth)?),
        }
    }
    Ok(false)
}
