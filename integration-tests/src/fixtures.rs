//! Compiles fixtures, each once.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use crate::jdk::{FAST_TOOL, OLDEST};
use crate::maven::maven_jars;
use crate::tool_server::run_tool;
use crate::{jdks, newest_jdk, repository, succeed, target_dir};

const KOTLIN_COMPILER: &str = "org.jetbrains.kotlin:kotlin-compiler-embeddable:2.2.20";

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
        let jars = maven_jars(&words_of("jars.txt"))?;
        let compiler = Compiler { jars: &jars, arguments: &words_of("javac.args") };

        let mut folders: Vec<_> = entries(&area).into_iter().filter(|entry| entry.is_dir()).collect();
        folders.retain(|folder| name_and_release(folder).1 <= newest_jdk().release);
        let mut parts: Vec<_> = folders.iter().map(|folder| compiler.compile(folder, &folders)).collect();
        parts.push(Compiler { jars: &[], arguments: &[] }.compile(&fixtures.join("driver"), &[]));
        Some(Self { parts, jars })
    }
}

/// Puts an area's classes into the project at `root`, and gives its jars. `None`, said loudly, if those cannot be had.
pub fn lay_out(area: &str, root: &Path) -> Option<Vec<PathBuf>> {
    let Area { parts, jars } = Area::compile(area)?;
    for part in parts {
        copy_tree(&part.classes, &root.join(part.place_in_project)).expect("the project is writable");
    }
    Some(jars)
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
            for copy in [sources(classes, "java"), sources(classes, "kt")].concat() {
                fs::remove_file(copy).expect("the cache is writable");
            }
            self.javac(&sources(folder, "java"), &source_path, release, classes);
            self.kotlinc(&sources(folder, "kt"), classes);
        });
        let place_in_project = match name {
            "student" => "target/classes",
            "trusted" | "driver" => "target/test-classes",
            other => other,
        };
        Part { classes, place_in_project: place_in_project.to_owned(), release }
    }

    fn javac(&self, sources: &[PathBuf], source_path: &[&Path], release: u32, classes: &Path) {
        if sources.is_empty() {
            return;
        }
        let mut javac = Command::new("javac");
        javac.args(["-Xlint:all", "-Werror", "-g"]);
        javac.args(["-encoding", "UTF-8", "-proc:none", "-implicit:none"]);
        let release = release.to_string();
        // With `--release`, nothing silences the warning about `sun.misc`.
        if self.arguments.iter().any(|argument| argument == "-XDignore.symbol.file") {
            javac.args(["-source", &release, "-target", &release, "-Xlint:-options"]);
        } else {
            javac.args(["--release", &release]);
        }
        javac.arg("-sourcepath").arg(joined(source_path)).arg("-cp").arg(joined(self.jars));
        run_tool(javac.args(self.arguments).arg("-d").arg(classes).args(sources));
    }

    fn kotlinc(&self, sources: &[PathBuf], classes: &Path) {
        if sources.is_empty() {
            return;
        }
        let compiler = maven_jars(&[KOTLIN_COMPILER]).expect("Kotlin's library came the same way");
        let mut kotlinc = jdks()[0].tool("java");
        kotlinc.args(FAST_TOOL).arg("-cp").arg(joined(&compiler)).arg("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler");
        kotlinc.args(["-Werror", "-no-stdlib", "-no-reflect", "-jvm-target", &OLDEST.to_string()]);
        succeed(kotlinc.arg("-cp").arg(joined(self.jars)).arg("-d").arg(classes).args(sources));
    }
}

fn joined(paths: &[impl AsRef<OsStr>]) -> OsString {
    env::join_paths(paths).expect("no colon in a path")
}

fn sources(folder: &Path, extension: &str) -> Vec<PathBuf> {
    files_below(folder).into_iter().filter(|file| file.extension().is_some_and(|it| it == extension)).collect()
}

/// `student-21` is `("student", 21)`.
fn name_and_release(folder: &Path) -> (&str, u32) {
    let name = folder.file_name().and_then(|name| name.to_str()).expect("a fixture's name is text");
    name.rsplit_once('-').and_then(|(name, release)| Some((name, release.parse().ok()?))).unwrap_or((name, OLDEST))
}

/// The cache's folder `name`, which `fill` fills unless some thread or process has done so before.
pub(crate) fn cached(name: &str, fill: impl FnOnce(&Path)) -> PathBuf {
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

pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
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
