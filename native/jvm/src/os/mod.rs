//! All that depends on the operating system, which is Linux.

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!("ares runs on Linux, on x86-64 and AArch64");

pub mod confine;
pub mod door;
pub mod file;
pub mod library;
pub mod process;
pub mod socket;
pub mod thread;

use std::ffi::{CStr, OsStr};
use std::fmt::Display;
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr;

/// The path for which the kernel is given these bytes.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// The user's home as the JDK finds it: in the password database.
pub fn user_home() -> Option<PathBuf> {
    let (mut entry, mut texts, mut found) = (MaybeUninit::uninit(), [0; 4096], ptr::null_mut());
    // SAFETY: the out-parameters are ours. `found` stays null, or points to `entry`, whose strings lie in `texts`.
    unsafe {
        libc::getpwuid_r(libc::getuid(), entry.as_mut_ptr(), texts.as_mut_ptr(), texts.len(), &raw mut found);
        let home = found.as_ref()?.pw_dir;
        (!home.is_null()).then(|| path_from_bytes(CStr::from_ptr(home).to_bytes()))
    }
}

/// Writes to stderr in one piece. With stderr closed there is nobody to tell.
pub fn say(text: impl Display) {
    let _ = io::stderr().write_all(format!("ares: {text}\n").as_bytes());
}

/// Says why the JVM cannot go on, and ends it at once. `exit` would run the JVM's destructors under its threads.
pub fn stop(cause: impl Display) -> ! {
    say(cause);
    // SAFETY: it takes no pointer and does not return.
    unsafe { libc::_exit(1) }
}
