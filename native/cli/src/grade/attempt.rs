//! Takes one submission from its files to its tests' results.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_policy::class_names::classes_in;
use serde::Serialize;

use super::exercise::{has_extension, java_files};
use super::java::compiler::{Compiler, Diagnostic, Request};
use super::java::events::Results;
use super::java::runner::Runner;
use super::room::Room;
use super::rules::Rules;
use super::submission::Selected;
use crate::words;

/// So many of javac's errors are passed on.
const MOST_ERRORS: usize = 20;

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

/// What came of a submission, before it gets points.
pub struct Attempt {
    pub status: Status,
    /// Paragraphs for the student, about the submission as a whole.
    pub remarks: Vec<String>,
    pub results: Results,
    /// Whether every test class was compiled.
    pub is_whole: bool,
}

/// What would be cheating, unless the exercise's own solution does it too.
#[derive(Default)]
pub struct Liberties {
    /// Names in the tests that lead to it, though they could mean something else.
    contested: BTreeSet<String>,
    /// Its classes that the policy trusts.
    trusted: BTreeMap<String, Vec<u8>>,
}

pub struct Examiner<'a> {
    pub runner: Runner<'a>,
    pub rules: &'a Rules,
    /// None until the solution has been tried.
    pub liberties: Option<Liberties>,
}

impl Attempt {
    pub fn stopped(status: Status, why: impl Into<String>) -> Self {
        Self { status, remarks: vec![why.into()], results: Results::default(), is_whole: false }
    }
}

impl Examiner<'_> {
    pub fn examine(&self, selected: Selected, room: &Room, compiler: &mut Compiler) -> Result<(Attempt, Liberties)> {
        let mut taken = Liberties::default();
        let mut attempt = self.compile_and_test(&selected, room, compiler, &mut taken)?;
        attempt.remarks.splice(0..0, selected.remarks);
        attempt.remarks.append(&mut attempt.results.remarks);
        let methods = attempt.results.methods.values_mut();
        let outcomes = methods.flat_map(|it| it.tests.iter_mut().map(|(_, outcome)| outcome).chain(&mut it.cut_short));
        for text in outcomes.map(|it| &mut it.message).chain(&mut attempt.remarks) {
            *text = room.relocate(text, "");
        }
        Ok((attempt, taken))
    }

    fn compile_and_test(
        &self,
        selected: &Selected,
        room: &Room,
        compiler: &mut Compiler,
        taken: &mut Liberties,
    ) -> Result<Attempt> {
        let exercise = self.runner.exercise;
        if !selected.files.keys().any(|it| has_extension(it, "java")) {
            return Ok(Attempt::stopped(Status::Empty, "The submission has no Java sources."));
        }
        room.put(&selected.files)?;
        let project = room.project();
        let (main, tests) = (&project.join(&exercise.main.classes), &project.join(&exercise.test.classes));
        room.copy_resources(&exercise.main)?;
        room.copy_resources(&exercise.test)?;

        let sources: &Vec<_> = &exercise.main.sources.iter().flat_map(|it| java_files(&project.join(it))).collect();
        let mut reserved = BTreeSet::new();
        let request =
            Request { javac: &exercise.main.javac, sources, output: main, submission: None, reserved: &reserved };
        let errors = compiler.compile(&request)?.errors;
        if !errors.is_empty() {
            let why = format!("The submission does not compile.\n{}", describe(&errors, true));
            return Ok(Attempt::stopped(Status::CompileError, why));
        }

        // A test class that does not fit the submission costs no other its results.
        let (mut sources, mut misfits) = (exercise.test_sources(), Vec::new());
        while !sources.is_empty() {
            let (javac, submission) = (&exercise.test.javac, Some(main.as_path()));
            let answer = compiler.compile(&Request {
                javac,
                sources: &sources,
                output: tests,
                submission,
                reserved: &reserved,
            })?;
            reserved.extend(answer.declared);
            if answer.errors.is_empty() {
                taken.contested = answer.contested;
                break;
            }
            let is_blamed = |file: &PathBuf| answer.errors.iter().any(|it| it.file == *file);
            let blames_none = !sources.iter().any(is_blamed);
            sources.retain(|it| !blames_none && !is_blamed(it));
            misfits.extend(answer.errors);
            clear_classes(tests)?;
            room.copy_resources(&exercise.test)?;
        }
        let misfit = |which| {
            let start = format!("{which} tests do not compile against the submission. Check its names and signatures.");
            format!("{start}\n{}", describe(&misfits, false))
        };
        if sources.is_empty() {
            return Ok(Attempt::stopped(Status::CompileError, misfit("The")));
        }

        for class in classes_in(main).into_iter().filter(|it| self.rules.trusts(&it.replace('/', "."))) {
            let bytes = fs::read(main.join(format!("{class}.class"))).unwrap_or_default();
            taken.trusted.insert(class.replace('/', "."), bytes);
        }
        if let Some(why) = self.liberties.as_ref().and_then(|allowed| taken.beyond(allowed)) {
            return Ok(Attempt::stopped(Status::Refused, why));
        }

        let is_compiled = |class: &String| tests.join(format!("{class}.class")).is_file() && !class.ends_with("-info");
        let classes = exercise.selection.classes(classes_in(tests).into_iter().filter(is_compiled).collect())?;
        let run = self.runner.run(room, &classes)?;
        let status = match (&run.crash, misfits.is_empty()) {
            (Some(_), _) => Status::Crashed,
            (None, false) if run.results.methods.is_empty() => Status::CompileError,
            (None, _) => Status::Graded,
        };
        let remarks = (!misfits.is_empty()).then(|| misfit("Some")).into_iter().chain(run.crash).collect();
        Ok(Attempt { status, remarks, results: run.results, is_whole: misfits.is_empty() })
    }
}

impl Liberties {
    /// Why these are too many, if they are.
    fn beyond(&self, allowed: &Self) -> Option<String> {
        let names: Vec<_> = self.contested.difference(&allowed.contested).map(|it| format!("`{it}`")).collect();
        if !names.is_empty() {
            let names = words::list(names);
            return Some(format!(
                "The submission declares {names}, and so changes what the tests mean by that. Rename it."
            ));
        }
        let (class, _) = self.trusted.iter().find(|(class, bytes)| allowed.trusted.get(*class) != Some(bytes))?;
        Some(format!("The class {class} is the exercise's, and a submission may not bring another of that name."))
    }
}

/// javac writes some classes before it finds an error in another.
fn clear_classes(folder: &Path) -> Result<()> {
    fs::remove_dir_all(folder)?;
    Ok(fs::create_dir(folder)?)
}

/// The tests' lines and folders are not shown, since they may be secret.
fn describe(errors: &[Diagnostic], is_submitted: bool) -> String {
    let describe = |Diagnostic { file, line, message }: &Diagnostic| {
        let shown = if is_submitted { file.as_os_str() } else { file.file_name().unwrap_or_default() };
        let Some(line) = *line else { return message.clone() };
        let text = if is_submitted { fs::read(file).unwrap_or_default() } else { Vec::new() };
        let code = String::from_utf8_lossy(&text)
            .lines()
            .nth(line.saturating_sub(1))
            .map(|it| format!("\n    {}", it.trim().chars().take(200).collect::<String>()));
        format!("{}:{line}: {message}{}", shown.display(), code.unwrap_or_default())
    };
    let more = errors.len().checked_sub(MOST_ERRORS + 1).map(|more| format!("and {} more", more + 1));
    errors.iter().take(MOST_ERRORS).map(describe).chain(more).collect::<Vec<_>>().join("\n")
}
