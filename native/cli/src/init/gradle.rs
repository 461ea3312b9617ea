//! Adds the plugin to a Gradle script in Groovy or Kotlin, and its repository to the settings.

use std::ops::Range;

use anyhow::{Context, Result};

use super::{VERSION, insert};

const ID: &str = "io.github.aresagent";
const LOCAL: &str = "mavenLocal { content { includeGroup(\"io.github.aresagent\") } }";

pub fn with_plugin(script: &str, is_kotlin: bool) -> Result<Option<String>> {
    let code = Code::of(script);
    let line = if is_kotlin {
        format!("id(\"{ID}\") version \"{VERSION}\"")
    } else {
        format!("id '{ID}' version '{VERSION}'")
    };
    Ok(match code.block("plugins", 0..script.len())? {
        Some(block) if code.without_comments[block.clone()].contains(ID) => None,
        Some(block) => Some(add_to(script, &block, "    ", &line)),
        None => {
            // Only imports and `buildscript` may come before it.
            let after = code.block("buildscript", 0..script.len())?.map_or(0, |block| block.end + 1);
            Some(add_at(script, after.max(code.end_of_imports()), &format!("plugins {{\n    {line}\n}}")))
        }
    })
}

/// Lets Gradle find the plugin where `mvn install` has put it.
pub fn with_repository(settings: &str) -> Result<Option<String>> {
    let code = Code::of(settings);
    let both = format!("repositories {{\n        {LOCAL}\n        gradlePluginPortal()\n    }}");
    let Some(management) = code.block("pluginManagement", 0..settings.len())? else {
        return Ok(Some(add_at(settings, code.end_of_imports(), &format!("pluginManagement {{\n    {both}\n}}"))));
    };
    Ok(match code.block("repositories", management.clone())? {
        Some(block) if code.without_comments[block.clone()].contains("mavenLocal") => None,
        Some(block) => Some(add_to(settings, &block, "        ", LOCAL)),
        None => Some(add_to(settings, &management, "    ", &both)),
    })
}

/// Adds a line at the start of a block.
fn add_to(script: &str, block: &Range<usize>, indent: &str, line: &str) -> String {
    let end = if script[block.start..].starts_with(['\r', '\n']) { "" } else { "\n" };
    insert(script, block.start, &format!("\n{indent}{line}{end}"))
}

fn add_at(script: &str, place: usize, block: &str) -> String {
    let after = if script.is_empty() { "\n" } else { "\n\n" };
    insert(script, place, &if place == 0 { format!("{block}{after}") } else { format!("\n\n{block}\n") })
}

/// A script with spaces in the place of some parts, so that all else stays where it is.
struct Code {
    without_comments: String,
    without_strings_either: String,
}

impl Code {
    fn of(script: &str) -> Self {
        const QUOTES: [(&str, &str); 6] =
            [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("'''", "'''"), ("\"", "\""), ("'", "'")];
        let (mut code, mut rest) =
            (Self { without_comments: String::new(), without_strings_either: String::new() }, script);
        while let Some(first) = rest.chars().next() {
            let quote = QUOTES.iter().find(|(opening, _)| rest.starts_with(opening));
            let is_comment = quote.is_some() && first == '/';
            let length = quote.map_or(first.len_utf8(), |(opening, closing)| {
                let mut is_escaped = false;
                let end = rest.char_indices().skip(opening.len()).find(|&(at, character)| {
                    let is_end = !is_escaped && rest[at..].starts_with(closing);
                    is_escaped = !is_escaped && character == '\\' && !is_comment;
                    is_end
                });
                end.map_or(rest.len(), |(at, _)| at + closing.trim_end().len())
            });
            let (part, blank) = (&rest[..length], " ".repeat(length));
            code.without_comments += if is_comment { &blank } else { part };
            code.without_strings_either += if quote.is_some() { &blank } else { part };
            rest = &rest[length..];
        }
        code
    }

    /// What is between the braces of the first block of that name directly in `within`.
    fn block(&self, name: &str, within: Range<usize>) -> Result<Option<Range<usize>>> {
        let (code, mut depth, mut start) = (&self.without_strings_either, 0, None);
        for (at, brace) in code[within.clone()].match_indices(['{', '}']).map(|(at, it)| (at + within.start, it)) {
            let word = code[..at].trim_end().rsplit(|c: char| !c.is_alphanumeric() && c != '.').next();
            if brace == "{" && depth == 0 && word == Some(name) {
                start = Some(at + 1);
            }
            depth += if brace == "{" { 1 } else { -1 };
            if let Some(start) = start.filter(|_| depth == 0) {
                return Ok(Some(start..at));
            }
        }
        (depth == 0).then_some(None).context("its braces do not match; add the lines from the manual by hand")
    }

    fn end_of_imports(&self) -> usize {
        let (mut at, mut end) = (0, 0);
        for line in self.without_strings_either.split_inclusive('\n') {
            if line.trim_start().starts_with("import ") {
                end = at + line.trim_end_matches(['\r', '\n']).len();
            }
            at += line.len();
        }
        end
    }
}
