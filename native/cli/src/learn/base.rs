//! The text that learned rules are put into.

use super::blocks::{self, Entry, entries};
use super::draft::Draft;
use super::keep::{self, Key};
use super::{add, children, environment, yaml};

const HEADING: &str = "\
# Written by `ares learn` from one run. Read it before you rely on it: another
# correct solution may need more. What is left out is denied.
version: 1
";

/// What a learned policy has besides its learned rules.
pub struct Base {
    old: String,
    supervise: String,
    /// The top-level keys that are learned anew. With none, rules are only added.
    replaced: Vec<Key>,
}

impl Base {
    /// The rules of the `existing` policy are learned anew. Locations or packages take the place of its own.
    pub fn new(existing: Option<String>, locations: &[String], packages: &[String]) -> Self {
        let (supervise, mut replaced) = (yaml::supervise(locations, packages), keep::LEARNED.to_vec());
        if !supervise.is_empty() {
            replaced.extend([("supervise", "locations"), ("supervise", "packages")]);
        }
        Self { old: existing.unwrap_or_else(|| HEADING.to_owned()), supervise, replaced }
    }

    /// All rules of the `existing` policy stay.
    pub fn extending(existing: String) -> Self {
        Self { old: existing, supervise: String::new(), replaced: Vec::new() }
    }

    pub fn keeps_all(&self) -> bool {
        self.replaced.is_empty()
    }

    /// The policy under which a run shows what it needs. That includes its time, unless the policy sets one.
    pub fn for_the_run(&self) -> String {
        let top = if self.keeps_all() { "" } else { "timeout: unlimited\n" };
        self.with(&Draft { top: top.to_owned(), ..Draft::default() })
    }

    /// The policy with these rules.
    pub fn with(&self, draft: &Draft) -> String {
        let top = self.put(&self.old, &format!("{}{}", self.supervise, draft.top), &self.replaced);
        let text = self.put_into_sandboxes(top, draft);
        if self.old.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }

    fn put_into_sandboxes(&self, text: String, draft: &Draft) -> String {
        let has_sandboxes = blocks::value(&text).is_some_and(|it| it.get("sandboxes").is_some());
        if !has_sandboxes || (self.keeps_all() && draft.sandboxes.is_empty()) {
            return text;
        }
        let each = |sandboxes: &str| {
            blocks::edit_each(sandboxes, |sandbox| {
                let learned = draft.sandboxes.get(&sandbox.key).map_or("", String::as_str);
                let learned: String = learned.split_inclusive('\n').filter(|line| *line != "\n").collect();
                sandbox.with_body(|rules| self.put(rules, &learned, &keep::LEARNED))
            })
        };
        blocks::edit_each(
            &text,
            |entry| if entry.key == "sandboxes" { entry.with_body(each) } else { entry.text.clone() },
        )
    }

    /// Puts rules into one sandbox.
    fn put(&self, old: &str, learned: &str, replaced: &[Key]) -> String {
        let keeps_variables = self.keeps_all() && blocks::value(old).is_some_and(|it| it.get("environment").is_some());
        let learned = &if keeps_variables { learned.to_owned() } else { environment::over_default(learned) };
        if self.keeps_all() {
            // The commands that are allowed already stay as confined as they are.
            let has_commands = blocks::value(old).is_some_and(|it| !it["commands"]["allow"].is_null());
            return add::merge(
                old,
                &if has_commands { learned.replace(*children::CONFINE, "") } else { learned.clone() },
            );
        }
        let is_learned = |entry: &Entry| entry.key == "jvm-settings" && keep::is_all_learned(entry);
        let old = match entries(old).0.iter().any(is_learned) {
            true => blocks::edit_each(old, |it| if is_learned(it) { String::new() } else { it.text.clone() }),
            false => old.to_owned(),
        };
        add::merge(&keep::rewrite(&old, learned, replaced), learned)
    }
}
