//! Learns `libraries`.

use std::collections::BTreeMap;

use ares_policy::audit::Record;
use ares_policy::message::Kind;

use super::yaml::{self, Needers};

/// The package and the key of the entry that would prevent a denial.
pub fn remedy(Record { denial, .. }: &Record) -> Option<(&str, &'static str)> {
    let key = match denial.kind {
        Kind::Thread => "threads",
        Kind::NativeCode => "native-code",
        _ => return None,
    };
    let is_name = |name: &str| {
        name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(|c| c.is_alphanumeric() || "_$".contains(c))
    };
    Some((denial.details.library.as_deref().filter(|package| package.split('.').all(is_name))?, key))
}

pub fn section(records: &[&Record]) -> String {
    let mut entries = BTreeMap::<(&str, &str), Needers>::new();
    for (remedy, record) in records.iter().filter_map(|record| Some((remedy(record)?, record))) {
        entries.entry(remedy).or_default().add(record);
    }
    let entry = |((package, key), needers): (&(&str, &str), &Needers)| {
        needers.above("  ", &format!("- {{packages: {}, {key}: allow}}", yaml::flow(&[(*package).to_owned()])))
    };
    yaml::section("libraries", &Vec::from_iter(entries.iter().map(entry)))
}
