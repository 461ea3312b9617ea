//! Learns `jvm-settings`.

use std::path::Path;

use ares_policy::Policy;
use ares_policy::audit::Record;
use ares_policy::rules::jvm_settings::Setting;

use super::spelling::Speller;
use super::yaml::{self, Rules};

pub fn section(records: &[&Record]) -> String {
    let mut properties = Rules::<String>::new();
    let mut others = Vec::new();
    for record in records {
        match setting(record) {
            Setting::Property(name) => properties.entry(name).or_default().add(record),
            Setting::Other(_) | Setting::PutBack => others.push(*record),
        }
    }
    let items = properties.iter().map(|(name, needers)| needers.above("  ", &format!("- {}", yaml::scalar(name))));
    yaml::allow("jvm-settings", &others).unwrap_or_else(|| yaml::section("jvm-settings", &Vec::from_iter(items)))
}

pub fn setting(Record { denial, .. }: &Record) -> Setting {
    let target = denial.target.clone();
    if denial.action == "set" { Setting::Property(target) } else { Setting::Other(target) }
}

/// Whether a rule can name this property, and means it alone. One named `allow` would allow everything.
pub fn is_spellable(name: &str, speller: &Speller) -> bool {
    let rule = format!("jvm-settings: {}", yaml::flow(&[name.to_owned()]));
    let policy = Policy::parse(&rule, Path::new(""), speller.site.clone());
    !name.is_empty()
        && !name.contains(['*', '$', '…', char::REPLACEMENT_CHARACTER])
        && policy.is_ok_and(|it| it.jvm_settings.rules().is_some_and(|rules| rules.properties == [name]))
}
