//! Finds out if an instructor's test was compiled into the submission's folder. It would be taken for a student's.

use std::fs;
use std::path::Path;

use ares_policy::Site;
use ares_policy::advice::ONE_FOLDER;
use ares_policy::class_names::classes_in;
use memchr::memmem;

const FRAMEWORKS: [&str; 3] = ["org/junit/", "junit/framework/", "net/jqwik/"];

/// What to do about a supervised test from that folder. None if tests have a folder of their own, and so this is a student's.
pub fn describe(test: &str, folder: &Path, site: &Site) -> Option<String> {
    let is_for_tests = |place: &Path| {
        let name = place.strip_prefix(&site.project_root).ok().or(place.file_name().map(Path::new));
        place.is_dir() && name.is_some_and(|name| name.to_string_lossy().to_lowercase().contains("test"))
    };
    if is_for_tests(folder) || site.class_path().any(is_for_tests) {
        return None;
    }
    let is_no_test = |class: &String| {
        let names_framework = |file: Vec<u8>| FRAMEWORKS.iter().any(|it| memmem::find(&file, it.as_bytes()).is_some());
        !class.contains('$') && fs::read(folder.join(format!("{class}.class"))).map(names_framework).is_ok_and(|it| !it)
    };
    let other = classes_in(folder).into_iter().filter(is_no_test).min()?.replace('/', ".");
    Some(format!(
        "{test} lies in one folder with {other}, and the policy supervises both. {ONE_FOLDER} If the students write the \
         tests, give their folder a name with `test` in it."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_that_is_not_named_for_tests_and_has_other_code_is_refused() {
        let root = tempfile::tempdir().unwrap();
        let site = Site::new(root.path().into(), "/jdk".into(), "/home".into(), "/temp".into());
        let check = |folder: &str, other: &str| {
            let folder = root.path().join(folder);
            fs::create_dir_all(folder.join("a")).unwrap();
            fs::write(folder.join("a/SortTest.class"), "Lorg/junit/Test;").unwrap();
            fs::write(folder.join(other), "java/lang/Object").unwrap();
            describe("a.SortTest", &folder, &site)
        };
        assert_eq!(check("target/test-classes", "a/Helper.class"), None);
        assert_eq!(check("build/classes/java/test", "a/Helper.class"), None);
        assert_eq!(check("nested", "a/SortTest$1.class"), None);
        let refusal = check("out", "a/Sort.class").unwrap();
        assert!(refusal.starts_with("a.SortTest lies in one folder with a.Sort,"), "{refusal}");
        assert_eq!(refusal.matches("`javac ").count(), 2);
        site.class_path().extend(&[root.path().join("target/test-classes")]);
        assert_eq!(check("out", "a/Sort.class"), None);
    }
}
