//! Tells whose a log is, and when two submissions have met the same denial.

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ares_policy::audit::Denial;
use ares_policy::message::Kind;
use walkdir::WalkDir;

use crate::learn::{FIRST_EPHEMERAL_PORT, looks_generated};

/// A folder or a log, directly within the innermost folder that holds all logs.
pub struct Submission {
    course: PathBuf,
    /// Of its folder or log.
    name: String,
    pub logs: Vec<PathBuf>,
}

/// The log at `path`, or the logs in that folder. Links to folders in it are not followed.
pub fn logs_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().collect::<Result<Vec<_>, _>>();
    let files =
        entries.with_context(|| format!("cannot list {}", path.display()))?.into_iter().map(|it| it.into_path());
    let logs: Vec<_> = files.filter(|it| it.extension().is_some_and(|it| it == "jsonl") && it.is_file()).collect();
    ensure!(!logs.is_empty(), "there is no *.jsonl file in {}", path.display());
    Ok(logs)
}

pub fn submissions(logs: &[PathBuf]) -> Vec<Submission> {
    let whole: Vec<PathBuf> = logs.iter().map(|log| path::absolute(log).unwrap_or_else(|_| log.clone())).collect();
    let mut folders = whole.first().into_iter().flat_map(|first| first.ancestors().skip(1));
    let course = folders.find(|folder| whole.iter().all(|log| log.starts_with(folder))).unwrap_or(Path::new(""));
    let (mut submissions, mut places) = (Vec::new(), BTreeMap::new());
    for (log, whole) in logs.iter().zip(&whole) {
        let name = whole.iter().nth(course.iter().count()).unwrap_or_default().to_string_lossy().into_owned();
        let place = *places.entry(name.clone()).or_insert(submissions.len());
        if place == submissions.len() {
            submissions.push(Submission { course: course.to_owned(), name, logs: Vec::new() });
        }
        submissions[place].logs.push(log.clone());
    }
    submissions
}

impl Submission {
    /// What people call it.
    pub fn title(&self) -> &str {
        self.name.strip_suffix(".jsonl").unwrap_or(&self.name)
    }

    /// The target without what differs between submissions that do the same: their folders, random names and ports.
    pub fn target(&self, denial: &Denial) -> String {
        match (denial.kind, denial.target.rsplit_once(':')) {
            (Kind::Network, Some((host, port))) if port.parse().is_ok_and(|it: u16| it >= FIRST_EPHEMERAL_PORT) => {
                format!("{host}:*")
            }
            (Kind::File, _) => self.path(&denial.target),
            (Kind::Command, _) => denial.target.split(' ').map(|word| self.path(word)).collect::<Vec<_>>().join(" "),
            (Kind::Signal, _) => "*".to_owned(),
            _ => denial.target.clone(),
        }
    }

    fn path(&self, path: &str) -> String {
        let in_course = path.strip_prefix(&format!("{}/", self.course.display()));
        let own = format!("{}/", self.name);
        // The folder may have been elsewhere when it was graded.
        let in_own = || Some(path.split_once(&format!("/{own}"))?.1);
        let (start, rest) = match (in_course, in_course.and_then(|it| it.strip_prefix(&own)).or_else(in_own)) {
            (_, Some(rest)) => ("./", rest),
            (Some(rest), None) => (&path[..path.len() - rest.len()], rest),
            (None, None) => ("", path),
        };
        let parts: Vec<&str> = rest.split('/').map(|it| if looks_generated(it, 0) { "*" } else { it }).collect();
        start.to_owned() + &parts.join("/")
    }
}
