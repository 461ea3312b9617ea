//! Sending and receiving.
//!
//! A datagram names its destination, so each one is judged. Data on a connection is judged only under a policy
//! that lets a connection be opened and not be used both ways.

use std::net::SocketAddr;

use ares_jvm::jdk::descriptor_number;
use ares_jvm::os::socket;
use ares_jvm::{Field, Object, Result};
use ares_policy::Request;
use ares_policy::rules::network::Use::{self, Connect, Receive, Send};
use ares_policy::rules::network::{Endpoint, NetworkAccess};

use super::{OLD_DATAGRAM, OLD_SOCKET_FD, check_access, socket_address};
use crate::guards::{Call, Hook, gate, patch};
use crate::hooks::Outcome;
use crate::watch::Topic::{Network, Traffic};

const ASYNCHRONOUS: &str = "sun/nio/ch/AsynchronousSocketChannelImpl";
const SCTP: &str = "sun/nio/ch/sctp/SctpChannelImpl";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    gate(Network, "sun/nio/ch/DatagramChannelImpl", "send0(Ljava/io/FileDescriptor;JIJI)", send_datagram),
    gate(Network, "sun/nio/ch/DatagramChannelImpl", "receive0(Ljava/io/FileDescriptor;JIJZ)", receive_datagram),
    gate(Traffic, "sun/nio/ch/DatagramDispatcher", "read0|readv0(Ljava/io/FileDescriptor;JI)", receive),
    gate(Traffic, "sun/nio/ch/DatagramDispatcher", "write0|writev0(Ljava/io/FileDescriptor;JI)", send),
    gate(Traffic, "sun/nio/ch/SocketDispatcher", "read0|readv0(Ljava/io/FileDescriptor;JI)", receive),
    gate(Traffic, "sun/nio/ch/SocketDispatcher", "write0|writev0(Ljava/io/FileDescriptor;JI)", send).since(21),
    gate(Traffic, "sun/nio/ch/FileDispatcherImpl", "write0|writev0(Ljava/io/FileDescriptor;JI)", send).until(17),
    gate(Traffic, "sun/nio/ch/Net", "sendOOB(Ljava/io/FileDescriptor;B)", send),
    gate(Traffic, "sun/nio/ch/FileChannelImpl", "transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;)", transfer).until(17),
    gate(Traffic, "sun/nio/ch/FileDispatcherImpl", "transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;Z)", transfer).since(21),
    gate(Network, SCTP, "send0(IJILjava/net/InetAddress;IIIZI)", send_sctp),
    gate(Traffic, SCTP, "receive0(ILsun/nio/ch/sctp/ResultContainer;JIZ)", |call| on_socket(call, Receive, call.int(0)?)),
    // These may finish on one of the JDK's shared threads.
    patch(Traffic, ASYNCHRONOUS, "read(Z", |call| on_channel(call, Receive)),
    patch(Traffic, ASYNCHRONOUS, "write(Z", |call| on_channel(call, Send)),

    gate(Network, OLD_DATAGRAM, "send0(Ljava/net/DatagramPacket;)", send_old_datagram).until(17),
    gate(Network, OLD_DATAGRAM, "receive0|peekData(Ljava/net/DatagramPacket;)", receive_old_datagram).until(17),
    gate(Traffic, "java/net/SocketInputStream", "socketRead0(Ljava/io/FileDescriptor;[BIII)", receive).until(17),
    gate(Traffic, "java/net/SocketOutputStream", "socketWrite0(Ljava/io/FileDescriptor;[BII)", send).until(17),
    gate(Traffic, "java/net/PlainSocketImpl", "socketSendUrgentData(I)", |call| on_connection(call, Send, &OLD_SOCKET_FD.require(&call.this()?)?)).until(17),
];

static CHANNEL_FD: Field = Field::new(ASYNCHRONOUS, "fd");
static OLD_DATAGRAM_FD: Field = Field::new("java/net/DatagramSocketImpl", "fd");
static PACKET_ADDRESS: Field = Field::new("java/net/DatagramPacket", "address");
static PACKET_PORT: Field = Field::new("java/net/DatagramPacket", "port");

