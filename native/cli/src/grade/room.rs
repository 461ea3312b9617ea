//! The folder in which one submission is compiled and tested: a copy of the exercise, with the submission in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::exercise::{Exercise, SourceSet, files, has_extension};

/// What builds and version control keep at the top of an exercise.
const NOT_COPIED: [&str; 5] = ["target", "build", ".git", ".gradle", ".idea"];

/// What each room gets of the exercise.
pub struct Furniture {
    root: PathBuf,
    /// Relative paths of files and folders, each folder before what is in it.
    paths: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

pub struct Room(TempDir);

impl Furniture {
    /// Leaves out the exercise's own solution, the tests' sources, all that is compiled, and all that is `private`.
    pub fn of(exercise: &Exercise, private: &[PathBuf]) -> Result<Self> {
        let Exercise { root, main, test, .. } = exercise;
        let outputs: Vec<_> = main.outputs().chain(test.outputs()).cloned().collect();
        let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
        let is_wanted = |entry: &walkdir::DirEntry| {
            let path = relative(entry.path());
            let is_test = has_extension(&path, "java") && test.sources.iter().any(|it| path.starts_with(it));
            let is_solution = entry.file_type().is_file() && exercise.is_submitted(&path);
            let is_output = NOT_COPIED.iter().any(|it| path == Path::new(it))
                || outputs.contains(&path)
                || has_extension(&path, "class");
            !(is_test || is_solution || is_output || entry.path().canonicalize().is_ok_and(|it| private.contains(&it)))
        };
        let entries = WalkDir::new(root).min_depth(1).follow_links(true).into_iter().filter_entry(is_wanted);
        let paths = entries.map(|entry| Ok(relative(entry?.path()))).collect::<Result<_>>();
        Ok(Self { root: root.clone(), paths: paths.context("cannot list the exercise")?, outputs })
    }

    /// Makes a room within `house`.
    pub fn furnish(&self, house: &Path) -> Result<Room> {
        let room = Room(tempfile::Builder::new().prefix("room-").tempdir_in(house)?);
        fs::create_dir(room.temporary())?;
        for folder in &self.outputs {
            fs::create_dir_all(room.project().join(folder))?;
        }
        for path in &self.paths {
            let (from, to) = (self.root.join(path), room.project().join(path));
            if from.is_dir() {
                fs::create_dir_all(to)?;
            } else if from.is_file() {
                fs::copy(&from, to).with_context(|| format!("cannot copy {}", from.display()))?;
            }
        }
        Ok(room)
    }
}

impl Room {
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The JVM's working directory.
    pub fn project(&self) -> PathBuf {
        self.path().join("exercise")
    }

    pub fn temporary(&self) -> PathBuf {
        self.path().join("tmp")
    }

    pub fn audit_log(&self) -> PathBuf {
        self.path().join("audit.jsonl")
    }

    /// What the JVM prints.
    pub fn output(&self) -> PathBuf {
        self.path().join("output.log")
    }

    pub fn put(&self, files: &BTreeMap<PathBuf, Vec<u8>>) -> Result<()> {
        files.iter().try_for_each(|(path, bytes)| Ok(fs::write(with_parents(self.project().join(path))?, bytes)?))
    }

    /// Puts the resources where the build would.
    pub fn copy_resources(&self, set: &SourceSet) -> Result<()> {
        for folder in set.resources.iter().map(|it| self.project().join(it)) {
            for file in files(&folder).filter(|it| !has_extension(it, "java")) {
                fs::copy(&file, with_parents(self.project().join(&set.copies).join(file.strip_prefix(&folder)?))?)?;
            }
        }
        Ok(())
    }

    /// `text` as if the tests had run in the folder `project`, which is empty or ends with a slash. It is then the same
    /// for each submission and each run.
    pub fn relocate(&self, text: &str, project: &str) -> String {
        let itself = project.strip_suffix('/').unwrap_or(".");
        let own = self.project().display().to_string();
        let text = text.replace(&format!("{own}/"), project).replace(&own, itself);
        text.replace(&self.temporary().display().to_string(), "/tmp").replace(&self.path().display().to_string(), "..")
    }
}

fn with_parents(file: PathBuf) -> Result<PathBuf> {
    fs::create_dir_all(file.parent().unwrap_or(&file))?;
    Ok(file)
}
