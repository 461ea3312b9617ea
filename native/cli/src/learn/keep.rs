//! Puts learned rules into an existing policy, and keeps all else that it says, with its comments.

use serde_yaml::Value;

use super::blocks::{Entry, entries, in_block_style, indentation, items, split, take};

/// A key, as its section and its name. Rules there are learned anew. A section is replaced if it is one word.
pub type Key = (&'static str, &'static str);

pub const LEARNED: [Key; 13] = [
    ("commands", "allow"),
    ("commands", "environment"),
    ("environment", "read"),
    ("properties", "read"),
    ("files", "read"),
    ("files", "write"),
    ("files", "temporary"),
    ("network", "connect"),
    ("network", "listen"),
    ("threads", "max"),
    ("exit", ""),
    ("native-code", ""),
    ("reflection", ""),
];

/// How the comments start that `ares learn` writes anew each time.
const OWN_COMMENTS: [&str; 2] = [NEEDED_BY, ALSO_NEEDED];
const NEEDED_BY: &str = "# needed by ";
const ALSO_NEEDED: &str = "# Also needed, but it would undo the keys below: ";
pub const UNLEARNED: &str = "# No rule can allow these:";

/// `old` with the keys of `new` added. Those that are `replaced` come from `new` alone, and others from `old` first.
pub fn rewrite(old: &str, new: &str, replaced: &[Key]) -> String {
    let is_learned = |key: &str| key == "supervise" || LEARNED.iter().any(|(section, _)| *section == key);
    let (old, below) = entries(&in_block_style(old, is_learned));
    let confines = old.iter().any(|it| it.key == "commands" && is_confining(&it.value()));
    let mut new = entries(new).0;
    let mut text = String::new();
    for entry in old {
        let learned = take(&mut new, &entry.key);
        text += &users_comments(&entry.above);
        if !replaced.iter().any(|(section, _)| *section == entry.key) {
            text += &entry.text;
            continue;
        }
        // No run shows what a confined command needs, so a user's rules may be for one.
        let serves_children = confines && (entry.key == "files" || entry.key == "network");
        let is_replaced = |part: &Entry| {
            replaced.iter().any(|it| *it == (&entry.key, &part.key))
                && (!serves_children || is_all_learned(part))
                && (entry.key == "supervise" || !has_variable(part))
        };
        text += &section(&entry, learned, is_replaced);
    }
    text += users_comments(&below).trim_end();
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text.extend(new.into_iter().map(|entry| entry.above + &entry.text));
    text
}

/// Whether a line of `old` that a user may have written is not in `new`.
pub fn drops_a_line(old: &str, new: &str) -> bool {
    let (mut is_learned, old) = (false, old.split(UNLEARNED).next().unwrap_or(old));
    old.lines().map(str::trim).any(|line| {
        let follows_own_comment = std::mem::replace(&mut is_learned, is_own(line));
        !is_learned && !follows_own_comment && !line.is_empty() && !new.lines().any(|kept| kept.trim() == line)
    })
}

fn section(old: &Entry, learned: Option<Entry>, is_replaced: impl Fn(&Entry) -> bool) -> String {
    let (heading, parts, below) = split(old);
    let learned_parts = learned.as_ref().map(|it| split(it).1).unwrap_or_default();
    let whole = |entry: &Entry| format!("{}{}", entry.above.trim_start_matches('\n'), entry.text);
    let keeps_any = parts.iter().any(|part| !is_replaced(part));
    if !keeps_any && (parts.is_empty() || learned_parts.is_empty()) {
        let comments: String = parts.iter().map(|part| users_comments(&part.above)).collect();
        return comments + &learned.as_ref().map(whole).unwrap_or_default();
    }
    let indent = " ".repeat(parts.first().map_or(2, |part| indentation(&part.text)));
    let moved = |part: Entry| -> String {
        whole(&part).lines().map(|line| format!("{indent}{}\n", line.strip_prefix("  ").unwrap_or(line))).collect()
    };
    let mut text = match learned.filter(|_| learned_parts.is_empty()) {
        Some(word) => format!("{ALSO_NEEDED}{}{heading}", word.text),
        None => heading,
    };
    let mut learned_parts = learned_parts;
    for part in parts {
        text += &users_comments(&part.above);
        let learned = take(&mut learned_parts, &part.key);
        text += &if is_replaced(&part) { learned.map(moved).unwrap_or_default() } else { part.text };
    }
    text.extend(learned_parts.into_iter().map(moved));
    text + &below
}

