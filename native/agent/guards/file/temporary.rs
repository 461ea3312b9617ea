//! Creating a file or folder, which may be a temporary one that supervised code can then use with no rule.
//!
//! It counts as that only once the kernel has made it anew, so nothing that was there before comes into reach.

use std::path::{Path, PathBuf};

use ares_policy::rules::files::FileAccess;
use ares_policy::rules::files::Operation::{Create, CreateTemporary};

use super::{absolute, at, check};
use crate::attribution::KnownMethod;
use crate::guards::Call;
use crate::hooks::Outcome;
use crate::watch::Topic::Files;

/// The JDK puts a random number of at least this many digits into a temporary name.
const FEWEST_DIGITS: usize = 5;

/// For a native method that fails if something is there.
pub fn create(call: &Call<'_>, path: PathBuf) -> Outcome {
    let is_temporary = has_number(&path) && call.callers().is_within(KnownMethod::TemporaryName)?;
    let access = FileAccess::new(CreateTemporary, absolute(call, &path));
    if call.is_watched(Files) {
        check(call, if is_temporary { CreateTemporary } else { Create }, path)?;
    }
    if is_temporary && call.native()?.proceed().has_succeeded() {
        call.enforcer.note_temporary(&call.stack, access)?;
    }
    Ok(())
}

/// A test may get its folder before there is a supervised class, and before its own policy guards files.
pub fn create_folder(call: &Call<'_>) -> Outcome {
    match at(call, 0) {
        Ok(path) => create(call, path),
        Err(_) => call.enforcer.check_unreadable(&call.stack, Files),
    }
}

/// Spares most calls the look at the stack.
fn has_number(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.windows(FEWEST_DIGITS).any(|part| part.iter().all(u8::is_ascii_digit))
}
