//! `ares learn`: runs a reference solution, and writes the policy that it needs.

mod add;
mod base;
mod blocks;
mod children;
mod commands;
mod draft;
mod environment;
mod evidence;
mod files;
mod keep;
mod lesson;
mod network;
mod output;
mod requests;
mod settings;
mod spelling;
mod steps;
#[cfg(test)]
mod tests;
mod timings;
mod yaml;

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ares_policy::confinement::Confine;
use ares_policy::message::{Kind, printable};
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::{Format, Policy, Request, look_up};
use similar::TextDiff;

use self::base::Base;
use self::evidence::Evidence;
use self::lesson::Lesson;
pub use self::network::FIRST_EPHEMERAL_PORT;
use self::output::Output;
use self::spelling::Speller;
pub use self::spelling::looks_generated;
pub use self::steps::Step;
use self::timings::Timings;
use crate::init::OF_ARES_2;
use crate::launch::{self, Agent, Mode, NO_JVM};
use crate::properties::Properties;
use crate::report::Summary;
use crate::{NO, check, note, run, surroundings, words};

/// Run the reference solution, and write the smallest sensible policy that lets it pass
///
/// Nothing is denied during this run, so use it only on code that you trust. Stop a server with Ctrl-C.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ares learn --output policy.yaml -- mvn test
  ares learn --verify -- ./gradlew test
  ares learn --location plugins -- java -jar host.jar
  ares learn --extend plugins.yaml --from audit.jsonl

Exit status: 0 if the policy is written and complete, 1 if it leaves denials, the command's if that fails,
125 if ares itself fails, 126 or 127 if the command cannot be started.")]
pub struct Learn {
    /// Where to write the policy [default: policy.yaml, or NAME.proposed.yaml with --extend]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep all of this policy, and propose additions to it
    #[arg(long, value_name = "POLICY", conflicts_with_all = ["locations", "packages"])]
    extend: Option<PathBuf>,
    /// Learn from these audit logs, or folders of them, and run nothing
    #[arg(long, value_name = "LOG", num_args = 1.., conflicts_with_all = ["command", "verify"])]
    from: Vec<PathBuf>,
    #[command(flatten)]
    properties: Properties,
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
    #[arg(required_unless_present = "from", trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Learn {
    pub fn perform(self) -> Result<u8> {
        let properties = self.properties.with_those_of(&self.command);
        let (output, base) = self.open(&properties)?;
        if !self.from.is_empty() {
            return conclude(&output, &base, &Evidence::of_logs(&self.from)?, &properties);
        }

        let scratch = launch::scratch()?;
        let [policy, log] = ["policy.yaml", "audit.jsonl"].map(|name| scratch.path().join(name));
        fs::write(&policy, base.for_the_run())?;
        // By the clock that stamps files, which lags behind the other.
        let started = fs::metadata(&policy)?.modified()?;
        let agent =
            Agent { policy: Some(&policy), log: &log, mode: Mode::Audit, language: None, traces_commands: false };
        let outcome = agent.run(&self.command, scratch.path())?;
        if outcome.status != 0 && (!outcome.was_stopped || outcome.missed_the_agent) {
            note(&format!("the command failed with status {}, so no policy is written", outcome.status));
            return Ok(outcome.status);
        }
        ensure!(!outcome.missed_the_agent, NO_JVM);

        let evidence = match outcome.was_stopped {
            true => Evidence::of_stopped_run(&log, started)?,
            false => Evidence::of_run(&[log], started, &Timings::since(started, &[Path::new(".")]))?,
        };
        let learned = conclude(&output, &base, &evidence, &properties)?;
        // With nothing to add, nothing is written, and the run has been under the same rules already.
        match if self.verify && output.path.exists() { self.run_again(&output.path, scratch.path())? } else { 0 } {
            0 => Ok(learned),
            status => Ok(status),
        }
    }

