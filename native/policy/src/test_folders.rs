//! The folders with the tests' sources and reports. A rule for a folder around them does not open them.

use std::path::PathBuf;

use crate::Site;
use crate::paths::covers;

/// Where builds keep the tests' sources, if the project has such a folder.
const SOURCES: &[&str] = &["src/test", "test"];
/// Where they put the tests' results, often only later, and the files by which such a build is known.
const REPORTS: &[(&str, &[&str])] = &[
    ("target/surefire-reports", &["pom.xml"]),
    ("target/failsafe-reports", &["pom.xml"]),
    ("build/test-results", &["build.gradle", "build.gradle.kts"]),
    ("build/reports/tests", &["build.gradle", "build.gradle.kts"]),
];

/// The real paths of the usual ones, and of those that the build tool has named. None lies in another.
pub fn find(site: &Site) -> Vec<PathBuf> {
    let has = |name: &&str| site.project_root.join(name).exists();
    let reports = REPORTS.iter().filter(|(folder, builds)| has(folder) || builds.iter().any(has)).map(|it| it.0);
    let usual = SOURCES.iter().copied().filter(has).chain(reports).map(|name| site.real_path(name));
    // Every rule in the project would name such a folder, and it would swallow the others.
    let named = site.named_test_folders.iter().filter(|folder| !covers(folder, &site.project_root));
    let mut folders: Vec<_> = usual.chain(named.cloned()).collect();
    folders.sort();
    folders.dedup_by(|inner, outer| covers(outer, inner));
    folders
}
