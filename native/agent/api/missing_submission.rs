//! Finds out if the policy looks for the submission where it is not. Its tests would pass unguarded.

use std::fs;
use std::path::{Path, PathBuf};

use ares_policy::Site;
use ares_policy::paths::covers;
use ares_policy::rules::supervision::Supervision;

use crate::attribution::names_in_jar;

/// A search gives up, and finds nothing wrong, after this many files.
const MOST_FILES: usize = 100_000;

/// What was looked for and what was found, unless supervised classes are where tests will get them from.
pub fn describe(supervision: &Supervision, site: &Site) -> Option<String> {
    let mut class_path = Vec::new();
    site.class_path().any(|entry| {
        class_path.push(entry.to_owned());
        false
    });
    let is_in_package = |class: &str| supervision.covers_package(&class.replace('/', "."));
    let is_real = |location: &PathBuf| {
        let is_on_class_path = class_path.iter().any(|entry| covers(location, entry) || covers(entry, location));
        // What an earlier build left in another folder is not what the tests load.
        let is_stale = |class: &str| class_path.iter().any(|entry| entry.join(format!("{class}.class")).is_file());
        has_class(location, |class| is_on_class_path || !is_stale(class))
    };
    let has_package = || !supervision.packages.is_empty() && class_path.iter().any(|it| has_class(it, is_in_package));
    if supervision.locations.iter().any(is_real) || has_package() {
        return None;
    }
    let shown = |path: &PathBuf| path.strip_prefix(&site.project_root).unwrap_or(path).display().to_string();
    let packages = supervision.packages.iter().map(|package| format!("the package {package}"));
    let wanted: Vec<_> = supervision.locations.iter().map(shown).chain(packages).collect();
    let found: Vec<_> = class_path.iter().filter(|it| it.is_dir() && has_class(it, |_| true)).map(shown).collect();
    Some(format!(
        "the policy supervises {}, and no class that the tests load is there. Classes were found in {}. Correct \
         `supervise` in the policy.",
        wanted.join(", "),
        if found.is_empty() { "no folder of the class path".to_owned() } else { found.join(", ") }
    ))
}

/// Whether `test` holds for the internal name of a class in a folder or jar, or in a jar in that folder.
fn has_class(place: &Path, test: impl Fn(&str) -> bool) -> bool {
    let is_wanted = |file: &str| file.strip_suffix(".class").is_some_and(|it| it != "module-info" && test(it));
    let (mut pending, mut files) = (vec![place.to_owned()], 0);
    while let Some(path) = pending.pop() {
        let mut is_found = path.strip_prefix(place).is_ok_and(|name| is_wanted(&name.to_string_lossy()));
        if path == place || path.extension().is_some_and(|it| it == "jar") {
            let _ = names_in_jar(&path, |name| is_found = is_found || is_wanted(&String::from_utf8_lossy(name)));
        }
        files += 1;
        if is_found || files > MOST_FILES {
            return true;
        }
        pending.extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()));
    }
    false
}

#[cfg(test)]
mod tests {
    use ares_policy::rules::supervision::ClassPattern;

    use super::*;

    #[test]
    fn says_where_the_classes_are_if_the_policy_looks_elsewhere() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        for file in ["out/a/Sort.class", "src/a/Sort.java", "stale/a/Sort.class", "plugins/b/Plugin.class"] {
            fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            fs::write(root.join(file), "").unwrap();
        }
        let site = Site::new(root.into(), "/jdk".into(), "/home".into(), "/temp".into());
        site.class_path().extend(&[root.join("out")]);
        let at = |name| describe(&Supervision { locations: vec![root.join(name)], ..Supervision::default() }, &site);
        let named =
            |name| describe(&Supervision { packages: vec![ClassPattern::new(name)], ..Supervision::default() }, &site);

        assert_eq!([at("out"), at("plugins"), named("a")], [None, None, None]);
        for (problem, wanted) in
            [(at("src"), "src"), (at("stale"), "stale"), (at("gone"), "gone"), (named("b"), "the package b")]
        {
            let expected =
                format!("supervises {wanted}, and no class that the tests load is there. Classes were found in out.");
            assert!(problem.as_ref().unwrap().contains(&expected), "{problem:?}");
        }
    }
}
