//! Tries the exercise's own solution, and then all submissions, several at once.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};

use super::attempt::{Attempt, Status};
use super::examiner::Examiner;
use super::java::compiler::Compiler;
use super::java::{Interrupted, check_for_interrupt};
use super::output::feedback::Feedback;
use super::room::Furniture;
use super::submission::Submission;
use crate::note;

pub struct Class<'a> {
    pub examiner: Examiner<'a>,
    pub furniture: &'a Furniture,
    /// Where the rooms are made.
    pub house: &'a Path,
    pub feedback: &'a Feedback,
}

impl Class<'_> {
    /// Has each compiler's job take one submission after another. The attempts are in the submissions' order.
    pub fn examine(&self, submissions: &[Submission], compilers: Vec<Compiler>) -> Result<Vec<Attempt>> {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} submissions, about {eta} left  {wide_msg}")?;
        let bar = ProgressBar::new(submissions.len() as u64).with_style(style);
        let next = AtomicUsize::new(0);
        let job = |mut compiler: Compiler| {
            let mut done = Vec::new();
            loop {
                let place = next.fetch_add(1, Ordering::Relaxed);
                let Some(submission) = submissions.get(place) else { return Ok(done) };
                check_for_interrupt()?;
                bar.set_message(submission.name.clone());
                let attempt = match self.examine_one(submission, &mut compiler) {
                    Ok(attempt) => attempt,
                    Err(error) if error.is::<Interrupted>() => return Err(error),
                    Err(error) => {
                        bar.suspend(|| note(&format!("{} is not graded: {error:#}", submission.name)));
                        Attempt::stopped(Status::Error, format!("Grading has failed: {error:#}"))
                    }
                };
                done.push((place, attempt));
                bar.inc(1);
            }
        };
        let done = thread::scope(|scope| {
            let jobs: Vec<_> = compilers.into_iter().map(|compiler| scope.spawn(|| job(compiler))).collect();
            jobs.into_iter().map(|it| it.join().map_err(|_| anyhow!("a job has failed"))?).collect::<Result<Vec<_>>>()
        });
        bar.finish_and_clear();
        let mut done: Vec<_> = done?.into_iter().flatten().collect();
        done.sort_by_key(|(place, _)| *place);
        Ok(done.into_iter().map(|(_, attempt)| attempt).collect())
    }

    fn examine_one(&self, submission: &Submission, compiler: &mut Compiler) -> Result<Attempt> {
        let exercise = self.examiner.runner.exercise;
        let room = self.furniture.furnish(self.house)?;
        let attempt = match submission.read().and_then(|content| content.select(exercise)) {
            Ok(selected) => self.examiner.examine(selected, &room, compiler),
            Err(refusal) => Ok(Attempt::stopped(Status::Refused, refusal.to_string())),
        };
        self.feedback.keep_logs(&submission.name, &room, &exercise.root)?;
        attempt
    }
}
