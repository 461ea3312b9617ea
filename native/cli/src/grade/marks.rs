//! Settles which tests there are, and gives each submission its points for them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::{Serialize, Serializer};

use super::attempt::{Attempt, Status};
use super::java::events::{Invocations, Method, Outcome, Verdict};
use super::points::Points;

/// The tests of the exercise, which are the same for all submissions.
pub struct Scheme {
    pub tests: Vec<Test>,
    /// Whether none can be missing.
    pub is_complete: bool,
    /// All that the file of points may name.
    names: BTreeSet<String>,
}

pub struct Test {
    pub name: String,
    pub points: f64,
    method: Method,
    /// Among the method's tests.
    index: usize,
    is_last: bool,
}

/// Points, which are written with no needless digits.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Score(pub f64);

#[derive(Serialize)]
pub struct Grade {
    pub submission: String,
    pub status: Status,
    /// None if `ares` has failed.
    pub points: Option<Score>,
    pub max_points: Score,
    pub remarks: Vec<String>,
    pub tests: Vec<Mark>,
}

#[derive(Serialize)]
pub struct Mark {
    pub name: String,
    /// JUnit's display name.
    pub title: String,
    pub status: Verdict,
    pub points: Score,
    pub max_points: Score,
    pub message: String,
}

impl Scheme {
    /// The solution says how many tests each method makes. Where it cannot, the majority does, so none can add any.
    pub fn new(solution: Option<&Attempt>, others: &[&Attempt], points: &Points) -> Self {
        let is_settled = solution.is_some_and(|it| it.is_whole && it.status == Status::Graded);
        let voters = solution.iter().chain(if is_settled { &[] } else { others });
        let methods: BTreeSet<&Method> = voters.flat_map(|it| it.results.methods.keys()).collect();
        let mut scheme = Self {
            tests: Vec::new(),
            is_complete: is_settled || others.iter().any(|it| it.is_complete()),
            names: BTreeSet::new(),
        };
        for method in &methods {
            let of_solution = solution.and_then(|it| it.results.methods.get(method));
            let of_others = others.iter().filter_map(|it| it.results.methods.get(method));
            let witnesses: Vec<_> = match of_solution {
                Some(it) if it.cut_short.as_ref().is_none_or(|it| it.verdict != Verdict::Failed) => vec![it],
                _ => of_solution.into_iter().chain(of_others).collect(),
            };
            // A submission can make an assumption fail, so only the solution shows that a test does not apply.
            let counts = |index| {
                let is_left_out = of_solution.is_some_and(|it| outcome(it, index).verdict == Verdict::Skipped);
                !is_left_out && witnesses.iter().all(|it| outcome(it, index).verdict != Verdict::Disabled)
            };
            let count = usual_count(&witnesses);
            let is_numbered = count > 1 || witnesses.iter().any(|it| it.is_template);
            let is_namesake = |it: &&Method| it.class != method.class && simple(&it.class) == simple(&method.class);
            for index in 0..count {
                let names = names(method, is_numbered.then_some(index + 1));
                if counts(index) {
                    let name = names[usize::from(!methods.iter().any(is_namesake))].clone();
                    scheme.tests.push(Test {
                        name,
                        points: points.of(&names),
                        method: (*method).clone(),
                        index,
                        is_last: index + 1 == count,
                    });
                }
                scheme.names.extend(names);
            }
        }
        scheme
    }

    /// Refuses names in the file that mean no test.
    pub fn check(&self, points: &Points) -> Result<()> {
        let mut names: Vec<_> = self.names.iter().map(String::as_str).collect();
        names.sort_by_key(|it| it.len());
        points.check(&names)
    }

    pub fn grade(&self, submission: &str, attempt: &Attempt) -> Grade {
        let mark = |test: &Test| {
            let invocations = attempt.results.methods.get(&test.method);
            let Outcome { verdict, message } = invocations.map_or(Outcome::failed(NOT_RUN), |it| test.outcome(it));
            let title = invocations.and_then(|it| it.tests.get(test.index)).map(|(title, _)| title.clone());
            Mark {
                name: test.name.clone(),
                title: title.unwrap_or_default(),
                status: verdict,
                points: Score(if verdict == Verdict::Passed { test.points } else { 0.0 }),
                max_points: Score(test.points),
                message,
            }
        };
        let tests: Vec<Mark> = self.tests.iter().map(mark).collect();
        Grade {
            submission: submission.to_owned(),
            status: attempt.status,
            points: (attempt.status != Status::Error).then(|| Score::sum(tests.iter().map(|it| it.points.0))),
            max_points: Score::sum(tests.iter().map(|it| it.max_points.0)),
            remarks: attempt.remarks.clone(),
            tests,
        }
    }
}

