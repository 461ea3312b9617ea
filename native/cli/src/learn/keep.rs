//! Puts learned rules into an existing policy, and keeps all else that it says, with its comments.

use serde_yaml::Value;

/// A key, as its section and its name. Rules there are learned anew. A section is replaced if it is one word.
pub type Key = (&'static str, &'static str);

pub const LEARNED: [Key; 10] = [
    ("commands", "allow"),
    ("commands", "environment"),
    ("files", "read"),
    ("files", "write"),
    ("network", "connect"),
    ("network", "listen"),
    ("threads", "max"),
    ("exit", ""),
    ("native-code", ""),
    ("reflection", ""),
];

/// How the comments start that `ares learn` writes anew each time.
const OWN_COMMENTS: [&str; 2] = ["# needed by ", "# Also needed, "];
pub const UNLEARNED: &str = "# No rule can allow these:";

/// A key of a mapping in block style, with its text.
#[derive(Clone, Default)]
struct Entry {
    /// The comments and empty lines before it.
    above: String,
    key: String,
    text: String,
}

/// `old` with the keys of `new` added. Those that are `replaced` come from `new` alone, and others from `old` first.
pub fn rewrite(old: &str, new: &str, replaced: &[Key]) -> String {
    let (old, below) = entries(&in_block_style(old));
    let mut new = entries(new).0;
    let mut text = String::new();
    for entry in old {
        let learned = take(&mut new, &entry.key);
        text += &users_comments(&entry.above);
        if !replaced.iter().any(|(section, _)| *section == entry.key) {
            text += &entry.text;
            continue;
        }
        let is_replaced = |key: &str| replaced.iter().any(|it| *it == (&entry.key, key));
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

fn section(old: &Entry, learned: Option<Entry>, is_replaced: impl Fn(&str) -> bool) -> String {
    let (heading, parts, below) = split(old);
    let learned_parts = learned.as_ref().map(|it| split(it).1).unwrap_or_default();
    let whole = |entry: &Entry| format!("{}{}", entry.above.trim_start_matches('\n'), entry.text);
    let keeps_any = parts.iter().any(|part| !is_replaced(&part.key));
    if !keeps_any && (parts.is_empty() || learned_parts.is_empty()) {
        let comments: String = parts.iter().map(|part| users_comments(&part.above)).collect();
        return comments + &learned.as_ref().map(whole).unwrap_or_default();
    }
    let indent = " ".repeat(parts.first().map_or(2, |part| indentation(&part.text)));
    let moved = |part: Entry| -> String {
        whole(&part).lines().map(|line| format!("{indent}{}\n", line.strip_prefix("  ").unwrap_or(line))).collect()
    };
    let mut text = match learned.filter(|_| learned_parts.is_empty()) {
        Some(word) => format!("# Also needed, but it would undo the keys below: {}{heading}", word.text),
        None => heading,
    };
    let mut learned_parts = learned_parts;
    for part in parts {
        text += &users_comments(&part.above);
        let learned = take(&mut learned_parts, &part.key);
        text += &if is_replaced(&part.key) { learned.map(moved).unwrap_or_default() } else { part.text };
    }
    text.extend(learned_parts.into_iter().map(moved));
    text + &below
}

/// A section's first line, its keys, and the comments after them.
fn split(section: &Entry) -> (String, Vec<Entry>, String) {
    let (heading, body) = section.text.split_once('\n').unwrap_or((&section.text, ""));
    let (parts, below) = entries(body);
    (format!("{heading}\n"), parts, below)
}

fn take(entries: &mut Vec<Entry>, key: &str) -> Option<Entry> {
    Some(entries.remove(entries.iter().position(|entry| entry.key == key)?))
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

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// The keys at the indentation of the first, and the comments after the last.
fn entries(text: &str) -> (Vec<Entry>, String) {
    let (mut entries, mut pending) = (Vec::<Entry>::new(), String::new());
    for line in text.lines() {
        let content = line.trim_start();
        if content.is_empty() || content.starts_with('#') || line.trim_end() == "---" {
            pending.extend([line, "\n"]);
            continue;
        }
        let above = std::mem::take(&mut pending);
        match entries.last_mut() {
            Some(last) if indentation(line) > indentation(&last.text) || content.starts_with(['-', ']', '}']) => {
                last.text.extend([&above, line, "\n"]);
            }
            _ => {
                let key = content.split(':').next().unwrap_or_default().trim().trim_matches(['"', '\'']);
                entries.push(Entry { above, key: key.to_owned(), text: format!("{line}\n") });
            }
        }
    }
    (entries, pending)
}

fn value(text: &str) -> Option<Value> {
    let mut value: Value = serde_yaml::from_str(text).ok()?;
    value.apply_merge().ok().map(|()| value)
}

/// The same policy, with each key of it and of its learned sections on lines that stand alone. What is in flow style
/// or uses an anchor is written anew, which only the comments above it survive.
fn in_block_style(text: &str) -> String {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let Some(Value::Mapping(all)) = value(text) else { return text.to_owned() };
    let alone =
        |key: &str, of: &Value| Some(Value::Mapping([(key.into(), of.get(key)?.clone())].into_iter().collect()));
    let stands_alone =
        |entry: &Entry, of: &Value| alone(&entry.key, of).is_some_and(|it| Some(it) == value(&entry.text));
    let written = |value: Option<Value>| serde_yaml::to_string(&value).unwrap_or_default();

    let ((old, below), keys, all) = (entries(text), all.len(), Value::Mapping(all));
    if old.len() != keys || old.iter().any(|entry| all.get(&entry.key).is_none()) {
        let comments: String = old.iter().map(|entry| entry.above.as_str()).collect();
        return if keys == 0 { comments + &below } else { comments + &written(Some(all)) + &below };
    }
    let block = |entry: &Entry| {
        let (own, parts) = (&all[&entry.key], split(entry).1);
        let is_learned = entry.key == "supervise" || LEARNED.iter().any(|(section, _)| *section == entry.key);
        let is_divisible = own
            .as_mapping()
            .filter(|_| is_learned)
            .is_none_or(|own_keys| own_keys.len() == parts.len() && parts.iter().all(|part| stands_alone(part, own)));
        let is_kept = indentation(&entry.text) == 0 && stands_alone(entry, &all) && is_divisible;
        entry.above.clone() + &if is_kept { entry.text.clone() } else { written(alone(&entry.key, &all)) }
    };
    old.iter().map(block).collect::<String>() + &below
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn one_word_does_not_undo_the_users_keys() {
        let text = rewrite("commands:\n  executables: [/bin]\n", "commands: allow\n", &LEARNED);
        assert_eq!(value(&text), value("commands: {executables: [/bin]}"));
        assert!(text.starts_with("# Also needed, but it would undo the keys below: commands: allow\n"), "{text}");
    }
}
