//! Changes the mode, owner or times of a file for a confined process, if that may write to it. Landlock does not judge these,
//! and an older one does not judge its size.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use ares_policy::Request;
use ares_policy::confinement::Access;
use ares_policy::rules::files::{FileAccess, Operation};
use libc::c_long;
use rustix::fs::{self, AtFlags, Gid, Mode, OFlags, Timespec, Timestamps, UTIME_NOW, Uid};
use rustix::io::Errno;

use super::Job;
use super::notification::{Notification, refuse};
use crate::os::file::path_of;

/// How a call's first arguments name the file.
#[derive(Clone, Copy)]
enum Naming {
    Descriptor,
    /// A folder's descriptor and a path, with flags in this argument if the call has any.
    At(Option<usize>),
    /// A path, which is opened with these flags.
    Path(OFlags),
}

/// What the next arguments say.
#[derive(Clone, Copy)]
enum Change {
    Mode,
    Owner,
    Size,
    /// Two times. Each is seconds and, unless this is 0, a fraction in units of this many nanoseconds.
    Times(i64),
}

const CALLS: &[(c_long, Naming, Change)] = &[
    (libc::SYS_truncate, Naming::Path(OFlags::empty()), Change::Size),
    (libc::SYS_fchmod, Naming::Descriptor, Change::Mode),
    (libc::SYS_fchmodat, Naming::At(None), Change::Mode),
    (libc::SYS_fchown, Naming::Descriptor, Change::Owner),
    (libc::SYS_fchownat, Naming::At(Some(4)), Change::Owner),
    (libc::SYS_utimensat, Naming::At(Some(3)), Change::Times(1)),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_chmod, Naming::Path(OFlags::empty()), Change::Mode),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_chown, Naming::Path(OFlags::empty()), Change::Owner),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_lchown, Naming::Path(OFlags::NOFOLLOW), Change::Owner),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_utime, Naming::Path(OFlags::empty()), Change::Times(0)),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_utimes, Naming::Path(OFlags::empty()), Change::Times(1000)),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_futimesat, Naming::At(None), Change::Times(1000)),
];

pub fn calls() -> impl Iterator<Item = c_long> {
    CALLS.iter().map(|(call, ..)| *call)
}

pub fn change(call: &Notification<'_>, job: &mut Job) -> io::Result<()> {
    let (_, naming, change) = CALLS.iter().find(|(number, ..)| *number == call.call()).ok_or(Errno::NOSYS)?;
    let file = open(call, *naming)?;
    let real = path_of(file.as_raw_fd()).ok_or(Errno::ACCESS)?;
    if !job.plans.iter().all(|plan| plan.permits(Access::Write, &real)) {
        return Err(refuse(job, Request::File(FileAccess::new(Operation::SetAttributes, real))));
    }
    let next = if matches!(naming, Naming::At(_)) { 2 } else { 1 };
    let id = |index| Some(call.argument(index) as u32).filter(|id| *id != u32::MAX);
    let link = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(match change {
        Change::Mode => fs::chmod(link, Mode::from_raw_mode(call.argument(next) as u32)),
        Change::Size => fs::open(link, OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())
            .and_then(|file| fs::ftruncate(file, call.argument(next))),
        Change::Owner => {
            fs::chownat(&file, "", id(next).map(Uid::from_raw), id(next + 1).map(Gid::from_raw), AtFlags::EMPTY_PATH)
        }
        Change::Times(unit) => fs::utimensat(&file, "", &times(call, next, *unit)?, AtFlags::EMPTY_PATH),
    }?)
}

/// The file that the caller means. Opening it in this way has no effect on it.
fn open(call: &Notification<'_>, naming: Naming) -> io::Result<OwnedFd> {
    let open = |path, flags| Ok(fs::open(path, OFlags::PATH | OFlags::CLOEXEC | flags, Mode::empty())?);
    let (folder, path, flags) = match naming {
        Naming::At(flags_at) if call.argument(1) != 0 => {
            let (path, flags) = (call.path(1)?, flags_at.map_or(0, |index| call.int(index)));
            if path.as_os_str().is_empty() && flags & libc::AT_EMPTY_PATH != 0 {
                return open(call.descriptor(Some(0)), OFlags::empty());
            }
            (Some(0), path, if flags & libc::AT_SYMLINK_NOFOLLOW == 0 { OFlags::empty() } else { OFlags::NOFOLLOW })
        }
        Naming::Descriptor | Naming::At(_) if call.int(0) < 0 => return Err(Errno::BADF.into()),
        Naming::Descriptor | Naming::At(_) => return open(call.descriptor(Some(0)), OFlags::empty()),
        Naming::Path(flags) => (None, call.path(0)?, flags),
    };
    if path.as_os_str().is_empty() { Err(Errno::NOENT.into()) } else { open(call.descriptor(folder).join(path), flags) }
}

fn times(call: &Notification<'_>, index: usize, unit: i64) -> io::Result<Timestamps> {
    let time = |tv_sec, tv_nsec| Timespec { tv_sec, tv_nsec };
    let bytes = if call.argument(index) == 0 { None } else { Some(call.bytes(index, 32)?) };
    let numbers = bytes.map(|it| it.as_chunks().0.iter().copied().map(i64::from_ne_bytes).collect::<Vec<_>>());
    let (last_access, last_modification) = match (numbers.as_deref(), unit) {
        (None, _) => (time(0, UTIME_NOW), time(0, UTIME_NOW)),
        (Some(&[access, change, ..]), 0) => (time(access, 0), time(change, 0)),
        (Some(&[access, part, change, other]), _) => {
            (time(access, part.saturating_mul(unit)), time(change, other.saturating_mul(unit)))
        }
        _ => return Err(Errno::FAULT.into()),
    };
    Ok(Timestamps { last_access, last_modification })
}
