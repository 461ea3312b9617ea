//! What came of one submission.

use serde::Serialize;

use super::java::events::{Invocations, Results, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub enum Status {
    Graded,
    Crashed,
    CompileError,
    Empty,
    Refused,
    /// Not the student's fault.
    Error,
}

impl From<Status> for &str {
    fn from(status: Status) -> Self {
        match status {
            Status::Graded => "graded",
            Status::Crashed => "crashed",
            Status::CompileError => "compile-error",
            Status::Empty => "empty",
            Status::Refused => "refused",
            Status::Error => "error",
        }
    }
}

/// It has no points yet.
pub struct Attempt {
    pub status: Status,
    /// Paragraphs for the student, about the submission as a whole.
    pub remarks: Vec<String>,
    pub results: Results,
    /// Whether every test class was compiled.
    pub is_whole: bool,
}

impl Attempt {
    pub fn stopped(status: Status, why: impl Into<String>) -> Self {
        Self { status, remarks: vec![why.into()], results: Results::default(), is_whole: false }
    }

    /// Whether it has got to see every test of the exercise.
    pub fn is_complete(&self) -> bool {
        let has_failed = |it: &Invocations| it.cut_short.as_ref().is_some_and(|it| it.verdict != Verdict::Disabled);
        self.is_whole && self.status == Status::Graded && !self.results.methods.values().any(has_failed)
    }
}
