//! `ares learn`: runs a reference solution, and writes the policy that it needs.

mod commands;
mod draft;
mod files;
mod keep;
mod network;
mod output;
mod spelling;
mod steps;
#[cfg(test)]
mod tests;
mod timings;
mod yaml;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::{Policy, Request, look_up};

use self::draft::{Base, Lesson};
pub use self::network::FIRST_EPHEMERAL_PORT;
use self::output::Output;
use self::spelling::Speller;
pub use self::spelling::looks_generated;
pub use self::steps::Step;
use self::timings::Timings;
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
    /// If that file exists, replace its rules and keep what cannot be learned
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
        let shown = self.output.display();
        ensure!(self.force || !self.output.exists(), "{shown} exists; give --force to replace its rules");
        let output = Output::open(&self.output, true)?;
        let supervise = yaml::supervise(&self.locations, &self.packages);
        Policy::parse(&supervise, Path::new("--location and --package"), surroundings::site(Path::new("."))?)?;
        let base = Base::new(output.existing.clone(), &self.locations, &self.packages);

        let scratch = launch::scratch()?;
        let [policy, log] = ["policy.yaml", "audit.jsonl"].map(|name| scratch.path().join(name));
        fs::write(&policy, base.with(""))?;
        // By the clock that stamps files, which lags behind the other.
        let started = fs::metadata(&policy)?.modified()?;
        let agent = Agent { policy: Some(&policy), log: &log, mode: Mode::Audit, language: None };
        let outcome = agent.run(&self.command, scratch.path())?;
        if outcome.status != 0 {
            note(&format!("the command failed with status {}, so no policy is written", outcome.status));
            return Ok(outcome.status);
        }
        ensure!(!outcome.missed_the_agent, NO_JVM);

        let learned = conclude(&output, &base, &[log], started, &Timings::since(started, &[Path::new(".")]))?;
        match if self.verify { self.run_again(scratch.path())? } else { 0 } {
            0 => Ok(learned),
            status => Ok(status),
        }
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

/// Writes the policy that the logs of a run call for, and says what is left to say.
fn conclude(output: &Output, base: &Base, logs: &[PathBuf], started: SystemTime, timings: &Timings) -> Result<u8> {
    let mut records = Vec::new();
    for log in logs {
        ensure!(log::read(log, |record| records.push(record))? == 0, "the audit log is damaged; is the disk full?");
    }
    let speller = Speller { site: surroundings::site(Path::new("."))?, started };
    let timeout = timings.timeout(started.elapsed().unwrap_or_default().as_secs_f64());
    let lesson = Lesson::from_records(&records, base, &timeout, &speller)?;
    output.write(&lesson.text)?;
    note(&format!("wrote {}; read it before you rely on it", output.path.display()));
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
    Ok(if lesson.unlearned.is_empty() { 0 } else { NO })
}
