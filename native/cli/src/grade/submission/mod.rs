//! Finds the submissions among the command's arguments, and in the export of a whole class.

mod content;
mod layout;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ares_policy::message::printable;
use zip::ZipArchive;

pub use self::content::{Content, Refusal};
pub use self::layout::Selected;
use super::exercise::has_extension;

/// Moodle's folders and files are `NAME_ID_assignsubmission_PLUGIN`, and then perhaps `_` and the file's own name.
const MOODLE: &str = "_assignsubmission_";
/// What stands at the top of one project.
const OF_A_PROJECT: [&str; 6] = ["src", "assignment", ".git", "pom.xml", "build.gradle", "build.gradle.kts"];
/// A name is cut after so many bytes, so that it can be a file's.
const LONGEST_NAME: usize = 200;

pub struct Submission {
    /// Unique in the class, fit to print, and fit to name a file.
    pub name: String,
    /// Moodle can export each of a student's files by itself.
    parts: Vec<Part>,
}

#[derive(Clone)]
enum Part {
    /// A folder or a file.
    OnDisk(PathBuf),
    /// The folder or file of this name at the top of a zip.
    InZip(PathBuf, String),
}

impl Part {
    fn name(&self) -> String {
        match self {
            Self::OnDisk(path) => {
                let real = path.canonicalize().unwrap_or_default();
                path.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy().into_owned()
            }
            Self::InZip(_, name) => name.clone(),
        }
    }

    /// The name of the file as the student has handed it in.
    fn own_name(&self) -> String {
        let name = self.name();
        let own = name.split_once(MOODLE).and_then(|(_, rest)| rest.split_once('_'));
        own.map_or(name.clone(), |(_, own)| own.to_owned())
    }
}

impl Submission {
    /// What is at `path`, whatever it looks like.
    pub fn single(path: &Path) -> Result<Self> {
        Ok(by_student(vec![on_disk(path)?]).remove(0))
    }

    /// One for each path. A path that stands alone may be the export of a class.
    pub fn all(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let exported = if let [path] = paths { export(path) } else { None };
        Ok(by_student(exported.map_or_else(|| paths.iter().map(|it| on_disk(it)).collect(), Ok)?))
    }
}

fn on_disk(path: &Path) -> Result<Part> {
    fs::symlink_metadata(path).with_context(|| format!("cannot open the submission {}", path.display()))?;
    Ok(Part::OnDisk(path.to_owned()))
}

/// What is at the top of a folder or zip, if that holds a class and not one project.
fn export(path: &Path) -> Option<Vec<Part>> {
    let names: Vec<String> = if path.is_dir() {
        let entries = walkdir::WalkDir::new(path).min_depth(1).max_depth(3).into_iter().flatten();
        entries.filter_map(|it| Some(it.path().strip_prefix(path).ok()?.to_str()?.to_owned())).collect()
    } else {
        ZipArchive::new(File::open(path).ok()?).ok()?.file_names().map(|it| it.replace('\\', "/")).collect()
    };
    let mut tops = BTreeMap::<&str, BTreeSet<&str>>::new();
    for name in &names {
        let mut steps = name.split('/');
        tops.entry(steps.next()?).or_default().extend(steps.take(2));
    }
    let is_of_a_project = |name: &&str| OF_A_PROJECT.contains(name) || has_extension(name.as_ref(), "java");
    let is_moodles = tops.keys().any(|it| it.contains(MOODLE));
    if !is_moodles && tops.keys().any(is_of_a_project) {
        return None;
    }
    tops.retain(|name, _| !content::is_litter(name) && !name.starts_with('.'));
    let is_project = |(name, within): &(&&str, &BTreeSet<&str>)| {
        has_extension(name.as_ref(), "zip") || within.iter().any(|it| OF_A_PROJECT.contains(it))
    };
    let part = |name: &&str| match path.is_dir() {
        true => Part::OnDisk(path.join(name)),
        false => Part::InZip(path.to_owned(), name.to_string()),
    };
    (is_moodles || tops.iter().filter(is_project).count() > 1).then(|| tops.keys().map(part).collect())
}

fn by_student(parts: Vec<Part>) -> Vec<Submission> {
    let (mut submissions, mut students) = (Vec::<Submission>::new(), BTreeMap::new());
    for part in parts {
        let name = part.name();
        let student = name.split_once(MOODLE).map(|(student, _)| student);
        let place = student.map_or(submissions.len(), |it| *students.entry(it.to_owned()).or_insert(submissions.len()));
        if place == submissions.len() {
            let without_zip = if has_extension(name.as_ref(), "zip") { &name[..name.len() - 4] } else { &name };
            submissions.push(Submission { name: fit(student.unwrap_or(without_zip)), parts: Vec::new() });
        }
        submissions[place].parts.push(part);
    }
    let mut taken = HashSet::new();
    for submission in &mut submissions {
        let numbered = (2..).map(|number| format!("{} ({number})", submission.name));
        let name = [submission.name.clone()].into_iter().chain(numbered).find(|it| taken.insert(it.to_lowercase()));
        submission.name = name.unwrap_or_default();
    }
    submissions
}

fn fit(name: &str) -> String {
    let name = printable(name);
    let fitting: String = name.char_indices().take_while(|(at, _)| *at < LONGEST_NAME).map(|(_, it)| it).collect();
    if fitting.is_empty() { "unnamed".to_owned() } else { fitting }
}

#[cfg(test)]
mod tests;
