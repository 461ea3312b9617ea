//! Connecting and listening.

pub mod names;
mod observed;
pub mod run_sockets;
pub mod traffic;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use ares_jvm::jdk::descriptor_number;
use ares_jvm::os::{self, socket};
use ares_jvm::{Error, Field, Getter, Object, Result};
use ares_policy::Request;
use ares_policy::rules::network::{Endpoint, NetworkAccess, Use};

pub use self::observed::Observed;
use super::{Call, Hook, gate, patch};
use crate::hooks::{Outcome, Stop};
use crate::watch::Topic::{Network, Ownership};

const NET: &str = "sun/nio/ch/Net";
const SCTP: &str = "sun/nio/ch/sctp/SctpNet";
// A system property switches JDK 17 back to these, and supervised code can set it.
const OLD_SOCKET: &str = "java/net/PlainSocketImpl";
const OLD_DATAGRAM: &str = "java/net/PlainDatagramSocketImpl";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    gate(Network, NET, "connect0(ZLjava/io/FileDescriptor;Ljava/net/InetAddress;I)", |call| connect(call, 2, 3)),
    gate(Ownership, NET, "bind0(Ljava/io/FileDescriptor;ZZLjava/net/InetAddress;I)", bind_channel),
    gate(Network, NET, "listen(Ljava/io/FileDescriptor;I)", |call| listen(call, descriptor_number(&call.object(0)?)?)),
    gate(Network, NET, "joinOrDrop4(ZLjava/io/FileDescriptor;III)", |call| join(call, Ipv4Addr::from(call.int(2)?.cast_unsigned()).into())),
    gate(Network, NET, "joinOrDrop6(ZLjava/io/FileDescriptor;[BI[B)", |call| join(call, ip_from_bytes(&call.object(2)?)?)),
    gate(Ownership, "sun/nio/ch/UnixDomainSockets", "connect0(Ljava/io/FileDescriptor;[B)", connect_unix),
    gate(Network, "sun/nio/ch/UnixDomainSockets", "bind0(Ljava/io/FileDescriptor;[B)", |call| check(call, Use::Listen, Endpoint::Unix(unix_path(call)?))),
    gate(Network, "java/net/Inet4AddressImpl", "isReachable0([BI[BI)", ping),
    gate(Network, "java/net/Inet6AddressImpl", "isReachable0([BII[BII)", ping),
    // URLs share their kept connections across the JVM, so no gate sees a second user.
    patch(Network, "sun/net/www/http/HttpClient", "writeRequests(", request_by_url),

    gate(Network, SCTP, "connect0(ILjava/net/InetAddress;I)", |call| connect(call, 1, 2)),
    gate(Network, SCTP, "listen0(II)", |call| listen(call, call.int(0)?)),
    gate(Network, SCTP, "bindx(I[Ljava/net/InetAddress;IIZZ)", |call| check(call, Use::Listen, Endpoint::Unknown)),

    gate(Network, OLD_SOCKET, "socketConnect(Ljava/net/InetAddress;II)", |call| connect(call, 0, 1)).until(17),
    gate(Network, OLD_SOCKET, "socketBind(Ljava/net/InetAddress;I)", |call| bind(call, 0, 1)).until(17),
    gate(Network, OLD_SOCKET, "socketListen(I)", |call| listen(call, descriptor_number(&OLD_SOCKET_FD.require(&call.this()?)?)?)).until(17),
    gate(Network, OLD_DATAGRAM, "connect0(Ljava/net/InetAddress;I)", |call| connect(call, 0, 1)).until(17),
    gate(Network, OLD_DATAGRAM, "bind0(ILjava/net/InetAddress;)", |call| bind(call, 1, 0)).until(17),
    gate(Network, OLD_DATAGRAM, "join(Ljava/net/InetAddress;Ljava/net/NetworkInterface;)", |call| check(call, Use::Listen, Endpoint::Unknown)).until(17),
];

static OLD_SOCKET_FD: Field = Field::new("java/net/SocketImpl", "fd");
static URL_SOCKET: Field = Field::new("sun/net/NetworkClient", "serverSocket");
static PEER: Getter = Getter::new("java/net/Socket", c"getRemoteSocketAddress", c"()Ljava/net/SocketAddress;");
static PEER_HOLDER: Field = Field::new("java/net/InetSocketAddress", "holder");
static PEER_ADDRESS: Field = Field::new("java/net/InetSocketAddress$InetSocketAddressHolder", "addr");
static PEER_PORT: Field = Field::new("java/net/InetSocketAddress$InetSocketAddressHolder", "port");
static ADDRESS_HOLDER: Field = Field::new("java/net/InetAddress", "holder");
static FAMILY: Field = Field::new("java/net/InetAddress$InetAddressHolder", "family");
/// Only the JDK can extend `InetAddress`.
static ADDRESS: Getter = Getter::new("java/net/InetAddress", c"getAddress", c"()[B");

