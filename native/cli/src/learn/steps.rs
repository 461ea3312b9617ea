//! `ares learn-step`: the two halves of `ares learn`, for the build plugins, which run the tests in between.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::base::Base;
use super::evidence::Evidence;
use super::output::Output;
use super::timings::Timings;
use crate::properties::Properties;

/// For the Maven and Gradle plugins of the same version
#[derive(clap::Subcommand)]
pub enum Step {
    /// Write the policy for a run beside its log, with the extension yaml
    Begin { policy: PathBuf, log: PathBuf },
    /// Write the policy from these runs' logs, and remove them
    Finish {
        policy: PathBuf,
        #[arg(required = true)]
        logs: Vec<PathBuf>,
    },
}

impl Step {
    pub fn perform(self) -> Result<u8> {
        let open = |policy| Output::open(policy, false, &Properties::default());
        match &self {
            Self::Begin { policy, log } => {
                let base = Base::new(open(policy)?.existing, &[], &[]);
                let file = log.with_extension("yaml");
                // A link there must not lead the text elsewhere.
                drop(fs::remove_file(&file));
                fs::write(&file, base.for_the_run()).with_context(|| format!("cannot write {}", file.display()))?;
                Ok(0)
            }
            Self::Finish { policy, logs } => finish(&open(policy)?, logs),
        }
    }
}

fn finish(output: &Output, logs: &[PathBuf]) -> Result<u8> {
    let starts = logs.iter().map(|log| fs::metadata(log.with_extension("yaml"))?.modified());
    let started = starts.collect::<Result<Vec<_>, _>>()?.into_iter().min().context("there is no log")?;
    // A log lies in the plugin's folder within the build's.
    let builds: Vec<&Path> = logs.iter().filter_map(|log| log.parent()?.parent()).collect();
    let timings = Timings::since(started, &builds);
    ensure!(!timings.has_failure, "a test has failed, so no policy is written");
    let (base, evidence) = (Base::new(output.existing.clone(), &[], &[]), Evidence::of_run(logs, started, &timings)?);
    let status = super::conclude(output, &base, &evidence, &Properties::default())?;
    logs.iter().flat_map(|log| [log.clone(), log.with_extension("yaml")]).try_for_each(fs::remove_file)?;
    Ok(status)
}
