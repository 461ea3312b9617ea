//! Keeps folders in their places while the kernel follows a path with `..` in it.
//!
//! The kernel climbs from wherever a folder is at that moment, which a second thread could change after the check.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::RwLock;

use ares_policy::rules::files::{FileAccess, Operation, is_replaceable};

use crate::enforce;
use crate::hooks::Call;
use crate::jvmti::Env;
use crate::state::agent;

/// Renames share it, and so never wait for each other. The rare call that climbs out of a movable folder has it alone.
static FOLDERS: RwLock<()> = RwLock::new(());

/// What a call must take care of.
pub enum Care {
    Nothing,
    Renames,
    Climbs,
}

impl Care {
    pub fn for_call(env: Env<'_>, accesses: &[FileAccess]) -> Self {
        if accesses.iter().filter_map(|access| access.path.as_deref()).any(|path| leaves_movable_folder(env, path)) {
            Self::Climbs
        } else if accesses.iter().any(|access| access.operation == Operation::Replace) {
            Self::Renames
        } else {
            Self::Nothing
        }
    }

    /// Runs the gated method under the lock, if it needs that.
    pub fn take(self, call: &Call<'_>) {
        let Ok(native) = call.native() else { return };
        match self {
            Self::Nothing => {}
            Self::Renames => {
                let _together = FOLDERS.read();
                native.proceed();
            }
            Self::Climbs => {
                let _alone = FOLDERS.write();
                native.proceed();
            }
        }
    }
}

pub fn climbs(path: &Path) -> bool {
    path.as_os_str().as_bytes().split(|byte| *byte == b'/').any(|part| part == b"..")
}

fn leaves_movable_folder(env: Env<'_>, path: &Path) -> bool {
    let mut left = path.ancestors().filter(|start| start.ends_with("..")).filter_map(Path::parent);
    climbs(path) && left.any(|folder| is_replaceable(&enforce::policy(env), &agent().site.real_path(folder)))
}
