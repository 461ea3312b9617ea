//! A file or folder that a rule names, or all that match a pattern.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::class_names::names_in_jar;
use crate::paths::{below, covers, resolve};

/// A search for a match ends after this many files.
const MOST_SEARCHED: usize = 20_000;

/// It covers all that is in what it names.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Place {
    /// The real path of the place or, with a pattern, of the folder in which that starts.
    pub path: PathBuf,
    /// That path before its links were followed.
    pub spelled: PathBuf,
    pub(crate) pattern: Option<Pattern>,
}

impl From<PathBuf> for Place {
    fn from(real: PathBuf) -> Self {
        Self { spelled: real.clone(), path: real, pattern: None }
    }
}

impl Place {
    /// Whether it has a `*`.
    pub fn is_pattern(&self) -> bool {
        self.pattern.is_some()
    }

    /// The place that it names now. That is another if a link on the way to it has been turned since the policy was read.
    pub fn followed(&self) -> Cow<'_, Self> {
        let now = (self.spelled.as_os_str() != self.path.as_os_str()).then(|| resolve(&self.spelled)).flatten();
        now.map_or(Cow::Borrowed(self), |now| Cow::Owned(Self { path: now.real, ..self.clone() }))
    }

    /// Whether there is anything that it names, on the disk or within a jar.
    pub fn has_match(&self) -> bool {
        let mut is_found = !self.matches().is_empty();
        if let Some(jar) = self.path.ancestors().find(|path| !is_found && path.is_file()) {
            let _ = names_in_jar(jar, |name| {
                is_found = is_found || self.covers(&jar.join(&*String::from_utf8_lossy(name)))
            });
        }
        is_found
    }

    /// Whether the file at this real path is it, or lies in it.
    pub fn covers(&self, real: &Path) -> bool {
        match self.pattern {
            None => covers(&self.path, real),
            Some(_) => below(&self.path, real).and_then(|rest| self.head_of(rest)).is_some(),
        }
    }

    /// The outermost match among `path` and its folders, as it would be if [`Self::path`] were `start`.
    pub fn match_in(&self, start: &Path, path: &Path) -> Option<PathBuf> {
        let head = self.head_of(below(start, path)?)?;
        Some(start.components().chain(head.components()).collect())
    }

    /// The shortest start of a relative path that the pattern matches.
    fn head_of<'r>(&self, rest: &'r Path) -> Option<&'r Path> {
        let Some(pattern) = self.pattern.as_ref().filter(|it| it.as_str() != "**") else { return Some(Path::new("")) };
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let bytes = rest.as_os_str().as_bytes();
        let ends = (1..=bytes.len()).filter(|end| bytes.get(*end).is_none_or(|byte| *byte == b'/'));
        let mut heads = ends.filter_map(|end| Some(Path::new(OsStr::from_bytes(bytes.get(..end)?))));
        heads.find(|head| pattern.matches_with(&head.to_string_lossy(), options))
    }

    /// Whether moving what is at this real path could move something that it covers.
    pub fn may_lie_in(&self, real: &Path) -> bool {
        covers(real, &self.path) || (self.is_pattern() && covers(&self.path, real) && real.is_dir())
    }

    /// Whether it could name something in the folder at this real path, now or later, other than the folder itself.
    pub fn may_lie_below(&self, folder: &Path) -> bool {
        let Some(pattern) = &self.pattern else { return covers(folder, &self.path) && folder != self.path };
        let Some(rest) = below(&self.path, folder) else { return covers(folder, &self.path) };
        let mut parts = pattern.as_str().split('/');
        for name in rest {
            match parts.next() {
                Some("**") => return true,
                Some(part) if Pattern::new(part).is_ok_and(|it| it.matches(&name.to_string_lossy())) => {}
                _ => return false,
            }
        }
        parts.next().is_some()
    }

    /// The files and folders that it names now. No link is followed into a folder.
    pub fn matches(&self) -> Vec<PathBuf> {
        let Some(pattern) = &self.pattern else { return Vec::from_iter(self.path.exists().then(|| self.path.clone())) };
        let depth = if pattern.as_str().contains("**") { usize::MAX } else { pattern.as_str().split('/').count() };
        let (mut found, mut pending) = (Vec::new(), vec![(self.path.clone(), 0)]);
        for _ in 0..MOST_SEARCHED {
            let Some((path, level)) = pending.pop() else { break };
            if self.covers(&path) {
                found.push(path);
            } else if level < depth && !path.is_symlink() {
                pending.extend(fs::read_dir(path).into_iter().flatten().flatten().map(|it| (it.path(), level + 1)));
            }
        }
        found.retain(|path| path.exists());
        found.sort();
        found
    }

    /// Its path with its pattern.
    pub fn written(&self) -> PathBuf {
        self.pattern.as_ref().map_or_else(|| self.path.clone(), |pattern| self.path.join(pattern.as_str()))
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written().display().fmt(f)
    }
}
