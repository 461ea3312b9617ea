//! The values that several formats have: paths, class names, words of commands and placeholders.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::error::Fault;
use super::for_runs::{self, Values};
use crate::rules::supervision::ClassPattern;
use crate::{Place, Site};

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
    expand_with(text, site, &[])
}

/// As [`expand`], with a run's values too.
pub fn expand_with(text: &str, site: &Site, values: &Values) -> OsString {
    let folders = [&site.project_root, &site.java_home, &site.user_home, &site.temp_dir];
    let mut expanded = OsString::new();
    let mut rest = text;
    while let Some((before, from)) = rest.find("${").and_then(|start| rest.split_at_checked(start)) {
        let known =
            PLACEHOLDERS.iter().zip(folders).find_map(|(name, it)| Some((it.as_path(), from.strip_prefix(name)?)));
        let known = known.or_else(|| for_runs::value_at(from, values).map(|(value, after)| (Path::new(value), after)));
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
    if text.contains('*') {
        return Err(Fault::new(format!("the path `{text}` holds a `*`, but paths are not patterns here"))
            .help("name a file, or a folder, which covers all that is in it"));
    }
    check_placeholders(text, |_| false)
}

fn check_placeholders(text: &str, is_further: fn(&str) -> bool) -> Result<String, Fault> {
    if text.trim().is_empty() {
        return Err(Fault::new("the path is empty").help("write `.` for the project's folder"));
    }
    if text.trim() != text {
        return Err(Fault::new(format!("the path `{text}` starts or ends with a space")));
    }
    let starts = text.match_indices("${").filter_map(|(start, _)| text.get(start..));
    let mut used = starts.filter_map(|from| from.split_inclusive('}').next());
    match used.find(|name| !PLACEHOLDERS.contains(name) && !is_further(name)) {
        Some(name) => Err(Fault::unknown("placeholder", name, &PLACEHOLDERS)),
        None => Ok(text.to_owned()),
    }
}

checked!(PathText(String), plain_path);
checked!(RulePath(String), |text| place_text(text, for_runs::is_placeholder));
checked!(PlaceText(String), |text| place_text(text, |_| false));
checked!(LocationText(String), |text| place_text(&without_nesting(text), |_| false));

pub fn plain_path(text: &str) -> Result<String, Fault> {
    refuse_foreign_spelling(text).and_then(|()| check_path(text))
}

fn place_text(text: &str, is_further: fn(&str) -> bool) -> Result<String, Fault> {
    refuse_foreign_spelling(text)?;
    let pattern = split_pattern(text).1.unwrap_or_default();
    if pattern.split('/').any(|part| part.contains("**") && part != "**") {
        return Err(Fault::new(format!("`**` must stand alone between slashes in `{text}`"))
            .help("write it as `data/**/*.csv`"));
    }
    if pattern.split('/').any(|part| part == "..") || pattern.contains("${") {
        return Err(
            Fault::new(format!("`{text}` has `..` or a placeholder after a `*`")).help("put it before the first `*`")
        );
    }
    check_placeholders(text, is_further)
}

/// What lies in a jar is written as if the jar were a folder. Spring Boot and the JDK spell it otherwise.
fn without_nesting(text: &str) -> String {
    let bare = text.strip_prefix("jar:").unwrap_or(text);
    let bare = bare.strip_prefix("nested:").or(bare.strip_prefix("file:")).unwrap_or(bare);
    [".jar", ".war"].iter().fold(bare.to_owned(), |path, end| {
        let folder = format!("{end}/");
        path.replace(&format!("{end}/!"), &folder).replace(&format!("{end}!/"), &folder)
    })
}

/// The folders before the first `*`, and the rest.
fn split_pattern(text: &str) -> (&str, Option<&str>) {
    let Some((before, _)) = text.split_once('*') else { return (text, None) };
    let (start, rest) = text.split_at(before.rfind('/').map_or(0, |slash| slash + 1));
    (start, Some(rest))
}

pub fn place(text: &str, site: &Site, values: &Values) -> Place {
    let (start, rest) = split_pattern(text);
    let pattern = rest.map(|rest| {
        let mut parts: Vec<&str> = rest.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        // What matches covers all that is in it.
        while parts.len() > 1 && parts.last() == Some(&"**") {
            parts.pop();
        }
        let pieces: Vec<String> = parts.join("/").split('*').map(glob::Pattern::escape).collect();
        glob::Pattern::new(&pieces.join("*")).unwrap_or_default()
    });
    let spelled: PathBuf = site.project_root.join(expand_with(start, site, values)).components().collect();
    Place { path: site.real_path(&spelled), spelled, pattern }
}

/// With the spellings of other systems, a `deny` would silently cover nothing.
fn refuse_foreign_spelling(text: &str) -> Result<(), Fault> {
    if let Some(rest) = text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        return Err(Fault::new("`~` means nothing in a path").help(format!("write \"${{user.home}}{rest}\"")));
    }
    if text.contains('\\') {
        return Err(Fault::new(format!("the path `{text}` holds a backslash")).help("part folders with `/`"));
    }
    Ok(())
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
