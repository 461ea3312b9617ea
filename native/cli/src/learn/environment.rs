//! Learns `environment` and `properties`.

use ares_policy::audit::Record;

use ares_policy::rules::environment::{HARMLESS_VARIABLES, VisibleNames};
use serde_yaml::Value;

use super::yaml::{self, Rules};
use super::{add, blocks};

/// No record says which variables a child reads. Most need these.
const FOR_CHILDREN: [&str; 3] = ["HOME", "LANG", "PATH"];

fn names<'r>(records: &[&'r Record]) -> Rules<&'r str> {
    let mut names = Rules::<&str>::new();
    for record in records {
        names.entry(&record.denial.target).or_default().add(record);
    }
    names
}

pub fn properties(records: &[&Record]) -> String {
    yaml::section("properties", &[yaml::list("read", &names(records), |name| yaml::scalar(name))])
}

pub fn section(variables: &[&Record], commands: &[&Record]) -> String {
    let mut names = names(variables);
    for (record, name) in commands.iter().flat_map(|record| FOR_CHILDREN.map(|name| (record, name))) {
        names.entry(name).or_default().add(record);
    }
    yaml::section("environment", &[yaml::list("read", &names, |name| yaml::scalar(name))])
}

/// `learned` for a policy that had no `environment`. A list takes the place of the harmless facts, so it must repeat them.
pub fn over_default(learned: &str) -> String {
    let is_harmless = |name: &Value| VisibleNames::harmless_variables().shows(name.as_str().unwrap_or_default());
    let names = blocks::value(learned).and_then(|it| it["environment"]["read"].as_sequence().cloned());
    if names.unwrap_or_default().iter().all(is_harmless) {
        return blocks::edit_each(learned, |it| if it.key == "environment" { String::new() } else { it.text.clone() });
    }
    let harmless = HARMLESS_VARIABLES.map(|name| format!("    - {}\n", yaml::scalar(name))).concat();
    add::merge(learned, &format!("environment:\n  read:\n{harmless}"))
}

/// Whether a rule can name this variable or property, and means it alone.
pub fn is_spellable(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
}
