//! Small turns of phrase.

use std::path::Path;

use ares_policy::Site;
use ares_policy::rules::commands::{CommandRule, Word};

/// `1 rule`, `2 rules`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// A real path, relative to the project if it lies in it.
pub fn path(real: &Path, site: &Site) -> String {
    match real.strip_prefix(&site.project_root) {
        Ok(relative) if relative.as_os_str().is_empty() => "the project's folder".to_owned(),
        Ok(relative) => relative.display().to_string(),
        Err(_) => real.display().to_string(),
    }
}

/// A rule as one would type the command, with `<any>` and `<any...>` for its wildcards.
pub fn command(rule: &CommandRule) -> String {
    let word = |word: &Word| match (word, word.text()) {
        (Word::AnyOne, _) => "<any>".to_owned(),
        (Word::Rest, _) => "<any...>".to_owned(),
        (_, text) if text.is_empty() || text.contains([' ', '"', '<']) => format!("{text:?}"),
        (_, text) => text.to_owned(),
    };
    format!("`{}`", rule.0.iter().map(word).collect::<Vec<_>>().join(" "))
}
