//! `ares run`: a command, with the agent in its JVMs.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::launch::{self, Agent, Mode, NO_JVM};
use crate::properties::{Properties, is_java};
use crate::report::{Summary, TOP, Tally};
use crate::{note, surroundings};

/// Run a command with the agent in its JVMs, with no change to the build
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ares run -- mvn test
  ares run --policy policy.yaml --audit audit.jsonl -- ./gradlew test
  ares run --policy plugin-host.yaml --mode audit -- java -jar host.jar

Exit status: the command's, 125 if ares itself fails, 126 or 127 if the command cannot be started.")]
pub struct Run {
    /// The policy [default: the build's main output may do nothing]
    #[arg(long, short, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Append the denials to this log [default: sum them up on stderr]
    #[arg(long, value_name = "FILE")]
    audit: Option<PathBuf>,
    /// What happens to a call that the policy denies
    #[arg(long, value_enum, default_value_t = Mode::Enforce)]
    mode: Mode,
    /// The language of denials [default: by the JVM's locale]
    #[arg(long, value_parser = ["en", "de"])]
    lang: Option<String>,
    /// Also show what the policy keeps confined commands from, which slows them down
    #[arg(long)]
    trace: bool,
    /// The command and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Run {
    pub fn perform(self) -> Result<u8> {
        // A slip in the policy should show now, and not in a forked JVM after the build.
        let properties = Properties::default().with_those_of(&self.command);
        if let Some(file) = &self.policy
            && let Err(mistake) = surroundings::policy(file, Path::new("."), &properties)
            // A script or a build may still set a variable, which its JVM then checks.
            && (!surroundings::lacks_variable(&mistake) || self.command.first().is_some_and(is_java))
        {
            return Err(mistake);
        }
        let scratch = launch::scratch()?;
        let log = self.audit.clone().unwrap_or_else(|| scratch.path().join("audit.jsonl"));
        let (policy, language) = (self.policy.as_deref(), self.lang.as_deref());
        let agent = Agent { policy, log: &log, mode: self.mode, language, traces_commands: self.trace };
        let outcome = agent.run(&self.command, scratch.path())?;
        if outcome.missed_the_agent {
            note(NO_JVM);
        }
        if self.audit.is_none()
            && let Err(error) = print_denials(&log)
        {
            note(&format!("{error:#}"));
        }
        Ok(outcome.status)
    }
}

/// Sums up `log` on stderr if it has any denials.
pub fn print_denials(log: &Path) -> Result<Summary> {
    let summary = Tally::of(&[log.to_owned()])?.summary(TOP);
    if summary.denials > 0 {
        note("the audit log says:");
        summary.print(&mut io::stderr())?;
    }
    Ok(summary)
}