/// The stack comes first here, since a rule that names a host can cost a look-up.
fn check_access(call: &Call<'_>, access: NetworkAccess) -> Outcome {
    if call.may_be_supervised()? { call.check(&Request::Network(access)) } else { Ok(()) }
}

fn check(call: &Call<'_>, what: Use, endpoint: Endpoint) -> Outcome {
    check_access(call, NetworkAccess::Endpoint(what, endpoint))
}

/// The number in an `InetAddress`. The label that its maker put on it means nothing.
fn ip(address: &Object<'_>) -> Result<IpAddr> {
    let bytes = ADDRESS.get(address)?.ok_or(Error::Unexpected)?;
    // The JDK's native code goes by the family, which in a deserialised address need not fit the class.
    match (FAMILY.int(&ADDRESS_HOLDER.require(address)?)?, bytes.bytes()?.len()) {
        (1, 4) | (2, 16) => ip_from_bytes(&bytes),
        _ => Err(Error::Unexpected),
    }
}

fn ip_from_bytes(array: &Object<'_>) -> Result<IpAddr> {
    let bytes = array.bytes()?;
    let ip =
        <[u8; 4]>::try_from(&*bytes).map(IpAddr::from).or_else(|_| <[u8; 16]>::try_from(&*bytes).map(IpAddr::from));
    ip.map(|ip| ip.to_canonical()).map_err(|_| Error::Unexpected)
}

/// As the JDK's native code takes a port: its lower 16 bits.
fn socket_address(address: &Object<'_>, port: i32) -> Result<SocketAddr> {
    Ok(SocketAddr::new(ip(address)?, port as u16))
}

fn connect(call: &Call<'_>, address: usize, port: usize) -> Outcome {
    check(call, Use::Connect, call.network.endpoint(socket_address(&call.object(address)?, call.int(port)?)?))
}

fn request_by_url(call: &Call<'_>) -> Outcome {
    if !call.may_be_supervised()? {
        return Ok(());
    }
    let socket = URL_SOCKET.require(&call.this()?)?;
    // Supervised code has connected such a socket itself.
    if call.author(&socket.class()?)?.is_supervised() {
        return Ok(());
    }
    let peer = PEER_HOLDER.require(&PEER.get(&socket)?.ok_or(Stop::Unreadable)?)?;
    check(
        call,
        Use::Connect,
        call.network.endpoint(socket_address(&PEER_ADDRESS.require(&peer)?, PEER_PORT.int(&peer)?)?),
    )
}

fn bind_channel(call: &Call<'_>) -> Outcome {
    if call.is_watched(Network) {
        bind(call, 3, 4)?;
    }
    if call.runs.are_in_use() && call.int(4)? != 0 {
        call.runs.sockets.note_fixed_port(descriptor_number(&call.object(0)?)?);
    }
    Ok(())
}

fn bind(call: &Call<'_>, address: usize, port: usize) -> Outcome {
    match socket_address(&call.object(address)?, call.int(port)?)? {
        any_port if any_port.port() == 0 => {
            check_access(call, NetworkAccess::ClientPort(call.network.endpoint(any_port)))
        }
        address => check(call, Use::Listen, call.network.endpoint(address)),
    }
}

fn listen(call: &Call<'_>, fd: i32) -> Outcome {
    // A Unix socket has no such address, and was judged when it was bound.
    let Some(address) = socket::local_address(fd) else { return Ok(()) };
    check(call, Use::Listen, call.network.endpoint(address))?;
    call.network.note_listening(address.port());
    Ok(())
}

fn join(call: &Call<'_>, group: IpAddr) -> Outcome {
    match socket::local_address(descriptor_number(&call.object(1)?)?) {
        Some(local) if call.flag(0)? => {
            check(call, Use::Listen, call.network.endpoint(SocketAddr::new(group, local.port())))
        }
        // It leaves the group, or has been closed.
        _ => Ok(()),
    }
}

fn ping(call: &Call<'_>) -> Outcome {
    /// Where the JDK connects if it may not send ICMP.
    const ECHO_PORT: u16 = 7;
    check(call, Use::Connect, call.network.endpoint(SocketAddr::new(ip_from_bytes(&call.object(0)?)?, ECHO_PORT)))
}

fn unix_path(call: &Call<'_>) -> Result<PathBuf> {
    Ok(call.agent.site.real_path(os::path_from_bytes(&call.object(1)?.bytes()?)))
}

fn connect_unix(call: &Call<'_>) -> Outcome {
    let path = unix_path(call)?;
    // Whoever talks to a JVM's attach socket can make it load an agent.
    if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".java_pid")) {
        call.check(&Request::NativeCode(path.display().to_string()))?;
    }
    check(call, Use::Connect, Endpoint::Unix(path))
}
