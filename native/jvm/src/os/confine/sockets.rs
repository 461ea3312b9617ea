//! Makes, binds and connects a family's sockets. Landlock cannot tell hosts apart, and an older one knows no ports.
//!
//! Containers refuse the call that would fetch a socket from a child. So the keeper makes each one itself, and holds it until
//! it is connected, listens, or has been closed.

use std::collections::HashMap;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV6};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io, thread};

use ares_policy::Request;
use ares_policy::confinement::Sockets;
use ares_policy::rules::network::{Endpoint, NetworkAccess, Use};
use libc::c_long;
use rustix::fs::{OFlags, fcntl_getfl};
use rustix::io::Errno;
use rustix::net::{self, AddressFamily, SocketFlags, SocketType};

use super::Job;
use super::groups::Groups;
use super::notification::{Answer, Notification, refuse, respond};
use super::rulesets::UNIX_SOCKETS_SINCE;
use crate::os::process;

pub const CALLS: [c_long; 4] = [libc::SYS_socket, libc::SYS_bind, libc::SYS_connect, libc::SYS_listen];

/// Each takes one of the JVM's descriptors.
const MOST_HELD: usize = 128;

/// The sockets by what `/proc` calls them, each with the link there that last led to it.
#[derive(Clone, Default)]
pub struct Held(Arc<Mutex<HashMap<PathBuf, Socket>>>);

#[derive(Clone)]
struct Socket {
    fd: Arc<OwnedFd>,
    link: PathBuf,
}

impl Held {
    fn all(&self) -> MutexGuard<'_, HashMap<PathBuf, Socket>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_empty(&self) -> bool {
        self.all().is_empty()
    }

    /// Lets go of those that the family has closed, which may have a port.
    pub fn release_closed(&self, groups: &Groups<'_>) {
        self.all().retain(|name, socket| {
            let leads_there = |link: &PathBuf| fs::read_link(link).is_ok_and(|it| it == *name);
            let elsewhere =
                || process::all().filter(|id| groups.has(*id)).flat_map(process::descriptors).find(leads_there);
            leads_there(&socket.link) || elsewhere().map(|link| socket.link = link).is_some()
        });
    }

    /// For one of [`CALLS`].
    pub fn answer(&self, call: &Notification<'_>, job: &mut Job, abi: u32) -> io::Result<Answer> {
        if call.call() == libc::SYS_socket {
            return self.make(call, job);
        }
        let name = fs::read_link(call.descriptor(Some(0))).map_err(|_| Errno::BADF)?;
        let Some(Socket { fd, .. }) = self.all().get(&name).cloned() else {
            return match call.call() {
                libc::SYS_connect => Err(Errno::ISCONN.into()),
                libc::SYS_bind => Err(Errno::INVAL.into()),
                _ => Ok(Answer::Done),
            };
        };
        let local = net::getsockname(&fd)?;
        match call.call() {
            libc::SYS_listen => {
                admit_listening(job, local)?;
                net::listen(&fd, call.int(1))?;
            }
            // Landlock judges the path. It also keeps the call off a TCP socket that takes this one's number meanwhile.
            number if local.address_family() == AddressFamily::UNIX && abi >= UNIX_SOCKETS_SINCE => {
                self.all().retain(|held, _| *held != name || number == libc::SYS_bind);
                return Ok(Answer::GoOn);
            }
            libc::SYS_bind => {
                let local = address(call)?;
                if local.port() != 0 || !permits(job, &NetworkAccess::ClientPort(endpoint(local))) {
                    admit(job, Use::Listen, local)?;
                }
                return Ok(net::bind(&fd, &local).map(|()| Answer::Done)?);
            }
            _ => return self.connect(call, job, name, fd),
        }
        self.all().remove(&name);
        Ok(Answer::Done)
    }

    fn make(&self, call: &Notification<'_>, job: &mut Job) -> io::Result<Answer> {
        let (family, kind) = (AddressFamily::from_raw(call.int(0) as u16), call.int(1) & 0xf);
        let is_tcp = kind == libc::SOCK_STREAM && [0, libc::IPPROTO_TCP].contains(&call.int(2));
        if family != AddressFamily::UNIX && !(is_tcp && rules(job).all(Sockets::has_tcp)) {
            let wanted = if kind == libc::SOCK_STREAM { Use::Connect } else { Use::Send };
            return Err(refuse(job, Request::Network(NetworkAccess::Endpoint(wanted, Endpoint::Unknown))));
        }
        if self.all().len() >= MOST_HELD {
            return Err(Errno::MFILE.into());
        }
        let flags = SocketFlags::from_bits_retain((call.int(1) & !0xf).cast_unsigned());
        let fd =
            net::socket_with(family, SocketType::from_raw(kind.cast_unsigned()), flags | SocketFlags::CLOEXEC, None)?;
        let name = fs::read_link(format!("/proc/self/fd/{}", fd.as_raw_fd()))?;
        let link = call.answer_with(&fd, flags.contains(SocketFlags::CLOEXEC))?;
        self.all().insert(name, Socket { fd: Arc::new(fd), link });
        Ok(Answer::Given)
    }

    /// A call that waits for its peer gets a thread, so that the keeper goes on answering.
    fn connect(&self, call: &Notification<'_>, job: &mut Job, name: PathBuf, fd: Arc<OwnedFd>) -> io::Result<Answer> {
        let (peer, held) = (address(call)?, self.clone());
        admit(job, Use::Connect, peer)?;
        let waits = !fcntl_getfl(&fd)?.contains(OFlags::NONBLOCK);
        let connect = move || {
            let connected = net::connect(&fd, &peer);
            if matches!(connected, Ok(()) | Err(Errno::INPROGRESS)) {
                held.all().remove(&name);
            }
            Ok(connected.map(|()| Answer::Done)?)
        };
        if !waits {
            return connect();
        }
        let (listener, id) = call.for_later()?;
        thread::Builder::new().name("ares-connect".into()).spawn(move || respond(&listener, id, connect()))?;
        Ok(Answer::Given)
    }
}

