//! `Files.isReadable`, `File.canWrite` and their like. They answer no for what the caller may not do, so that a library skips
//! an optional file.

use std::path::Path;

use ares_jvm::{Answer, jdk, vm};
use ares_policy::Request;
use ares_policy::rules::files::{FileAccess, Operation};

use super::absolute;
use crate::guards::Call;
use crate::hooks::{Outcome, Stop};

/// The bits of a question, which are the same for `java.io` and for the kernel.
const QUESTIONS: [(i32, Operation); 2] = [(4, Operation::Read), (2, Operation::Write)];
/// What the JDK asks on its way to a real use gets the kernel's answer, so that the use itself is denied.
const ASKERS: [&str; 5] = ["canRead", "canWrite", "checkAccess", "isReadable", "isWritable"];
const EACCES: i64 = 13;

fn is_denied(call: &Call<'_>, path: &Path, bits: i32) -> bool {
    let mut asked = QUESTIONS.into_iter().filter(|(bit, _)| bits & bit != 0);
    let would_deny =
        |it| call.enforcer.would_deny(&call.stack, &Request::File(FileAccess::new(it, absolute(call, path))));
    let entry = || call.stack.frame(call.callers().jdk_frames().ok()?.len().checked_sub(1)?).ok()??.method.name().ok();
    asked.any(|(_, operation)| would_deny(operation)) && entry().is_some_and(|name| ASKERS.contains(&name.as_str()))
}

pub fn of_file(call: &Call<'_>) -> Outcome {
    if is_denied(call, &jdk::path_of(&call.object(0)?)?, call.int(1)?) {
        call.native()?.answer(Answer::Flag(false))?;
    }
    Ok(())
}

pub fn of_path(call: &Call<'_>) -> Outcome {
    let native = call.native()?;
    match is_denied(call, &native.path_at(0)?, call.int(1)?) {
        false => Ok(()),
        true if vm::release() >= 21 => Ok(native.answer(Answer::Number(EACCES))?),
        true => jdk::throw_no_access(call.env).map_or(Ok(()), |()| Err(Stop::Thrown)),
    }
}
