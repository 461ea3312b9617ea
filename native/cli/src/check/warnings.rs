//! Grants that defeat a policy, and rules that do nothing.

use std::path::{Path, PathBuf};

use ares_policy::confinement::Confine;
use ares_policy::paths::covers;
use ares_policy::rules::commands::{CommandRule, Commands, Environment, Word, find_program, loads_code};
use ares_policy::rules::files::{FileAccess, Files, Operation, Right};
use ares_policy::{Permission, Place, Policy, Request, look_up};
use walkdir::WalkDir;

use super::{children, describe, programs};
use crate::words;

/// What a submission must not change, since the grade depends on it.
const GRADING: [&str; 5] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "target/surefire-reports", "build/test-results"];
/// Where Maven, Gradle and Artemis keep the tests' sources.
const TEST_SOURCES: [&str; 2] = ["src/test", "test"];

/// Those that need no look at the other sandboxes. `is_alone` says that there are none.
pub fn of_sandbox(policy: &Policy, is_alone: bool) -> Vec<String> {
    if !policy.enabled {
        return vec!["the policy turns the agent off".to_owned()];
    }
    let mut review = Review { policy, warnings: Vec::new() };
    if is_alone {
        review.choice_of_code();
    }
    review.supervision(is_alone);
    review.switches();
    if let Some(commands) = policy.commands.rules() {
        review.commands(commands);
    }
    if let Some(files) = policy.files.rules() {
        review.files(files);
    }
    review.warnings
}

struct Review<'p> {
    policy: &'p Policy,
    warnings: Vec<String>,
}

