//! Learns the `files` section.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use ares_policy::audit::Record;
use walkdir::WalkDir;

use super::spelling::Speller;
use super::yaml::{self, Rules};
use crate::surroundings::TEST_OUTPUT;

/// A folder takes the place of its files if at least this many, and all that it has, are read. One that holds nothing
/// but output always does, since another solution may write a second file there and rename it.
const MIN_SIBLINGS: usize = 3;
/// These keep an empty folder in a repository.
const PLACEHOLDERS: [&str; 3] = [".gitkeep", ".keep", ".gitignore"];

pub fn section(records: &[&Record], speller: &Speller) -> String {
    let (temporary, records): (Vec<&Record>, Vec<&Record>) = records.iter().partition(|it| it.denial.details.temporary);
    let (mut read, mut write) = (Rules::<String>::new(), Rules::<String>::new());
    let uses = records.iter().filter_map(|record| Some((*record, Path::new(record.denial.details.path.as_ref()?))));
    let uses: Vec<(&Record, PathBuf)> = uses
        .map(|(record, real)| (record, of_any_process(real).unwrap_or_else(|| speller.stable_part(real, record))))
        .collect();
    for is_read in [true, false] {
        // What may be written may be read.
        let mut granted: Vec<&Path> = uses
            .iter()
            .filter(|(it, _)| is_read || it.denial.action != "read")
            .map(|(_, real)| real.as_path())
            .collect();
        granted.sort();
        granted.dedup();
        let whole = whole_folders(&granted, if is_read { MIN_SIBLINGS } else { 1 }, &speller.site.project_root);
        for (record, real) in uses.iter().filter(|(it, _)| (it.denial.action == "read") == is_read) {
            let real = real.parent().filter(|folder| whole.contains(folder)).unwrap_or(real);
            if is_read { &mut read } else { &mut write }.entry(speller.path(real, record)).or_default().add(record);
        }
    }

    // A rule around a folder of the tests does not open it, so the rules in it have to stay.
    let site = &speller.site;
    let of_tests = [&TEST_OUTPUT.map(|folder| site.project_root.join(folder)), site.test_folders()].concat();
    let is_in_tests = |rule: &str| of_tests.iter().any(|folder| site.project_root.join(rule).starts_with(folder));
    let cover = |rule: &String, rules: &Rules<String>| {
        let mut wider = folders_around(rule).filter(|wider| rules.contains_key(wider));
        wider.find(|wider| is_in_tests(wider) == is_in_tests(rule))
    };
    yaml::fold(&mut read, cover);
    yaml::fold(&mut write, cover);
    read.retain(|rule, needers| {
        let wider = if write.contains_key(rule) { Some(rule.clone()) } else { cover(rule, &write) };
        wider.map(|wider| write.entry(wider).or_default().join(needers.clone())).is_none()
    });
    let spell = |rule: &String| yaml::scalar(rule);
    let temporary = yaml::needers(&temporary).map(|it| it.above("  ", "temporary: allow")).unwrap_or_default();
    yaml::section("files", &[yaml::list("read", &read, spell), yaml::list("write", &write, spell), temporary])
}

const PROCESSES: &str = "/proc";

/// A file in `/proc`, with `*` for the number of a process or thread.
fn of_any_process(real: &Path) -> Option<PathBuf> {
    let is_number = |name: &OsStr| name.as_encoded_bytes().iter().all(u8::is_ascii_digit);
    real.starts_with(PROCESSES)
        .then(|| real.iter().map(|name| if is_number(name) { "*".as_ref() } else { name }).collect())
}

/// Whether a rule for that folder would open all that the kernel tells of every process.
pub fn lists_processes(real: &Path) -> bool {
    of_any_process(real).is_some_and(|rule| rule == Path::new(PROCESSES) || rule == Path::new(PROCESSES).join("*"))
}

/// The folders that were there before the run and hold nothing but what it wrote, as an earlier run leaves them. Creating
/// one that is there needs no rule, so the run cannot show whether a clean checkout would need one.
pub fn leftover_folders(records: &[Record], speller: &Speller) -> BTreeSet<PathBuf> {
    let changes = records.iter().filter(|record| record.denial.action != "read");
    let written: BTreeSet<&Path> = changes.filter_map(|it| it.denial.details.path.as_ref()).map(Path::new).collect();
    let project = &speller.site.project_root;
    let is_leftover = |folder: &&Path| {
        let is_output = |entry: walkdir::DirEntry| entry.file_type().is_dir() || written.contains(entry.path());
        folder.starts_with(project) && folder != project && WalkDir::new(folder).into_iter().flatten().all(is_output)
    };
    let parents: BTreeSet<&Path> = written.iter().filter_map(|path| path.parent()).collect();
    let outermost = parents.into_iter().filter_map(|parent| parent.ancestors().take_while(is_leftover).last());
    outermost.filter(|folder| speller.is_old(folder)).map(Path::to_owned).collect()
}

/// The rules that would cover `rule`, from the innermost out.
fn folders_around(rule: &str) -> impl Iterator<Item = String> {
    let is_in_project = !rule.starts_with(['/', '$']) && !Path::new(rule).starts_with("..");
    let folders = Path::new(rule).ancestors().skip(1).filter_map(Path::to_str);
    folders.filter_map(move |folder| match folder {
        "" => (is_in_project && rule != ".").then(|| ".".to_owned()),
        _ => Some(folder.to_owned()),
    })
}

/// The folders in the project that hold nothing but files of the sorted `used`, and `least` of those or more.
fn whole_folders<'a>(used: &[&'a Path], least: usize, project: &Path) -> Vec<&'a Path> {
    let mut parents: Vec<&Path> = used.iter().filter_map(|path| path.parent()).collect();
    parents.sort();
    let is_whole = |folder: &&Path| {
        let is_used = |entry: std::io::Result<fs::DirEntry>| {
            let is_placeholder = |it: &fs::DirEntry| PLACEHOLDERS.iter().any(|name| it.file_name() == *name);
            entry.is_ok_and(|it| is_placeholder(&it) || used.binary_search(&&*it.path()).is_ok())
        };
        folder.starts_with(project) && *folder != project && fs::read_dir(folder).is_ok_and(|mut it| it.all(is_used))
    };
    parents.chunk_by(PartialEq::eq).filter(|same| same.len() >= least).map(|same| same[0]).filter(is_whole).collect()
}
