//! The exercise's own solution. It shows that the set-up works, and which tests there are.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::attempt::{Attempt, Status};
use super::exercise::{Exercise, files, has_extension};
use super::java::events::Verdict;
use super::marks::Grade;
use super::submission::{Selected, Submission};
use crate::{note, words};

/// So many of its failures are shown.
const MOST_FAILURES: usize = 5;

/// The one that is `named`, or else the exercise's main sources, if it has any.
pub fn find(named: Option<&Path>, exercise: &Exercise) -> Result<Option<Selected>> {
    let has_sources = |it: &Selected| it.files.keys().any(|it| has_extension(it, "java"));
    if let Some(path) = named {
        let selected = Submission::single(path)?.read().and_then(|it| it.select(exercise));
        let selected = selected.with_context(|| format!("cannot take the solution {}", path.display()))?;
        ensure!(has_sources(&selected), "the solution {} has no Java sources", path.display());
        return Ok(Some(selected));
    }
    let mut selected = Selected::default();
    for file in exercise.main.folders().flat_map(|it| files(&exercise.root.join(it))) {
        let path = file.strip_prefix(&exercise.root)?;
        if exercise.is_submitted(path) && !has_extension(path, "class") {
            selected.files.insert(path.to_owned(), fs::read(&file)?);
        }
    }
    Ok(Some(selected).filter(has_sources))
}

/// Says what is wrong, unless the solution has passed every test. Gives whether it has.
pub fn review(attempt: &Attempt, grade: &Grade) -> bool {
    let failed: Vec<_> = grade.tests.iter().filter(|it| it.status != Verdict::Passed).collect();
    if attempt.is_whole && attempt.status == Status::Graded && failed.is_empty() {
        return true;
    }
    let what = if failed.is_empty() { "its tests".to_owned() } else { words::count(failed.len() as u64, "test") };
    note(&format!("warning: the exercise's own solution fails {what}, and correct submissions may too:"));
    let failures = failed.iter().take(MOST_FAILURES).map(|it| format!("{}: {}", it.name, it.message));
    for text in attempt.remarks.iter().cloned().chain(failures) {
        text.lines().for_each(|line| note(&format!("  {line}")));
    }
    note("if those sources are only a starting point for students, name the solution with --solution");
    false
}
