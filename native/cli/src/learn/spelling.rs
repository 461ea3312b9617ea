//! Spells what one run used so that it holds for the next run, on another machine.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use ares_policy::Site;
use ares_policy::audit::{Folders, Record};

use crate::properties::Properties;

/// Knows the project, and which files were there before the run.
pub struct Speller {
    pub site: Arc<Site>,
    pub properties: Properties,
    pub started: SystemTime,
}

impl Speller {
    /// The working directory of the JVM that wrote `record`.
    pub fn root<'a>(&'a self, record: &'a Record) -> &'a Path {
        record.folders.as_ref().map_or(&self.site.project_root, |folders| Path::new(&folders.project))
    }

    /// The folders of the JVM that wrote `record`.
    pub fn folders(&self, record: &Record) -> Folders {
        record.folders.clone().unwrap_or_else(|| Folders::of(&self.site))
    }

    /// The longest start of a real path that will be the same next time, and that a policy can name.
    pub fn stable_part(&self, real: &Path, record: &Record) -> PathBuf {
        let Folders { project, java, home, temp } = self.folders(record);
        let known = [project, java, home, temp];
        let mut stable = PathBuf::new();
        for part in real.components() {
            let (name, next) = (part.as_os_str().to_string_lossy(), stable.join(part));
            let is_passing = looks_generated(&name, record.process) && !self.is_old(&next);
            if (is_unspellable(&name) || is_passing) && !known.iter().any(|folder| Path::new(folder).starts_with(&next))
            {
                break;
            }
            stable = next;
        }
        stable
    }

    /// Whether a rule can allow this real path. For a name that a rule would read as a pattern it has to name the
    /// folder, which is too much unless that lies within the project or is a temporary one.
    pub fn can_name(&self, real: &Path, record: &Record) -> bool {
        let Folders { project, temp, .. } = self.folders(record);
        let stable = self.stable_part(real, record);
        let is_cut = real.iter().nth(stable.iter().count()).is_some_and(|it| is_unspellable(&it.to_string_lossy()));
        let is_near =
            if stable.starts_with(&project) { stable != Path::new(&project) } else { stable.starts_with(temp) };
        real.is_absolute() && (!is_cut || is_near)
    }

    /// Whether the file was there before the run.
    pub fn is_old(&self, path: &Path) -> bool {
        let born = path.symlink_metadata().and_then(|file| file.created().or_else(|_| file.modified()));
        born.is_ok_and(|born| born <= self.started)
    }

    /// A real path as a policy has it: relative to the project, or after a placeholder.
    pub fn path(&self, real: &Path, record: &Record) -> String {
        let root = self.root(record);
        // Gradle keeps the temporary folder in the project, and Maven does not.
        let temp = PathBuf::from(self.folders(record).temp);
        if real.starts_with(&temp) && !root.starts_with(&temp) {
            return self.with_placeholders(&real.to_string_lossy(), record);
        }
        let in_build = real.starts_with(&self.site.project_root) && root.starts_with(&self.site.project_root);
        let climb = |(levels, folder): (usize, &Path)| {
            Some(PathBuf::from("../".repeat(levels)).join(real.strip_prefix(folder).ok()?))
        };
        // A module of a build may use the files of the build around it.
        match root.ancestors().take(if in_build { usize::MAX } else { 1 }).enumerate().find_map(climb) {
            Some(relative) => match relative.components().as_path().to_string_lossy().as_ref() {
                "" => ".".to_owned(),
                text if text.starts_with(|c: char| c == '~' || c.is_whitespace()) => format!("./{text}"),
                text => text.to_owned(),
            },
            None => self.with_placeholders(&real.to_string_lossy(), record),
        }
    }

    /// `text` with placeholders for the folders that differ between machines.
    pub fn with_placeholders(&self, text: &str, record: &Record) -> String {
        let Folders { project, java, home, temp } = self.folders(record);
        let mut folders =
            [("${PROJECT_ROOT}", project), ("${java.home}", java), ("${java.io.tmpdir}", temp), ("${user.home}", home)];
        folders.sort_by_key(|(_, folder)| std::cmp::Reverse(folder.len()));
        let replace = |(placeholder, folder): &(&str, String)| {
            let (before, after) = text.split_once(folder.as_str()).filter(|_| folder.len() > 1)?;
            let is_whole = (before.is_empty() || before.ends_with(['=', ' ', ':']))
                && (after.is_empty() || after.starts_with('/'));
            is_whole.then(|| format!("{before}{placeholder}{}", self.with_placeholders(after, record)))
        };
        folders.iter().find_map(replace).unwrap_or_else(|| text.to_owned())
    }
}

/// Whether a rule would refuse a file's name, or take it for a pattern or a placeholder.
fn is_unspellable(name: &str) -> bool {
    name.contains(['*', '\\', '\0', char::REPLACEMENT_CHARACTER]) || name.contains("${") || name.trim_end() != name
}

/// Whether `name` seems to hold a random number, a UUID, a date or the process's id.
pub fn looks_generated(name: &str, process: u32) -> bool {
    let numbers = || name.split(|c: char| !c.is_ascii_digit());
    let is_hex =
        |word: &str| word.len() >= 8 && word.bytes().all(|b| b.is_ascii_hexdigit()) && word.contains(char::is_numeric);
    let lengths: Vec<usize> = numbers().map(str::len).collect();
    let is_uuid = |words: &[usize]| words == [4, 4, 4, 12];
    let words = || name.split(|c: char| !c.is_ascii_alphanumeric());
    numbers().any(|number| number.len() >= 6 || (number.len() >= 2 && number.parse() == Ok(process)))
        || lengths.windows(3).any(|date| date == [4, 2, 2])
        || words().any(is_hex)
        || words().map(str::len).collect::<Vec<_>>().windows(4).any(is_uuid)
}