impl Review<'_> {
    fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// For a way to run any code in a child, which is of no use to a confined one.
    fn warn_of_any_code(&mut self, warning: &str) {
        match self.policy.confine() {
            _ if children::are_held(self.policy) => {}
            Confine::Off => self.warn(warning),
            Confine::BestEffort => {
                self.warn(format!("{warning}; an older kernel confines that in part, or not at all"))
            }
            Confine::On => self.warn(format!("{warning}; that is confined, but files or the network are not guarded")),
        }
    }

    fn shown(&self, real: &Path) -> String {
        words::path(real, &self.policy.site)
    }

    fn may(&self, operation: Operation, real: &Path) -> bool {
        self.policy.decide(&Request::File(FileAccess::new(operation, real)), look_up::never).is_allowed()
    }

    fn expect<'a>(&mut self, paths: impl IntoIterator<Item = &'a PathBuf>, role: &str) {
        for path in paths.into_iter().filter(|path| !path.exists()) {
            self.warn(format!("{}, {role}, does not exist", self.shown(path)));
        }
    }

    fn choice_of_code(&mut self) {
        let rules = &self.policy.supervision;
        if rules.locations.is_empty() && rules.packages.is_empty() {
            self.warn("there is no target/classes or build/classes/*/main here; a JVM that finds none does not start");
        }
        if rules.locations.is_empty() && !rules.packages.is_empty() {
            self.warn("only packages are supervised, and a submission can put a class in another; name its location");
        }
    }

    fn supervision(&mut self, is_alone: bool) {
        let rules = &self.policy.supervision;
        let (empty, found): (Vec<&Place>, Vec<&Place>) = rules.locations.iter().partition(|it| !it.has_match());
        // A sandbox that has nothing at all gets one warning for that.
        for place in empty.into_iter().filter(|_| is_alone || !found.is_empty()) {
            let fault = if place.is_pattern() { "matches nothing" } else { "does not exist" };
            self.warn(format!("{}, which is supervised, {fault}", self.shown(&place.written())));
        }
        let folders = found.iter().filter(|place| !place.is_pattern()).map(|place| &place.path);
        for location in folders.filter(|location| holds_only_sources(location)) {
            self.warn(format!(
                "{} holds sources and no classes, so it supervises nothing; name the build's output, such as target/classes",
                self.shown(location)
            ));
        }
        for pattern in &rules.except {
            let covers_all = |package: &str| pattern.matches(package.trim_end_matches('*'));
            if pattern.as_str() == "*" || rules.packages.iter().any(|package| covers_all(package.as_str())) {
                self.warn(format!("the exception {pattern} takes a whole supervised package out of supervision"));
            }
        }
    }

    fn switches(&mut self) {
        let policy = self.policy;
        let guards_more = policy.files.is_guarded() || policy.network.is_guarded();
        if !policy.commands.is_guarded() && guards_more {
            self.warn("any command is allowed, and no rule holds for a child process");
        }
        if policy.native_code == Permission::Allow && (guards_more || policy.commands.is_guarded()) {
            self.warn("native code is allowed, and no rule holds for it");
        }
        if policy.reflection == Permission::Allow && guards_more {
            self.warn("reflection is allowed, so supervised code can change the tests' private state and reach Unsafe");
        }
    }

    fn commands(&mut self, commands: &Commands) {
        let is_confined = commands.confine != Confine::Off && children::are_possible(self.policy);
        if let Some(Err(cause)) = is_confined.then(|| self.policy.plan(None, None)) {
            self.warn(format!("no command can start, since {cause}"));
        }
        for rule in describe::command_rules(self.policy) {
            if let Some(why) = programs::loophole(&rule) {
                self.warn_of_any_code(&format!("{} {why}, so supervised code can run anything", words::command(&rule)));
            }
        }
        for rule in &commands.allow {
            self.command(rule, commands);
        }
        self.expect(&commands.executables, "which is listed as executable");
        if let Environment::Only(names) = &commands.environment {
            for name in names.iter().filter(|name| loads_code(name)) {
                self.warn_of_any_code(&format!("the variable {name} can make an allowed program run other code"));
            }
        }
        if !commands.allow.is_empty() && !self.policy.files.is_guarded() {
            self.warn("files are not guarded, so supervised code can replace any allowed program or script that its user may write");
        }
    }

    fn command(&mut self, rule: &CommandRule, commands: &Commands) {
        let (site, shown) = (&self.policy.site, words::command(rule));
        let mut code = Vec::new();
        if let Some(Word::Exact(program) | Word::SameFile(program)) = rule.0.first() {
            match find_program(program, &site.project_root) {
                Some(real) => {
                    if !commands.executables.is_empty() && !commands.executables.iter().any(|it| covers(it, &real)) {
                        self.warn(format!("{shown} can never run: {} is not among the executables", self.shown(&real)));
                    }
                    code.push(real);
                }
                None if program.contains('/') => {
                    self.warn(format!("the program of {shown} does not exist or is not executable"));
                    code.push(site.real_path(program));
                }
                None => self.warn(format!("the program of {shown} is not on the PATH")),
            }
        }
        if let Some(script) = programs::script(rule) {
            let real = site.real_path(script.text());
            self.expect([&real], &format!("which {shown} runs"));
            if real.exists() && !children::can_read(self.policy, rule, &real) {
                self.warn(format!("{shown} is confined, and cannot read {}, which is out of reach", self.shown(&real)));
            }
            code.push(real);
            let mut grants = self.policy.files.rules().into_iter().flat_map(|files| &files.grants);
            let can_create =
                grants.any(|it| it.rights.contains(&Right::Create) || it.rights.contains(&Right::Overwrite));
            if matches!(script, Word::PathSuffix(_)) && can_create {
                self.warn(format!(
                    "{shown} also matches a script of that name in a folder that supervised code may write"
                ));
            }
        }
        for real in code {
            if self.policy.files.is_guarded() && self.may(Operation::Write, &real) {
                self.warn_of_any_code(&format!("{shown} runs {}, which supervised code may write", self.shown(&real)));
            }
        }
    }

    fn files(&mut self, files: &Files) {
        for grant in &files.grants {
            let can_create = grant.rights.contains(&Right::Create) || grant.rights.contains(&Right::Overwrite);
            if !can_create {
                self.expect([&grant.place.path], "which a rule names");
            } else if grant
                .place
                .path
                .parent()
                .is_some_and(|parent| !parent.exists() && !self.may(Operation::Create, parent))
            {
                self.warn(format!(
                    "{} cannot be created, since its folder does not exist",
                    self.shown(&grant.place.path)
                ));
            }
        }
        self.expect(files.deny.iter().map(|rule| &rule.0.path), "which is denied");
        let existing = |names: &[&str]| -> Vec<PathBuf> {
            names.iter().map(|name| self.policy.site.real_path(name)).filter(|real| real.exists()).collect()
        };
        let (grading, sources) = (existing(&GRADING), existing(&TEST_SOURCES));
        let site = &self.policy.site;
        if self.may(Operation::Write, &site.project_root.join("any file")) {
            let cause = match covers(&site.real_path(&site.temp_dir), &site.project_root) {
                true => "; the project lies in the temporary folder, so a rule for that covers it",
                false => "",
            };
            self.warn(format!(
                "supervised code may write anywhere in the project, build files and test reports included{cause}"
            ));
        } else if let Some(real) = grading.iter().find(|real| self.may(Operation::Write, real)) {
            self.warn(format!("supervised code may write {}, and so change its own result", self.shown(real)));
        }
        if let Some(real) = sources.iter().find(|real| self.may(Operation::Read, real)) {
            self.warn(format!("supervised code may read the tests' sources in {}", self.shown(real)));
        }
    }
}

fn holds_only_sources(folder: &Path) -> bool {
    let holds = |extensions: &[&str]| {
        let is_wanted = |path: &Path| path.extension().is_some_and(|own| extensions.iter().any(|it| own == *it));
        WalkDir::new(folder).into_iter().flatten().any(|entry| is_wanted(entry.path()))
    };
    !holds(&["class", "jar"]) && holds(&["java", "kt", "scala", "groovy"])
}
