//! Foresees which calls Landlock will refuse, since it tells nobody but the caller. Nothing here decides a call.

use std::path::Path;

use ares_policy::confinement::{Access, Plan};
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::{Request, paths};
use libc::c_long;

use super::notification::Notification;

#[derive(Clone, Copy)]
enum Deed {
    /// With flags in this argument.
    Open(usize),
    Run,
    Create,
    Delete,
    /// Making a symbolic link.
    Link,
}

/// Each with the arguments that hold its folder's descriptor and its path. A call with two paths has two rows.
const ON_FILES: &[(c_long, Option<usize>, usize, Deed)] = &[
    (libc::SYS_openat, Some(0), 1, Deed::Open(2)),
    (libc::SYS_execve, None, 0, Deed::Run),
    (libc::SYS_mkdirat, Some(0), 1, Deed::Create),
    (libc::SYS_mknodat, Some(0), 1, Deed::Create),
    (libc::SYS_linkat, Some(2), 3, Deed::Create),
    (libc::SYS_symlinkat, Some(1), 2, Deed::Link),
    (libc::SYS_unlinkat, Some(0), 1, Deed::Delete),
    (libc::SYS_renameat2, Some(0), 1, Deed::Delete),
    (libc::SYS_renameat2, Some(2), 3, Deed::Create),
    (RENAMEAT, Some(0), 1, Deed::Delete),
    (RENAMEAT, Some(2), 3, Deed::Create),
];

#[cfg(target_arch = "x86_64")]
const RENAMEAT: c_long = libc::SYS_renameat;
#[cfg(target_arch = "aarch64")]
const RENAMEAT: c_long = 38;

#[cfg(target_arch = "x86_64")]
const OLDER: &[(c_long, Option<usize>, usize, Deed)] = &[
    (libc::SYS_open, None, 0, Deed::Open(1)),
    (libc::SYS_creat, None, 0, Deed::Create),
    (libc::SYS_mkdir, None, 0, Deed::Create),
    (libc::SYS_link, None, 1, Deed::Create),
    (libc::SYS_symlink, None, 1, Deed::Link),
    (libc::SYS_unlink, None, 0, Deed::Delete),
    (libc::SYS_rmdir, None, 0, Deed::Delete),
    (libc::SYS_rename, None, 0, Deed::Delete),
    (libc::SYS_rename, None, 1, Deed::Create),
];
#[cfg(target_arch = "aarch64")]
const OLDER: &[(c_long, Option<usize>, usize, Deed)] = &[];

pub fn calls() -> impl Iterator<Item = c_long> {
    ON_FILES.iter().chain(OLDER).map(|(call, ..)| *call)
}

/// What the call asks for and a plan rules out. What would fail anyway is left out.
pub fn foresee(call: &Notification<'_>, plans: &[Plan]) -> Option<Request> {
    ON_FILES.iter().chain(OLDER).filter(|row| row.0 == call.call()).find_map(|(_, folder, path, deed)| {
        let spelled = call.descriptor(*folder).read_link().ok()?.join(call.path(*path).ok()?);
        on_file(call, plans, &spelled, *deed).map(Request::File)
    })
}

fn on_file(call: &Notification<'_>, plans: &[Plan], spelled: &Path, deed: Deed) -> Option<FileAccess> {
    let follows = matches!(deed, Deed::Open(_) | Deed::Run);
    let real = if follows { paths::resolve(spelled) } else { paths::resolve_parent(spelled) }?.real;
    let (file, folder) = (real.symlink_metadata().ok(), real.parent().filter(|it| it.is_dir()).unwrap_or(&real));
    let lacks = |access, real: &Path| plans.iter().any(|plan| !plan.permits(access, real));
    let flags = if let Deed::Open(flags_at) = deed { call.int(flags_at) } else { libc::O_RDONLY };
    let operation = match (deed, file) {
        _ if flags & libc::O_PATH != 0 || !folder.exists() => None,
        (Deed::Open(_), None) if flags & libc::O_CREAT != 0 => {
            lacks(Access::Write, folder).then_some(Operation::Create)
        }
        (Deed::Open(_), Some(_)) if flags & libc::O_ACCMODE != libc::O_RDONLY => {
            lacks(Access::Feed, &real).then_some(Operation::Write)
        }
        (Deed::Open(_) | Deed::Run, Some(file)) => {
            lacks(if file.is_dir() { Access::List } else { Access::Read }, &real).then_some(Operation::Read)
        }
        (Deed::Create, None) => lacks(Access::Write, folder).then_some(Operation::Create),
        (Deed::Delete, Some(_)) => lacks(Access::Write, folder).then_some(Operation::Delete),
        (Deed::Link, None) => plans.iter().any(|plan| plan.files.is_some()).then_some(Operation::CreateSpecial),
        _ => None,
    };
    Some(FileAccess::new(operation?, real))
}
