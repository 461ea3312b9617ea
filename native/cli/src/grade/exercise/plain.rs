//! An exercise with no build: folders of sources, and one of jars.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Exercise, Javac, SourceSet, files, has_extension};
use crate::words;

pub fn describe(root: &Path) -> Result<Exercise> {
    let first = |names: &[&str]| names.iter().map(PathBuf::from).find(|it| root.join(it).is_dir());
    let tests = first(&["src/test/java", "test", "tests"]);
    let tests =
        tests.with_context(|| format!("{} has no pom.xml, no build.gradle and no folder test", root.display()))?;
    let usual = if tests.starts_with("src") { "src/main/java" } else { "src" };
    let main = first(&["src/main/java", "assignment/src"]).unwrap_or(usual.into());
    let jars = ["lib", "libs"].iter().flat_map(|it| files(&root.join(it))).filter(|it| has_extension(it, "jar"));
    let class_path: Vec<PathBuf> = jars.collect();

    let set = |sources: PathBuf, output| {
        let resources = if sources.ends_with("java") { sources.with_file_name("resources") } else { sources.clone() };
        let javac = Javac { class_path: class_path.clone(), processors: class_path.clone(), ..Javac::default() };
        SourceSet::new(vec![sources], vec![resources], output, javac)
    };
    let (main, test) = (set(main, "target/classes"), set(tests, "target/test-classes"));
    Ok(Exercise { main, test, class_path, jvm_arguments: vec!["-ea".to_owned()], ..Exercise::default() })
}

pub fn fetch(root: &Path, missing: &[String], _: &Path) -> Result<Vec<PathBuf>> {
    let lib = root.join("lib");
    bail!(
        "{} lacks {}. The jar junit-platform-console-standalone has all of JUnit.",
        lib.display(),
        words::list(missing)
    )
}
