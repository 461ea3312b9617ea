//! Which of the compiled test classes a build runs.

use anyhow::{Context, Result, ensure};
use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;

#[derive(Default, Deserialize)]
pub struct Selection {
    /// Patterns for the paths of class files, as Ant has them. None means all.
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
    /// JUnit's tag expressions.
    pub tags: Vec<String>,
    pub excluded_tags: Vec<String>,
}

impl Selection {
    /// The binary names of those that run, among classes such as `a/b/C`.
    pub fn classes(&self, compiled: Vec<String>) -> Result<Vec<String>> {
        let (includes, excludes) = (globs(&self.includes)?, globs(&self.excludes)?);
        let is_run = |class: &String| (includes.is_empty() || includes.is_match(class)) && !excludes.is_match(class);
        let mut classes: Vec<_> = compiled.into_iter().filter(is_run).map(|it| it.replace('/', ".")).collect();
        classes.sort();
        Ok(classes)
    }
}

fn globs(patterns: &[String]) -> Result<GlobSet> {
    let mut set = GlobSet::builder();
    for pattern in patterns {
        ensure!(
            !pattern.contains(['%', '#', '!']),
            "the build selects tests by `{pattern}`. Use a plain pattern or a tag."
        );
        let name = [".java", ".class", ".*"].iter().find_map(|it| pattern.strip_suffix(it)).unwrap_or(pattern);
        let glob = format!("**/{}{}", name.replace('.', "/"), if name.ends_with('/') { "**" } else { "" });
        let glob = GlobBuilder::new(&glob).literal_separator(true).build();
        set.add(glob.with_context(|| format!("the build selects tests by `{pattern}`"))?);
    }
    Ok(set.build()?)
}

#[test]
fn takes_patterns_as_builds_write_them() {
    let run = |includes: &[&str], excludes: &[&str]| {
        let [includes, excludes] = [includes, excludes].map(|it| it.iter().map(|it| it.to_string()).collect());
        let compiled = ["ATest", "a/BTest", "a/BTest$1", "a/slow/CTest", "a/Helper"].map(str::to_owned);
        Selection { includes, excludes, ..Selection::default() }.classes(compiled.into()).map(|it| it.join(" "))
    };
    assert_eq!(run(&["**/*Test.java"], &["**/slow/**"]).unwrap(), "ATest a.BTest");
    assert_eq!(run(&["a.B*"], &["**/*$*"]).unwrap(), "a.BTest");
    assert_eq!(run(&[], &["a/"]).unwrap(), "ATest");
    assert!(run(&["%regex[.*]"], &[]).is_err());
}
