//! Finds the file that the kernel will reach.

use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

/// Linux gives up after this many links in one path.
const MAX_LINKS: usize = 40;
/// Linux refuses a longer path.
const MAX_LENGTH: usize = 4096;

/// A path with its symbolic links and `..` worked out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Resolved {
    /// The file that is reached, or would be created.
    pub real: PathBuf,
    /// The links on the way.
    pub links: Vec<PathBuf>,
    /// Whether a `..` came after a link, so that replacing the link could lead anywhere.
    pub climbs_after_link: bool,
}

/// Resolves an absolute path that need not exist. Dangling links are followed.
///
/// There is no answer for a loop of links, for an overlong path, or for a path through
/// `/proc/PID/fd` and its like, where a link can change without anyone touching it.
pub fn resolve(path: &Path) -> Option<Resolved> {
    resolve_below(Path::new("/"), path)
}

/// As [`resolve`], but a link in the last place is not followed, as when deleting or renaming.
pub fn resolve_parent(path: &Path) -> Option<Resolved> {
    let bytes = path.as_os_str().as_bytes();
    let names_the_link = !bytes.ends_with(b"/") && !bytes.ends_with(b"/.");
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) if names_the_link => {
            let mut resolved = resolve(parent)?;
            resolved.real.push(name);
            Some(resolved)
        }
        _ => resolve(path),
    }
}

/// As [`resolve`], with one system call less for each part of `known_real`, if `path` starts with it.
pub fn resolve_below(known_real: &Path, path: &Path) -> Option<Resolved> {
    let length = path.as_os_str().len();
    if length > MAX_LENGTH {
        return None;
    }
    let (start, rest) = below(known_real, path).map_or((Path::new("/"), path), |rest| (known_real, rest));
    let mut real = PathBuf::with_capacity(length + 1);
    real.push(start);
    let mut resolved = Resolved { real, links: Vec::new(), climbs_after_link: false };
    resolved.walk(rest)?;
    Some(resolved)
}

impl Resolved {
    fn walk(&mut self, path: &Path) -> Option<()> {
        for component in path.components() {
            match component {
                Component::RootDir => self.real = PathBuf::from("/"),
                Component::CurDir | Component::Prefix(_) => {}
                Component::ParentDir => {
                    self.climbs_after_link |= !self.links.is_empty();
                    self.real.pop();
                }
                Component::Normal(name) => self.enter(name)?,
            }
        }
        Some(())
    }

    fn enter(&mut self, name: &OsStr) -> Option<()> {
        self.real.push(name);
        let target = match fs::read_link(&self.real) {
            Ok(target) => target,
            // The real path can outgrow the limit that the spelled one keeps to, and hide a link.
            Err(error) if error.kind() == ErrorKind::InvalidFilename && self.real.as_os_str().len() >= MAX_LENGTH => {
                return None;
            }
            Err(_) => return Some(()),
        };
        if self.links.len() == MAX_LINKS || is_process_link(&self.real) {
            return None;
        }
        let link = self.real.clone();
        self.real.pop();
        // A `..` in a link's own target climbs from the link's folder, which the link cannot move.
        let climbed = self.climbs_after_link;
        let is_first = self.links.is_empty();
        self.links.push(link);
        self.walk(&target)?;
        if is_first && self.links.len() == 1 {
            self.climbs_after_link = climbed;
        }
        Some(())
    }
}

/// Whether `link` lies in a process's folder under `/proc`. (`/proc/self` itself does not.)
fn is_process_link(link: &Path) -> bool {
    below(Path::new("/proc"), link).is_some_and(|rest| rest.components().count() > 1)
}

/// Whether `path` is `folder` or lies in it. Both are compared as they are spelled.
pub fn covers(folder: &Path, path: &Path) -> bool {
    below(folder, path).is_some()
}

/// What follows `folder` in `path`. Compares bytes, which is many times faster than `Path::strip_prefix`.
pub fn below<'a>(folder: &Path, path: &'a Path) -> Option<&'a Path> {
    let folder = folder.as_os_str().as_bytes();
    let mut rest = path.as_os_str().as_bytes().strip_prefix(folder)?;
    if !(rest.is_empty() || rest.starts_with(b"/") || folder.ends_with(b"/")) {
        return None;
    }
    while let Some(shorter) = rest.strip_prefix(b"/") {
        rest = shorter;
    }
    Some(Path::new(OsStr::from_bytes(rest)))
}

/// Whether this absolute path is its own real path, as long as no part of it is a link.
pub fn is_plain(path: &Path) -> bool {
    let is_name = |part: &[u8]| !matches!(part, b"" | b"." | b"..");
    let parts = path.as_os_str().as_bytes().strip_prefix(b"/");
    parts.is_some_and(|parts| parts.len() < MAX_LENGTH && parts.split(|byte| *byte == b'/').all(is_name))
}

/// `path` without `.` and `..`, as messages show it. Links stay as they are.
pub fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// Whether `path` is a symbolic link, or a folder with one anywhere in it. What cannot be listed counts as one.
pub fn holds_link(path: &Path) -> bool {
    let mut pending = vec![path.to_owned()];
    while let Some(path) = pending.pop() {
        let kind = match fs::symlink_metadata(&path) {
            Ok(metadata) => metadata.file_type(),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => continue,
            Err(_) => return true,
        };
        if kind.is_symlink() {
            return true;
        }
        if kind.is_dir() {
            let listed = fs::read_dir(&path)
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>());
            match listed {
                Ok(entries) => pending.extend(entries),
                Err(_) => return true,
            }
        }
    }
    false
}
