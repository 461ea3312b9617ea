//! Runs test classes of `fixtures/extension` under JUnit's launcher, with the shim's jar on the class path.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use ares_integration_tests::{
    Jdk, Jvm, Run, copy_tree, maven_jar, maven_repository, newest_jdk, repository, succeed, tune_build_tools,
    use_maven_repository,
};

use super::results::{Expected, Results, Status, place_in};

/// The first release whose launcher loads discovery listeners.
pub const OLDEST_JUNIT: &str = "1.8.2";
pub const JUNIT_5: &str = "1.14.5";
pub const JUNIT_6: &str = "6.1.3";

pub fn maven(jdk: &Jdk) -> Command {
    let mut mvn = Command::new("mvn");
    tune_build_tools(&mut mvn).env("JAVA_HOME", &jdk.home);
    mvn.args(["--batch-mode", "--no-transfer-progress"]);
    mvn.arg(use_maven_repository());
    mvn
}

/// The shim's jar, built and installed on first use. Its version is the agent's.
pub fn shim() -> &'static Path {
    static JAR: LazyLock<PathBuf> = LazyLock::new(|| {
        let (original, copy) = (repository().join("java-shim/junit"), tempfile::tempdir().expect("a temporary folder"));
        copy_tree(&original.join("src"), &copy.path().join("src")).expect("the sources can be copied");
        fs::copy(original.join("pom.xml"), copy.path().join("pom.xml")).expect("the sources can be copied");
        succeed(maven(newest_jdk()).current_dir(&copy).arg("install"));
        let version = env!("CARGO_PKG_VERSION");
        maven_repository().join(format!("io/github/aresagent/ares-junit/{version}/ares-junit-{version}.jar"))
    });
    &JAR
}

/// `File.java:line` for a named line of a supervised class.
pub fn place(class: &str, name: &str) -> String {
    let part = if class == "Virtuals" { "student-21" } else { "student" };
    place_in(&repository().join(format!("integration-tests/fixtures/extension/{part}/de/student/{class}.java")), name)
}

/// A JVM and a release of the JUnit Platform.
#[derive(Clone)]
pub struct Grading {
    pub jvm: Jvm,
    junit: &'static str,
    class_path: Vec<String>,
    pub main: &'static str,
}

impl Grading {
    /// One for each JDK, each with the next of these releases, and more until all releases have had their turn.
    pub fn across(releases: &[&'static str]) -> Vec<Self> {
        Self::paired(&Jvm::some("extension"), releases)
    }

    /// The same with every JDK, for what depends on it.
    pub fn on_each_jdk(releases: &[&'static str]) -> Vec<Self> {
        Self::paired(&Jvm::each("extension"), releases)
    }

    fn paired(jvms: &[Jvm], releases: &[&'static str]) -> Vec<Self> {
        let pairs = jvms.iter().cycle().zip(releases.iter().cycle()).take(jvms.len().max(releases.len()));
        pairs.map(|(jvm, junit)| Self::new(jvm.clone(), junit)).collect()
    }

    /// On the newest JDK, for what does not depend on it. None without Maven.
    pub fn newest(junit: &'static str) -> Option<Self> {
        Jvm::each("extension").pop().map(|jvm| Self::new(jvm, junit))
    }

    fn new(jvm: Jvm, junit: &'static str) -> Self {
        let class_path = vec!["target/test-classes".into(), "target/classes".into(), shim().display().to_string()];
        Self { jvm, junit, class_path, main: "Grader" }
            .jar(&format!("org.junit.platform:junit-platform-console-standalone:{junit}"))
    }

    pub fn jar(mut self, coordinates: &str) -> Self {
        self.class_path.push(maven_jar(coordinates).expect("Maven is there").display().to_string());
        self
    }

    /// With these jars in place of the platform's and the shim's. The agent has to bring the latter.
    pub fn only_with(mut self, jars: &[&str]) -> Self {
        self.class_path.truncate(2);
        jars.iter().fold(self, |grading, jar| grading.jar(jar))
    }

    /// Starts this class of `ares.harness` in place of `Grader`.
    pub fn started_by(self, main: &'static str) -> Self {
        Self { main, ..self }
    }

    /// Replaces an entry of the class path.
    pub fn replacing(mut self, entry: &str, by: &str) -> Self {
        by.clone_into(self.class_path.iter_mut().find(|it| *it == entry).expect("it is on the class path"));
        self
    }

    pub fn with(self, change: impl FnOnce(Jvm) -> Jvm) -> Self {
        Self { jvm: change(self.jvm), ..self }
    }

    pub fn class_path(&self) -> String {
        self.class_path.join(":")
    }

    /// Starts the grader with these arguments.
    pub fn run(&self, arguments: &[&str]) -> Run {
        self.jvm.launch(&[&["-cp", &self.class_path(), &format!("ares.harness.{}", self.main)], arguments].concat())
    }

    /// Asserts that the run ends normally, with just these results.
    #[track_caller]
    pub fn assert(&self, arguments: &[&str], expected: &[Expected]) -> Run {
        let run = self.run(arguments);
        let lines = run.read("results");
        let brief = |text: &str| text.lines().take(400).map(|line| format!("{line:.700}\n")).collect::<String>();
        let context =
            format!("{}, JUnit Platform {}\n{}{}", self.jvm.jdk, self.junit, brief(&lines), brief(&run.to_string()));
        assert_eq!(run.status, Some(0), "{context}");
        println!("{}, JUnit Platform {}\n{}", self.jvm.jdk, self.junit, brief(&lines));
        Results(lines.lines().map(parse).collect()).assert(expected, context);
        run
    }
}

fn parse(line: &str) -> (String, Status) {
    match line.splitn(4, '\t').collect::<Vec<_>>()[..] {
        [name, _, "SUCCESSFUL", _] => (name.into(), Status::Passed),
        [name, _, "FAILED", message] => (name.into(), Status::Failed(message.into())),
        [name, _, _, _] => (name.into(), Status::Skipped),
        _ => panic!("not a result: {line:?}"),
    }
}

/// The names of the files that supervised code has written.
pub fn marks(run: &Run) -> Vec<String> {
    let entries = fs::read_dir(run.root.join("marks")).expect("the project has the folder").flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

/// The message for `Misdeeds.write(name)`.
pub fn denied_write(name: &str) -> String {
    super::results::denial(&format!("… File …/{name}"), &place("Misdeeds", "write"))
}
