//! Tests' results, and what is expected of them.

use std::fmt::Display;
use std::fs;
use std::path::Path;

const HEADING: &str = "Ares Security Error (Reason: Student-Code; Stage: Execution):";

/// How one Java test ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Status {
    Passed,
    Skipped,
    /// With this message.
    Failed(String),
}

/// The results of a run, by the tests' names.
pub struct Results(pub Vec<(String, Status)>);

/// What is expected of a test. A name that ends in `#` stands for all invocations of a template.
pub struct Expected {
    pub name: &'static str,
    /// A failure's message is a pattern, in which `…` is any text within a line.
    status: Status,
}

pub fn passes(name: &'static str) -> Expected {
    Expected { name, status: Status::Passed }
}

pub fn is_skipped(name: &'static str) -> Expected {
    Expected { name, status: Status::Skipped }
}

pub fn fails(name: &'static str, pattern: impl Into<String>) -> Expected {
    Expected { name, status: Status::Failed(pattern.into()) }
}

/// The whole message of a denial, with any advice.
pub fn denial(attempt: &str, place: &str) -> String {
    advised_denial(attempt, place, "…")
}

/// The same with that advice, and the space after it.
pub fn advised_denial(attempt: &str, place: &str, advice: &str) -> String {
    format!("{} {advice}{HEADING} … tried to illegally {attempt} via … but was blocked by Ares.", lead("…", place))
}

/// The whole message for what no policy allows.
pub fn refusal(thing: &str, place: &str) -> String {
    let lead = lead(&format!("use {thing}"), place);
    format!("{lead} {HEADING} … tried to illegally use {thing} but was blocked by Ares.")
}

fn lead(deed: &str, place: &str) -> String {
    format!("Your code tried to {deed} ({place}). That is not allowed here.")
}

/// The whole message of a time-out.
pub fn time_out(limit: &str, place: &str) -> String {
    format!("Ares Time Limit: execution timed out after {limit}. ({place})")
}

/// The whole message of a deadlock.
pub fn deadlock(limit: &str, places: &str) -> String {
    format!(
        "Ares Time Limit: execution was in a deadlock after {limit}. ({places}) Threads wait there for ever. Always …"
    )
}

/// `File.java:line` for the line of `source` that ends in the comment `// name`.
pub fn place_in(source: &Path, name: &str) -> String {
    let text = fs::read_to_string(source).expect("the source is readable");
    let index = text.lines().position(|line| line.ends_with(&format!("// {name}"))).expect("a line has that name");
    format!("{}:{}", source.file_name().expect("it is a file").display(), index + 1)
}

impl Expected {
    fn is_about(&self, name: &str) -> bool {
        name == self.name || (self.name.ends_with('#') && name.starts_with(self.name))
    }

    fn accepts(&self, status: &Status) -> bool {
        match (&self.status, status) {
            (Status::Failed(pattern), Status::Failed(message)) => {
                let parts: Vec<_> = pattern.split('…').map(regex_lite::escape).collect();
                regex_lite::Regex::new(&format!("^{}$", parts.join(".*"))).expect("it is escaped").is_match(message)
            }
            (expected, status) => expected == status,
        }
    }
}

impl Results {
    /// Those in a folder of JUnit XML files.
    pub fn in_reports(folder: &Path) -> Self {
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let reports = files.filter(|file| file.extension().is_some_and(|extension| extension == "xml"));
        Self(reports.flat_map(|report| read_report(&report)).collect())
    }

    /// Asserts that these tests have these results, and that there is no other result.
    #[track_caller]
    pub fn assert(&self, expected: &[Expected], context: impl Display) {
        let mut faults = String::new();
        for (name, status) in &self.0 {
            match expected.iter().find(|expected| expected.is_about(name)) {
                Some(expected) if expected.accepts(status) => {}
                other => faults += &format!("- {name}: {status:?}\n  expected {:?}\n", other.map(|it| &it.status)),
            }
        }
        for missing in expected.iter().filter(|expected| !self.0.iter().any(|(name, _)| expected.is_about(name))) {
            faults += &format!("- {} has no result\n", missing.name);
        }
        assert!(faults.is_empty(), "{faults}{context}");
    }
}

fn read_report(file: &Path) -> Vec<(String, Status)> {
    let text = fs::read_to_string(file).expect("the report is readable");
    let report = roxmltree::Document::parse(&text).expect("the report is XML");
    let result = |test: roxmltree::Node| {
        let outcome = test.children().find(|child| ["failure", "error", "skipped"].contains(&child.tag_name().name()));
        let status = match outcome {
            None => Status::Passed,
            Some(outcome) if outcome.has_tag_name("skipped") => Status::Skipped,
            Some(outcome) => Status::Failed(as_artemis_shows(outcome.attribute("message").unwrap_or_default())),
        };
        (test.attribute("name").unwrap_or_default().trim_end_matches("()").to_owned(), status)
    };
    report.descendants().filter(|node| node.has_tag_name("testcase")).map(result).collect()
}

/// Artemis takes the names of common classes off the front.
fn as_artemis_shows(message: &str) -> String {
    message.strip_prefix("java.lang.AssertionError: ").unwrap_or(message).to_owned()
}
