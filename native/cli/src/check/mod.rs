//! `ares check`: validates policies, says what they allow, and warns of grants that defeat them.

pub mod children;
mod describe;
mod libraries;
mod notes;
mod programs;
mod sandboxes;
mod warnings;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use ares_policy::message::printable;
use ares_policy::{Format, Library, Policy};

use self::describe::Topics;
use crate::properties::Properties;
use crate::{NO, complain, surroundings, words};

/// Validate policies, say what they allow, and warn of grants that defeat them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ares check policy.yaml
  ares check -D app.home=/srv/app plugins.yaml
  ares check --strict --project exercise exercise/SecurityPolicy.yaml

Exit status: 0 if all are valid, 1 if one is not (or, with --strict, has a warning), 2 for a wrong option.")]
pub struct Check {
    /// Policies, in any of the three formats
    #[arg(required = true, value_name = "POLICY")]
    policies: Vec<PathBuf>,
    /// The JVM's working directory, against which relative paths resolve
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    project: PathBuf,
    #[command(flatten)]
    properties: Properties,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
}

impl Check {
    pub fn perform(self, out: &mut impl Write) -> Result<u8> {
        let mut status = 0;
        for file in &self.policies {
            let policy = match surroundings::policy(file, &self.project, &self.properties) {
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
            print_policy(out, &policy)?;
            print(out, "  ", warnings.into_iter().map(|warning| ("warning", vec![warning])).collect())?;
            print(out, "  ", notes::of(&policy).into_iter().map(|note| ("note", vec![note])).collect())?;
        }
        Ok(status)
    }
}

/// Each is a sentence. It starts with the sandbox or library that it is about, if the policy has several.
pub fn warnings(policy: &Policy) -> Vec<String> {
    let mut all = Vec::new();
    for sandbox in policy.sandboxes() {
        if policy.named.is_empty() {
            all.extend(warnings::of_sandbox(sandbox, true));
        } else {
            let found = [sandboxes::warnings(sandbox, policy), warnings::of_sandbox(sandbox, false)].concat();
            all.extend(found.iter().map(|warning| format!("sandbox {}: {warning}", sandbox.name)));
        }
    }
    for library in &policy.libraries {
        all.extend(libraries::warnings(library).iter().map(|warning| format!("{}: {warning}", title(library))));
    }
    all
}

fn title(library: &Library) -> String {
    format!("library {}", words::list(&library.packages))
}

fn print_policy(out: &mut impl Write, policy: &Policy) -> Result<()> {
    if policy.named.is_empty() {
        print(out, "  ", describe::topics(policy))?;
    } else {
        for sandbox in policy.sandboxes() {
            writeln!(out, "  sandbox {}", printable(&sandbox.name))?;
            print(out, "    ", describe::topics(sandbox))?;
        }
    }
    for library in &policy.libraries {
        writeln!(out, "  {}", printable(&title(library)))?;
        print(out, "    ", describe::library(library))?;
    }
    Ok(())
}

fn print(out: &mut impl Write, indent: &str, topics: Topics) -> Result<()> {
    for (topic, lines) in topics {
        for (index, line) in lines.iter().enumerate() {
            let label = if index == 0 { format!("{topic}:") } else { String::new() };
            writeln!(out, "{indent}{label:14}{}", printable(line))?;
        }
    }
    Ok(())
}
