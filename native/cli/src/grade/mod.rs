//! `ares grade`: runs an exercise's tests on each submission of a class, and writes the grades.
//!
//! ```text
//! exercise/    asks the build, once              submission/  finds each student's files
//! room         a folder for each submission      java/        compiles there, and runs the tests in a guarded JVM
//! attempt      one submission, end to end        class        all of them, several at once
//! marks        tests and points                  output/      the formats, the feedback and the summary
//! ```

mod attempt;
mod class;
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
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use ares_policy::TimeLimit;

use self::attempt::{Attempt, Examiner, Liberties, Status};
use self::class::Class;
use self::exercise::{Exercise, has_extension};
use self::java::Fence;
use self::java::compiler::Compiler;
use self::java::runner::Runner;
use self::marks::Scheme;
use self::output::Format;
use self::output::feedback::Feedback;
use self::points::Points;
use self::room::Furniture;
use self::rules::Rules;
use self::submission::Submission;
use crate::report::Tally;
use crate::{NO, launch, note, surroundings};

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

/// What came of the tests.
struct Examined {
    scheme: Scheme,
    attempts: Vec<Attempt>,
    /// Whether there was no warning.
    is_sound: bool,
}

impl Grade {
    pub fn perform(self, out: &mut impl Write) -> Result<u8> {
        let is_json = self.output.as_deref().is_some_and(|it| has_extension(it, "json"));
        let format = self.format.unwrap_or(if is_json { Format::Json } else { Format::Csv });
        let submissions = match &self.submissions[..] {
            [path] if format.is_for_one() => vec![Submission::single(path)?],
            _ if format.is_for_one() => {
                bail!("a platform's results.json is for one submission. Use csv or json for a class.")
            }
            paths => Submission::all(paths)?,
        };
        ensure!(self.exercise.is_dir(), "the exercise {} is not a folder", self.exercise.display());
        let points = Points::find(self.points.as_deref(), &self.exercise)?;
        let beside_output = self.output.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let feedback = Feedback::create(&self.feedback.clone().unwrap_or(beside_output.join("feedback")))?;
        if let Some(file) = &self.output {
            check_writable(file).with_context(|| format!("cannot write {}", file.display()))?;
        }

        let Examined { scheme, attempts, is_sound } = self.examine(&submissions, &points, &feedback)?;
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
        let shown = ares_policy::message::printable(&feedback.0.to_string_lossy());
        writeln!(out, "\nThe feedback is in {shown}. `ares report --names` on that folder says who was denied what.")?;
        Ok(if is_sound && !has_failed { 0 } else { NO })
    }

    fn examine(&self, submissions: &[Submission], points: &Points, feedback: &Feedback) -> Result<Examined> {
        java::watch_for_interrupts()?;
        let library = surroundings::library()?;
        let scratch = launch::scratch()?;
        let house = &scratch.path().canonicalize()?;
        ensure!(
            launch::Flag::can_spell(house),
            "the JVM cannot be given the temporary folder {}. Set TMPDIR.",
            house.display()
        );
        let tools = house.join("tools");
        fs::create_dir(&tools)?;
        let exercise = &Exercise::read(&self.exercise, house)?;

        let mut private = self.private_places(&exercise.root)?;
        private.extend([house.clone(), feedback.0.clone()]);
        let furniture = &Furniture::of(exercise, &private)?;
        let policy = self.policy.clone().map_or_else(|| exercise.policy(), |it| Ok(Some(it)))?;
        let room = furniture.furnish(house)?;
        let rules = &Rules::read(policy.as_deref(), &tools.join("policy.yaml"), exercise, &room)?;

        private.push(exercise.root.clone());
        let needed = [&tools, &library, &exercise.java_home].into_iter().chain(&exercise.class_path).cloned();
        let fence = Fence::new(&private, needed);
        if let Some(place) = private.iter().find(|it| !fence.holds() && rules.allows_reading(it)) {
            bail!(
                "the policy lets a submission read {}, and this kernel has no Landlock to prevent it",
                place.display()
            );
        }

        let limit = rules.0.time_limit().limit().unwrap_or(TimeLimit::DEFAULT.0);
        let patience = self.kill_after.unwrap_or(Duration::from_secs(60).saturating_add(limit.saturating_mul(4)));
        let mut compilers = (0..self.jobs(rules).min(submissions.len()))
            .map(|_| Compiler::new(&exercise.java_home, &tools))
            .collect::<Result<Vec<_>>>()?;
        let runner = Runner { exercise, tools, fence, heap: rules.heap(), patience };
        runner.install(&mut compilers[0], &library)?;
        let mut examiner = Examiner { runner, rules, liberties: None };

        let (start, mut is_sound) = (Instant::now(), true);
        let (solution, liberties) = match solution::find(self.solution.as_deref(), exercise)? {
            Some(selected) => {
                examiner.examine(selected, &room, &mut compilers[0]).map(|(it, taken)| (Some(it), taken))?
            }
            None => (None, Liberties::default()),
        };
        drop(room);
        examiner.liberties = Some(liberties);
        if let Some(attempt) = &solution {
            let scheme = Scheme::new(Some(attempt), &[], points);
            is_sound = solution::review(attempt, &scheme.grade("", attempt));
            if is_sound {
                ensure!(!scheme.0.is_empty(), "the exercise has no test that runs");
                scheme.check(points)?;
            }
            if self.kill_after.is_none() {
                examiner.runner.patience = patience.max(start.elapsed() * 10);
            }
        }

        let attempts = Class { examiner, furniture, house, feedback }.examine(submissions, compilers)?;
        let scheme = Scheme::new(solution.as_ref(), &attempts.iter().collect::<Vec<_>>(), points);
        if attempts.iter().any(|it| it.is_whole) {
            ensure!(!scheme.0.is_empty(), "the exercise has no test that runs");
            if let Err(mistake) = scheme.check(points) {
                note(&format!("warning: {mistake}"));
                is_sound = false;
            }
        }
        Ok(Examined { scheme, attempts, is_sound })
    }

    /// The real paths of what no submission may see. The folder around the submissions may hold more of them.
    fn private_places(&self, exercise: &Path) -> Result<Vec<PathBuf>> {
        let real = |path: &PathBuf| path.canonicalize().ok();
        let mut places: Vec<_> = self.submissions.iter().filter_map(real).collect();
        let here = std::env::current_dir()?;
        let around =
            places.iter().filter_map(|it| it.parent()).filter(|it| !exercise.starts_with(it) && !here.starts_with(it));
        places.extend(around.map(Path::to_owned).collect::<std::collections::BTreeSet<_>>());
        places.extend(self.solution.iter().chain(&self.output).filter_map(real));
        Ok(places)
    }

    fn jobs(&self, rules: &Rules) -> usize {
        match self.jobs {
            Some(jobs) => jobs.get(),
            None if rules.allows_network() => {
                note("the policy allows the network, where submissions could meet, so they run one after another");
                1
            }
            None => thread::available_parallelism().map_or(1, NonZero::get),
        }
    }
}

/// Finds out before the work, and leaves earlier grades as they are.
fn check_writable(file: &Path) -> io::Result<()> {
    let existed = file.symlink_metadata().is_ok();
    File::options().append(true).create(true).open(file)?;
    if existed { Ok(()) } else { fs::remove_file(file) }
}
