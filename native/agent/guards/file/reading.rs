//! Opening a file for reading, which is most of what the file guard sees.
//!
//! Looking for symbolic links takes a system call for each part of a path. But the kernel can be told to follow none, so
//! a read that the policy permits as it is spelled is opened here, in the JDK's stead, and costs no further call. If that
//! fails (at a link, for a missing file, before Linux 5.6), the path is resolved, and the JDK opens it or says why not.

use std::os::fd::{AsRawFd, IntoRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use ares_policy::Request;
use ares_policy::rules::files::FileAccess;
use ares_policy::rules::files::Operation::Read;
use rustix::fs::{CWD, FileType, Mode, OFlags, ResolveFlags, fstat, openat2};

use super::{absolute, check, named};
use crate::attribution::logging;
use crate::enforce;
use crate::guards::network::FD;
use crate::hooks::{Call, Outcome};
use crate::jvmti::{Error, Field, Result};

/// For a native method that takes a name, and fills in the `FileDescriptor` in this field of its receiver.
pub fn into_field(call: &Call<'_>, descriptor: &Field) -> Outcome {
    read(call, named(call, 0)?, |file| {
        // `java.io` opens no folder.
        if !fstat(&file).is_ok_and(|file| !FileType::from_raw_mode(file.st_mode).is_dir()) {
            return Err(Error::Unexpected);
        }
        let native = call.native()?;
        FD.set_int(&descriptor.require(&native.this()?)?, file.as_raw_fd())?;
        native.answer(file.into_raw_fd());
        Ok(())
    })
}

/// For a native method that returns the descriptor's number.
pub fn as_result(call: &Call<'_>, path: PathBuf) -> Outcome {
    read(call, path, |file| call.native().map(|native| native.answer(file.into_raw_fd())))
}

fn read(call: &Call<'_>, path: PathBuf, hand_over: impl FnOnce(OwnedFd) -> Result<()>) -> Outcome {
    let access = FileAccess::new(Read, absolute(&path));
    let is_permitted = enforce::policy(call.env).decide_as_spelled(&access).map(|verdict| verdict.is_allowed());
    let Some(is_permitted) = is_permitted else { return check(call, Read, path) };
    logging::note_reading(&call.stack, &access)?;
    if !is_permitted {
        return enforce::check_stack_first(call, &Request::File(access));
    }
    match open_without_links(&path).map(hand_over) {
        Some(Ok(())) => Ok(()),
        _ => enforce::check(call, &Request::File(access)),
    }
}

fn open_without_links(path: &Path) -> Option<OwnedFd> {
    openat2(CWD, path, OFlags::RDONLY, Mode::empty(), ResolveFlags::NO_SYMLINKS).ok()
}
