//! The sockets that a scope's supervised code has opened.

use std::collections::BTreeMap;
use std::fs;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::sync::Mutex;

use super::is_connected;
use super::scopes::{self, NO_SCOPE, ScopeId};
use crate::attribution::maker;
use crate::guards::network::descriptor;
use crate::hooks::{Call, Hook, Outcome, gate};
use crate::jvmti::{Result, socket};
use crate::state::Topic::Ownership;
use crate::state::lock;

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    gate(Ownership, "sun/nio/ch/Net", "socket0(ZZZZ)", |call| note(call, Ok)),
    gate(Ownership, "sun/nio/ch/Net", "accept(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/net/InetSocketAddress;)", accept),
    gate(Ownership, "sun/nio/ch/UnixDomainSockets", "socket0()", |call| note(call, Ok)),
    gate(Ownership, "sun/nio/ch/UnixDomainSockets", "accept0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/lang/Object;)", accept),
];

/// By descriptor, so the process's limit on those bounds it.
static OPENED: Mutex<BTreeMap<i32, Socket>> = Mutex::new(BTreeMap::new());

struct Socket {
    scope: ScopeId,
    /// Tells it from whatever gets its descriptor once it is closed.
    identity: (u64, u64),
    /// Whether it asked for a certain port, which a later test may ask for again.
    has_fixed_port: bool,
}

fn identity(fd: i32) -> Option<(u64, u64)> {
    fs::metadata(format!("/proc/self/fd/{fd}")).ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

fn accept(call: &Call<'_>) -> Outcome {
    note(call, |_| descriptor(&call.object(1)?))
}

/// Notes the socket that the call makes. `new_socket` gets what the call has returned.
fn note(call: &Call<'_>, new_socket: impl FnOnce(i32) -> Result<i32>) -> Outcome {
    if scopes::account(call.env) == NO_SCOPE || maker(&call.stack)?.is_none() {
        return Ok(());
    }
    let Some(returned) = call.native()?.proceed().int().filter(|returned| *returned >= 0) else { return Ok(()) };
    let (fd, scope) = (new_socket(returned)?, scopes::account(call.env));
    lock(&OPENED).extend(identity(fd).map(|identity| (fd, Socket { scope, identity, has_fixed_port: false })));
    Ok(())
}

pub fn note_fixed_port(fd: i32) {
    if is_connected() {
        lock(&OPENED).entry(fd).and_modify(|opened| opened.has_fixed_port = true);
    }
}

/// Frees the ports of the scope's servers. Its clients disturb nobody, and a later test may still use them.
pub fn close_listening(scope: ScopeId) {
    disable(scope, |fd, opened| socket::is_listening(fd) || (opened.has_fixed_port && socket::is_for_datagrams(fd)));
}

/// Wakes every thread that waits on one of the scope's sockets, if the result is kept until it has woken.
#[must_use]
pub fn close_all(scope: ScopeId) -> Vec<OwnedFd> {
    disable(scope, |_, _| true)
}

pub fn forget(scope: ScopeId) {
    lock(&OPENED).retain(|_, opened| opened.scope != scope);
}

fn disable(scope: ScopeId, is_chosen: fn(i32, &Socket) -> bool) -> Vec<OwnedFd> {
    let mut disabled = Vec::new();
    lock(&OPENED).retain(|&fd, opened| {
        let is_due = opened.scope == scope && identity(fd) == Some(opened.identity) && is_chosen(fd, opened);
        disabled.extend(is_due.then(|| socket::disable(fd)).flatten());
        !is_due
    });
    disabled
}
