//! Ares's six command settings, as top-level keys.

use std::iter;
use std::sync::Arc;

use serde::Deserialize;

use super::error::Fault;
use super::tree::Node;
use super::values::{self, PathText, Pattern, checked, expand_word, patterns, real_paths};
use crate::confinement::Confine;
use crate::rules::commands::{CommandRule, Commands, Environment, Word};
use crate::rules::supervision::{ClassPattern, Supervision};
use crate::{Format, Permission, Policy, Section, Site};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Document {
    aop_mode: Option<Mode>,
    restricted_package: Option<Package>,
    allowed_listed_classes: Vec<Pattern>,
    commands_allowed_to_be_executed: Vec<Program>,
    arguments_allowed_to_be_passed: Vec<Vec<String>>,
    paths_allowed_to_be_executed: Vec<PathText>,
}

checked!(Mode(bool), is_on);
checked!(Package(Option<ClassPattern>), package);
checked!(Program(String), program);

fn is_on(text: &str) -> Result<bool, Fault> {
    const MODES: [&str; 2] = ["INSTRUMENTATION", "ASPECTJ"];
    if text.is_empty() || MODES.contains(&text) {
        Ok(!text.is_empty())
    } else {
        Err(Fault::unknown("aopMode", text, &MODES))
    }
}

fn package(text: &str) -> Result<Option<ClassPattern>, Fault> {
    (!text.is_empty()).then(|| restricted_package(text)).transpose()
}

/// Ares takes its package for a raw prefix, so `org.ex` covers `org.example`.
pub(super) fn restricted_package(text: &str) -> Result<ClassPattern, Fault> {
    let pattern = values::pattern(text)?;
    Ok(if text.ends_with(['.', '*']) { pattern } else { ClassPattern::new(&format!("{text}*")) })
}

pub(super) fn program(text: &str) -> Result<String, Fault> {
    if text.trim().is_empty() { Err(Fault::new("the rule names no program")) } else { Ok(text.to_owned()) }
}

/// A rule as both Ares formats mean it.
pub(super) fn command_rule(program: &str, arguments: &[String], site: &Site) -> CommandRule {
    let word = |text: &str, kind: fn(String) -> Word| match text {
        "*" => Word::AnyOne,
        _ => kind(expand_word(text, site)),
    };
    let arguments = match arguments {
        [only] if only == "*" => vec![Word::Rest],
        _ => arguments.iter().map(|argument| word(argument, Word::PathSuffix)).collect(),
    };
    CommandRule(iter::once(word(program, Word::Exact)).chain(arguments).collect())
}

/// Blames the list of arguments, or else that of commands, for their unequal lengths.
pub(super) fn place(fault: Fault, root: &Node) -> Fault {
    let key = |name: &str| root.entries().iter().map(|(key, _)| key).find(|key| key.text() == name);
    fault.at(key("argumentsAllowedToBePassed").or_else(|| key("commandsAllowedToBeExecuted")).unwrap_or(root))
}

impl Document {
    pub(super) fn into_policy(self, site: Arc<Site>) -> Result<Policy, Fault> {
        let (programs, arguments) = (self.commands_allowed_to_be_executed, self.arguments_allowed_to_be_passed);
        if programs.len() != arguments.len() {
            return Err(Fault::new(format!(
                "The number of elements in argumentsAllowedToBePassed (currently '{}') must be equal to the number of \
                 elements in commandsAllowedToBeExecuted (currently '{}').",
                arguments.len(),
                programs.len()
            ))
            .help("give each command one list of arguments, `[]` for none"));
        }
        let commands = Commands {
            allow: iter::zip(&programs, &arguments).map(|(it, words)| command_rule(&it.0, words, &site)).collect(),
            executables: real_paths(&self.paths_allowed_to_be_executed, &site),
            environment: Environment::Harmless,
            confine: Confine::Off,
        };
        let supervision = Supervision {
            packages: self.restricted_package.and_then(|package| package.0).into_iter().collect(),
            except: patterns(self.allowed_listed_classes),
            ..Supervision::default()
        };
        let switches = [
            ("aopMode", self.aop_mode.is_some_and(|mode| mode.0)),
            ("restrictedPackage", !supervision.packages.is_empty()),
        ];
        let unenforced: Vec<String> = switches
            .iter()
            .filter(|(_, is_set)| !is_set)
            .map(|(key, _)| format!("{key} is missing or empty, which turns the agent off: nothing is enforced"))
            .collect();
        Ok(Policy {
            format: Format::AresSettings,
            enabled: unenforced.is_empty(),
            commands: Section::Guarded(commands),
            native_code: Permission::Deny,
            unenforced,
            ..Policy::allowing(site, supervision)
        })
    }
}
