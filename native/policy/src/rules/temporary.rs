//! The temporary files and folders that have been made for supervised code. They need no rule.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use crate::Policy;

/// Nothing is forgotten while there are fewer names than this.
const FIRST_SWEEP: usize = 1024;

/// For whom a temporary file or folder was made.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Owner {
    /// For a test, which hands it to whatever it tests.
    Tests,
    /// For the code under the policy of that name and, if its matches are separate, from that folder or jar.
    Code(String, Option<PathBuf>),
}

/// Those of one JVM, by their real paths.
///
/// A name outlives its file for a while, since people delete a temporary file to make a folder in its place.
#[derive(Debug, Default)]
pub struct TemporaryFiles(RwLock<Names>);

#[derive(Debug, Default)]
struct Names {
    entries: HashMap<PathBuf, Entry>,
    sweep_at: usize,
}

#[derive(Debug)]
struct Entry {
    owners: Vec<Owner>,
    /// Whether the last sweep found no file.
    was_missing: bool,
}

impl TemporaryFiles {
    /// Notes a file or folder that was not there before.
    pub fn add(&self, real: PathBuf, owners: Vec<Owner>) {
        let Names { entries, sweep_at } = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
        if entries.len() >= FIRST_SWEEP.max(*sweep_at) {
            entries.retain(|path, entry| {
                let is_missing = path.symlink_metadata().is_err();
                !(std::mem::replace(&mut entry.was_missing, is_missing) && is_missing)
            });
            *sweep_at = entries.len() + FIRST_SWEEP.max(entries.values().filter(|it| !it.was_missing).count());
        }
        entries.insert(real, Entry { owners, was_missing: false });
    }

    /// The one that is or holds `real`, if it is for the code under `policy`. See [`Policy::decide_for`] for `own`.
    pub fn around<'r>(&self, policy: &Policy, own: Option<&Path>, real: &'r Path) -> Option<&'r Path> {
        self.find(real, |owner| owner.includes(policy, own))
    }

    /// Whether `real` lies in one that is for any code under `policy`.
    pub(crate) fn is_any_codes(&self, policy: &Policy, real: &Path) -> bool {
        self.find(real, |owner| !matches!(owner, Owner::Code(name, _) if *name != policy.name)).is_some()
    }

    /// All that are for that code, in order.
    pub(crate) fn all_for(&self, policy: &Policy, own: Option<&Path>) -> Vec<PathBuf> {
        let is_its = |entry: &Entry| entry.owners.iter().any(|owner| owner.includes(policy, own));
        let mut all: Vec<_> = self.names().entries.iter().filter(|it| is_its(it.1)).map(|it| it.0.clone()).collect();
        all.sort();
        all
    }

    fn find<'r>(&self, real: &'r Path, is_meant: impl Fn(&Owner) -> bool) -> Option<&'r Path> {
        let Names { entries, .. } = &*self.names();
        real.ancestors().find(|path| entries.get(*path).is_some_and(|entry| entry.owners.iter().any(&is_meant)))
    }

    fn names(&self) -> RwLockReadGuard<'_, Names> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Owner {
    fn includes(&self, policy: &Policy, own: Option<&Path>) -> bool {
        match self {
            Self::Tests => true,
            Self::Code(name, place) => *name == policy.name && place.as_deref() == own,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_whose_files_are_gone_are_forgotten_but_not_at_once() {
        let (files, folder) = (TemporaryFiles::default(), tempfile::tempdir().unwrap());
        let is_known = |path: &Path| files.find(path, |_| true).is_some();
        let gone = |number: usize| folder.path().with_extension(number.to_string());
        files.add(folder.path().into(), vec![Owner::Tests]);
        for number in 0..20 * FIRST_SWEEP {
            files.add(gone(number), vec![Owner::Tests]);
            assert!(is_known(&gone(number.saturating_sub(FIRST_SWEEP - 1))));
        }
        assert!(is_known(folder.path()) && !is_known(&gone(0)));
        assert!(files.names().entries.len() <= 2 * FIRST_SWEEP + 1);
    }
}
