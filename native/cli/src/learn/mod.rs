//! `ares learn`: runs a reference solution, and writes the policy that it needs.

mod commands;
mod draft;
mod files;
mod network;
mod spelling;
#[cfg(test)]
mod tests;
mod yaml;

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::{Policy, Request, look_up};
use tempfile::NamedTempFile;

use self::draft::Lesson;
use self::spelling::Speller;
use crate::launch::{self, Agent, Mode, NO_JVM};
use crate::{NO, check, log, note, run, surroundings, words};

/// Run the reference solution, and write the smallest sensible policy that lets it pass
///
/// Nothing is denied during this run, so use it only on code that you trust.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ares learn --output policy.yaml -- mvn test
  ares learn --verify -- ./gradlew test
  ares learn --location plugins -- java -jar host.jar

Exit status: 0 if the policy is written and complete, 1 if it leaves denials, the command's if that fails,
125 if ares itself fails, 126 or 127 if the command cannot be started.")]
pub struct Learn {
    /// Where to write the policy
    #[arg(long, short, value_name = "FILE", default_value = "policy.yaml")]
    output: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    /// Supervise the classes from this folder or jar [default: the build's main output]
    #[arg(long = "location", value_name = "PATH")]
    locations: Vec<String>,
    /// Supervise this package
    #[arg(long = "package", value_name = "NAME")]
    packages: Vec<String>,
    /// Run the command once more, under the new policy
    #[arg(long)]
    verify: bool,
    /// The command and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Learn {
    pub fn perform(self) -> Result<u8> {
        let output = self.output.display();
        ensure!(self.force || !self.output.exists(), "{output} exists; give --force to replace it");
        ensure!(!self.output.exists() || self.output.is_file(), "{output} is not a regular file");
        self.stage()?;
        let supervise = yaml::supervise(&self.locations, &self.packages);
        Policy::parse(&supervise, Path::new("--location and --package"), surroundings::site(Path::new("."))?)?;

        let scratch = launch::scratch()?;
        let [policy, log] = ["policy.yaml", "audit.jsonl"].map(|name| scratch.path().join(name));
        fs::write(&policy, &supervise)?;
        // By the clock that stamps files, which lags behind the other.
        let started = fs::metadata(&policy)?.modified()?;
        let agent = Agent { policy: Some(&policy), log: &log, mode: Mode::Audit, language: None };
        let outcome = agent.run(&self.command, scratch.path())?;
        if outcome.status != 0 {
            note(&format!("the command failed with status {}, so no policy is written", outcome.status));
            return Ok(outcome.status);
        }
        ensure!(!outcome.missed_the_agent, NO_JVM);

        let mut records = Vec::new();
        ensure!(log::read(&log, |record| records.push(record))? == 0, "the audit log is damaged; is the disk full?");
        let speller = Speller { site: surroundings::site(Path::new("."))?, started };
        let lesson = Lesson::from_records(&records, &supervise, &speller)?;
        self.write(&lesson.text)?;
        note(&format!("wrote {output}; `ares check` says what it allows"));
        check::warnings(&lesson.policy).iter().for_each(|warning| note(&format!("warning: {warning}")));
        let is_granted = |folder: &PathBuf| {
            lesson.policy.decide(&Request::File(FileAccess::new(Operation::Write, folder)), look_up::never).is_allowed()
        };
        for folder in files::leftover_folders(&records, &speller).iter().filter(|folder| !is_granted(folder)) {
            note(&format!(
                "warning: {} was there before the run; if a clean checkout lacks it, remove it and learn again",
                words::path(folder, &speller.site)
            ));
        }
        lesson.unlearned.iter().for_each(|attempt| note(&format!("no rule can allow this: {attempt}")));
        match if self.verify { self.run_again(scratch.path())? } else { 0 } {
            0 if !lesson.unlearned.is_empty() => Ok(NO),
            status => Ok(status),
        }
    }

    /// An empty file beside the output.
    fn stage(&self) -> Result<NamedTempFile> {
        let folder = std::path::absolute(&self.output)?.with_file_name("");
        let staged = tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o666)).tempfile_in(&folder);
        staged.with_context(|| format!("cannot write {}", self.output.display()))
    }

    /// Leaves the old file as it was unless the new one is complete.
    fn write(&self, text: &str) -> Result<()> {
        let mut staged = self.stage()?;
        let written = staged.write_all(text.as_bytes()).and_then(|()| Ok(staged.persist(&self.output).map(drop)?));
        written.with_context(|| format!("cannot write {}", self.output.display()))
    }

    fn run_again(&self, scratch: &Path) -> Result<u8> {
        let log = scratch.join("verification.jsonl");
        let agent = Agent { policy: Some(&self.output), log: &log, mode: Mode::Enforce, language: None };
        let outcome = agent.run(&self.command, scratch)?;
        ensure!(!outcome.missed_the_agent, NO_JVM);
        let denials = run::print_denials(&log)?;
        let status = if outcome.status == 0 && denials > 0 { NO } else { outcome.status };
        note(if status == 0 { "the command passes under the new policy" } else { "the new policy is not enough" });
        Ok(status)
    }
}
