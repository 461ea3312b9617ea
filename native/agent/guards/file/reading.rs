//! Opening a file for reading, which is most of what the file guard sees.
//!
//! Looking for symbolic links takes a system call for each part of a path. But the kernel can be told to follow none, so
//! a read that the policy permits as it is spelled is opened here, in the JDK's stead, and costs no further call. If that
//! fails (at a link, for a missing file, before Linux 5.6), the path is resolved, and the JDK opens it or says why not.

use std::path::PathBuf;

use ares_jvm::os::file::OpenFile;
use ares_jvm::{Answer, Error, Field, Result, jdk};
use ares_policy::Request;
use ares_policy::rules::files::FileAccess;
use ares_policy::rules::files::Operation::Read;

use super::{absolute, check, named};
use crate::attribution::Bound;
use crate::guards::Call;
use crate::guards::logging;
use crate::hooks::Outcome;

/// For a native method that takes a name, and fills in the `FileDescriptor` in this field of its receiver.
pub fn into_field(call: &Call<'_>, descriptor: &Field) -> Outcome {
    read(
        call,
        || named(call, 0),
        |file| {
            // `java.io` opens no folder.
            if file.may_be_folder() {
                return Err(Error::Unexpected);
            }
            jdk::set_descriptor(&descriptor.require(&call.this()?)?, file)?;
            call.native()?.answer(Answer::Nothing)
        },
    )
}

/// For a native method that returns the descriptor's number.
pub fn as_result(call: &Call<'_>, path: PathBuf) -> Outcome {
    read(call, || Ok(path), |file| call.native()?.answer(Answer::Number(file.into_number().into())))
}

fn read(
    call: &Call<'_>,
    path: impl FnOnce() -> Result<PathBuf>,
    hand_over: impl FnOnce(OpenFile) -> Result<()>,
) -> Outcome {
    let bound = call.callers().bound();
    if bound == Bound::Nobody {
        return Ok(());
    }
    let path = path()?;
    let access = FileAccess::new(Read, absolute(call, &path));
    let Some(is_permitted) = call.enforcer.is_permitted_as_spelled(call.env, bound, &access) else {
        return check(call, Read, path);
    };
    if bound == Bound::Anybody {
        logging::before_reading(call, &access)?;
    }
    if !is_permitted {
        return call.enforcer.check_stack_first(&call.stack, &Request::File(access));
    }
    match OpenFile::without_links(&path).map(hand_over) {
        Some(Ok(())) => Ok(()),
        _ => call.check(&Request::File(access)),
    }
}
