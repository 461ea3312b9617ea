//! `ares grade`: runs an exercise's tests on each submission of a class, and writes the grades.
//!
//! ```text
//! examination  sets all this up                  rules        the policy
//! exercise/    asks the build, once              submission/  finds each student's files
//! room         a folder for each submission      java/        compiles there, and runs the tests in a guarded JVM
//! examiner     one submission, end to end        class        all of them, several at once
//! marks        tests and points                  output/      the formats, the feedback and the summary
//! ```

mod attempt;
mod class;
mod examination;
mod examiner;
mod exercise;
mod java;
mod marks;
mod output;
mod points;
mod room;
mod rules;
mod solution;
mod submission;

use std::fs::{self, File};
use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use ares_policy::message::printable;

use self::attempt::Status;
use self::examination::Examination;
use self::exercise::has_extension;
use self::output::Format;
use self::output::feedback::Feedback;
use self::points::Points;
use self::submission::Submission;
use crate::NO;
use crate::report::Tally;

/// The summary shows so many denials.
const TOP_DENIALS: usize = 5;

/// Run an exercise's tests on each submission of a class, and write the grades
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ares grade exercise/ submissions/* --output grades.csv
  ares grade exercise/ moodle-export.zip --output grades.json
  ares grade exercise/ /autograder/submission --format gradescope --output results.json

Exit status: 0, 1 if the grades are written but need a look, 2 if none are written.")]
pub struct Grade {
    /// A Maven or Gradle build, or a folder with src, test and lib
    exercise: PathBuf,
    /// A folder or zip for each student, or one export of Artemis or Moodle
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Where to write the grades [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to write them [default: json for an output *.json, or else csv]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Where to write each student's feedback, and the logs [default: feedback, beside the output]
    #[arg(long, value_name = "FOLDER")]
    feedback: Option<PathBuf>,
    /// How many submissions run at once [default: one for each processor]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// The policy [default: the build's, or policy.yaml in the exercise]
    #[arg(long, short, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// What tests are worth, if not 1 [default: points.yaml in the exercise]
    #[arg(long, value_name = "FILE")]
    points: Option<PathBuf>,
    /// A correct submission, which shows what tests there are [default: the exercise's main sources]
    #[arg(long, value_name = "SUBMISSION")]
    solution: Option<PathBuf>,
    /// Kill a JVM in which no test begins or ends for so long, such as 90s [default: well above the time limit]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    kill_after: Option<Duration>,
}

impl Grade {
    pub fn perform(self, out: &mut impl Write) -> Result<u8> {
        let is_json = self.output.as_deref().is_some_and(|it| has_extension(it, "json"));
        let format = self.format.unwrap_or(if is_json { Format::Json } else { Format::Csv });
        ensure!(self.exercise.is_dir(), "the exercise {} is not a folder", self.exercise.display());
        let points = Points::find(self.points.as_deref(), &self.exercise)?;
        let beside_output = self.output.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let feedback = Feedback::create(&self.feedback.clone().unwrap_or(beside_output.join("feedback")))?;
        if let Some(file) = &self.output {
            check_writable(file).with_context(|| format!("cannot write {}", file.display()))?;
        }
        let submissions = self.find_submissions(format, &feedback)?;

        let Examination { scheme, attempts, is_sound } = self.examine(&submissions, &points, &feedback)?;
        let grades: Vec<_> =
            submissions.iter().zip(&attempts).map(|(it, attempt)| scheme.grade(&it.name, attempt)).collect();
        let has_failed = grades.iter().any(|it| it.status == Status::Error);
        ensure!(!(has_failed && format.is_for_one()), "there is no grade to write");
        let text = format.write(&scheme, &grades)?;
        match &self.output {
            Some(file) => fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))?,
            None => out.write_all(text.as_bytes())?,
        }
        grades.iter().try_for_each(|grade| feedback.write(grade))?;

        let mut out: &mut dyn Write = if self.output.is_some() { out } else { &mut io::stderr() };
        output::summary::print(&grades, &mut out)?;
        let logs: Vec<_> = submissions.iter().map(|it| feedback.audit_log(&it.name)).filter(|it| it.exists()).collect();
        Tally::of(&logs)?.summary(TOP_DENIALS).print_course(&mut out)?;
        let shown = printable(&feedback.0.to_string_lossy());
        writeln!(out, "\nThe feedback is in {shown}. `ares report --names` on that folder says who was denied what.")?;
        Ok(if is_sound && !has_failed { 0 } else { NO })
    }

    fn find_submissions(&self, format: Format, feedback: &Feedback) -> Result<Vec<Submission>> {
        // A `*` also matches what an earlier run has written.
        let written: Vec<_> = self.output.iter().chain([&feedback.0]).filter_map(|it| it.canonicalize().ok()).collect();
        let is_written = |path: &&PathBuf| path.canonicalize().is_ok_and(|it| written.contains(&it));
        let paths: Vec<_> = self.submissions.iter().filter(|it| !is_written(it)).cloned().collect();
        match &paths[..] {
            [] => bail!("the output cannot take the place of the submission"),
            [path] if format.is_for_one() => Ok(vec![Submission::single(path)?]),
            _ if format.is_for_one() => bail!("a platform's results.json is for one submission. Use csv or json."),
            paths => Submission::all(paths),
        }
    }
}

/// Finds out before the work, and leaves earlier grades as they are.
fn check_writable(file: &Path) -> io::Result<()> {
    let existed = file.symlink_metadata().is_ok();
    File::options().append(true).create(true).open(file)?;
    if existed { Ok(()) } else { fs::remove_file(file) }
}
