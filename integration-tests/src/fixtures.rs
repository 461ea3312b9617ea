//! Compiles Java fixtures and fetches jars, each once.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use crate::jdk::OLDEST;
use crate::{has_tool, newest_jdk, repository, succeed, target_dir};

/// Compiled classes and where they belong.
#[derive(Debug, Clone)]
pub(crate) struct Part {
    pub classes: PathBuf,
    pub place_in_project: String,
    pub release: u32,
}

/// One folder of `fixtures/`, ready to run.
#[derive(Debug, Clone)]
pub(crate) struct Area {
    pub parts: Vec<Part>,
    pub jars: Vec<PathBuf>,
}

impl Area {
    /// `None`, said loudly, if its jars cannot be had.
    pub fn compile(name: &str) -> Option<Self> {
        let fixtures = repository().join("integration-tests/fixtures");
        let area = fixtures.join(name);
        let words_of = |file: &str| -> Vec<String> {
            let text = fs::read_to_string(area.join(file)).unwrap_or_default();
            text.split_whitespace().map(str::to_owned).collect()
        };
        let jars = words_of("jars.txt").iter().map(|jar| maven_jar(jar)).collect::<Option<Vec<_>>>()?;
        let compiler = Compiler { jars: &jars, arguments: &words_of("javac.args") };

        let mut folders: Vec<_> = entries(&area).into_iter().filter(|entry| entry.is_dir()).collect();
        folders.retain(|folder| name_and_release(folder).1 <= newest_jdk().release);
        let mut parts: Vec<_> = folders.iter().map(|folder| compiler.compile(folder, &folders)).collect();
        parts.push(Compiler { jars: &[], arguments: &[] }.compile(&fixtures.join("driver"), &[]));
        Some(Self { parts, jars })
    }
}

struct Compiler<'a> {
    jars: &'a [PathBuf],
    arguments: &'a [String],
}

impl Compiler<'_> {
    fn compile(&self, folder: &Path, siblings: &[PathBuf]) -> Part {
        let (name, release) = name_and_release(folder);
        let is_module = |folder: &Path| folder.join("module-info.java").exists();
        let is_visible =
            |other: &&PathBuf| !is_module(folder) && !is_module(other) && name_and_release(other).1 <= release;
        let source_path: Vec<_> = siblings.iter().filter(is_visible).map(PathBuf::as_path).chain([folder]).collect();

        let mut hasher = DefaultHasher::new();
        (folder, newest_jdk().release, self.jars, self.arguments).hash(&mut hasher);
        for file in source_path.iter().flat_map(|folder| files_below(folder)) {
            (&file, fs::read(&file).expect("a fixture is readable")).hash(&mut hasher);
        }

        let classes = cached(&format!("{name}-{:016x}", hasher.finish()), |classes| {
            copy_tree(folder, classes).expect("fixtures can be copied");
            let is_source = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "java");
            for copy in files_below(classes).into_iter().filter(is_source) {
                fs::remove_file(copy).expect("the cache is writable");
            }
            let sources: Vec<_> = files_below(folder).into_iter().filter(is_source).collect();
            if sources.is_empty() {
                return;
            }
            let mut javac = newest_jdk().tool("javac");
            javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-Xlint:all", "-Werror", "-g"]);
            javac.args(["-encoding", "UTF-8", "-proc:none", "-implicit:none", "--release", &release.to_string()]);
            javac.arg("-sourcepath").arg(env::join_paths(&source_path).expect("no colon in a path"));
            javac.arg("-cp").arg(env::join_paths(self.jars).expect("no colon in a path"));
            succeed(javac.args(self.arguments).arg("-d").arg(classes).args(sources));
        });
        let place_in_project = match name {
            "student" => "target/classes",
            "trusted" | "driver" => "target/test-classes",
            other => other,
        };
        Part { classes, place_in_project: place_in_project.to_owned(), release }
    }
}

/// `student-21` is `("student", 21)`.
fn name_and_release(folder: &Path) -> (&str, u32) {
    let name = folder.file_name().and_then(|name| name.to_str()).expect("a fixture's name is text");
    name.rsplit_once('-').and_then(|(name, release)| Some((name, release.parse().ok()?))).unwrap_or((name, OLDEST))
}

/// The jar `group:artifact:version[:jar:classifier]` from Maven Central. `None`, said loudly, without `mvn`.
pub fn maven_jar(coordinates: &str) -> Option<PathBuf> {
    has_tool("mvn").then(|| {
        let folder = cached(&coordinates.replace(':', "_"), |folder| {
            let mut mvn = Command::new("mvn");
            mvn.current_dir(folder).env("JAVA_HOME", &newest_jdk().home).env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
            mvn.args(["--batch-mode", "--quiet", "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"]);
            succeed(
                mvn.arg(format!("-Dartifact={coordinates}")).arg(format!("-DoutputDirectory={}", folder.display())),
            );
        });
        entries(&folder).pop().expect("Maven copied the jar")
    })
}

/// The cache's folder `name`, which `fill` fills unless some thread or process has done so before.
fn cached(name: &str, fill: impl FnOnce(&Path)) -> PathBuf {
    let cache = target_dir().join("fixtures");
    fs::create_dir_all(&cache).expect("the cache is writable");
    let lock = File::create(cache.join(format!("{name}.lock"))).expect("the cache is writable");
    rustix::fs::flock(&lock, rustix::fs::FlockOperation::LockExclusive).expect("the cache can be locked");
    let folder = cache.join(name);
    if !folder.exists() {
        let draft = tempfile::tempdir_in(&cache).expect("the cache is writable");
        fill(draft.path());
        fs::rename(draft.keep(), &folder).expect("the cache is writable");
    }
    folder
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(folder).unwrap_or_else(|error| panic!("cannot list {}: {error}", folder.display()));
    let mut entries: Vec<_> = listing.flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    entries(folder)
        .into_iter()
        .flat_map(|entry| if entry.is_dir() { files_below(&entry) } else { vec![entry] })
        .collect()
}

/// Copies what is in `from` into `to`, which need not exist.
pub fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (original, copy) = (entry.path(), to.join(entry.file_name()));
        if original.is_dir() { copy_tree(&original, &copy) } else { fs::copy(&original, &copy).map(drop) }?;
    }
    Ok(())
}
