//! What an exercise's build says about its folders, its libraries and its tests.

mod ares2;
mod gradle;
mod junit;
mod maven;
mod plain;
mod selection;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use walkdir::WalkDir;

pub use self::selection::Selection;
use crate::surroundings;

/// The agent's options that a build sets with the property `ares.NAME`.
const AGENT_OPTIONS: [&str; 5] = ["lang", "imports", "confine", "trace", "breakpoints"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Exercise {
    /// Its real path.
    pub root: PathBuf,
    pub java_home: PathBuf,
    pub main: SourceSet,
    pub test: SourceSet,
    /// The libraries of the tests' JVM.
    pub class_path: Vec<PathBuf>,
    pub jvm_arguments: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub selection: Selection,
    /// The build's, of which those that start with `ares.` count.
    properties: BTreeMap<String, String>,
}

/// The main code, or the tests. Once the exercise is read, its folders are relative to the root.
#[derive(Default, Deserialize)]
pub struct SourceSet {
    pub sources: Vec<PathBuf>,
    pub resources: Vec<PathBuf>,
    pub classes: PathBuf,
    /// Where the resources are copied to.
    pub copies: PathBuf,
    pub javac: Javac,
}

#[derive(Default, Deserialize)]
pub struct Javac {
    pub class_path: Vec<PathBuf>,
    pub processors: Vec<PathBuf>,
    pub options: Vec<String>,
    pub encoding: Option<String>,
}

impl Exercise {
    /// Asks the build, which may put files into `scratch`.
    pub fn read(folder: &Path, scratch: &Path) -> Result<Self> {
        let root = folder.canonicalize().with_context(|| format!("cannot open the exercise {}", folder.display()))?;
        ensure!(root.is_dir(), "the exercise {} is not a folder", folder.display());
        let has = |name: &str| root.join(name).is_file();
        type Fetch = fn(&Path, &[String], &Path) -> Result<Vec<PathBuf>>;
        let (mut exercise, fetch): (Self, Fetch) = if has("pom.xml") {
            (maven::describe(&root, scratch)?, maven::fetch)
        } else if has("build.gradle") || has("build.gradle.kts") {
            (gradle::describe(&root, scratch)?, gradle::fetch)
        } else {
            (plain::describe(&root)?, plain::fetch)
        };
        exercise.root = root;
        exercise.settle()?;
        let missing = junit::missing(&exercise)?;
        if !missing.is_empty() {
            exercise.class_path.extend(fetch(&exercise.root, &missing, scratch)?);
        }
        Ok(exercise)
    }

    /// Makes the folders relative, and fills in what the build has left open.
    fn settle(&mut self) -> Result<()> {
        for SourceSet { sources, resources, classes, copies, .. } in [&mut self.main, &mut self.test] {
            for folder in sources.iter_mut().chain(resources).chain([classes, copies]) {
                let whole = ares_policy::paths::normalise(&self.root.join(&folder));
                match whole.strip_prefix(&self.root) {
                    Ok(relative) if relative != Path::new("") => *folder = relative.to_owned(),
                    _ => bail!("the build uses {}, which must be a folder within the exercise", whole.display()),
                }
            }
        }
        // Gradle keeps `src/main/java` in the list when a build adds its own folder.
        self.main.sources.reverse();
        self.main.sources.sort_by_key(|it| !self.root.join(it).exists());
        ensure!(!self.main.sources.is_empty(), "the build names no folder for the main sources");
        let shared = self.main.sources.iter().find(|it| self.test.sources.contains(it));
        ensure!(shared.is_none() && self.main.classes != self.test.classes, "the tests need folders of their own");
        ensure!(
            !self.test_sources().is_empty(),
            "the exercise has no tests: there is no *.java file in {}",
            self.test
                .sources
                .iter()
                .map(|it| self.root.join(it).display().to_string())
                .collect::<Vec<_>>()
                .join(" or ")
        );
        if self.java_home == Path::new("") {
            self.java_home = surroundings::java_home().context("there is no JDK: set JAVA_HOME")?;
        }
        self.jvm_arguments = ares2::leave_out(std::mem::take(&mut self.jvm_arguments), &self.class_path);
        // A build that is set up by hand names the agent itself.
        for flag in self.jvm_arguments.extract_if(.., |it| it.starts_with("-agentpath:") && it.contains("libares")) {
            let options = flag.split_once('=').map_or("", |(_, options)| options);
            for option in options.split(',').filter(|it| !it.is_empty()) {
                let (key, value) = option.split_once('=').unwrap_or(("policy", option));
                self.properties.insert(format!("ares.{key}"), value.to_owned());
            }
        }
        Ok(())
    }

    /// The policy that the build names, or the one beside the build file.
    pub fn policy(&self) -> Result<Option<PathBuf>> {
        if let Some(named) = self.properties.get("ares.policy") {
            return Ok(Some(self.root.join(named)));
        }
        let is_like_one = |name: &String| name.to_lowercase().contains("policy.y");
        let names = self.root.read_dir()?.flatten().map(|it| it.file_name().to_string_lossy().into_owned());
        let (usual, stray): (Vec<_>, Vec<_>) =
            names.filter(is_like_one).partition(|it| ["policy.yaml", "policy.yml"].contains(&it.as_str()));
        match (&usual[..], &stray[..]) {
            ([], []) => Ok(None),
            ([name], _) => Ok(Some(self.root.join(name))),
            ([], [name, ..]) => bail!("{name} looks like the policy. Name it with --policy, or call it policy.yaml."),
            _ => bail!("the exercise has both policy.yaml and policy.yml. Remove one."),
        }
    }

    pub fn agent_options(&self) -> impl Iterator<Item = String> {
        AGENT_OPTIONS
            .iter()
            .filter_map(|name| Some(format!("{name}={}", self.properties.get(&format!("ares.{name}"))?)))
    }

    pub fn test_sources(&self) -> Vec<PathBuf> {
        self.test.sources.iter().flat_map(|it| java_files(&self.root.join(it))).collect()
    }

    /// Whether a submission brings what is at this relative path. Those are the main folders that lie with the first,
    /// as in `src/main` or `assignment`. The others hold what the exercise provides.
    pub fn is_submitted(&self, path: &Path) -> bool {
        path.iter().next() == self.main.sources[0].iter().next()
            && self.main.folders().any(|it| path.starts_with(it))
            && !self.test.folders().any(|it| path.starts_with(it))
    }
}

impl SourceSet {
    /// The usual layout of Maven's output.
    fn new(sources: Vec<PathBuf>, resources: Vec<PathBuf>, output: impl Into<PathBuf>, javac: Javac) -> Self {
        let classes = output.into();
        Self { sources, resources, copies: classes.clone(), classes, javac }
    }

    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.iter().chain(&self.resources)
    }

    pub fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.classes].into_iter().chain(Some(&self.copies).filter(|it| **it != self.classes))
    }
}

