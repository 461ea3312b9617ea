//! Takes YAML apart by its lines, so that one key can change while the others keep their text and comments.

use serde_yaml::Value;

/// A key of a mapping in block style, with its text.
#[derive(Clone, Default)]
pub struct Entry {
    /// The comments and empty lines before it.
    pub above: String,
    pub key: String,
    pub text: String,
}

impl Entry {
    pub fn value(&self) -> Value {
        let first = |value: Value| value.as_mapping()?.values().next().cloned();
        value(&self.text).and_then(first).unwrap_or_default()
    }

    /// The lines below the key, moved to the left edge.
    pub fn body(&self) -> String {
        let margin = self.margin().unwrap_or_default();
        self.text.lines().skip(1).map(|line| format!("{}\n", &line[indentation(line).min(margin)..])).collect()
    }

    /// The indentation of the first line below the key that is no comment.
    fn margin(&self) -> Option<usize> {
        self.text.lines().skip(1).find(|line| !is_blank(line)).map(indentation)
    }

    /// Its text with what `edit` makes of its body.
    pub fn with_body(&self, edit: impl FnOnce(&str) -> String) -> String {
        let own = self.value();
        let is_block = self.margin().is_some() && value(&self.body()).as_ref() == Some(&own);
        let block = if is_block { self.clone() } else { self.written_anew(&own) };
        let (old, margin) = (block.body(), " ".repeat(block.margin().unwrap_or(2)));
        let new = edit(&old);
        if new == old {
            return self.text.clone();
        }
        let lines = new.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("{margin}{line}\n") });
        format!("{}\n{}", block.text.lines().next().unwrap_or_default(), lines.collect::<String>())
    }

    /// The same with a dash before each item. A single value stands for a list of one.
    pub fn as_block_list(&self) -> Self {
        let has_dashes =
            self.text.lines().skip(1).find(|line| !is_blank(line)).is_some_and(|it| is_item(it.trim_start()));
        if has_dashes { self.clone() } else { self.written_anew(&Value::Sequence(as_list(self.value()))) }
    }

    /// Its key and comments, with `value` in block style.
    fn written_anew(&self, value: &Value) -> Self {
        let dash = if value.is_sequence() { "- " } else { "" };
        let as_written: String = self.flow_parts().iter().map(|part| format!("{dash}{part}\n")).collect();
        let body = match value {
            Value::Sequence(items) if items.is_empty() => String::new(),
            Value::Null => String::new(),
            _ if self::value(&as_written).as_ref() == Some(value) => as_written,
            Value::Mapping(keys) if keys.is_empty() => String::new(),
            _ => serde_yaml::to_string(value).unwrap_or_default(),
        };
        let comments = self.comments();
        let lines: String = comments.iter().copied().chain(body.lines()).map(|line| format!("  {line}\n")).collect();
        let key = self.text.split(':').next().unwrap_or_default();
        Self { text: format!("{key}:\n{lines}"), ..self.clone() }
    }

    /// The text of each item or key between its outer brackets, or of its one value. A policy reads `3.10` as
    /// text, which a parser would make `3.1`.
    fn flow_parts(&self) -> Vec<String> {
        let comments = self.comments();
        let bare = |line| comments.iter().find_map(|it| str::strip_suffix(line, it)).unwrap_or(line).trim();
        let text = self.text.lines().map(str::trim_end).map(bare).collect::<Vec<_>>().join(" ");
        let text = text.split_once(':').map_or("", |(_, value)| value.trim());
        let is_list = text.starts_with('[') || (text.starts_with('{') && self.value().is_mapping());
        let Some(inside) = text.get(1..text.len().saturating_sub(1)).filter(|_| is_list) else {
            return vec![text.to_owned()];
        };
        let (mut parts, mut pending) = (Vec::new(), String::new());
        for piece in inside.split_inclusive(',') {
            pending += piece;
            if value(&format!("[{pending}]")).is_some() {
                parts.push(std::mem::take(&mut pending).trim().trim_end_matches(',').to_owned());
            }
        }
        parts.retain(|part| !part.is_empty());
        parts
    }

    /// Those in its text. A `#` starts one if the entry means the same without the rest of that line.
    pub fn comments(&self) -> Vec<&str> {
        // An alias needs its anchor, which may be in another entry.
        let value = |text: &str| value(text).or_else(|| value(&text.replace('*', "_")));
        let (text, meaning) = (self.text.as_str(), value(&self.text));
        let mut end = 0;
        let in_line = |line: &str| {
            end += line.len();
            let starts = line.match_indices('#').map(|(at, _)| end - line.len() + at);
            let mut starts = starts.filter(|at| value(&format!("{}\n{}", &text[..*at], &text[end..])) == meaning);
            starts.next().map(|at| text[at..end].trim_end())
        };
        text.split_inclusive('\n').filter_map(in_line).collect()
    }
}

