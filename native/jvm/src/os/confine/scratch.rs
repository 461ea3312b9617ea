//! A temporary folder for one family, since compilers cannot work without one.

use std::fs::{self, DirBuilder, Permissions};
use std::hash::{BuildHasher, RandomState};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use ares_policy::confinement::Access;

use super::{Job, variables};

const PRIVATE: u32 = 0o700;

/// It goes with all that is in it.
pub struct Scratch(PathBuf);

fn new_name() -> String {
    format!("ares-{:016x}", RandomState::new().hash_one(0))
}

impl Scratch {
    /// None if the child may write to the temporary folder that it would use anyway, or if none can be made.
    pub fn if_needed(job: &Job) -> Option<Self> {
        let usual = variables::path(job, "TMPDIR").unwrap_or_else(|| "/tmp".into()).canonicalize();
        if usual.is_ok_and(|usual| job.plans.iter().all(|plan| plan.permits(Access::Write, &usual))) {
            return None;
        }
        let path = job.temp_dir.as_ref()?.join(new_name());
        DirBuilder::new().mode(PRIVATE).create(&path).ok().map(|()| Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    /// The child may have locked its folders, or nested them deeper than any stack or path. So each is moved to the top.
    fn drop(&mut self) {
        if fs::remove_dir(&self.0).is_ok() || self.0.is_symlink() {
            return;
        }
        let unlock = |folder: &Path| fs::set_permissions(folder, Permissions::from_mode(PRIVATE));
        let _ = unlock(&self.0);
        let mut pending = vec![self.0.clone()];
        while let Some(folder) = pending.pop() {
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten().collect::<Vec<_>>() {
                let (path, moved) = (entry.path(), self.0.join(new_name()));
                if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    let _ = fs::remove_file(path);
                } else if unlock(&path).and_then(|()| fs::rename(&path, &moved)).is_ok() {
                    pending.push(moved);
                }
            }
            let _ = fs::remove_dir(folder);
        }
        let _ = fs::remove_dir(&self.0);
    }
}
