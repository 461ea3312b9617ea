//! `ares explain`: the verdict on one request, from the agent's own decision function.

mod question;
mod sandbox;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use ares_policy::message::{Language, printable};
use ares_policy::rules::commands::Command;
use ares_policy::{Request, Verdict, look_up};

use self::question::Question;
use crate::check::children;
use crate::properties::{Properties, assignment};
use crate::{NO, surroundings, words};

/// Say whether a policy lets supervised code do something, and which rule decides
#[derive(clap::Args)]
#[command(
    subcommand_value_name = "REQUEST",
    subcommand_help_heading = "Requests",
    after_help = "\
Examples:
  ares explain policy.yaml command git log
  ares explain policy.yaml command --directory out --env LANG bash tool.sh
  ares explain policy.yaml file write out/result.txt
  ares explain policy.yaml network connect localhost:8080
  ares explain policy.yaml --sandbox kafka --with workdir=/srv/job file write /srv/job/out

Exit status: 0 if every sandbox asked allows it, 1 if one denies it, 2 if the policy or the request cannot be read."
)]
pub struct Explain {
    /// The policy, in any of the three formats
    policy: PathBuf,
    /// The JVM's working directory
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    project: PathBuf,
    #[command(flatten)]
    properties: Properties,
    /// Whose code asks: NAME, or NAME/FILE with `separate` [default: each sandbox]
    #[arg(long, value_name = "NAME", global = true)]
    sandbox: Option<String>,
    /// A value that the host gives the run, for ${run.NAME}
    #[arg(long = "with", value_name = "NAME=VALUE", value_parser = assignment)]
    values: Vec<(String, String)>,
    #[command(subcommand)]
    question: Question,
}

impl Explain {
    pub fn perform(self, out: &mut impl Write) -> Result<u8> {
        let policy = surroundings::policy(&self.policy, &self.project, &self.properties)?;
        let (step, request) = self.question.into_requests(&policy.site)?;
        let askers = sandbox::askers(&policy, self.sandbox.as_deref(), &self.values)?;
        let mut is_allowed = true;
        for asker in &askers {
            let decide = |request| asker.policy.decide_for(asker.own.as_deref(), request, look_up::by_system);
            let verdict = decide(&request);
            let failed_step = step.as_ref().map(decide).filter(|it| verdict.is_allowed() && !it.is_allowed());
            let verdict = failed_step.unwrap_or(verdict);
            is_allowed &= verdict.is_allowed();
            let is_named = self.sandbox.is_none() && !policy.named.is_empty();
            let name = if is_named { format!("{}: ", asker.policy.name) } else { String::new() };
            writeln!(out, "{}", printable(&format!("{name}{}", in_words(verdict))))?;
            let starts_child = verdict.is_allowed() && matches!(request, Request::Command(_));
            if let Some(confinement) = children::confinement(&asker.policy).filter(|_| starts_child) {
                writeln!(out, "{}", printable(&format!("{name}it is {confinement}")))?;
            }
            let missing = asker.missing_values(&request);
            if matches!(verdict, Verdict::Deny(_, None)) && !missing.is_empty() {
                let options = words::list(missing.iter().map(|name| format!("--with {name}=VALUE")));
                writeln!(out, "{}", printable(&format!("{name}some rules hold only in a run; give {options}")))?;
            }
        }
        let subject = match &request {
            Request::File(access) => access.real_path().map(|real| ("file", real)),
            Request::Command(command) => command.executable(&policy.site.project_root).map(|real| ("program", real)),
            _ => None,
        };
        if let Some((noun, real)) = subject {
            writeln!(out, "the {noun} is {}", printable(&real.to_string_lossy()))?;
        }
        if matches!(&request, Request::Command(Command { words, .. }) if matches!(&words[..], [word] if word.contains(' ')))
            && !is_allowed
        {
            writeln!(out, "all of it was taken for the program's name; leave the quotes out")?;
        }
        Ok(if is_allowed { 0 } else { NO })
    }
}

fn in_words(verdict: Verdict<'_>) -> String {
    match verdict {
        Verdict::Allow(ground) => format!("allowed: {ground}"),
        Verdict::Deny(_, Some(ground)) => format!("denied: {ground}"),
        Verdict::Deny(reason, None) => reason.in_language(Language::English).replacen("Reason", "denied", 1),
    }
}
