//! Reads a submission's files into memory. No name of a student's reaches the disk before it has been looked at.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::ZipArchive;
use zip::result::ZipError;

use super::{Part, Submission};
use crate::grade::exercise::has_extension;

/// Of all that is unpacked, nested zips included.
const MOST_BYTES: u64 = 100 << 20;
const MOST_FILES: usize = 10_000;
/// Zips within zips are opened this deep.
const MOST_LEVELS: usize = 3;
/// The kernel's limits, with room for the folders around.
const LONGEST_STEP: usize = 255;
const LONGEST_PATH: usize = 1000;

/// Why a submission is not graded, in words for the student.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("The path {0} leads out of the submission's folder.")]
    Climbs(String),
    #[error("The submission is larger than {} MB when it is unpacked.", MOST_BYTES >> 20)]
    TooLarge,
    #[error("The submission has more than {MOST_FILES} files.")]
    TooManyFiles,
    #[error("The path {0} cannot be that of a file.")]
    BadPath(String),
    #[error("The zip cannot be read: {0}.")]
    BadZip(#[from] ZipError),
    #[error("The submission cannot be read: {0}.")]
    Unreadable(#[from] io::Error),
    #[error("The submission holds several projects: {0}. Hand in only one.")]
    Ambiguous(String),
}

/// The files, by relative paths that have no `..` in them.
#[derive(Default)]
pub struct Content {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// Those are never followed: one could lead to another submission.
    pub links: Vec<PathBuf>,
    bytes: u64,
    count: usize,
}

/// What version control, archivers and builds leave. A class file could differ from its source.
pub fn is_litter(name: &str) -> bool {
    [".git", ".gradle", ".idea", "__MACOSX", ".DS_Store"].contains(&name)
        || name.starts_with("._")
        || name.ends_with(".class")
}

impl Submission {
    pub fn read(&self) -> Result<Content, Refusal> {
        let mut content = Content::default();
        for part in &self.parts {
            match part {
                Part::OnDisk(folder) if folder.is_dir() => content.add_folder(folder)?,
                Part::OnDisk(zip) if has_extension(zip, "zip") => {
                    content.add_zip(open(zip)?, |name| Some(name.into()))?
                }
                Part::OnDisk(file) => content.add(&part.own_name(), open(file)?)?,
                Part::InZip(zip, top) => content.add_zip(open(zip)?, |name| match name.split_once('/') {
                    Some((first, rest)) => (first == top).then(|| rest.to_owned()),
                    None => (name == top).then(|| part.own_name()),
                })?,
            }
        }
        // Beside sources, a zip is a resource.
        for _ in 0..MOST_LEVELS {
            if content.files.keys().any(|it| has_extension(it, "java")) {
                break;
            }
            let zips: Vec<_> = content.files.keys().filter(|it| has_extension(it, "zip")).cloned().collect();
            for zip in zips {
                let bytes = Cursor::new(content.files.remove(&zip).unwrap_or_default());
                content.add_zip(bytes, |name| Some(format!("{}/{name}", zip.with_extension("").display())))?;
            }
        }
        Ok(content)
    }
}

/// Opening a named pipe would wait for ever.
fn open(file: &Path) -> io::Result<BufReader<File>> {
    if file.is_file() { File::open(file).map(BufReader::new) } else { Err(io::Error::other("it is no file or folder")) }
}

impl Content {
    fn add_folder(&mut self, folder: &Path) -> Result<(), Refusal> {
        let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|it| !is_litter(&it.file_name().to_string_lossy())) {
            let entry = entry.map_err(io::Error::from)?;
            let path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            if entry.file_type().is_symlink() {
                self.links.push(path.to_owned());
            } else if entry.file_type().is_file() {
                self.add(&path.to_string_lossy(), File::open(entry.path())?)?;
            }
        }
        Ok(())
    }

    /// Adds the entries to which `place` gives a path.
    fn add_zip(&mut self, zip: impl Read + Seek, place: impl Fn(&str) -> Option<String>) -> Result<(), Refusal> {
        let mut zip = ZipArchive::new(zip)?;
        for index in 0..zip.len() {
            // Some archivers of Windows write backslashes.
            let name = zip.name_for_index(index).unwrap_or_default().replace('\\', "/");
            let Some(path) = place(&name) else { continue };
            if name.starts_with('/') || name.split('/').any(|it| it == "..") {
                return Err(Refusal::Climbs(name));
            }
            if name.ends_with('/') || path.split('/').any(is_litter) {
                continue;
            }
            match zip.by_index(index)? {
                link if link.is_symlink() => self.links.push(path.into()),
                huge if huge.size() > MOST_BYTES => return Err(Refusal::TooLarge),
                file => self.add(&path, file)?,
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &str, file: impl Read) -> Result<(), Refusal> {
        let steps: Vec<_> = name.split('/').filter(|it| !["", "."].contains(it)).collect();
        let is_bad = |step: &&str| step.len() > LONGEST_STEP || step.contains('\0') || *step == "..";
        if steps.is_empty() || steps.iter().any(is_bad) || name.len() > LONGEST_PATH {
            return Err(Refusal::BadPath(name.chars().take(100).collect()));
        }
        let path: PathBuf = steps.iter().collect();
        let holds_others =
            self.files.range(path.clone()..).next().is_some_and(|(it, _)| *it != path && it.starts_with(&path));
        if holds_others || path.ancestors().skip(1).any(|it| self.files.contains_key(it)) {
            return Err(Refusal::BadPath(name.to_owned()));
        }
        self.count += 1;
        if self.count > MOST_FILES {
            return Err(Refusal::TooManyFiles);
        }
        // A zip can lie about its sizes.
        let mut bytes = Vec::new();
        self.bytes += file.take(MOST_BYTES - self.bytes + 1).read_to_end(&mut bytes)? as u64;
        if self.bytes > MOST_BYTES {
            return Err(Refusal::TooLarge);
        }
        self.files.insert(path, bytes);
        Ok(())
    }
}