/// The files in `folder`, at any depth and in a fixed order.
pub fn files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().flatten();
    entries.filter(|it| it.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

pub fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// All is compiled for the class path, so a module's declaration is left out.
pub fn java_files(folder: &Path) -> Vec<PathBuf> {
    let is_source = |it: &PathBuf| it.extension().is_some_and(|it| it == "java") && !it.ends_with("module-info.java");
    files(folder).filter(is_source).collect()
}

/// The exercise's wrapper script, or else the tool on the `PATH`.
fn build_tool(root: &Path, name: &str, wrapper: &str) -> Command {
    let mut tool = Command::new(name);
    if root.join(wrapper).is_file() {
        // A zip loses the right to execute.
        tool = Command::new("sh");
        tool.arg(root.join(wrapper));
    }
    // It ends before the optimising compiler would pay off.
    for name in ["MAVEN_OPTS", "GRADLE_OPTS"] {
        tool.env(name, format!("-XX:TieredStopAtLevel=1 {}", env::var(name).unwrap_or_default()));
    }
    tool.current_dir(root).stdin(Stdio::null());
    tool
}

/// Runs a build tool, and passes its words on if it fails.
fn ask(tool: &mut Command) -> Result<()> {
    let output = tool.output().with_context(|| format!("cannot run {}", tool.get_program().display()))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        // Maven 3.8 writes this even in batch mode.
        said.replace("\u{1b}[0m", "").lines().filter(|it| !it.trim().is_empty()).for_each(crate::note);
        bail!("the exercise's build cannot tell its class path");
    }
    Ok(())
}
