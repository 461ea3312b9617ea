//! Connecting and listening.

use std::ffi::OsStr;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use ares_policy::Request;
use ares_policy::rules::network::{Endpoint, NetworkAccess, Use};

use super::names;
use crate::attribution::classes::{self, Author};
use crate::attribution::may_be_supervised;
use crate::hooks::{Call, Hook, Outcome, Stop, breakpoint, gate};
use crate::jvmti::{Error, Field, Getter, Object, Result, socket};
use crate::state::Topic::{Network, Ownership};
use crate::state::agent;
use crate::{bridge, enforce};

const NET: &str = "sun/nio/ch/Net";
const SCTP: &str = "sun/nio/ch/sctp/SctpNet";
// A system property switches JDK 17 back to these, and supervised code can set it.
const OLD_SOCKET: &str = "java/net/PlainSocketImpl";
pub const OLD_DATAGRAM: &str = "java/net/PlainDatagramSocketImpl";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    gate(Network, NET, "connect0(ZLjava/io/FileDescriptor;Ljava/net/InetAddress;I)", |call| connect(call, 2, 3)),
    gate(Ownership, NET, "bind0(Ljava/io/FileDescriptor;ZZLjava/net/InetAddress;I)", bind_channel),
    gate(Network, NET, "listen(Ljava/io/FileDescriptor;I)", |call| listen(call, descriptor(&call.object(0)?)?)),
    gate(Network, NET, "joinOrDrop4(ZLjava/io/FileDescriptor;III)", |call| join(call, Ipv4Addr::from(call.int(2)?.cast_unsigned()).into())),
    gate(Network, NET, "joinOrDrop6(ZLjava/io/FileDescriptor;[BI[B)", |call| join(call, ip_from_bytes(&call.object(2)?)?)),
    gate(Ownership, "sun/nio/ch/UnixDomainSockets", "connect0(Ljava/io/FileDescriptor;[B)", connect_unix),
    gate(Network, "sun/nio/ch/UnixDomainSockets", "bind0(Ljava/io/FileDescriptor;[B)", |call| check(call, Use::Listen, Endpoint::Unix(unix_path(call)?))),
    gate(Network, "java/net/Inet4AddressImpl", "isReachable0([BI[BI)", ping),
    gate(Network, "java/net/Inet6AddressImpl", "isReachable0([BII[BII)", ping),
    // URLs share their kept connections across the JVM, so no gate sees a second user.
    breakpoint(Network, "sun/net/www/http/HttpClient", "writeRequests(", request_by_url),

    gate(Network, SCTP, "connect0(ILjava/net/InetAddress;I)", |call| connect(call, 1, 2)),
    gate(Network, SCTP, "listen0(II)", |call| listen(call, call.int(0)?)),
    gate(Network, SCTP, "bindx(I[Ljava/net/InetAddress;IIZZ)", |call| check(call, Use::Listen, Endpoint::Unknown)),

    gate(Network, OLD_SOCKET, "socketConnect(Ljava/net/InetAddress;II)", |call| connect(call, 0, 1)).until(17),
    gate(Network, OLD_SOCKET, "socketBind(Ljava/net/InetAddress;I)", |call| bind(call, 0, 1)).until(17),
    gate(Network, OLD_SOCKET, "socketListen(I)", |call| listen(call, descriptor(&OLD_SOCKET_FD.require(&call.this()?)?)?)).until(17),
    gate(Network, OLD_DATAGRAM, "connect0(Ljava/net/InetAddress;I)", |call| connect(call, 0, 1)).until(17),
    gate(Network, OLD_DATAGRAM, "bind0(ILjava/net/InetAddress;)", |call| bind(call, 1, 0)).until(17),
    gate(Network, OLD_DATAGRAM, "join(Ljava/net/InetAddress;Ljava/net/NetworkInterface;)", |call| check(call, Use::Listen, Endpoint::Unknown)).until(17),
];

/// For each port.
static IS_LISTENED_ON: [AtomicBool; 1 << 16] = [const { AtomicBool::new(false) }; 1 << 16];
pub static FD: Field = Field::new("java/io/FileDescriptor", "fd");
pub static OLD_SOCKET_FD: Field = Field::new("java/net/SocketImpl", "fd");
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
pub fn check_access(call: &Call<'_>, access: NetworkAccess) -> Outcome {
    if may_be_supervised(&call.stack)? { enforce::check(call, &Request::Network(access)) } else { Ok(()) }
}

fn check(call: &Call<'_>, what: Use, endpoint: Endpoint) -> Outcome {
    check_access(call, NetworkAccess::Endpoint(what, endpoint))
}

pub fn endpoint(address: SocketAddr) -> Endpoint {
    Endpoint::Inet { address, names: names::of(address.ip()) }
}

