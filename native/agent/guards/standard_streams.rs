//! Streams on `FileDescriptor.in`, `out` and `err`. Graders and Surefire keep the real ones for their results.
//!
//! Supervised code gets a stand-in for the descriptor, which leads to whatever trusted code has made `System.out`.

use std::cell::Cell;

use ares_jvm::standard_streams::{ERR, IN, OUT, Question, Replacement};
use ares_jvm::{Field, NativeCall, Object, Result};

use super::{Call, Hook, filter, gate, patch};
use crate::hooks::Outcome;
use crate::watch::Condition::StandIns;
use crate::watch::Topic::{Always, Files, Ownership};

const INPUT: &str = "java/io/FileInputStream";
const OUTPUT: &str = "java/io/FileOutputStream";
const CHANNEL: &str = "sun/nio/ch/UnixFileDispatcherImpl";
const CHANNEL_17: &str = "sun/nio/ch/FileDispatcherImpl";

const fn native(class: &'static str, method: &'static str, run: fn(&Call<'_>) -> Outcome) -> Hook {
    gate(Ownership, class, method, run).only_if(StandIns)
}

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(Always, "java/lang/System", "setIn(", |call| set(call, IN)),
    patch(Always, "java/lang/System", "setOut(", |call| set(call, OUT)),
    patch(Always, "java/lang/System", "setErr(", |call| set(call, ERR)),
    filter(Files, INPUT, "<init>(Ljava/io/FileDescriptor;)", wrap),
    filter(Files, OUTPUT, "<init>(Ljava/io/FileDescriptor;)", wrap),

    native(INPUT, "read0()", |call| of_stream(call, &INPUT_FD, |it, call| it.ask(call, Question::NextByte))),
    native(INPUT, "available0()", |call| of_stream(call, &INPUT_FD, |it, call| it.ask(call, Question::Available))),
    native(INPUT, "readBytes([BII)", |call| of_stream(call, &INPUT_FD, Replacement::read_array)),
    native(INPUT, "skip0(J)", |call| of_stream(call, &INPUT_FD, Replacement::skip)),
    native(OUTPUT, "write(IZ)", |call| of_stream(call, &OUTPUT_FD, Replacement::write_one)),
    native(OUTPUT, "writeBytes([BIIZ)", |call| of_stream(call, &OUTPUT_FD, Replacement::write_array)),
    native(CHANNEL, "read0(Ljava/io/FileDescriptor;JI)", |call| of_channel(call, Replacement::read_buffer)).since(21),
    native(CHANNEL, "write0(Ljava/io/FileDescriptor;JI)", |call| of_channel(call, Replacement::write_buffer)).since(21),
    native(CHANNEL_17, "read0(Ljava/io/FileDescriptor;JI)", |call| of_channel(call, Replacement::read_buffer)).until(17),
    native(CHANNEL_17, "write0(Ljava/io/FileDescriptor;JI)", |call| of_channel(call, Replacement::write_buffer)).until(17),
];

static INPUT_FD: Field = Field::new(INPUT, "fd");
static OUTPUT_FD: Field = Field::new(OUTPUT, "fd");

type Work = fn(&Replacement, &NativeCall<'_>) -> Result<()>;

fn set(call: &Call<'_>, number: usize) -> Outcome {
    let (streams, stream) = (&call.standard_streams, call.optional(0)?);
    match call.callers().making_sandbox()? {
        Some(_) => Ok(streams.cover(call.env, number, stream.as_ref())?),
        None => Ok(streams.replace(call.env, number, stream.as_ref())?),
    }
}

fn wrap(call: &Call<'_>) -> Outcome {
    let filtered = call.filtered()?;
    if let Some(descriptor) = filtered.result()
        && call.agent.enforces()
        && call.callers().making_sandbox()?.is_some()
        && let Some(stand_in) = call.standard_streams.stand_in_for(&descriptor)?
    {
        call.agent.watch.note(StandIns);
        filtered.replace_result(Some(&stand_in));
    }
    Ok(())
}

fn of_stream(call: &Call<'_>, descriptor: &Field, work: Work) -> Outcome {
    pass_on(call, || descriptor.require(&call.this()?), work)
}

fn of_channel(call: &Call<'_>, work: Work) -> Outcome {
    pass_on(call, || call.object(0), work)
}

/// A replacement that leads back to its stand-in ends at `/dev/null`.
fn pass_on<'e>(call: &Call<'e>, descriptor: impl FnOnce() -> Result<Object<'e>>, work: Work) -> Outcome {
    thread_local! {
        static BUSY: Cell<u8> = const { Cell::new(0) };
    }
    let Some((number, replacement)) = call.standard_streams.replacement_for(descriptor)? else { return Ok(()) };
    let before = BUSY.replace(BUSY.get() | 1 << number);
    let done = if before == BUSY.get() { Ok(()) } else { work(&replacement, call.native()?) };
    BUSY.set(before);
    Ok(done?)
}
