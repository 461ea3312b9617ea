//! The folder with a file for each student, and with the logs for the instructor.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ares_policy::message::printable;

use super::excerpt;
use crate::grade::attempt::Status;
use crate::grade::java::events::Verdict;
use crate::grade::marks::Grade;
use crate::grade::room::Room;

const MOST_CHARACTERS: usize = 10_000;

/// Its real path.
pub struct Feedback(pub PathBuf);

impl Feedback {
    pub fn create(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder.join("logs")).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Self(folder.canonicalize()?))
    }

    pub fn audit_log(&self, submission: &str) -> PathBuf {
        self.0.join(format!("logs/{submission}.jsonl"))
    }

    /// The audit log reads as if the tests had run in the `exercise`, so that its readers see one project.
    pub fn keep_logs(&self, submission: &str, room: &Room, exercise: &Path) -> Result<()> {
        let read = |file| String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned();
        let quoted = serde_json::to_string(&exercise.join("").to_string_lossy())?;
        fs::write(self.audit_log(submission), room.relocate(&read(room.audit_log()), &quoted[1..quoted.len() - 1]))?;
        let output = excerpt(&room.relocate(&read(room.output()), ""), usize::MAX);
        Ok(fs::write(self.0.join(format!("logs/{submission}.log")), output)?)
    }

    pub fn write(&self, grade: &Grade) -> Result<()> {
        let mut text = match grade.points {
            Some(points) => format!("{}: {points} of {} points\n", grade.submission, grade.max_points),
            None => format!("{}: not graded\n", grade.submission),
        };
        for remark in &grade.remarks {
            writeln!(text, "\n{}", excerpt(remark, MOST_CHARACTERS))?;
        }
        if matches!(grade.status, Status::Graded | Status::Crashed) {
            text.push('\n');
            for mark in &grade.tests {
                let word = match mark.status {
                    Verdict::Passed => "passed ",
                    Verdict::Failed => "FAILED ",
                    Verdict::Skipped | Verdict::Disabled => "SKIPPED",
                };
                write!(text, "{word} {}/{}  {}", mark.points, mark.max_points, printable(&mark.name))?;
                if !mark.name.ends_with(mark.title.split('(').next().unwrap_or_default()) {
                    write!(text, "  {}", printable(&excerpt(&mark.title, 200)))?;
                }
                text.push('\n');
                excerpt(&mark.message, MOST_CHARACTERS)
                    .lines()
                    .try_for_each(|line| writeln!(text, "        {line}"))?;
            }
        }
        let file = self.0.join(format!("{}.txt", grade.submission));
        fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))
    }
}
