//! The file that a policy is learned into, with what it holds already.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ares_policy::Format;
use tempfile::NamedTempFile;

use super::keep;
use crate::properties::Properties;
use crate::{note, surroundings};

pub struct Output {
    pub path: PathBuf,
    /// The policy that is there, if it is one to build on.
    pub existing: Option<String>,
}

impl Output {
    /// Fails if the file could not be written. A file that is no valid policy fails too, unless it is to be replaced.
    pub fn open(path: &Path, replaces_anything: bool, properties: &Properties) -> Result<Self> {
        ensure!(!path.exists() || path.is_file(), "{} is not a regular file", path.display());
        let mut output = Self { path: path.to_owned(), existing: None };
        output.stage()?;
        if path.exists() {
            match surroundings::policy(path, Path::new("."), properties) {
                Ok(policy) if policy.format == Format::Native => output.existing = Some(fs::read_to_string(path)?),
                Err(mistake) if !replaces_anything || surroundings::lacks_variable(&mistake) => return Err(mistake),
                _ => ensure!(
                    replaces_anything,
                    "{} is in a format of Ares, which is not learned; name another file with ares.policy",
                    path.display()
                ),
            }
        }
        Ok(output)
    }

    /// Leaves the old file as it was unless the new one is complete, and keeps a copy if any of it is lost.
    ///
    /// Learned rules count as lost only if `text` is not from a whole run, which would have shown those still needed.
    pub fn write(&self, text: &str, is_whole: bool) -> Result<()> {
        let cannot = || format!("cannot write {}", self.path.display());
        let mut staged = self.stage()?;
        staged.write_all(text.as_bytes()).with_context(cannot)?;
        let is_lost = |old: &str| {
            keep::drops_a_line(old, text) || (!is_whole && old.lines().any(|it| !text.lines().any(|kept| kept == it)))
        };
        if fs::read(&self.path).is_ok_and(|old| is_lost(&String::from_utf8_lossy(&old))) {
            let name = |number| format!("{}.{number}.old", self.path.display());
            let copy = (1..).map(name).find(|name| fs::symlink_metadata(name).is_err()).with_context(cannot)?;
            fs::copy(&self.path, &copy).with_context(|| format!("cannot write {copy}"))?;
            note(&format!("some lines of the earlier policy are gone; it is kept as {copy}"));
        }
        staged.persist(&self.path).map(drop).with_context(cannot)
    }

    /// An empty file beside it.
    fn stage(&self) -> Result<NamedTempFile> {
        let folder = std::path::absolute(&self.path)?.with_file_name("");
        let staged = tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o666)).tempfile_in(&folder);
        staged.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
