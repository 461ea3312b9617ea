//! `ares check`: validates policies, says what they allow, and warns of grants that defeat them.

mod describe;
mod programs;
mod warnings;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use ares_policy::Format;
use ares_policy::message::printable;

pub use self::warnings::warnings;
use crate::{NO, complain, surroundings};

/// Validate policies, say what they allow, and warn of grants that defeat them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ares check policy.yaml
  ares check --strict --project exercise exercise/SecurityPolicy.yaml

Exit status: 0 if all are valid, 1 if one is not (or, with --strict, has a warning), 2 for a wrong option.")]
pub struct Check {
    /// Policies, in any of the three formats
    #[arg(required = true, value_name = "POLICY")]
    policies: Vec<PathBuf>,
    /// The JVM's working directory, against which relative paths resolve
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    project: PathBuf,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
}

impl Check {
    pub fn perform(self, out: &mut impl Write) -> Result<u8> {
        let mut status = 0;
        for file in &self.policies {
            let policy = match surroundings::policy(file, &self.project) {
                Ok(policy) => policy,
                Err(error) => {
                    complain(&error.downcast()?);
                    status = NO;
                    continue;
                }
            };
            let format = match policy.format {
                Format::Native => "native format",
                Format::AresSettings => "Ares settings",
                Format::Ares2 => "Ares 2 format",
            };
            writeln!(out, "{}: valid ({format})", printable(&file.to_string_lossy()))?;
            let warnings = warnings(&policy);
            if self.strict && !warnings.is_empty() {
                status = NO;
            }
            for (topic, lines) in describe::topics(&policy).into_iter().chain([("warning", warnings)]) {
                for (index, line) in lines.iter().enumerate() {
                    let label = if index == 0 || topic == "warning" { format!("{topic}:") } else { String::new() };
                    writeln!(out, "  {label:14}{}", printable(line))?;
                }
            }
        }
        Ok(status)
    }
}