/// The number in a `FileDescriptor`.
pub fn descriptor(file_descriptor: &Object<'_>) -> Result<i32> {
    FD.int(file_descriptor)
}

/// The number in an `InetAddress`. The label that its maker put on it means nothing.
pub fn ip(address: &Object<'_>) -> Result<IpAddr> {
    let bytes = ADDRESS.get(address)?.ok_or(Error::Unexpected)?;
    // The JDK's native code goes by the family, which in a deserialised address need not fit the class.
    match (FAMILY.int(&ADDRESS_HOLDER.require(address)?)?, bytes.bytes()?.len()) {
        (1, 4) | (2, 16) => ip_from_bytes(&bytes),
        _ => Err(Error::Unexpected),
    }
}

pub fn ip_from_bytes(array: &Object<'_>) -> Result<IpAddr> {
    let bytes = array.bytes()?;
    let ip =
        <[u8; 4]>::try_from(&*bytes).map(IpAddr::from).or_else(|_| <[u8; 16]>::try_from(&*bytes).map(IpAddr::from));
    ip.map(|ip| ip.to_canonical()).map_err(|_| Error::Unexpected)
}

/// As the JDK's native code takes a port: its lower 16 bits.
pub fn socket_address(address: &Object<'_>, port: i32) -> Result<SocketAddr> {
    Ok(SocketAddr::new(ip(address)?, port as u16))
}

fn connect(call: &Call<'_>, address: usize, port: usize) -> Outcome {
    check(call, Use::Connect, endpoint(socket_address(&call.object(address)?, call.int(port)?)?))
}

fn request_by_url(call: &Call<'_>) -> Outcome {
    if !may_be_supervised(&call.stack)? {
        return Ok(());
    }
    let socket = URL_SOCKET.require(&call.this()?)?;
    // Supervised code has connected such a socket itself.
    if classes::author(&socket.class()?)? == Author::Supervised {
        return Ok(());
    }
    let peer = PEER_HOLDER.require(&PEER.get(&socket)?.ok_or(Stop::Unreadable)?)?;
    check(call, Use::Connect, endpoint(socket_address(&PEER_ADDRESS.require(&peer)?, PEER_PORT.int(&peer)?)?))
}

fn bind_channel(call: &Call<'_>) -> Outcome {
    if Network.is_watched() {
        bind(call, 3, 4)?;
    }
    if call.int(4)? != 0 {
        bridge::note_fixed_port(descriptor(&call.object(0)?)?);
    }
    Ok(())
}

fn bind(call: &Call<'_>, address: usize, port: usize) -> Outcome {
    match socket_address(&call.object(address)?, call.int(port)?)? {
        any_port if any_port.port() == 0 => check_access(call, NetworkAccess::ClientPort(endpoint(any_port))),
        address => check(call, Use::Listen, endpoint(address)),
    }
}

fn listen(call: &Call<'_>, fd: i32) -> Outcome {
    // A Unix socket has no such address, and was judged when it was bound.
    let Some(address) = socket::local_address(fd) else { return Ok(()) };
    check(call, Use::Listen, endpoint(address))?;
    IS_LISTENED_ON.get(usize::from(address.port())).ok_or(Stop::Unreadable)?.store(true, Ordering::Release);
    Ok(())
}

/// Whether a connection on this local port may be one that a server accepted.
pub fn is_listened_on(port: u16) -> bool {
    IS_LISTENED_ON.get(usize::from(port)).is_some_and(|flag| flag.load(Ordering::Acquire))
}

fn join(call: &Call<'_>, group: IpAddr) -> Outcome {
    match socket::local_address(descriptor(&call.object(1)?)?) {
        Some(local) if call.flag(0)? => check(call, Use::Listen, endpoint(SocketAddr::new(group, local.port()))),
        // It leaves the group, or has been closed.
        _ => Ok(()),
    }
}

fn ping(call: &Call<'_>) -> Outcome {
    /// Where the JDK connects if it may not send ICMP.
    const ECHO_PORT: u16 = 7;
    check(call, Use::Connect, endpoint(SocketAddr::new(ip_from_bytes(&call.object(0)?)?, ECHO_PORT)))
}

fn unix_path(call: &Call<'_>) -> Result<PathBuf> {
    Ok(agent().site.real_path(OsStr::from_bytes(&call.object(1)?.bytes()?)))
}

fn connect_unix(call: &Call<'_>) -> Outcome {
    let path = unix_path(call)?;
    // Whoever talks to a JVM's attach socket can make it load an agent.
    if path.file_name().is_some_and(|name| name.as_bytes().starts_with(b".java_pid")) {
        enforce::check(call, &Request::NativeCode(path.display().to_string()))?;
    }
    check(call, Use::Connect, Endpoint::Unix(path))
}
