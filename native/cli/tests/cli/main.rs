//! The command as a user runs it, as far as that takes no JVM.

mod check;
mod explain;
mod init;
mod launch;
mod learn;
mod report;
mod sandboxes;

use std::fmt::{self, Display};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use ares_policy::command_line::split_quoted;
use tempfile::TempDir;

/// A built Maven project in a temporary folder.
struct Project {
    root: PathBuf,
    _folder: TempDir,
}

/// How `ares` ended. `ROOT` stands for the project in its output.
struct Answer {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Project {
    fn new() -> Self {
        Self::named("project")
    }

    fn named(name: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().canonicalize().unwrap().join(name);
        Self { root, _folder: folder }.file("target/classes/A.class", "").file("libares.so", "")
    }

    /// Adds an executable file.
    fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
        self
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ares"));
        command.current_dir(&self.root).args(split_quoted(arguments)).env("ARES_LIBRARY", "libares.so");
        command.env_remove("JAVA_TOOL_OPTIONS").env_remove("GRADLE_OPTS");
        command
    }

    fn answer(&self, command: &mut Command) -> Answer {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap().replace(self.root.to_str().unwrap(), "ROOT");
        Answer { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    fn ares(&self, arguments: &str) -> Answer {
        self.answer(&mut self.command(arguments))
    }
}

impl Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}status {}", self.stdout, self.stderr, self.status)
    }
}

#[test]
fn every_help_shows_examples() {
    for task in ["", "init", "run", "learn", "check", "explain", "grade", "report", "doctor"] {
        let answer = Project::new().ares(&format!("{task} --help"));
        assert!(answer.status == 0 && answer.stdout.contains(&format!("Examples:\n  ares {task}")), "{answer}");
    }
    assert_eq!(Project::new().ares("chek").status, 2);
}
