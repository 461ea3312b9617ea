//! What the kernel knows of a socket that the JDK has opened.

use std::mem::{ManuallyDrop, MaybeUninit};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::fd::{BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::fs::{FileType, fstat};
use rustix::io::{DupFlags, Errno, dup3, fcntl_dupfd_cloexec};
use rustix::net::{self, Shutdown, SocketAddrAny, SocketType, sockopt};

/// Makes a system call on a descriptor that the JDK owns.
fn on<T>(fd: i32, call: impl FnOnce(BorrowedFd<'_>) -> Result<T, Errno>) -> Option<T> {
    // SAFETY: the number is not -1, and only goes to the kernel, which refuses one that has been closed.
    (fd >= 0).then(|| call(unsafe { BorrowedFd::borrow_raw(fd) }).ok())?
}

/// One certain socket, as opposed to whatever gets its descriptor once it is closed.
#[derive(Debug, PartialEq, Eq)]
pub struct Socket {
    fd: i32,
    inode: u64,
}

/// A socket that is shut down. Dropping it frees the port. That also takes its last event out of a selector, so it has
/// to wait until the selector's thread has woken.
pub struct Disabled {
    _socket: OwnedFd,
}

impl Socket {
    pub fn at(fd: i32) -> Option<Self> {
        let file = on(fd, |fd| fstat(fd)).filter(|file| FileType::from_raw_mode(file.st_mode).is_socket())?;
        Some(Self { fd, inode: file.st_ino })
    }

    pub fn is_listening(&self) -> bool {
        on(self.fd, |fd| sockopt::socket_acceptconn(fd)) == Some(true)
    }

    pub fn is_for_datagrams(&self) -> bool {
        on(self.fd, |fd| sockopt::socket_type(fd)) == Some(SocketType::DGRAM)
    }

    /// Shuts it down, which wakes whoever waits on it. A dead socket takes its descriptor, which the JDK will close.
    ///
    /// Does nothing if it has been closed. Keep it from being closed meanwhile, or another file may be hit.
    pub fn disable(&self) -> Option<Disabled> {
        let copy = on(self.fd, |fd| fcntl_dupfd_cloexec(fd, 0)).filter(|_| Self::at(self.fd).as_ref() == Some(self))?;
        let _ = net::shutdown(&copy, Shutdown::Both);
        if let Ok((dead, _peer)) = UnixStream::pair() {
            // SAFETY: the descriptor is open, and is not closed here: it stays its owner's.
            let mut place = ManuallyDrop::new(unsafe { OwnedFd::from_raw_fd(self.fd) });
            let _ = dup3(dead, &mut place, DupFlags::CLOEXEC);
        }
        Some(Disabled { _socket: copy })
    }
}

fn canonical(address: SocketAddrAny) -> Option<SocketAddr> {
    SocketAddr::try_from(address).ok().map(|address| (address.ip().to_canonical(), address.port()).into())
}

/// The local address of an IP socket.
pub fn local_address(fd: i32) -> Option<SocketAddr> {
    canonical(on(fd, |fd| net::getsockname(fd))?)
}

/// The address to which an IP socket is connected, or was until its connection ended. Data may be left to read then.
pub fn peer_address(fd: i32) -> Option<SocketAddr> {
    on(fd, |fd| net::getpeername(fd)).flatten().map_or_else(|| former_peer_address(fd), canonical)
}

/// `rustix` has no `SO_PEERNAME`.
fn former_peer_address(fd: i32) -> Option<SocketAddr> {
    // The option wants the exact length for the socket's family.
    let mut length = on(fd, |fd| net::getsockname(fd))?.addr_len();
    let mut storage = MaybeUninit::<libc::sockaddr_storage>::zeroed();
    // SAFETY: the buffer is zeroed, and large enough for any address.
    unsafe {
        let status =
            libc::getsockopt(fd, libc::SOL_SOCKET, libc::SO_PEERNAME, storage.as_mut_ptr().cast(), &raw mut length);
        (status == 0).then(|| read_address(storage.as_ptr().cast()))?
    }
}

/// # Safety
/// `address` points to a socket address that is whole for its family.
pub(crate) unsafe fn read_address(address: *const libc::sockaddr) -> Option<SocketAddr> {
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
