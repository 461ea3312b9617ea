//! Gets the agent into every JVM that a command starts.

mod flag;
mod gradle;
mod process;

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use rustix::fs::inotify;
use tempfile::TempDir;

pub use self::flag::Flag;
pub use self::process::NotStarted;
use crate::surroundings;

/// The variable whose options every JVM takes, however it is started.
const OPTIONS: &str = "JAVA_TOOL_OPTIONS";

/// All variables that add to a JVM's options.
pub const JVM_VARIABLES: [&str; 3] = [OPTIONS, "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

/// What to say when [`Outcome::missed_the_agent`].
pub const NO_JVM: &str = "no JVM ran under the policy. Were the tests skipped, up to date, or run inside the build \
                          tool's own JVM (forkCount=0, exec:java)?";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    /// It throws a SecurityException
    Enforce,
    /// It is recorded and goes ahead
    Audit,
}

/// The agent's options.
pub struct Agent<'a> {
    pub policy: Option<&'a Path>,
    pub log: &'a Path,
    pub mode: Mode,
    pub language: Option<&'a str>,
    pub traces_commands: bool,
}

/// How a command ended.
pub struct Outcome {
    /// As a shell would report it.
    pub status: u8,
    /// Whether it ended because `ares` got SIGINT or SIGTERM.
    pub was_stopped: bool,
    /// Whether it is certain that no JVM applied the policy.
    pub missed_the_agent: bool,
}

/// A folder for the files of one launch.
pub fn scratch() -> Result<TempDir> {
    tempfile::Builder::new().prefix("ares-").tempdir().context("cannot make a temporary folder")
}

impl Agent<'_> {
    /// Runs `words` to its end.
    pub fn run(&self, words: &[OsString], scratch: &Path) -> Result<Outcome> {
        let library = surroundings::library()?;
        let mut options = env::var_os(OPTIONS).unwrap_or_default();
        ensure!(!options.to_string_lossy().contains("launcher=ares"), "this is running under `ares run` already");
        let created = File::options().append(true).create(true).open(self.log);
        let _log = created.with_context(|| format!("cannot write to {}", self.log.display()))?;

        let mut flag = Flag::new(&library)?;
        if let Some(policy) = self.policy {
            flag.path("", policy)?;
        }
        flag.path("audit=", self.log)?;
        flag.option("launcher=ares");
        if self.mode == Mode::Audit {
            flag.option("mode=audit");
        }
        if self.traces_commands {
            flag.option("trace=commands");
        }
        if let Some(language) = self.language {
            flag.option(&format!("lang={language}"));
        }
        options.push(format!("{}\"{}\"", if options.is_empty() { "" } else { " " }, flag.text()));

        let (program, arguments) = words.split_first().context("there is no command")?;
        let mut command = Command::new(program);
        gradle::prepare(&mut command, scratch)?;
        command.args(arguments).env(OPTIONS, options);
        let openings = watch_openings(self.log);
        let process::End { status, was_stopped } = process::run(&mut command)?;
        Ok(Outcome {
            status,
            was_stopped,
            missed_the_agent: openings.is_some_and(|mut it| it.read(&mut [0; 1024]).is_err()),
        })
    }
}

/// A file that can be read once somebody has opened `log`, as every agent does that applies the policy.
///
/// Crowded hosts run out of watches. That costs a warning, and should not cost the run.
fn watch_openings(log: &Path) -> Option<File> {
    let watcher = inotify::init(inotify::CreateFlags::CLOEXEC | inotify::CreateFlags::NONBLOCK).ok()?;
    inotify::add_watch(&watcher, log, inotify::WatchFlags::OPEN).ok()?;
    Some(watcher.into())
}