    /// Finds every fault of the options and the existing files, before anything runs.
    fn open(&self, properties: &Properties) -> Result<(Output, Base)> {
        let proposal = self.extend.as_ref().map(|policy| policy.with_extension("proposed.yaml"));
        let path = self.output.clone().or(proposal).unwrap_or_else(|| "policy.yaml".into());
        let remedy = if self.extend.is_some() { "replace it" } else { "replace its rules, or --extend to add to them" };
        ensure!(self.force || !path.exists(), "{} exists; give --force to {remedy}", path.display());
        let output = Output::open(&path, true, properties)?;
        if let Some(file) = &self.extend {
            let format = surroundings::policy(file, Path::new("."), properties)?.format;
            ensure!(format == Format::Native, "{} is in a format of Ares, which is not learned", file.display());
            return Ok((output, Base::extending(fs::read_to_string(file)?)));
        }
        let supervise = yaml::supervise(&self.locations, &self.packages);
        let site = surroundings::site(Path::new("."), properties)?;
        Policy::parse(&supervise, Path::new("--location and --package"), site)?;
        let base = Base::new(output.existing.clone(), &self.locations, &self.packages);
        Ok((output, base))
    }

    fn run_again(&self, policy: &Path, scratch: &Path) -> Result<u8> {
        let log = scratch.join("verification.jsonl");
        let agent =
            Agent { policy: Some(policy), log: &log, mode: Mode::Enforce, language: None, traces_commands: true };
        let outcome = agent.run(&self.command, scratch)?;
        ensure!(!outcome.missed_the_agent, NO_JVM);
        let Summary { denials, of_children, .. } = run::print_denials(&log)?;
        // Programs try much that they can do without, so only the command's status tells whether a child needs more.
        let has_passed = outcome.status == 0 || outcome.was_stopped;
        let status = if has_passed { u8::from(denials > of_children) * NO } else { outcome.status };
        if of_children > 0 {
            note("confined commands were kept from what is listed above; add what they need to `files` or `network`");
        }
        note(if status == 0 { "the command passes under the new policy" } else { "the new policy is not enough" });
        Ok(status)
    }
}

/// Writes the policy that the evidence calls for, and says what is left to say.
fn conclude(output: &Output, base: &Base, evidence: &Evidence, properties: &Properties) -> Result<u8> {
    let site = surroundings::site(Path::new("."), properties)?;
    let speller = Speller { site, properties: properties.clone(), started: evidence.started };
    let timeout = if base.keeps_all() { "" } else { &evidence.timeout };
    let lesson = Lesson::from_records(&evidence.records, base, timeout, &speller)?;
    let extended = base.keeps_all().then(|| base.for_the_run());
    if extended.as_ref() == Some(&lesson.text) {
        note("there is no rule to add, so nothing is written");
    } else {
        output.write(&lesson.text, evidence.is_whole)?;
        extended.inspect(|old| show_changes(old, &lesson.text));
        note(&format!("wrote {}; read it before you rely on it", output.path.display()));
        let warnings = [check::warnings(&lesson.policy), leftovers(&lesson.policy, evidence, &speller)].concat();
        warnings.iter().chain(&lesson.warnings).for_each(|warning| note(&format!("warning: {warning}")));
        if !evidence.records.is_empty() && output.path.with_file_name(OF_ARES_2).exists() {
            note(&format!("warning: tests whose @Policy names {OF_ARES_2} get none of these rules"));
        }
        let has_commands = evidence.records.iter().any(|record| record.denial.kind == Kind::Command);
        if has_commands && lesson.policy.strictest_confine() != Confine::Off {
            note(children::UNSEEN);
        }
    }
    lesson.unlearned.iter().for_each(|attempt| note(&format!("no rule can allow this: {attempt}")));
    Ok(if lesson.unlearned.is_empty() && evidence.skipped == 0 { 0 } else { NO })
}

fn show_changes(old: &str, new: &str) {
    note("these changes would allow what was denied:");
    for line in TextDiff::from_lines(old, new).unified_diff().missing_newline_hint(false).to_string().lines() {
        drop(writeln!(io::stderr(), "{}", printable(line)));
    }
}

/// A warning for each folder that may be left from an earlier run, and that no sandbox could create.
fn leftovers(policy: &Policy, evidence: &Evidence, speller: &Speller) -> Vec<String> {
    let is_granted = |folder: &PathBuf| {
        let request = Request::File(FileAccess::new(Operation::Write, folder));
        policy.sandboxes().any(|sandbox| sandbox.decide(&request, look_up::never).is_allowed())
    };
    let warning = |folder: PathBuf| {
        let folder = words::path(&folder, &speller.site);
        format!("{folder} was there before the run; if a clean checkout lacks it, remove it and learn again")
    };
    files::leftover_folders(&evidence.records, speller).into_iter().filter(|it| !is_granted(it)).map(warning).collect()
}
