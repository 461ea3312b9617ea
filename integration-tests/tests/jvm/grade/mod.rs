//! `ares grade`, on variations of `exercises/class`.

mod builds;
mod class;
mod isolation;
mod students;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ares_integration_tests::{
    Jdk, cli, copy_tree, maven_jar, newest_jdk, repository, succeed, tune_build_tools, use_maven_repository,
};
use tempfile::TempDir;

use crate::extension::builds::exercises;
use crate::extension::grading::JUNIT_5;

const HEAD: &str = "submission,status,points,max_points,StatsTest.findsTheLargest[1],StatsTest.findsTheLargest[2],\
                    StatsTest.sums,WordsTest.counts\n";

fn is_full() -> bool {
    std::env::var("ARES_TEST_FULL_LOAD").is_ok_and(|it| it == "1")
}

/// A folder with `exercise` and `submissions` in it.
struct Course {
    root: PathBuf,
    jdk: &'static Jdk,
    _folder: TempDir,
}

struct Answer {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Course {
    fn with_maven() -> Self {
        // `-agentpath` cannot spell it, and JSON must escape it.
        let folder = tempfile::Builder::new().prefix("ares, Ü = ").tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        copy_tree(&exercises().join("class"), &root.join("exercise")).unwrap();
        Self { root, jdk: newest_jdk(), _folder: folder }
    }

    /// With a folder of jars and no build. None without Maven, which fetches them.
    fn plain() -> Option<Self> {
        let course = Self::with_maven();
        fs::remove_file(course.root.join("exercise/pom.xml")).unwrap();
        let junit = maven_jar(&format!("org.junit.platform:junit-platform-console-standalone:{JUNIT_5}"))?;
        course.write("exercise/lib/junit.jar", fs::read(junit).unwrap());
        Some(course)
    }

    fn write(&self, file: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let file = self.root.join(file);
        fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, content)).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
    }

    /// A shell reads the arguments.
    fn ares(&self, arguments: &str) -> Answer {
        self.ares_with("", arguments)
    }

    /// The same with variables, as `env` takes them.
    fn ares_with(&self, variables: &str, arguments: &str) -> Answer {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec env {variables} \"$0\" {arguments}")]).arg(cli()).current_dir(&self.root);
        tune_build_tools(&mut shell).env("JAVA_HOME", &self.jdk.home).env("LC_ALL", "C.UTF-8");
        shell.env("MAVEN_OPTS", use_maven_repository()).env_remove("ARES_LIBRARY");
        let output = shell.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Answer { status: output.status.code(), stdout, stderr }
    }
}

impl Answer {
    #[track_caller]
    fn assert(&self, status: i32, texts: &[&str]) -> &Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        let missing: Vec<_> = texts.iter().filter(|it| !all.contains(**it)).collect();
        assert!(
            self.status == Some(status) && missing.is_empty(),
            "status {:?}, and no {missing:?}\n{all}",
            self.status
        );
        self
    }
}

#[test]
fn the_commands_own_java_compiles_without_a_warning() {
    let Some(junit) = maven_jar(&format!("org.junit.platform:junit-platform-console-standalone:{JUNIT_5}")) else {
        return;
    };
    let (sources, classes) = (repository().join("native/cli/src/grade/java"), tempfile::tempdir().unwrap());
    let mut javac = newest_jdk().tool("javac");
    javac.args(["-Xlint:all", "-Werror", "--release", "17", "-cp"]).arg(junit).arg("-d").arg(classes.path());
    succeed(javac.current_dir(sources).args(["Compiler.java", "Runner.java"]));
}
