//! Writes YAML with comments, which no serialiser does.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use ares_policy::audit::Record;
use ares_policy::message::printable;

use crate::log;

/// A rule names this many of the places that need it.
const MAX_NEEDERS: usize = 3;

/// The places in the code that need a rule.
#[derive(Default, Clone)]
pub struct Needers(BTreeSet<String>);

/// Rules in order, each with those that need it.
pub type Rules<K> = BTreeMap<K, Needers>;

impl Needers {
    pub fn add(&mut self, record: &Record) {
        self.0.insert(log::offender(&record.denial));
    }

    pub fn join(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `line`, below a comment that says who needs it.
    pub fn above(&self, indent: &str, line: &str) -> String {
        let mut names: Vec<String> = self.0.iter().take(MAX_NEEDERS).cloned().collect();
        names.extend((self.0.len() > MAX_NEEDERS).then(|| format!("{} more", self.0.len() - MAX_NEEDERS)));
        format!("{indent}{}{indent}{line}\n", comment(&format!("needed by {}", crate::words::list(names))))
    }
}

/// Takes out each rule for which `cover` names another, and gives its needers to that one.
pub fn fold<K: Ord + Clone>(rules: &mut Rules<K>, cover: impl Fn(&K, &Rules<K>) -> Option<K>) {
    for key in rules.keys().rev().cloned().collect::<Vec<_>>() {
        if let Some(wider) = cover(&key, rules).filter(|wider| *wider != key)
            && let Some(needers) = rules.remove(&key)
        {
            rules.entry(wider).or_default().join(needers);
        }
    }
}

/// One line of comment, whatever `text` holds.
pub fn comment(text: &str) -> String {
    format!("# {}\n", printable(text).replace(['\u{feff}', '\u{fffe}', '\u{ffff}'], "?"))
}

/// A scalar that reads back as `text`, in a flow or a block.
pub fn scalar(text: &str) -> String {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_./-".contains(&byte))
        && text.contains(|c: char| c.is_ascii_alphabetic())
        && !text.eq_ignore_ascii_case("null");
    if is_plain {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            _ if matches!(character, ' '..='~') || character.is_alphanumeric() => quoted.push(character),
            _ if character <= '\u{ffff}' => drop(write!(quoted, "\\u{:04x}", u32::from(character))),
            _ => drop(write!(quoted, "\\U{:08x}", u32::from(character))),
        }
    }
    quoted + "\""
}

pub fn flow(items: &[String]) -> String {
    format!("[{}]", items.iter().map(|item| scalar(item)).collect::<Vec<_>>().join(", "))
}

/// A section's list, or nothing if it has no rules.
pub fn list<K>(key: &str, rules: &Rules<K>, spell: impl Fn(&K) -> String) -> String {
    let items: String = rules.iter().map(|(rule, it)| it.above("    ", &format!("- {}", spell(rule)))).collect();
    if items.is_empty() { items } else { format!("  {key}:\n{items}") }
}

/// A section, or nothing if it has no lists.
pub fn section(key: &str, parts: &[String]) -> String {
    if parts.iter().all(String::is_empty) { String::new() } else { format!("\n{key}:\n{}", parts.concat()) }
}

pub fn supervise(locations: &[String], packages: &[String]) -> String {
    let line = |(key, items): (&str, &[String])| {
        if items.is_empty() { String::new() } else { format!("  {key}: {}\n", flow(items)) }
    };
    section("supervise", &[("locations", locations), ("packages", packages)].map(line))
}

pub fn needers(records: &[&Record]) -> Option<Needers> {
    let mut needers = Needers::default();
    records.iter().for_each(|record| needers.add(record));
    (!needers.is_empty()).then_some(needers)
}

/// A section that is the one word `allow`, if any record needs it.
pub fn allow(key: &str, records: &[&Record]) -> Option<String> {
    Some(format!("\n{}", needers(records)?.above("", &format!("{key}: allow"))))
}
