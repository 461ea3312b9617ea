//! Takes one submission from its files to its tests' results.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail};
use ares_policy::class_names::classes_in;

use super::attempt::{Attempt, Status};
use super::exercise::{has_extension, java_files};
use super::java::compiler::{Compiler, Diagnostic, Request};
use super::java::runner::Runner;
use super::room::Room;
use super::rules::Rules;
use super::submission::Selected;
use crate::words;

/// So many of javac's errors are passed on.
const MOST_ERRORS: usize = 20;

pub struct Examiner<'a> {
    pub runner: Runner<'a>,
    rules: &'a Rules,
    /// The internal names of the libraries' classes.
    libraries: HashSet<String>,
    /// What the solution does, a submission may do too.
    of_solution: Overlap,
}

/// Where a submission's names meet the exercise's.
#[derive(Default)]
struct Overlap {
    /// Names in the tests that lead to it, though they could mean something else.
    contested: BTreeSet<String>,
    /// Its classes that the policy trusts, with their code.
    trusted: BTreeMap<String, Vec<u8>>,
    /// Its classes that are never loaded, since the tests or a library have their names.
    shadowed: BTreeSet<String>,
}

/// A submission against which some tests have compiled.
struct Compiled {
    /// Their internal names.
    tests: Vec<String>,
    /// Why the other tests have not.
    misfits: Vec<Diagnostic>,
    overlap: Overlap,
}

impl<'a> Examiner<'a> {
    pub fn new(runner: Runner<'a>, rules: &'a Rules) -> Self {
        let libraries = runner.exercise.class_path.iter().flat_map(|it| classes_in(it)).collect();
        Self { runner, rules, libraries, of_solution: Overlap::default() }
    }

    pub fn examine_solution(&mut self, selected: Selected, room: &Room, compiler: &mut Compiler) -> Result<Attempt> {
        let attempt = match self.compile(&selected, room, compiler)? {
            Ok(compiled) => {
                if let Some(class) = compiled.overlap.shadowed.first() {
                    bail!("the tests or a library have the class {class} too, so no submission's own would be tested");
                }
                let attempt = self.test(&compiled, room)?;
                self.of_solution = compiled.overlap;
                attempt
            }
            Err(stopped) => stopped,
        };
        Ok(finish(attempt, selected, room))
    }

    pub fn examine(&self, selected: Selected, room: &Room, compiler: &mut Compiler) -> Result<Attempt> {
        let attempt = match self.compile(&selected, room, compiler)? {
            Ok(compiled) => match compiled.overlap.beyond(&self.of_solution) {
                Some(why) => Attempt::stopped(Status::Refused, why),
                None => self.test(&compiled, room)?,
            },
            Err(stopped) => stopped,
        };
        Ok(finish(attempt, selected, room))
    }

    fn compile(&self, selected: &Selected, room: &Room, compiler: &mut Compiler) -> Result<Result<Compiled, Attempt>> {
        if !selected.files.keys().any(|it| has_extension(it, "java")) {
            return Ok(Err(Attempt::stopped(Status::Empty, "The submission has no Java sources.")));
        }
        let (main, project) = (&self.runner.exercise.main, room.project());
        room.put(&selected.files)?;
        room.copy_resources(main)?;
        let sources: &Vec<_> = &main.sources.iter().flat_map(|it| java_files(&project.join(it))).collect();
        let output = &project.join(&main.classes);
        let request = Request { javac: &main.javac, sources, output, submission: None, reserved: &BTreeSet::new() };
        let errors = compiler.compile(&request)?.errors;
        if !errors.is_empty() {
            let why = format!("The submission does not compile.\n{}", describe(&errors, true));
            return Ok(Err(Attempt::stopped(Status::CompileError, why)));
        }

        let mut compiled = self.compile_tests(room, compiler)?;
        if compiled.tests.is_empty() {
            return Ok(Err(Attempt::stopped(Status::CompileError, misfit("The", &compiled.misfits))));
        }
        for class in classes_in(output) {
            let (name, file) = (class.replace('/', "."), output.join(format!("{class}.class")));
            if self.libraries.contains(&class) || compiled.tests.contains(&class) {
                compiled.overlap.shadowed.extend(Some(name).filter(|it| !it.ends_with("-info") && file.exists()));
            } else if self.rules.trusts(&name) {
                compiled.overlap.trusted.insert(name, fs::read(file).unwrap_or_default());
            }
        }
        Ok(Ok(compiled))
    }

