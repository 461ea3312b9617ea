//! What the agent needs from the C library and from the JDK's `libjava`.

use std::ffi::{CStr, CString, OsStr, OsString, c_char, c_void};
use std::mem::{self, MaybeUninit};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::ptr;
use std::sync::OnceLock;

use jni::sys::{JNIEnv, jboolean, jstring};

use super::{Error, Object, Result};

type GetPlatformChars = unsafe extern "C" fn(*mut JNIEnv, jstring, *mut jboolean) -> *const c_char;
type ReleasePlatformChars = unsafe extern "C" fn(*mut JNIEnv, jstring, *const c_char);

static PLATFORM_CHARS: OnceLock<(GetPlatformChars, ReleasePlatformChars)> = OnceLock::new();

/// Finds the functions with which the JDK turns a file name into bytes, so that we judge the same bytes.
pub fn link_libjava(java_home: &Path) -> Result<()> {
    let missing = Error::Missing("JNU_GetStringPlatformChars");
    let path = CString::new(java_home.join("lib/libjava.so").as_os_str().as_bytes()).map_err(|_| missing)?;
    // SAFETY: the JVM is about to load this library itself, and it is never unloaded. The types are those of its `jni_util.h`.
    let functions = unsafe {
        let library = libc::dlopen(path.as_ptr(), libc::RTLD_LAZY);
        let find = |name: &CStr| if library.is_null() { ptr::null_mut() } else { libc::dlsym(library, name.as_ptr()) };
        let get = mem::transmute::<*mut c_void, Option<GetPlatformChars>>(find(c"JNU_GetStringPlatformChars"));
        get.zip(mem::transmute::<*mut c_void, Option<ReleasePlatformChars>>(find(c"JNU_ReleaseStringPlatformChars")))
    };
    let _ = PLATFORM_CHARS.set(functions.ok_or(missing)?);
    Ok(())
}

/// # Safety
/// `string` is a `java.lang.String`.
pub(super) unsafe fn platform_bytes(string: &Object<'_>) -> Result<OsString> {
    let (get, release) = PLATFORM_CHARS.get().ok_or(Error::Missing("libjava"))?;
    let env = string.env();
    // SAFETY: the caller's promise. The result is null or a C string that stays until it is released.
    let bytes = unsafe {
        let chars = get(env.raw(), string.raw(), ptr::null_mut());
        (!chars.is_null()).then(|| {
            let bytes = OsStr::from_bytes(CStr::from_ptr(chars).to_bytes()).to_owned();
            release(env.raw(), string.raw(), chars);
            bytes
        })
    };
    bytes.ok_or_else(|| env.failure())
}

/// The file from which this library was loaded.
pub fn library_path() -> Option<PathBuf> {
    let mut info = MaybeUninit::<libc::Dl_info>::zeroed();
    // SAFETY: `dladdr` fills the structure, whose name is a C string for as long as we are loaded.
    unsafe {
        let name = (libc::dladdr(library_path as *const c_void, info.as_mut_ptr()) != 0)
            .then(|| info.assume_init().dli_fname)?;
        (!name.is_null()).then(|| OsStr::from_bytes(CStr::from_ptr(name).to_bytes()).into())
    }
}

/// The user's home as the JDK finds it: in the password database.
pub fn user_home() -> Option<PathBuf> {
    // SAFETY: called while the agent is loaded, before the JVM has other threads. The entry is null or valid.
    unsafe {
        let home = libc::getpwuid(libc::getuid()).as_ref()?.pw_dir;
        (!home.is_null()).then(|| OsStr::from_bytes(CStr::from_ptr(home).to_bytes()).into())
    }
}

/// Ends the process at once. `exit` would run the JVM's destructors under its running threads.
pub fn exit(status: i32) -> ! {
    // SAFETY: it takes no pointer and does not return.
    unsafe { libc::_exit(status) }
}

/// Kills a process, if it is still there.
pub fn kill(pid: i32) {
    if pid > 0 {
        // SAFETY: it takes no pointer.
        unsafe { libc::kill(pid, libc::SIGKILL) };
    }
}

/// Whether a socket listens, or has a port for datagrams.
pub fn holds_port(fd: i32) -> bool {
    let option = |name| {
        let (mut value, mut length) = (0, size_of::<i32>() as libc::socklen_t);
        // SAFETY: both options are ints, and the out-parameters are ours.
        unsafe { libc::getsockopt(fd, libc::SOL_SOCKET, name, (&raw mut value).cast(), &raw mut length) };
        value
    };
    option(libc::SO_ACCEPTCONN) != 0
        || (option(libc::SO_TYPE) == libc::SOCK_DGRAM && local_address(fd).is_some_and(|address| address.port() != 0))
}

/// Closes a socket, and wakes whoever waits on it. A dead one takes its descriptor, which the JDK will close later.
pub fn disable_socket(fd: i32) {
    // SAFETY: neither call takes a pointer, and the descriptor stays open for its owner.
    unsafe {
        libc::shutdown(fd, libc::SHUT_RDWR);
        if let Ok((dead, _peer)) = UnixStream::pair() {
            libc::dup3(dead.as_raw_fd(), fd, libc::O_CLOEXEC);
        }
    }
}

/// The local address of an IP socket.
pub fn local_address(fd: i32) -> Option<SocketAddr> {
    socket_address(fd, libc::getsockname)
}

/// The address to which an IP socket is connected.
pub fn peer_address(fd: i32) -> Option<SocketAddr> {
    socket_address(fd, libc::getpeername)
}

fn socket_address(
    fd: i32,
    ask: unsafe extern "C" fn(i32, *mut libc::sockaddr, *mut libc::socklen_t) -> i32,
) -> Option<SocketAddr> {
    let mut storage = MaybeUninit::<libc::sockaddr_storage>::zeroed();
    let mut length = size_of::<libc::sockaddr_storage>() as libc::socklen_t;
    // SAFETY: the buffer is ours, zeroed, and large enough for any address.
    unsafe {
        (ask(fd, storage.as_mut_ptr().cast(), &raw mut length) == 0)
            .then(|| read_socket_address(storage.as_ptr().cast()))?
    }
}

/// # Safety
/// `address` points to a socket address that is whole for its family.
pub(super) unsafe fn read_socket_address(address: *const libc::sockaddr) -> Option<SocketAddr> {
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
