//! Tells the shim when an exception ends a thread that supervised code started.

use ares_jvm::{Result, Thread, jdk};

use crate::guards::{Call, Hook, patch};
use crate::hooks::Outcome;
use crate::watch::Topic::Ownership;

pub const HOOKS: &[Hook] = &[patch(Ownership, "java/lang/Thread", "dispatchUncaughtException(", dispatch)];

fn dispatch(call: &Call<'_>) -> Outcome {
    // If this fails, as on a full heap, the thread's handler must still get the exception.
    let _ = tell(call);
    Ok(())
}

fn tell(call: &Call<'_>) -> Result<()> {
    let Some(keeper) = call.runs.settings_keeper(call.env) else { return Ok(()) };
    let thread = Thread::current(call.env)?;
    if call.attribution.owners.of(&thread)?.is_none()
        || call.runs.is_condemned(call.env)
        || call.runs.is_being_ended(call.env)
    {
        return Ok(());
    }
    call.runs.concerned(&thread).into_iter().try_for_each(|run| jdk::notify(&keeper, "failing", [run, 0]))
}