    /// A test class that does not fit the submission costs no other its results.
    fn compile_tests(&self, room: &Room, compiler: &mut Compiler) -> Result<Compiled> {
        let exercise = self.runner.exercise;
        let (main, output) =
            (room.project().join(&exercise.main.classes), &room.project().join(&exercise.test.classes));
        let mut compiled = Compiled { tests: Vec::new(), misfits: Vec::new(), overlap: Overlap::default() };
        let (javac, submission) = (&exercise.test.javac, Some(main.as_path()));
        let (mut sources, mut reserved) = (exercise.test_sources(), BTreeSet::new());
        while !sources.is_empty() {
            let answer =
                compiler.compile(&Request { javac, sources: &sources, output, submission, reserved: &reserved })?;
            if answer.errors.is_empty() {
                (compiled.tests, compiled.overlap.contested) = (classes_in(output), answer.contested);
                break;
            }
            let is_blamed = |file: &PathBuf| answer.errors.iter().any(|it| it.file == *file);
            let blames_some = sources.iter().any(is_blamed);
            sources.retain(|it| blames_some && !is_blamed(it));
            reserved.extend(answer.declared);
            compiled.misfits.extend(answer.errors);
            // javac writes some classes before it finds an error in another.
            fs::remove_dir_all(output).and_then(|()| fs::create_dir(output))?;
        }
        room.copy_resources(&exercise.test)?;
        Ok(compiled)
    }

    fn test(&self, Compiled { tests, misfits, overlap }: &Compiled, room: &Room) -> Result<Attempt> {
        let classes = tests.iter().filter(|it| !it.ends_with("-info")).cloned().collect();
        let run = self.runner.run(room, &self.runner.exercise.selection.classes(classes)?)?;
        let is_whole = misfits.is_empty();
        let status = match run.crash {
            Some(_) => Status::Crashed,
            None if !is_whole && run.results.methods.is_empty() => Status::CompileError,
            None => Status::Graded,
        };
        let unused = overlap.shadowed.iter().take(MOST_ERRORS);
        let unused = unused.map(|class| format!("The exercise has its own {class}, so the submission's is not used."));
        let remarks = unused.chain((!is_whole).then(|| misfit("Some", misfits))).chain(run.crash).collect();
        Ok(Attempt { status, remarks, results: run.results, is_whole })
    }
}

/// Gathers the remarks, and takes the room's name out of all texts.
fn finish(mut attempt: Attempt, selected: Selected, room: &Room) -> Attempt {
    attempt.remarks.splice(0..0, selected.remarks);
    attempt.remarks.append(&mut attempt.results.remarks);
    let methods = attempt.results.methods.values_mut();
    let outcomes = methods.flat_map(|it| it.tests.iter_mut().map(|(_, outcome)| outcome).chain(&mut it.cut_short));
    for text in outcomes.map(|it| &mut it.message).chain(&mut attempt.remarks) {
        *text = room.relocate(text, "");
    }
    attempt
}

impl Overlap {
    /// Why it is too much, if it is.
    fn beyond(&self, allowed: &Self) -> Option<String> {
        let names: Vec<_> = self.contested.difference(&allowed.contested).map(|it| format!("`{it}`")).collect();
        if !names.is_empty() {
            let names = words::list(names);
            return Some(format!(
                "The submission declares {names}, and so changes what the tests mean by that. Rename it."
            ));
        }
        let (class, _) = self.trusted.iter().find(|(class, bytes)| allowed.trusted.get(*class) != Some(bytes))?;
        Some(format!("The name {class} is reserved for the exercise's own code."))
    }
}

fn misfit(which: &str, errors: &[Diagnostic]) -> String {
    let start = format!("{which} tests do not compile against the submission. Check its names and signatures.");
    format!("{start}\n{}", describe(errors, false))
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
