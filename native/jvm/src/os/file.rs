//! Files, and the arguments of the system calls on them.

use std::fs;
use std::os::fd::{AsRawFd, IntoRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, FileType, Mode, OFlags, ResolveFlags, fstat, openat2};

/// Where programs find the machine's configuration.
pub const SYSTEM_FOLDERS: &[&str] = &["/dev", "/etc", "/lib", "/proc", "/sys", "/usr", "/var/cache/fontconfig"];
/// Often a link into `/run`, which is no system folder: it holds a container's secrets too.
pub const RESOLVER_SETTINGS: &str = "/etc/resolv.conf";

/// What the flags of an `open` ask for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// Reading, with no other flag.
    PlainRead,
    Read,
    Write,
    ReadAndWrite,
    /// Creating a file that must not be there.
    CreateNew,
}

impl Opening {
    pub fn of(flags: i32) -> Self {
        match flags & libc::O_ACCMODE {
            _ if flags == libc::O_RDONLY => Self::PlainRead,
            _ if flags & libc::O_CREAT != 0 && flags & libc::O_EXCL != 0 => Self::CreateNew,
            libc::O_RDONLY if flags & (libc::O_CREAT | libc::O_TRUNC) == 0 => Self::Read,
            libc::O_WRONLY => Self::Write,
            _ => Self::ReadAndWrite,
        }
    }
}

/// Whether the folder's descriptor in a call such as `openat` stands for the working directory.
pub fn is_working_directory(fd: i32) -> bool {
    fd == libc::AT_FDCWD
}

/// Whether a call such as `fchmodat` with these flags follows a link in the last place.
pub fn follows_last_link(flags: i32) -> bool {
    flags & libc::AT_SYMLINK_NOFOLLOW == 0
}

/// The file that a descriptor has open.
pub fn path_of(fd: i32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/self/fd/{fd}")).ok()
}

/// Whether the file is there, and not for every user to read.
pub fn is_private(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.mode() & libc::S_IROTH == 0)
}

/// A file that is open for reading.
pub struct OpenFile(OwnedFd);

impl OpenFile {
    /// None if any part of the path is a symbolic link, if the file cannot be opened, and before Linux 5.6.
    pub fn without_links(path: &Path) -> Option<Self> {
        openat2(CWD, path, OFlags::RDONLY, Mode::empty(), ResolveFlags::NO_SYMLINKS).ok().map(Self)
    }

    pub fn may_be_folder(&self) -> bool {
        !fstat(&self.0).is_ok_and(|file| !FileType::from_raw_mode(file.st_mode).is_dir())
    }

    pub(crate) fn number(&self) -> i32 {
        self.0.as_raw_fd()
    }

    /// The descriptor, for somebody else to close.
    pub fn into_number(self) -> i32 {
        self.0.into_raw_fd()
    }
}
