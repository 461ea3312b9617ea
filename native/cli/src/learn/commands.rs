//! Learns the `commands` section.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ares_policy::audit::Record;
use ares_policy::paths;
use ares_policy::rules::commands::is_plain;

use super::children;
use super::spelling::{Speller, looks_generated};
use super::yaml::{self, Rules};

/// This many commands that differ in one number become one rule.
const MIN_VARIANTS: usize = 5;

pub fn section(records: &[&Record], speller: &Speller) -> String {
    let (mut allow, mut environment) = (Rules::<Vec<String>>::new(), Rules::<String>::new());
    let (drafts, started): (Vec<&Record>, Vec<&Record>) = records.iter().partition(|it| it.denial.details.draft);
    let begins_another = |draft: &&Record| {
        started.iter().any(|other| other.denial.details.words.starts_with(&draft.denial.details.words))
    };
    for record in started.iter().copied().chain(drafts.into_iter().filter(|draft| !begins_another(draft))) {
        let details = &record.denial.details;
        let rule: Vec<String> =
            details.words.iter().enumerate().map(|(at, it)| word(it, at == 0, record, speller)).collect();
        if rule.first().is_some_and(|program| !program.trim().is_empty()) {
            allow.entry(rule).or_default().add(record);
        }
        for name in details
            .environment
            .iter()
            .filter(|name| !name.is_empty() && !name.contains(['=', '*', ',', ' ', '$', '\0']))
        {
            environment.entry(name.clone()).or_default().add(record);
        }
    }

    let mut variants = HashMap::<Vec<String>, usize>::new();
    allow.keys().flat_map(|rule| with_a_number_free(rule)).for_each(|it| *variants.entry(it).or_default() += 1);
    yaml::fold(&mut allow, |rule, _| with_a_number_free(rule).find(|wider| variants.get(wider) >= Some(&MIN_VARIANTS)));
    yaml::fold(&mut allow, |rule, rules| rules.keys().find(|wider| *wider != rule && covers(wider, rule)).cloned());
    let lists = [
        yaml::list("allow", &allow, |it| yaml::flow(it)),
        yaml::list("environment", &environment, |it| yaml::scalar(it)),
        if allow.is_empty() { String::new() } else { children::CONFINE.to_owned() },
    ];
    yaml::section("commands", &lists)
}

/// Whether a rule can have this word and mean just that. A `${NAME}` for a shell stays as it is.
pub fn is_literal(word: &str) -> bool {
    const READ: [&str; 7] = ["${env.", "${property.", "${run.", "${java.", "${user.", "${PROJECT_ROOT}", "\0"];
    !matches!(word, "*" | "**") && !READ.iter().any(|text| word.contains(text))
}

/// Where the command runs.
pub fn directory(record: &Record, speller: &Speller) -> PathBuf {
    let root = speller.root(record);
    record.denial.details.directory.as_ref().map_or_else(|| root.to_owned(), |it| root.join(it))
}

/// The word of a rule that matches `actual`, now and in the next run.
fn word(actual: &str, is_program: bool, record: &Record, speller: &Speller) -> String {
    let (root, directory) = (speller.root(record), directory(record, speller));
    let file = paths::normalise(&directory.join(actual));
    let spelled = speller.with_placeholders(actual, record);
    let is_passing = looks_generated(&spelled, record.process) && !speller.is_old(&file);
    // A constant such as `100000` is likelier than a random one.
    let is_short_number = actual.len() < 10 && actual.parse::<i64>().is_ok_and(|it| it != i64::from(record.process));
    let was_cut = actual.ends_with('…') || actual.contains(char::REPLACEMENT_CHARACTER);
    if (is_passing && !is_short_number) || was_cut {
        return "*".to_owned();
    }
    let depends_on_directory = directory != root
        && !actual.is_empty()
        && Path::new(actual).is_relative()
        && (!is_program || actual.contains('/'));
    // A rule's words name files from the project, and a child's from its own directory.
    let can_respell = file.exists() && file.starts_with(root) && is_plain(actual);
    if depends_on_directory && can_respell && speller.stable_part(&file, record) == file {
        let path = speller.path(&file, record);
        if is_program && !path.contains('/') { format!("./{path}") } else { path }
    } else if depends_on_directory && root.join(actual).exists() {
        "*".to_owned()
    } else {
        spelled
    }
}

/// Each rule that has `*` in the place of one of `rule`'s numbers.
fn with_a_number_free(rule: &[String]) -> impl Iterator<Item = Vec<String>> {
    let places = (1..rule.len()).filter(|&at| rule[at].parse::<f64>().is_ok());
    places.map(|at| [&rule[..at], &["*".to_owned()], &rule[at + 1..]].concat())
}

fn covers(wider: &[String], rule: &[String]) -> bool {
    wider.len() == rule.len() && wider.iter().zip(rule).all(|(wide, word)| wide == "*" || wide == word)
}
