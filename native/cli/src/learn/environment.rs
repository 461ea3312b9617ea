//! Learns `environment`.

use ares_policy::audit::Record;

use super::yaml::{self, Rules};

/// No record says which variables a child reads. Most need these.
const FOR_CHILDREN: [&str; 3] = ["HOME", "LANG", "PATH"];

pub fn section(variables: &[&Record], commands: &[&Record]) -> String {
    let mut names = Rules::<&str>::new();
    for record in variables {
        names.entry(&record.denial.target).or_default().add(record);
    }
    for (record, name) in commands.iter().flat_map(|record| FOR_CHILDREN.map(|name| (record, name))) {
        names.entry(name).or_default().add(record);
    }
    yaml::section("environment", &[yaml::list("read", &names, |name| yaml::scalar(name))])
}

/// Whether a rule can name this variable, and means it alone.
pub fn is_spellable(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
}