fn is_confining(commands: &Value) -> bool {
    let confine = &commands["confine"];
    let is_off = *confine == false || confine.as_str().is_some_and(|word| word.eq_ignore_ascii_case("false"));
    commands.is_mapping() && !is_off
}

/// A log shows only a variable's value, so a list that has one cannot be learned anew.
fn has_variable(list: &Entry) -> bool {
    let rules = serde_yaml::to_string(&list.value()).unwrap_or_default();
    ["${run.", "${env.", "${property."].iter().any(|start| rules.contains(start))
}

/// Whether `ares learn` has written the entry's one word, or each item of its list, and nobody has added a comment.
pub fn is_all_learned(entry: &Entry) -> bool {
    let items = items(&entry.body());
    let is_learned = match items.is_empty() {
        true => entry.above.lines().next_back().is_some_and(is_own),
        false => items.iter().all(|item| is_own(item)),
    };
    is_learned && entry.comments().into_iter().all(is_own)
}

fn is_own(line: &str) -> bool {
    OWN_COMMENTS.iter().any(|start| line.trim_start().starts_with(start))
}

fn users_comments(lines: &str) -> String {
    let mut is_in_list = false;
    let is_kept = |line: &&str| {
        is_in_list = line.starts_with(UNLEARNED) || (is_in_list && line.starts_with("#   "));
        !is_in_list && !is_own(line)
    };
    lines.split_inclusive('\n').filter(is_kept).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::blocks::value;

    const NEW: &str = "\nfiles:\n  read:\n    # needed by a.B.c\n    - new\n\ntimeout: 5s\n";

    #[test]
    fn keeps_what_cannot_be_learned_with_its_comments() {
        let old = "# Mine\nfuture: {a: 1}  # as it is\n\nfiles:\n    # the input\n    read:\n    - old\n    \
                   deny: [answers] # secret\nexit: allow\nnetwork:\n  connect: [\"a:1\"]\n  later: [x]\n\
                   timeout: 1m\n# End\n";
        let expected = "# Mine\nfuture: {a: 1}  # as it is\n\nfiles:\n    # the input\n    read:\n      \
                        # needed by a.B.c\n      - new\n    deny: [answers] # secret\nnetwork:\n  later: [x]\n\
                        timeout: 1m\n# End\n";
        assert_eq!(rewrite(old, NEW, &LEARNED), expected);
        assert_eq!(rewrite(expected, NEW, &LEARNED), expected);
        assert!(drops_a_line(old, expected) && !drops_a_line(expected, &expected.replace("- new", "- newer")));
    }

    #[test]
    fn keeps_the_meaning_in_every_style() {
        let expected = value("{files: {read: [new], deny: [x]}, harmless: [x], timeout: 5s}");
        for old in [
            "files: {read: [old], deny: [x]}\nharmless: [x]",
            "{\"files\": {\"deny\": [\"x\"]},\n\"harmless\": [\"x\"]}",
            "{\n  \"files\": {\"deny\": [\"x\"]},\n  \"harmless\": [\"x\"]\n}",
            "files:\n  read: &it [x]\n  deny: *it\nharmless: *it",
            "files:\n  <<: {deny: [x]}\nharmless:\n- x",
            "\u{feff}---\r\n'files':\r\n  deny: [\r\n    x\r\n  ]\r\nharmless: [x]\r\n",
            "  files:\n    deny: [x]\n  harmless: [x]",
        ] {
            assert_eq!(value(&rewrite(old, NEW, &LEARNED)), expected, "{old}");
        }
        for empty in ["", "{}", "# only this", "files:", "files: allow"] {
            assert_eq!(value(&rewrite(empty, NEW, &LEARNED)), value(NEW), "{empty}");
        }
    }

    #[test]
    fn keeps_the_rules_that_may_be_for_a_confined_command() {
        let files = "files:\n  read:\n    # needed by a.B.c\n    - old\n  write: [out]\n";
        for (commands, expected) in [("allow: ls", "{read: [new], write: [out]}"), ("confine: false", "{read: [new]}")]
        {
            let text = rewrite(&format!("commands: {{{commands}}}\n{files}"), NEW, &LEARNED);
            assert_eq!(Some(value(&text).unwrap()["files"].clone()), value(expected), "{text}");
        }
    }

    #[test]
    fn one_word_does_not_undo_the_users_keys() {
        let text = rewrite("commands:\n  executables: [/bin]\n", "commands: allow\n", &LEARNED);
        assert_eq!(value(&text), value("commands: {executables: [/bin]}"));
        assert!(text.starts_with("# Also needed, but it would undo the keys below: commands: allow\n"), "{text}");
    }
}