fn rules(job: &Job) -> impl Iterator<Item = &Sockets> {
    job.plans.iter().filter_map(|plan| plan.sockets.as_ref())
}

fn endpoint(address: SocketAddr) -> Endpoint {
    Endpoint::Inet { address, names: Vec::new() }
}

fn permits(job: &Job, access: &NetworkAccess) -> bool {
    rules(job).all(|rules| rules.permits(access))
}

fn admit(job: &mut Job, wanted: Use, address: SocketAddr) -> io::Result<()> {
    let access = NetworkAccess::Endpoint(wanted, endpoint(address));
    if permits(job, &access) { Ok(()) } else { Err(refuse(job, Request::Network(access))) }
}

fn admit_listening(job: &mut Job, local: net::SocketAddrAny) -> io::Result<()> {
    if let Ok(local) = SocketAddr::try_from(local.clone()) {
        let on_any_port = NetworkAccess::Endpoint(Use::Listen, endpoint(SocketAddr::new(local.ip(), 0)));
        return if permits(job, &on_any_port) { Ok(()) } else { admit(job, Use::Listen, local) };
    }
    // Landlock has judged a name in a folder. An abstract name is in none.
    if net::SocketAddrUnix::try_from(local)?.path().is_some() && rules(job).all(|it| !it.unix_listen.is_empty()) {
        return Ok(());
    }
    Err(refuse(job, Request::Network(NetworkAccess::Endpoint(Use::Listen, Endpoint::Unknown))))
}

/// That of `connect` or `bind`.
fn address(call: &Notification<'_>) -> io::Result<SocketAddr> {
    let bytes = call.bytes(1, size_of::<libc::sockaddr_in6>().min(call.argument(2) as usize))?;
    let read = || {
        let (family, rest) = bytes.split_first_chunk()?;
        let (port, rest) = rest.split_first_chunk().map(|(port, rest)| (u16::from_be_bytes(*port), rest))?;
        match u16::from_ne_bytes(*family).into() {
            libc::AF_INET => Some((Ipv4Addr::from(*rest.first_chunk::<4>()?), port).into()),
            libc::AF_INET6 => {
                let (ip, scope) = rest.get(4..)?.split_first_chunk::<16>()?;
                let scope = scope.first_chunk().copied().map_or(0, u32::from_ne_bytes);
                Some(SocketAddrV6::new(Ipv6Addr::from(*ip), port, 0, scope).into())
            }
            _ => None,
        }
    };
    Ok(read().ok_or(Errno::AFNOSUPPORT)?)
}