/// `text` with what `edit` makes of each key's text. It stays as it is written if no key changes.
pub fn edit_each(text: &str, mut edit: impl FnMut(&Entry) -> String) -> String {
    let block = in_block_style(text, |_| false);
    let (all, below) = entries(&block);
    let edited = all.iter().map(|entry| entry.above.clone() + &edit(entry)).collect::<String>() + &below;
    if edited == block { text.to_owned() } else { edited }
}

/// The items of a list whose dashes are at the left edge, each with the comments above it.
pub fn items(list: &str) -> Vec<String> {
    let (mut items, mut above) = (Vec::<String>::new(), String::new());
    for line in list.split_inclusive('\n') {
        above += line;
        match items.last_mut() {
            _ if is_blank(line) => {}
            Some(last) if !is_item(line) => *last += &std::mem::take(&mut above),
            _ => items.push(std::mem::take(&mut above)),
        }
    }
    items
}

pub fn as_list(value: Value) -> Vec<Value> {
    match value {
        Value::Sequence(items) => items,
        Value::Null => Vec::new(),
        one => vec![one],
    }
}

/// A key as text, which is how a policy reads a sandbox named `1`.
fn name(key: Value) -> Value {
    if key.is_string() { key } else { serde_yaml::to_string(&key).unwrap_or_default().trim_end().into() }
}

fn is_item(line: &str) -> bool {
    line.starts_with("- ") || line.trim_end() == "-"
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

/// A section's first line, its keys, and the comments after them.
pub fn split(section: &Entry) -> (String, Vec<Entry>, String) {
    let (heading, body) = section.text.split_once('\n').unwrap_or((&section.text, ""));
    let (parts, below) = entries(body);
    (format!("{heading}\n"), parts, below)
}

pub fn take(entries: &mut Vec<Entry>, key: &str) -> Option<Entry> {
    Some(entries.remove(entries.iter().position(|entry| entry.key == key)?))
}

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// The keys at the indentation of the first, and the comments after the last.
pub fn entries(text: &str) -> (Vec<Entry>, String) {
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

pub fn value(text: &str) -> Option<Value> {
    let mut value: Value = serde_yaml::from_str(text).ok()?;
    value.apply_merge().ok().map(|()| value)
}

/// The same policy, with each key of it and of the sections that are divided on lines that stand alone. What is
/// in flow style or uses an anchor is written anew, below its comments.
pub fn in_block_style(text: &str, is_divided: impl Fn(&str) -> bool) -> String {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let Some(Value::Mapping(all)) = value(text) else { return text.lines().map(|line| format!("{line}\n")).collect() };
    let all: serde_yaml::Mapping = all.into_iter().map(|(key, it)| (name(key), it)).collect();
    let alone =
        |key: &str, of: &Value| Some(Value::Mapping([(key.into(), of.get(key)?.clone())].into_iter().collect()));
    let stands_alone = |entry: &Entry, of: &Value| {
        alone(&entry.key, of).is_some_and(|it| value(&entry.text).is_some() && it[&entry.key] == entry.value())
    };
    let written = |value: Option<Value>| serde_yaml::to_string(&value).unwrap_or_default();

    let ((old, below), keys, all) = (entries(text), all.len(), Value::Mapping(all));
    let has_end_mark = text.lines().any(|line| line.trim_end() == "...");
    if old.len() != keys || has_end_mark || old.iter().any(|entry| all.get(&entry.key).is_none()) {
        let whole = Entry { text: text.to_owned(), ..Entry::default() };
        let comments: String = whole.comments().iter().map(|comment| format!("{comment}\n")).collect();
        return if keys == 0 { comments } else { comments + &written(Some(all)) };
    }
    let block = |entry: &Entry| {
        let (own, parts) = (&all[&entry.key], split(entry).1);
        let is_divisible = own
            .as_mapping()
            .filter(|_| is_divided(&entry.key))
            .is_none_or(|own_keys| own_keys.len() == parts.len() && parts.iter().all(|part| stands_alone(part, own)));
        let is_kept = indentation(&entry.text) == 0 && stands_alone(entry, &all) && is_divisible;
        let comments = || entry.comments().iter().map(|comment| format!("{comment}\n")).collect::<String>();
        entry.above.clone() + &if is_kept { entry.text.clone() } else { comments() + &written(alone(&entry.key, &all)) }
    };
    old.iter().map(block).collect::<String>() + &below
}
