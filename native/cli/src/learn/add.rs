//! Adds learned rules to an existing policy, and takes none away.

use serde_yaml::Value;

use super::blocks::{self, Entry, entries};

/// `old` with what it lacks of `new`. A list gets the new items, `max` rises, and a `deny` gives way.
/// An `allow` does not take the place of rules.
pub fn merge(old: &str, new: &str) -> String {
    let mut new = entries(new).0;
    if new.is_empty() {
        return old.to_owned();
    }
    let merged = blocks::edit_each(old, |entry| match blocks::take(&mut new, &entry.key) {
        Some(learned) => merge_entry(entry, &learned),
        None => entry.text.clone(),
    });
    let start = if new.is_empty() { merged } else { blocks::in_block_style(&merged, |_| false) };
    new.into_iter().fold(start, |text, entry| text + &entry.above + &entry.text)
}

fn merge_entry(old: &Entry, new: &Entry) -> String {
    let (had, needed) = (old.value(), new.value());
    // Under `read`, the same two words are the names of files.
    let takes_a_switch = !needed.is_sequence() || old.key == "jvm-settings";
    let word = match &blocks::as_list(had.clone())[..] {
        [Value::String(word)] if takes_a_switch => word.to_lowercase(),
        _ => String::new(),
    };
    let is_empty = had.is_null()
        || word == "deny"
        || had.as_sequence().is_some_and(Vec::is_empty)
        || had.as_mapping().is_some_and(serde_yaml::Mapping::is_empty);
    let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.parse().ok());
    match &needed {
        _ if word == "allow" || had == needed => old.text.clone(),
        _ if is_empty => replace(old, new),
        Value::Mapping(_) if had.is_mapping() => old.with_body(|body| merge(body, &new.body())),
        Value::Sequence(_) => append(old, new),
        Value::Number(_) if number(&had).is_some() && number(&had) < number(&needed) => replace(old, new),
        _ => old.text.clone(),
    }
}

/// The new entry, below the comments of both.
fn replace(old: &Entry, new: &Entry) -> String {
    let comments: String = old.comments().iter().map(|comment| format!("{comment}\n")).collect();
    comments + new.above.trim_start_matches('\n') + &new.text
}

fn append(old: &Entry, new: &Entry) -> String {
    let had = blocks::as_list(old.value());
    let is_new =
        |item: &String| blocks::value(item).is_none_or(|item| !blocks::as_list(item).iter().all(|it| had.contains(it)));
    let added: String = blocks::items(&new.body()).into_iter().filter(is_new).collect();
    if added.is_empty() { old.text.clone() } else { old.as_block_list().with_body(|body| format!("{body}{added}")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::blocks::value;

    const NEW: &str = "files:\n  read:\n    # needed by a.B.c\n    - new\n    - old\n";

    #[test]
    fn adds_to_a_list_in_every_style() {
        for old in [
            "files: {read: [old], deny: [x]}",
            "{files: {read: old, deny: [x]}}",
            "files:\n    read: old\n    deny: [x]",
            "files:\n  read:\n  - old\n  deny: [x]\n",
            "files:\n  read:\n    [old]\n  deny: [x]\n",
            "files:\n  read: [\n    old,\n  ]\n  deny: [x]\n",
            "files:\n  <<: {read: [old]}\n  deny: [x]\n",
            "---\r\n'files':\r\n  read:\r\n    - old\r\n  deny: [x]\r\n...\r\n",
        ] {
            let merged = merge(old, NEW);
            assert_eq!(value(&merged), value("files: {read: [old, new], deny: [x]}"), "{old}\n{merged}");
            assert_eq!(merge(&merged, NEW), merged);
        }
    }

    #[test]
    fn what_shares_an_anchor_gains_nothing() {
        let merged = merge("files:\n  read: &it\n    - old\n  write: *it\nharmless: {files: *it}\n", NEW);
        assert_eq!(value(&merged), value("{files: {read: [old, new], write: [old]}, harmless: {files: [old]}}"));
    }

    #[test]
    fn keeps_every_comment() {
        let old = "files: # one\n  # two\n  read: [old, # three\n    'a # b'] # four\nexit: Deny # five\n# six\n";
        let merged = merge(old, &format!("{NEW}exit: allow\n"));
        assert_eq!(value(&merged), value("{files: {read: [old, 'a # b', new]}, exit: allow}"), "{merged}");
        for comment in ["one", "two", "three", "four", "five", "six", "needed by a.B.c"] {
            assert_eq!(merged.matches(&format!("# {comment}\n")).count(), 1, "{merged}");
        }
    }

    #[test]
    fn keeps_the_spelling_of_what_looks_like_a_number() {
        let merged = merge("commands: {allow: [[python, 3.10], ['a,b', 0x10]]}", "commands:\n  allow:\n    - [ls]\n");
        assert_eq!(merged, "commands:\n  allow:\n    - [python, 3.10]\n    - ['a,b', 0x10]\n    - [ls]\n");
        assert!(merge("files:\n  read: 1.10\n", NEW).contains("- 1.10\n"));
    }

    #[test]
    fn takes_nothing_away() {
        for (old, new, expected) in [
            ("files: '${env.FILES}'", NEW, "files: '${env.FILES}'"),
            ("threads: {max: '${env.MAX}'}", "threads:\n  max: 4\n", "threads: {max: '${env.MAX}'}"),
            ("files: ALLOW", NEW, "files: ALLOW"),
            ("files: {read: deny}", NEW, "files: {read: [deny, new, old]}"),
            ("threads: {max: 9}", "threads:\n  max: 4\n", "threads: {max: 9}"),
            ("threads: {max: 2, deny: a}", "threads:\n  max: 4\n", "threads: {max: 4, deny: a}"),
            ("commands: {allow: ls}", "commands: allow\n", "commands: {allow: ls}"),
            ("jvm-settings: deny", "jvm-settings:\n  - a.b\n", "jvm-settings: [a.b]"),
            (
                "libraries: {packages: a}",
                "libraries:\n  - packages: [b]\n",
                "libraries: [{packages: a}, {packages: [b]}]",
            ),
        ] {
            assert_eq!(value(&merge(old, new)), value(expected), "{old}");
        }
    }
}
