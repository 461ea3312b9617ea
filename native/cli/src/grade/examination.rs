//! Sets grading up, tries the exercise's own solution, and then has the class tested.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Result, bail, ensure};
use ares_policy::TimeLimit;

use super::attempt::Attempt;
use super::class::Class;
use super::examiner::Examiner;
use super::exercise::Exercise;
use super::java::compiler::Compiler;
use super::java::runner::Runner;
use super::java::{self, Fence};
use super::marks::Scheme;
use super::output::feedback::Feedback;
use super::points::Points;
use super::room::{Furniture, Room};
use super::rules::Rules;
use super::submission::Submission;
use super::{Grade, solution};
use crate::launch::{self, Flag};
use crate::{note, surroundings};

/// A JVM may make so many tests, if no solution shows how many there are.
const MOST_TESTS: usize = 100_000;
const NO_TESTS: &str = "the exercise has no test that runs";

/// What came of the tests.
pub struct Examination {
    pub scheme: Scheme,
    /// In the submissions' order.
    pub attempts: Vec<Attempt>,
    /// Whether there was no warning.
    pub is_sound: bool,
}

impl Grade {
    pub(super) fn examine(
        &self,
        submissions: &[Submission],
        points: &Points,
        feedback: &Feedback,
    ) -> Result<Examination> {
        java::watch_for_interrupts()?;
        let library = surroundings::library()?;
        let scratch = launch::scratch()?;
        let house = &scratch.path().canonicalize()?;
        ensure!(Flag::can_spell(house), "the JVM cannot be given the folder {}. Set TMPDIR.", house.display());
        let tools = house.join("tools");
        fs::create_dir(&tools)?;
        let exercise = &Exercise::read(&self.exercise, house)?;

        let mut private = self.private_places(&exercise.root)?;
        private.extend([house.clone(), feedback.0.clone()]);
        let furniture = &Furniture::of(exercise, &private)?;
        let room = furniture.furnish(house)?;
        let policy = self.policy.clone().map_or_else(|| exercise.policy(), |it| Ok(Some(it)))?;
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

        let jobs = self.jobs(rules).min(submissions.len());
        let mut compilers =
            (0..jobs).map(|_| Compiler::new(&exercise.java_home, &tools)).collect::<Result<Vec<_>>>()?;
        let limit = rules.0.time_limit().limit().unwrap_or(TimeLimit::DEFAULT.0);
        let patience = self.kill_after.unwrap_or(Duration::from_secs(60).saturating_add(limit.saturating_mul(4)));
        let runner = Runner { exercise, tools, fence, heap: rules.heap(), patience, most_tests: MOST_TESTS };
        runner.install(&mut compilers[0], &library)?;
        let mut examiner = Examiner::new(runner, rules);
        let (solution, is_sound) = self.try_solution(&mut examiner, room, &mut compilers[0], points)?;

        let attempts = Class { examiner, furniture, house, feedback }.examine(submissions, compilers)?;
        let scheme = Scheme::new(solution.as_ref(), &attempts.iter().collect::<Vec<_>>(), points);
        let doubt = if scheme.is_complete {
            ensure!(!scheme.tests.is_empty(), NO_TESTS);
            scheme.check(points).err().map(|mistake| mistake.to_string())
        } else {
            Some(
                "no submission has run all tests, so some may be missing. Name a correct one with --solution."
                    .to_owned(),
            )
        };
        doubt.iter().for_each(|it| note(&format!("warning: {it}")));
        Ok(Examination { scheme, attempts, is_sound: is_sound && doubt.is_none() })
    }

    /// Gives what came of it, if there is one, and whether there was no warning. The limits then go by it.
    fn try_solution(
        &self,
        examiner: &mut Examiner<'_>,
        room: Room,
        compiler: &mut Compiler,
        points: &Points,
    ) -> Result<(Option<Attempt>, bool)> {
        let Some(selected) = solution::find(self.solution.as_deref(), examiner.runner.exercise)? else {
            return Ok((None, true));
        };
        let start = Instant::now();
        let attempt = examiner.examine_solution(selected, &room, compiler)?;
        if self.kill_after.is_none() {
            examiner.runner.patience = examiner.runner.patience.max(start.elapsed() * 10);
        }
        let scheme = Scheme::new(Some(&attempt), &[], points);
        let is_sound = solution::review(&attempt, &scheme.grade("", &attempt));
        if is_sound {
            ensure!(!scheme.tests.is_empty(), NO_TESTS);
            scheme.check(points)?;
            examiner.runner.most_tests =
                2 * attempt.results.methods.values().map(|it| it.tests.len()).sum::<usize>() + 20;
        }
        Ok((Some(attempt), is_sound))
    }

    /// The real paths of what no submission may see. The folder around the submissions may hold more of them.
    fn private_places(&self, exercise: &Path) -> Result<Vec<PathBuf>> {
        let real = |path: &PathBuf| path.canonicalize().ok();
        let named: Vec<_> = self.submissions.iter().filter_map(real).collect();
        let here = env::current_dir()?;
        let around: BTreeSet<_> = named.iter().filter_map(|it| it.parent()).collect();
        let around = around.into_iter().filter(|it| !exercise.starts_with(it) && !here.starts_with(it));
        let others = self.solution.iter().chain(&self.output).filter_map(real);
        Ok(named.iter().cloned().chain(around.map(Path::to_owned)).chain(others).collect())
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
