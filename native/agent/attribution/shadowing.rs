//! The trusted classes that share a loader with supervised ones, and whose names those must not take.
//!
//! Asking the loader, or even the disk, about each class would cost a good part of loading it. So the trusted folders
//! and jars are listed once for each supervised package.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Mutex;

use ares_policy::class_names::names_in_jar;
use ares_policy::roles::{Role, Roles};
use memchr::memmem;

use super::tag::Neighbours;
use crate::log;
use crate::sync::lock;

#[derive(Default)]
pub struct TrustedNames {
    /// Every different list of trusted entries, numbered from 1. Loaders with equal lists share one.
    lists: Mutex<Vec<List>>,
    reported: Mutex<BTreeSet<String>>,
}

impl TrustedNames {
    pub(super) fn number(&self, paths: Vec<PathBuf>) -> Neighbours {
        if paths.is_empty() {
            return Neighbours::NONE;
        }
        let mut lists = lock(&self.lists);
        let is_ours = |list: &List| list.entries.iter().map(|entry| &entry.path).eq(&paths);
        let index = lists.iter().position(is_ours).unwrap_or(lists.len());
        if index == lists.len() {
            let entries = paths.into_iter().map(|path| Entry { path, jar_folders: None }).collect();
            lists.push(List { entries, packages: BTreeMap::new() });
        }
        Neighbours(u32::try_from(index + 1).unwrap_or(0))
    }

    /// The entry among `neighbours` that has a class of this binary name.
    pub fn holder_of(&self, neighbours: Neighbours, class: &str) -> io::Result<Option<PathBuf>> {
        let (package, name) = class.rsplit_once('.').unwrap_or(("", class));
        match (neighbours.0 as usize).checked_sub(1).filter(|_| !matches!(name, "package-info" | "module-info")) {
            Some(index) => lock(&self.lists).get_mut(index).map_or(Ok(None), |list| list.holder_of(package, name)),
            None => Ok(None),
        }
    }

    /// The entry with a class of assertions whose place that class has taken in a test of its own package.
    pub fn captured_by(&self, neighbours: Neighbours, class: &str, roles: &Roles) -> io::Result<Option<PathBuf>> {
        let (package, name) = class.rsplit_once('.').unwrap_or(("", class));
        for namesake in roles.with(Role::Asserts).filter(|it| it.name.rsplit('.').next() == Some(name)) {
            let is_used = |list: &List| list.is_named_in_package(package, &class.replace('.', "/"));
            if let Some(holder) = self.holder_of(neighbours, &namesake.name)?
                && lock(&self.lists).get(neighbours.0 as usize - 1).is_some_and(is_used)
            {
                return Ok(Some(holder));
            }
        }
        Ok(None)
    }

    pub fn warn_once(&self, class: &str, message: &str) {
        if lock(&self.reported).insert(class.to_owned()) {
            log::warn(message);
        }
    }
}

struct List {
    entries: Vec<Entry>,
    /// For each package that has been asked about, the entries that have it.
    packages: BTreeMap<String, Vec<(PathBuf, Classes)>>,
}

impl List {
    /// Whether a class file of that package, in one of the folders, has that name among its constants.
    fn is_named_in_package(&self, package: &str, name: &str) -> bool {
        let constant = [&(name.len() as u16).to_be_bytes(), name.as_bytes()].concat();
        let folders = self.entries.iter().flat_map(|entry| fs::read_dir(entry.path.join(package.replace('.', "/"))));
        let mut files = folders.flatten().flatten().flat_map(|file| fs::read(file.path()));
        files.any(|bytes| memmem::find(&bytes, &constant).is_some())
    }

    fn holder_of(&mut self, package: &str, name: &str) -> io::Result<Option<PathBuf>> {
        if let Some(holders) = self.packages.get(package) {
            return Ok(holders.iter().find(|(_, classes)| classes.has(name)).map(|(entry, _)| entry.clone()));
        }
        let (folder, mut holders) = (package.replace('.', "/"), Vec::new());
        for entry in &mut self.entries {
            holders.extend(entry.classes_in(&folder)?.map(|classes| (entry.path.clone(), classes)));
        }
        self.packages.insert(package.to_owned(), holders);
        self.holder_of(package, name)
    }
}

/// What one entry has of one package.
enum Classes {
    /// Without the package, and without `.class`.
    Named(BTreeSet<Vec<u8>>),
    /// In a folder that may be entered but not listed, as one of hidden tests may be.
    Unlisted(PathBuf),
}

impl Classes {
    fn among(files: Vec<Vec<u8>>) -> Self {
        Self::Named(files.iter().filter_map(|file| Some(file.strip_suffix(b".class")?.to_vec())).collect())
    }

    fn has(&self, name: &str) -> bool {
        match self {
            Self::Named(names) => names.contains(name.as_bytes()),
            Self::Unlisted(folder) => folder.join(format!("{name}.class")).is_file(),
        }
    }
}

/// A trusted folder or jar.
struct Entry {
    path: PathBuf,
    /// For a jar that has been read, the folders that its files are in.
    jar_folders: Option<BTreeSet<Vec<u8>>>,
}

impl Entry {
    fn classes_in(&mut self, folder: &str) -> io::Result<Option<Classes>> {
        match &self.jar_folders {
            Some(folders) if !folders.contains(folder.as_bytes()) => Ok(None),
            None if !self.path.is_file() => list_folder(self.path.join(folder)),
            _ => self.list_jar(folder.as_bytes()),
        }
    }

    fn list_jar(&mut self, wanted: &[u8]) -> io::Result<Option<Classes>> {
        let (mut folders, mut files) = (BTreeSet::new(), Vec::new());
        names_in_jar(&self.path, |name| {
            let mut parts = name.rsplitn(2, |byte| *byte == b'/');
            let (file, folder) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
            if !folders.contains(folder) {
                folders.insert(folder.to_vec());
            }
            files.extend((folder == wanted).then(|| file.to_vec()));
        })?;
        self.jar_folders = Some(folders);
        Ok((!files.is_empty()).then(|| Classes::among(files)))
    }
}

fn list_folder(folder: PathBuf) -> io::Result<Option<Classes>> {
    let list = |files: fs::ReadDir| files.map(|file| Ok(file?.file_name().into_encoded_bytes())).collect();
    match fs::read_dir(&folder).and_then(list) {
        Ok(files) => Ok(Some(Classes::among(files))),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(_) => Ok(Some(Classes::Unlisted(folder))),
    }
}
