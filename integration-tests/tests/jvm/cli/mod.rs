//! The `ares` command and the audit log, with real JVMs and builds.

mod audit;
pub mod builds;
mod doctor;
mod learn;
mod run;

use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ares_integration_tests::{Jdk, Jvm, Run, cli};

/// `java` with the fixtures' classes, in a [`Project`].
const JAVA: [&str; 6] =
    ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.io.tmpdir=../scratch", "-cp", "target/classes"];

/// A folder with the compiled fixtures, in which several commands can run in turn.
struct Project {
    jdk: &'static Jdk,
    root: PathBuf,
    _keeper: Run,
}

impl Project {
    fn of(jvm: &Jvm) -> Self {
        let keeper = jvm.without_agent().folder("../scratch").launch(&["-version"]);
        Self { jdk: jvm.jdk, root: keeper.root.clone(), _keeper: keeper }
    }

    fn renamed(self, name: &str) -> Self {
        let root = self.root.with_file_name(name);
        fs::rename(&self.root, &root).unwrap();
        Self { root, ..self }
    }

    /// `ares OPTIONS -- java ... MAIN`.
    fn java(&self, options: &[&str], main: &[&str]) -> Answer {
        Answer::of(ares(self.jdk, &self.root).args(options).arg("--").args(JAVA).args(main))
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap()
    }
}

/// The command, with `jdk` as the one that it and builds find.
fn ares(jdk: &Jdk, directory: &Path) -> Command {
    let path = format!("{}/bin:{}", jdk.home.display(), std::env::var("PATH").unwrap());
    let mut ares = Command::new(cli());
    ares.current_dir(directory).env("JAVA_HOME", &jdk.home).env("PATH", path).env("LC_ALL", "C.UTF-8");
    ares.env_remove("JAVA_TOOL_OPTIONS").env_remove("ARES_LIBRARY");
    ares
}

struct Answer {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Answer {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    fn assert(&self, status: i32, texts: &[&str]) -> &Self {
        let all = self.to_string();
        assert!(
            self.status == Some(status) && texts.iter().all(|text| all.contains(text)),
            "expected {texts:?}\n{all}"
        );
        self
    }

    #[track_caller]
    fn assert_lacks(&self, text: &str) -> &Self {
        assert!(!self.to_string().contains(text), "did not expect `{text}`\n{self}");
        self
    }
}

impl Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "status: {:?}\nstdout: {}\nstderr: {}", self.status, self.stdout, self.stderr)
    }
}
