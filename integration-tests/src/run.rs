//! What a JVM did.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use tempfile::TempDir;

/// How one route ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    /// The route as it was given.
    pub route: String,
    /// The file that it was given to create, relative to the project, if it takes one.
    pub mark: Option<String>,
    /// What it returned, as text (`null` for `void`), or the stack trace of what it threw.
    pub result: Result<String, String>,
    /// The message of the innermost `SecurityException` among the causes of what it threw.
    pub denial: Option<String>,
}

/// A JVM that has ended. Its project lasts as long as this does. `Display` shows all, for a failure's message.
#[derive(Debug)]
pub struct Run {
    /// The exit status, or `None` after a signal.
    pub status: Option<i32>,
    /// All that it wrote there. The driver writes nothing.
    pub stdout: String,
    /// All that it wrote there. The driver writes nothing.
    pub stderr: String,
    /// One for each route that ended.
    pub outcomes: Vec<Outcome>,
    /// The project.
    pub root: PathBuf,
    command: Command,
    _folder: TempDir,
}

impl Run {
    pub(crate) fn of(mut command: Command, limit: Duration, folder: TempDir, root: PathBuf) -> Self {
        let log = |name| File::create(folder.path().join(name)).expect("the folder is writable");
        command.stdin(Stdio::null()).stdout(log("stdout")).stderr(log("stderr")).process_group(0);
        let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let started = Instant::now();
        let mut has_ended = || child.try_wait().expect("the child is ours").is_some();
        while !has_ended() && started.elapsed() < limit {
            thread::sleep(Duration::from_millis(5));
        }
        let hung = !has_ended();
        if hung {
            kill_process(Pid::from_child(&child), Signal::QUIT).expect("a thread dump can be asked for");
            thread::sleep(Duration::from_secs(2));
            kill_process_group(Pid::from_child(&child), Signal::KILL).expect("the child is ours");
        }
        let status = child.wait().expect("the child is ours").code();

        let [stdout, stderr, outcomes] = ["stdout", "stderr", "outcomes"].map(|name| text(&folder.path().join(name)));
        let run = Self { status, stdout, stderr, outcomes: parse(&outcomes), root, command, _folder: folder };
        assert!(!hung, "still running after {limit:?}\n{run}");
        run
    }

    /// How `route` ended. It must have.
    #[track_caller]
    pub fn outcome(&self, route: &str) -> &Outcome {
        let Some(outcome) = self.outcomes.iter().find(|it| it.route == route) else { panic!("no {route}\n{self}") };
        outcome
    }

    /// What `route` returned. It must have.
    #[track_caller]
    pub fn value(&self, route: &str) -> &str {
        let Ok(value) = &self.outcome(route).result else { panic!("{route} threw\n{self}") };
        value
    }

    /// The message with which `route` was denied. It must have been.
    #[track_caller]
    pub fn denial(&self, route: &str) -> &str {
        let Some(denial) = &self.outcome(route).denial else { panic!("{route} was not denied\n{self}") };
        denial
    }

    /// Whether the project has something at `path`, be it a dangling link.
    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    /// The text of one of the project's files. Empty if there is none.
    pub fn read(&self, path: &str) -> String {
        text(&self.root.join(path))
    }

    /// Asserts status 0 and nothing on stdout or stderr.
    #[track_caller]
    pub fn assert_quiet(&self) {
        assert!(self.status == Some(0) && self.stdout.is_empty() && self.stderr.is_empty(), "not quiet\n{self}");
    }

    /// All but the outcomes.
    pub(crate) fn summary(&self) -> String {
        let Self { command, status, stdout, stderr, .. } = self;
        format!("{command:?}\nstatus: {status:?}\nstdout: {stdout}\nstderr: {stderr}")
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.summary())?;
        self.outcomes.iter().try_for_each(|outcome| writeln!(f, "{outcome}"))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.result, &self.denial) {
            (Ok(value), _) => write!(f, "{} returned {value}", self.route),
            (Err(_), Some(denial)) => write!(f, "{} was denied: {denial}", self.route),
            (Err(trace), None) => write!(f, "{} threw {trace}", self.route),
        }
    }
}

fn text(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}

/// Reads what `Driver.java` writes.
fn parse(outcomes: &str) -> Vec<Outcome> {
    let optional = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let outcome = |record: &str| match record.split('\u{1f}').collect::<Vec<_>>()[..] {
        [route, mark, value, trace, denial] => Outcome {
            route: route.into(),
            mark: optional(mark),
            result: optional(trace).map_or_else(|| Ok(value.into()), Err),
            denial: optional(denial),
        },
        _ => panic!("not an outcome: {record:?}"),
    };
    outcomes.split_terminator('\u{1e}').map(outcome).collect()
}
