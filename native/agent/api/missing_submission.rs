//! Finds out if the policy looks for the submission where it is not. Its tests would pass unguarded.

use std::path::{Path, PathBuf};

use ares_policy::class_names::classes_in;
use ares_policy::paths::covers;
use ares_policy::rules::supervision::Supervision;
use ares_policy::{Place, Site};

/// What was looked for and what was found, unless supervised classes are where tests will get them from.
pub fn describe(supervision: &Supervision, site: &Site) -> Option<String> {
    let class_path = site.class_path().to_vec();
    let is_in_package = |class: &str| supervision.covers_package(&class.replace('/', "."));
    let is_real = |location: &PathBuf| {
        let is_on_class_path = class_path.iter().any(|entry| covers(location, entry) || covers(entry, location));
        // What an earlier build left in another folder is not what the tests load.
        let is_stale = |class: &str| class_path.iter().any(|entry| entry.join(format!("{class}.class")).is_file());
        has_class(location, |class| is_on_class_path || !is_stale(class))
    };
    let has_package = || !supervision.packages.is_empty() && class_path.iter().any(|it| has_class(it, is_in_package));
    if supervision.locations.iter().flat_map(Place::matches).any(|it| is_real(&it)) || has_package() {
        return None;
    }
    let shown = |path: &PathBuf| path.strip_prefix(&site.project_root).unwrap_or(path).display().to_string();
    let packages = supervision.packages.iter().map(|package| format!("the package {package}"));
    let wanted: Vec<_> = supervision.locations.iter().map(|place| shown(&place.written())).chain(packages).collect();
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
    classes_in(place).iter().any(|class| test(class))
}

#[cfg(test)]
mod tests {
    use std::fs;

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
        let at =
            |name| describe(&Supervision { locations: vec![root.join(name).into()], ..Supervision::default() }, &site);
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
