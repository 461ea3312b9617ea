//! The values that several formats have: paths, class names, words of commands and placeholders.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::error::Fault;
use crate::Site;
use crate::rules::supervision::ClassPattern;

/// Declares a type that is written as one value, and read by a function that checks it.
macro_rules! checked {
    ($name:ident($inner:ty), $check:expr) => {
        #[derive(Debug)]
        #[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
        pub(super) struct $name(#[cfg_attr(test, schemars(with = "String"))] pub $inner);

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $check(&String::deserialize(deserializer)?).map(Self).map_err(Fault::raise)
            }
        }
    };
}
pub(super) use checked;

const PLACEHOLDERS: [&str; 4] = ["${PROJECT_ROOT}", "${java.home}", "${user.home}", "${java.io.tmpdir}"];

/// `text` with its placeholders replaced. What they stand for is not searched for more.
pub fn expand(text: &str, site: &Site) -> OsString {
    let folders = [&site.project_root, &site.java_home, &site.user_home, &site.temp_dir];
    let mut expanded = OsString::new();
    let mut rest = text;
    while let Some((before, from)) = rest.find("${").and_then(|start| rest.split_at_checked(start)) {
        let known =
            PLACEHOLDERS.iter().zip(folders).find_map(|(name, it)| Some((it.as_path(), from.strip_prefix(name)?)));
        let (value, after) = known.unwrap_or((Path::new("$"), from.strip_prefix('$').unwrap_or_default()));
        expanded.push(before);
        expanded.push(value);
        rest = after;
    }
    expanded.push(rest);
    expanded
}

/// A word of a command. An unknown placeholder stays, since a shell may have a use for it.
pub fn expand_word(text: &str, site: &Site) -> String {
    expand(text, site).to_string_lossy().into_owned()
}

/// What holds for a path in every format.
pub fn check_path(text: &str) -> Result<String, Fault> {
    if text.trim().is_empty() {
        return Err(Fault::new("the path is empty").help("write `.` for the project's folder"));
    }
    if text.trim() != text {
        return Err(Fault::new(format!("the path `{text}` starts or ends with a space")));
    }
    if text.contains('*') {
        return Err(Fault::new(format!("the path `{text}` holds a `*`, but paths are not patterns"))
            .help("name a file, or a folder, which covers all that is in it"));
    }
    let starts = text.match_indices("${").filter_map(|(start, _)| text.get(start..));
    let mut used = starts.filter_map(|from| from.split_inclusive('}').next());
    match used.find(|name| !PLACEHOLDERS.contains(name)) {
        Some(name) => Err(Fault::unknown("placeholder", name, &PLACEHOLDERS)),
        None => Ok(text.to_owned()),
    }
}

checked!(PathText(String), path);

/// Also refuses the spellings of other systems, with which a `deny` would silently cover nothing.
pub fn path(text: &str) -> Result<String, Fault> {
    if let Some(rest) = text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        return Err(Fault::new("`~` means nothing in a path").help(format!("write \"${{user.home}}{rest}\"")));
    }
    if text.contains('\\') {
        return Err(Fault::new(format!("the path `{text}` holds a backslash")).help("part folders with `/`"));
    }
    check_path(text)
}

pub fn real_path(text: &str, site: &Site) -> PathBuf {
    site.real_path(expand(text, site))
}

pub fn real_paths(paths: &[PathText], site: &Site) -> Vec<PathBuf> {
    paths.iter().map(|path| real_path(&path.0, site)).collect()
}

checked!(Pattern(ClassPattern), pattern);

pub fn pattern(text: &str) -> Result<ClassPattern, Fault> {
    let stem = text.strip_suffix('*').unwrap_or(text);
    if text == "*" || is_dotted_name(stem.strip_suffix('.').unwrap_or(stem)) {
        Ok(ClassPattern::new(text))
    } else {
        Err(not_a_name(text).help("write it as Java does, such as `de.student.Main`; a `*` can only come last"))
    }
}

pub fn patterns(patterns: Vec<Pattern>) -> Vec<ClassPattern> {
    patterns.into_iter().map(|pattern| pattern.0).collect()
}

pub fn not_a_name(text: &str) -> Fault {
    Fault::new(format!("`{text}` is not the name of a class or package"))
}

pub fn is_dotted_name(text: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    text.split('.').all(|name| name.chars().all(is_part) && name.starts_with(|c: char| !c.is_numeric()))
}

/// The version of a format. There is only one so far.
#[derive(Debug)]
pub struct Version;

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match String::deserialize(deserializer)?.as_str() {
            "1" | "1.0" => Ok(Self),
            other => Err(Fault::new(format!("unknown version `{other}`")).help("this ares reads version 1").raise()),
        }
    }
}
