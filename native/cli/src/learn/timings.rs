//! Reads a run's JUnit reports, and proposes a time limit.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

/// A correct solution on a busy grading machine may be this much slower than the reference solution here.
const MARGIN: f64 = 10.0;
/// In seconds, from the limit that holds without a policy. Longer ones are whole minutes.
const LIMITS: [u64; 4] = [10, 20, 30, 60];
/// Deep enough for the reports of a module within a module.
const MAX_DEPTH: usize = 8;

/// What the tests' reports say.
#[derive(Default)]
pub struct Timings {
    /// In seconds.
    slowest: Option<f64>,
    pub has_failure: bool,
}

impl Timings {
    /// Of the reports in these folders that were written since `started`.
    pub fn since(started: SystemTime, folders: &[&Path]) -> Self {
        let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        let is_new_report = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_new = || entry.path().metadata().and_then(|it| it.modified()).is_ok_and(|time| time >= started);
            entry.file_type().is_file() && name.starts_with("TEST-") && name.ends_with(".xml") && is_new()
        };
        let files =
            folders.iter().flat_map(|it| WalkDir::new(it).max_depth(MAX_DEPTH).into_iter().filter_entry(is_visible));
        let mut timings = Self::default();
        for report in files.flatten().filter(is_new_report) {
            timings.add(&fs::read_to_string(report.path()).unwrap_or_default());
        }
        timings
    }

    fn add(&mut self, report: &str) {
        let Ok(report) = roxmltree::Document::parse(report) else { return };
        for test in report.descendants().filter(|node| node.has_tag_name("testcase")) {
            self.has_failure |= test.children().any(|it| it.has_tag_name("failure") || it.has_tag_name("error"));
            let seconds = test.attribute("time").and_then(|time| time.replace(',', "").parse::<f64>().ok());
            self.slowest = self.slowest.into_iter().chain(seconds.filter(|it| it.is_finite())).reduce(f64::max);
        }
    }

    pub fn has_tests(&self) -> bool {
        self.slowest.is_some()
    }

    /// The policy's line. Without reports, no test can have taken longer than the whole run.
    pub fn timeout(&self, whole_run: f64) -> String {
        let (needed, why) = match self.slowest {
            Some(seconds) => (seconds * MARGIN, format!("the slowest test took {seconds:.2} s")),
            None => (whole_run, "a guess, since the run left no JUnit report".to_owned()),
        };
        let limit = LIMITS.iter().find(|limit| **limit as f64 >= needed);
        let limit = limit.map_or_else(|| format!("{}m", (needed / 60.0).ceil()), |seconds| format!("{seconds}s"));
        format!("\ntimeout: {limit} # {why}\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_leaves_room_for_the_slowest_test() {
        let limit = |times: &[&str]| {
            let mut timings = Timings::default();
            times
                .iter()
                .for_each(|time| timings.add(&format!("<testsuite time='99'><testcase time='{time}'/></testsuite>")));
            timings.timeout(15.0).split(' ').nth(1).unwrap().to_owned()
        };
        let runs: [&[&str]; 5] = [&["0.01"], &["0.1", "1.2", "0.3"], &["7"], &["1,200.0"], &[]];
        assert_eq!(runs.map(limit), ["10s", "20s", "2m", "200m", "20s"]);
    }
}