/// Judges traffic with `peer`: by the rule that lets the socket listen, if the peer came to it, or else by the peer.
fn check(call: &Call<'_>, what: Use, peer: Endpoint, served_at: Option<SocketAddr>) -> Outcome {
    let served = served_at.map(|local| Request::Network(NetworkAccess::Served(what, call.network.endpoint(local))));
    if served.as_ref().is_some_and(|served| call.enforcer.is_permitted_to_all(call.env, served))
        || !call.may_be_supervised()?
    {
        return Ok(());
    }
    call.enforcer.check_unless(&call.stack, &Request::Network(NetworkAccess::Endpoint(what, peer)), served.as_ref())
}

fn on_connection(call: &Call<'_>, what: Use, file_descriptor: &Object<'_>) -> Outcome {
    on_socket(call, what, descriptor_number(file_descriptor)?)
}

fn on_socket(call: &Call<'_>, what: Use, fd: i32) -> Outcome {
    // Files and Unix sockets come this way too, and the flags are not about them.
    let Some(local) = socket::local_address(fd) else { return Ok(()) };
    let peer = socket::peer_address(fd).map_or(Endpoint::Unknown, |peer| call.network.endpoint(peer));
    check(call, what, peer, call.network.is_listened_on(local.port()).then_some(local))
}

/// A message that names its destination also connects to it.
fn send_sctp(call: &Call<'_>) -> Outcome {
    match call.optional(3)? {
        Some(address) => {
            let peer = call.network.endpoint(socket_address(&address, call.int(4)?)?);
            [Connect, Send].into_iter().try_for_each(|what| check(call, what, peer.clone(), None))
        }
        None if call.is_watched(Traffic) => on_socket(call, Send, call.int(0)?),
        None => Ok(()),
    }
}

fn send(call: &Call<'_>) -> Outcome {
    on_connection(call, Send, &call.object(0)?)
}

fn receive(call: &Call<'_>) -> Outcome {
    on_connection(call, Receive, &call.object(0)?)
}

fn transfer(call: &Call<'_>) -> Outcome {
    on_connection(call, Send, &call.object(3)?)
}

fn on_channel(call: &Call<'_>, what: Use) -> Outcome {
    if call.may_be_supervised()? { on_connection(call, what, &CHANNEL_FD.require(&call.this()?)?) } else { Ok(()) }
}

fn send_to(call: &Call<'_>, file_descriptor: &Object<'_>, peer: SocketAddr) -> Outcome {
    let served_at = socket::local_address(descriptor_number(file_descriptor)?)
        .filter(|local| call.network.has_sent_to(local.port(), peer));
    check(call, Send, call.network.endpoint(peer), served_at)
}

fn send_datagram(call: &Call<'_>) -> Outcome {
    send_to(call, &call.object(0)?, call.native()?.socket_address_at(3)?)
}

fn send_old_datagram(call: &Call<'_>) -> Outcome {
    send_to(call, &OLD_DATAGRAM_FD.require(&call.this()?)?, packet_peer(&call.object(0)?)?)
}

fn packet_peer(packet: &Object<'_>) -> Result<SocketAddr> {
    socket_address(&PACKET_ADDRESS.require(packet)?, PACKET_PORT.int(packet)?)
}

fn receive_datagram(call: &Call<'_>) -> Outcome {
    let native = call.native()?;
    receive_from(call, &call.object(0)?, || {
        native.proceed().int().filter(|length| *length >= 0).and_then(|_| native.socket_address_at(3).ok())
    })
}

fn receive_old_datagram(call: &Call<'_>) -> Outcome {
    let (native, packet) = (call.native()?, call.object(0)?);
    receive_from(call, &OLD_DATAGRAM_FD.require(&call.this()?)?, || {
        (!native.proceed().threw()).then(|| packet_peer(&packet).ok())?
    })
}

/// The sender is not known before the datagram is in the caller's buffer, so only the socket can be judged.
fn receive_from(
    call: &Call<'_>,
    file_descriptor: &Object<'_>,
    receive: impl FnOnce() -> Option<SocketAddr>,
) -> Outcome {
    let fd = descriptor_number(file_descriptor)?;
    // It has been closed, and the JDK will say so.
    let Some(local) = socket::local_address(fd) else { return Ok(()) };
    if call.is_watched(Traffic) {
        match socket::peer_address(fd) {
            Some(peer) => check(call, Receive, call.network.endpoint(peer), None)?,
            None => check_access(call, NetworkAccess::ReceiveFromAnyone(call.network.endpoint(local)))?,
        }
    }
    if let Some(sender) = receive() {
        call.network.note_sender(local.port(), sender);
    }
    Ok(())
}
