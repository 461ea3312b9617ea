//! Notes which sockets supervised code opens, and which are closed.

use ares_jvm::Result;
use ares_jvm::jdk::descriptor_number;

use crate::guards::{Call, Hook, gate};
use crate::hooks::Outcome;
use crate::watch::Condition::Runs;
use crate::watch::Topic::Ownership;

const NET: &str = "sun/nio/ch/Net";
const UNIX: &str = "sun/nio/ch/UnixDomainSockets";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    gate(Ownership, NET, "socket0(ZZZZ)", |call| note(call, Ok)).only_if(Runs),
    gate(Ownership, NET, "accept(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/net/InetSocketAddress;)", accept).only_if(Runs),
    gate(Ownership, UNIX, "socket0()", |call| note(call, Ok)).only_if(Runs),
    gate(Ownership, UNIX, "accept0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/lang/Object;)", accept).only_if(Runs),
    gate(Ownership, "sun/nio/ch/FileDispatcherImpl", "close0(Ljava/io/FileDescriptor;)", close).only_if(Runs).until(17),
    gate(Ownership, "sun/nio/ch/UnixDispatcher", "close0(Ljava/io/FileDescriptor;)", close).only_if(Runs).since(21),
];

fn accept(call: &Call<'_>) -> Outcome {
    note(call, |_| descriptor_number(&call.object(1)?))
}

/// Notes the socket that the call makes. `new_socket` gets what the call has returned.
fn note(call: &Call<'_>, new_socket: impl FnOnce(i32) -> Result<i32>) -> Outcome {
    let sandbox = call.callers().making_sandbox()?.filter(|_| !call.enforcer.is_making_hosts_socket(&call.stack));
    let Some(sandbox) = sandbox else { return Ok(()) };
    if let Some(returned) = call.native()?.proceed().int().filter(|returned| *returned >= 0) {
        call.runs.sockets.note(sandbox, call.runs.adopt(call.env), new_socket(returned)?);
    }
    Ok(())
}

fn close(call: &Call<'_>) -> Outcome {
    call.runs.sockets.note_closing(descriptor_number(&call.object(0)?)?);
    Ok(())
}
