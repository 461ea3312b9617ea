//! What the kernel knows of a socket that the JDK has opened.

use std::mem::MaybeUninit;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

use libc::{sockaddr, socklen_t};

pub fn is_listening(fd: i32) -> bool {
    int_option(fd, libc::SO_ACCEPTCONN) != 0
}

pub fn is_for_datagrams(fd: i32) -> bool {
    int_option(fd, libc::SO_TYPE) == libc::SOCK_DGRAM
}

fn int_option(fd: i32, name: i32) -> i32 {
    let (mut value, mut length) = (0, size_of::<i32>() as socklen_t);
    // SAFETY: the out-parameters are ours, and the length is the value's.
    unsafe { libc::getsockopt(fd, libc::SOL_SOCKET, name, (&raw mut value).cast(), &raw mut length) };
    value
}

/// Shuts a socket down, which wakes whoever waits on it. A dead one takes its descriptor, which the JDK will close later.
///
/// Dropping the result closes the socket and frees its port. That also takes its last event out of a selector, so it
/// has to wait until the selector's thread has woken.
pub fn disable(fd: i32) -> Option<OwnedFd> {
    // SAFETY: no call takes a pointer. The copy is ours, and the descriptor stays open for its owner.
    unsafe {
        let copy = libc::fcntl(fd, libc::F_DUPFD_CLOEXEC, 0);
        libc::shutdown(fd, libc::SHUT_RDWR);
        if let Ok((dead, _peer)) = UnixStream::pair() {
            libc::dup3(dead.as_raw_fd(), fd, libc::O_CLOEXEC);
        }
        (copy >= 0).then(|| OwnedFd::from_raw_fd(copy))
    }
}

/// The local address of an IP socket.
pub fn local_address(fd: i32) -> Option<SocketAddr> {
    // SAFETY: the buffer has that length.
    ask(|address, length| unsafe { libc::getsockname(fd, address, length) })
}

/// The address to which an IP socket is connected, or was until its connection ended. Data may be left to read then.
pub fn peer_address(fd: i32) -> Option<SocketAddr> {
    let former = |address: *mut sockaddr, length| {
        // SAFETY: the buffer has that length. The option wants the exact one, which the first call leaves there.
        unsafe {
            libc::getsockname(fd, address, length)
                | libc::getsockopt(fd, libc::SOL_SOCKET, libc::SO_PEERNAME, address.cast(), length)
        }
    };
    // SAFETY: the buffer has that length.
    ask(|address, length| unsafe { libc::getpeername(fd, address, length) }).or_else(|| ask(former))
}

/// Has `system_call` fill a buffer, whose length it gets too.
fn ask(system_call: impl FnOnce(*mut sockaddr, *mut socklen_t) -> i32) -> Option<SocketAddr> {
    let mut storage = MaybeUninit::<libc::sockaddr_storage>::zeroed();
    let mut length = size_of::<libc::sockaddr_storage>() as socklen_t;
    let is_filled = system_call(storage.as_mut_ptr().cast(), &raw mut length) == 0;
    // SAFETY: the buffer is zeroed, and large enough for any address.
    is_filled.then(|| unsafe { read_address(storage.as_ptr().cast()) })?
}

/// # Safety
/// `address` points to a socket address that is whole for its family.
pub(super) unsafe fn read_address(address: *const sockaddr) -> Option<SocketAddr> {
    // SAFETY: the caller's promise.
    unsafe {
        match i32::from(address.cast::<libc::sa_family_t>().read_unaligned()) {
            libc::AF_INET => {
                let v4 = address.cast::<libc::sockaddr_in>().read_unaligned();
                Some((Ipv4Addr::from(u32::from_be(v4.sin_addr.s_addr)), u16::from_be(v4.sin_port)).into())
            }
            libc::AF_INET6 => {
                let v6 = address.cast::<libc::sockaddr_in6>().read_unaligned();
                Some((Ipv6Addr::from(v6.sin6_addr.s6_addr).to_canonical(), u16::from_be(v6.sin6_port)).into())
            }
            _ => None,
        }
    }
}