impl Test {
    /// A method's last test also answers for what goes wrong after it.
    fn outcome(&self, invocations: &Invocations) -> Outcome {
        let rest = invocations.tests.iter().skip(self.index).map(|(_, outcome)| outcome).chain(&invocations.cut_short);
        let failure = rest.filter(|_| self.is_last).find(|it| it.verdict == Verdict::Failed);
        failure.cloned().unwrap_or_else(|| outcome(invocations, self.index))
    }
}

const NOT_RUN: &str = "The test did not run.";

fn outcome(invocations: &Invocations, index: usize) -> Outcome {
    let own = invocations.tests.get(index).map(|(_, outcome)| outcome);
    own.or(invocations.cut_short.as_ref()).cloned().unwrap_or_else(|| Outcome::failed(NOT_RUN))
}

/// The most common number of tests where the method ran to its end, and at least 1.
fn usual_count(witnesses: &[&Invocations]) -> usize {
    let mut votes = BTreeMap::<_, usize>::new();
    for it in witnesses {
        *votes.entry((it.cut_short.is_none() && !it.tests.is_empty(), it.tests.len())).or_default() += 1;
    }
    votes.into_iter().max_by_key(|((is_whole, _), votes)| (*is_whole, *votes)).map_or(1, |((_, count), _)| count.max(1))
}

/// What a test may be called, the most exact first, and each with its package before the one without.
fn names(Method { class, name }: &Method, number: Option<usize>) -> Vec<String> {
    let number = number.map(|it| format!("[{it}]")).unwrap_or_default();
    let within = [format!(".{name}{number}"), format!(".{name}"), String::new()].map(|end| (class.as_str(), end));
    let around = class.rmatch_indices('$').map(|(at, _)| (&class[..at], String::new()));
    let spell = |(class, end): (&str, String)| [class, simple(class)].map(|it| it.replace('$', ".") + &end);
    within.into_iter().chain(around).flat_map(spell).collect()
}

/// A class's name without its package.
fn simple(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

impl Score {
    /// Rounded, so that ten times 0.1 is 1.
    pub fn sum(points: impl Iterator<Item = f64>) -> Self {
        Self((points.fold(0.0, |sum, it| sum + it) * 1e6).round() / 1e6)
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 { serializer.serialize_u64(self.0 as u64) } else { serializer.serialize_f64(self.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each method is `class method verdicts`, with a letter for each of its tests.
    fn attempt(methods: &[&str]) -> Attempt {
        let mut attempt = Attempt { is_whole: true, ..Attempt::stopped(Status::Graded, "") };
        for method in methods {
            let [class, name, verdicts] = method.split(' ').collect::<Vec<_>>()[..] else { panic!("{method}") };
            let verdict = |it| [Verdict::Passed, Verdict::Failed, Verdict::Skipped]["pfs".find(it).unwrap()];
            let tests =
                verdicts.chars().map(|it| (String::new(), Outcome { verdict: verdict(it), message: String::new() }));
            let invocations = Invocations { tests: tests.collect(), ..Invocations::default() };
            attempt.results.methods.insert(Method { class: class.into(), name: name.into() }, invocations);
        }
        attempt
    }

    fn names(scheme: &Scheme) -> Vec<&str> {
        scheme.tests.iter().map(|it| it.name.as_str()).collect()
    }

    #[test]
    fn the_solution_says_which_tests_count() {
        let solution = attempt(&["a.T one p", "b.T one p", "a.U$In many pp", "a.U off s"]);
        let greedy = attempt(&["a.T one s", "a.U$In many pppfp", "a.U off p", "a.V own p"]);
        let scheme = Scheme::new(Some(&solution), &[&greedy], &Points::default());
        assert_eq!(names(&scheme), ["a.T.one", "U.In.many[1]", "U.In.many[2]", "b.T.one"]);
        let grade = scheme.grade("", &greedy);
        assert_eq!((grade.points, grade.max_points), (Some(Score(1.0)), Score(4.0)));
    }

    #[test]
    fn without_one_no_single_submission_adds_tests() {
        let class = ["T many pf", "T many ppppp", "T many pp"].map(|it| attempt(&[it]));
        assert_eq!(names(&Scheme::new(None, &class.each_ref(), &Points::default())), ["T.many[1]", "T.many[2]"]);
    }

    #[test]
    fn without_one_no_submission_takes_tests_away() {
        let skips = attempt(&["T one p", "T two s"]);
        assert_eq!(names(&Scheme::new(None, &[&skips], &Points::default())), ["T.one", "T.two"]);
        let misfit = Attempt { is_whole: false, ..attempt(&["T one p"]) };
        assert!(!Scheme::new(None, &[&misfit], &Points::default()).is_complete);
    }
}
