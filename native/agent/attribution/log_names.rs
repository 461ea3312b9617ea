//! The names that the host has given its log files. A logging library may roll those, whoever's line fills them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ares_policy::Site;
use ares_policy::rules::files::{FileAccess, Operation};

use crate::sync::lock;

/// A host that sifts by key can name files without end. Later ones roll only with a rule.
const MOST: usize = 4096;
const COMPRESSIONS: &[&str] = &[".gz", ".zip", ".xz", ".bz2", ".zst", ".deflate", ".pack200"];

/// In a name, these stand for what the library fills in: a number, a date in figures, and one with words.
const NUMBER: char = '\u{1}';
const FIGURES: char = '\u{2}';
const WORDS: char = '\u{3}';

/// Real paths.
#[derive(Default)]
pub struct LogNames(Mutex<HashSet<PathBuf>>);

impl LogNames {
    pub(super) fn add_file(&self, site: &Site, file: &str) {
        let real = site.real_path(file);
        let mut names = lock(&self.0);
        if names.len() < MOST {
            names.insert(real);
        }
    }

    /// Takes a pattern of Logback's or Log4j's, unless whoever logs can fill in a part of it.
    pub(super) fn add_pattern(&self, site: &Site, pattern: &str) {
        let Some(name) = with_wildcards(pattern.trim()) else { return };
        // Logback moves the file aside while it waits to be compressed.
        let plain = COMPRESSIONS.iter().find_map(|end| name.strip_suffix(end));
        let stages = plain.map(|plain| [plain.to_owned(), format!("{plain}{FIGURES}.tmp")]);
        stages.iter().flatten().chain([&name]).for_each(|name| self.add_file(site, name));
    }

    /// Whether `access` keeps to those files, or makes or lists a folder above them.
    pub(super) fn cover(&self, access: &FileAccess) -> bool {
        let Some(real) = access.real_path() else { return false };
        let is_named = |real: &Path| lock(&self.0).iter().any(|name| is_match(name, real));
        let is_above =
            || !real.is_file() && lock(&self.0).iter().flat_map(|name| name.ancestors()).any(|it| is_match(it, &real));
        match &access.operation {
            Operation::Read | Operation::Create => is_named(&real) || is_above(),
            Operation::MoveTo(new) => {
                is_named(&real) && FileAccess::new(Operation::Replace, new).real_path().is_some_and(|it| is_named(&it))
            }
            Operation::CreateSpecial | Operation::LinkAs(_) => false,
            _ => is_named(&real),
        }
    }
}

/// None if it has anything to fill in but a date or a counter.
fn with_wildcards(pattern: &str) -> Option<String> {
    let Some((start, token)) =
        pattern.find('%').into_iter().chain(pattern.find("${")).min().map(|at| pattern.split_at(at))
    else {
        return Some(pattern.to_owned());
    };
    let (wildcards, rest) = if let Some(lookup) = token.strip_prefix("${") {
        let (format, rest) = lookup.strip_prefix("date:")?.split_once('}')?;
        (for_date(format)?, rest)
    } else {
        let word = token.strip_prefix('%')?.trim_start_matches(|c: char| c.is_ascii_digit());
        let keyword = ["date", "d", "index", "i"].into_iter().find(|keyword| word.starts_with(keyword))?;
        let rest = word.strip_prefix(keyword)?;
        let (format, rest) = rest.strip_prefix('{').map_or(Some(("", rest)), |rest| rest.split_once('}'))?;
        // A time zone follows a comma in Logback, and has braces of its own in Log4j.
        let rest = rest.strip_prefix('{').map_or(Some(rest), |rest| Some(rest.split_once('}')?.1))?;
        (if keyword.starts_with('i') { NUMBER.into() } else { for_date(format.split(',').next()?)? }, rest)
    };
    Some(format!("{start}{wildcards}{}", with_wildcards(rest)?))
}

fn for_date(format: &str) -> Option<String> {
    let has_words = |part: &str| {
        part.contains("MMM") || part.contains(|c: char| c.is_alphabetic() && !"yYuMdDwWHhkKmsST".contains(c))
    };
    let parts = format.split('/').map(|part| String::from(if has_words(part) { WORDS } else { FIGURES }));
    (!format.contains("${")).then(|| parts.collect::<Vec<_>>().join("/"))
}

fn is_match(name: &Path, real: &Path) -> bool {
    let fits = |(name, part): (&std::ffi::OsStr, &std::ffi::OsStr)| {
        name == part || name.to_str().zip(part.to_str()).is_some_and(|(name, part)| is_part_match(name, part))
    };
    name.iter().count() == real.iter().count() && name.iter().zip(real).all(fits)
}

fn is_part_match(name: &str, part: &str) -> bool {
    let accepts = |wanted: char, c: char| match wanted {
        NUMBER => c.is_ascii_digit(),
        FIGURES => c.is_ascii_digit() || "-_.:+ T".contains(c),
        WORDS => c.is_alphanumeric() || "-_.:+ ".contains(c),
        _ => c == wanted,
    };
    // For each start of `part`, whether the name so far matches it.
    let mut matches: Vec<bool> = [true].into_iter().chain(part.chars().map(|_| false)).collect();
    for wanted in name.chars() {
        let steps = part.chars().zip(&matches).scan(false, |is_within, (c, is_at_start)| {
            *is_within = (*is_at_start || (*is_within && wanted <= WORDS)) && accepts(wanted, c);
            Some(*is_within)
        });
        matches = [false].into_iter().chain(steps).collect();
    }
    matches.last() == Some(&true)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(pattern: &str, operation: Operation, path: &str) -> bool {
        let (site, names) = (Site::new("/p".into(), "/j".into(), "/h".into(), "/t".into()), LogNames::default());
        names.add_pattern(&site, pattern);
        names.cover(&FileAccess::new(operation, Path::new("/p").join(path)))
    }

    #[test]
    fn a_pattern_covers_what_the_library_makes_of_it_and_no_more() {
        let writes = |pattern, path| covers(pattern, Operation::Write, path);
        let daily = "logs/%d{yyyy/MM, aux}/app-%d.%03i.log.gz";
        for end in [".log.gz", ".log", ".log81234.tmp"] {
            assert!(covers(daily, Operation::Write, &format!("logs/2026/01/app-2026-01-31.007{end}")), "{end}");
        }
        assert!(!writes(daily, "logs/2026/01/app-2026-01-31.x.log"));
        assert!(!writes(daily, "logs/2026/app-2026-01-31.1.log"));
        assert!(!writes(daily, "logs/../../app-2026-01-31.1.log"));
        assert!(writes("${date:yyyy}/%d{dd-MMM}{UTC}.log", "2026/01-Jan.log"));
        assert!(!writes("%d.log", "audit.log"));
        assert!(!writes("logs/${ctx:user}-%i.log", "logs/${ctx:user}-1.log"));
        assert!(!writes("logs/${date:${ctx:format}}.log", "logs/1.log"));
    }

    #[test]
    fn a_log_moves_only_to_another_and_its_folders_are_only_made_and_listed() {
        let pattern = "logs/%i/app.log";
        assert!(covers(pattern, Operation::MoveTo("/p/logs/2/app.log".into()), "logs/1/app.log"));
        assert!(!covers(pattern, Operation::MoveTo("/p/work/app.log".into()), "logs/1/app.log"));
        assert!(covers(pattern, Operation::Create, "logs/1") && covers(pattern, Operation::Read, "logs"));
        assert!(!covers(pattern, Operation::Delete, "logs") && !covers(pattern, Operation::Create, "logs/other"));
    }
}
