//! Turns the denials of a run into the text of a policy.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ares_policy::audit::{FOLDED, Record};
use ares_policy::message::{Kind, UNKNOWN};
use ares_policy::rules::commands::{Command, Launch};
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::rules::network::{Endpoint, NetworkAccess, Use};
use ares_policy::{Policy, Request, look_up};

use super::keep::{self, Key};
use super::spelling::Speller;
use super::yaml::{self, Needers};
use super::{commands, files, network};
use crate::{log, surroundings};

const HEADING: &str = "\
# Written by `ares learn` from one run. Read it before you rely on it: another
# correct solution may need more. What is left out is denied.
version: 1
";

/// Up to this many threads may all be alive at once, however few were in this run.
const FEW_THREADS: u64 = 32;

/// What a learned policy has besides its learned rules.
pub struct Base {
    old: String,
    supervise: String,
    replaced: Vec<Key>,
}

impl Base {
    /// Locations or packages take the place of those in the `existing` policy.
    pub fn new(existing: Option<String>, locations: &[String], packages: &[String]) -> Self {
        let (supervise, mut replaced) = (yaml::supervise(locations, packages), keep::LEARNED.to_vec());
        if !supervise.is_empty() {
            replaced.extend([("supervise", "locations"), ("supervise", "packages")]);
        }
        Self { old: existing.unwrap_or_else(|| HEADING.to_owned()), supervise, replaced }
    }

    /// The policy with these sections.
    pub fn with(&self, learned: &str) -> String {
        keep::rewrite(&self.old, &format!("{}{learned}", self.supervise), &self.replaced)
    }
}

/// What a run has taught.
pub struct Lesson {
    pub text: String,
    pub policy: Policy,
    /// What the run did and no rule can allow.
    pub unlearned: BTreeSet<String>,
}

impl Lesson {
    pub fn from_records(records: &[Record], base: &Base, timeout: &str, speller: &Speller) -> Result<Self> {
        // A first draft, read back, shows what the agent would still deny. No rule is kept for that.
        let first = base.with(&draft(&records.iter().collect::<Vec<_>>(), speller));
        let read = |text: &str, site| Policy::parse(text, Path::new("the learned policy"), site);
        let mut policies = HashMap::new();
        for folders in records.iter().map(|record| speller.folders(record)).collect::<HashSet<_>>() {
            policies.insert(folders.clone(), read(&first, surroundings::site_with(folders))?);
        }
        let is_needed = |record: &&Record| {
            let request = request(record).or_else(|| connection(record));
            request.is_none_or(|request| !policies[&speller.folders(record)].is_harmless(&request, look_up::never))
        };
        let (learned, rest): (Vec<&Record>, Vec<&Record>) = records.iter().filter(is_needed).partition(|record| {
            ![Kind::Refusal, Kind::Api].contains(&record.denial.kind)
                && ![UNKNOWN, FOLDED].contains(&record.denial.target.as_str())
                && request(record).is_none_or(|request| {
                    policies[&speller.folders(record)].decide(&request, look_up::never).is_allowed()
                })
        });
        let describe = |Record { denial, .. }: &Record| {
            format!("{} {} via {}, by {}", denial.action, denial.target, denial.via, log::offender(denial))
        };
        let unlearned: BTreeSet<String> = rest.into_iter().map(describe).collect();
        let mut text = base.with(&(draft(&learned, speller) + timeout));
        if !unlearned.is_empty() {
            text.extend(["\n", keep::UNLEARNED, "\n"]);
            text.extend(unlearned.iter().map(|attempt| yaml::comment(&format!("  {attempt}"))));
        }
        // The policy is reviewed where it was needed, which in a build of several modules is not here.
        let site = records.first().map_or(speller.site.clone(), |it| surroundings::site_with(speller.folders(it)));
        Ok(Self { policy: read(&text, site)?, text, unlearned })
    }
}

/// The request behind a record, for the kinds that a matching rule does not always allow.
fn request(Record { denial, .. }: &Record) -> Option<Request> {
    let details = denial.details.clone();
    match denial.kind {
        Kind::Command => {
            let launch = Launch { directory: details.directory.map(PathBuf::from), environment: details.environment };
            Some(Request::Command(Command { words: details.words, launch: (!details.draft).then_some(launch) }))
        }
        Kind::File => {
            let operation = match denial.action.as_str() {
                "read" => Operation::Read,
                "create" if denial.via.contains("createSymbolicLink") => Operation::CreateSpecial,
                "delete" => Operation::Delete,
                _ => Operation::Write,
            };
            Some(Request::File(FileAccess { operation, path: details.path.map(PathBuf::from) }))
        }
        _ => None,
    }
}

/// The request behind a look-up or a connection, which the policy may call harmless.
fn connection(Record { denial, .. }: &Record) -> Option<Request> {
    let endpoint = || match (&denial.details.path, denial.target.rsplit_once(':')) {
        (Some(path), _) => Some(Endpoint::Unix(path.into())),
        (None, parts) => {
            let address = SocketAddr::new(parts?.0.parse().ok()?, parts?.1.parse().ok()?);
            Some(Endpoint::Inet { address, names: denial.details.names.clone() })
        }
    };
    Some(Request::Network(match (denial.kind, denial.action.as_str()) {
        (Kind::Network, "resolve") => NetworkAccess::LookUp(denial.target.clone()),
        (Kind::Network, "connect" | "send" | "receive") => NetworkAccess::Endpoint(Use::Connect, endpoint()?),
        _ => return None,
    }))
}

fn draft(records: &[&Record], speller: &Speller) -> String {
    let of = |kind| records.iter().copied().filter(|record| record.denial.kind == kind).collect::<Vec<_>>();
    // Only an unguarded section lets a foreign process be signalled.
    let mut text =
        allow("commands", &of(Kind::Signal)).unwrap_or_else(|| commands::section(&of(Kind::Command), speller));
    text += &files::section(&of(Kind::File), speller);
    text += &network::section(&of(Kind::Network), speller);
    text.extend(threads(&of(Kind::Thread)));
    text.extend(allow("exit", &of(Kind::Exit)));
    text.extend(allow("native-code", &of(Kind::NativeCode)));
    text.extend(allow("reflection", &of(Kind::Reflection)));
    text
}

fn needers(records: &[&Record]) -> Option<Needers> {
    let mut needers = Needers::default();
    records.iter().for_each(|record| needers.add(record));
    (!needers.is_empty()).then_some(needers)
}

fn allow(key: &str, records: &[&Record]) -> Option<String> {
    Some(format!("\n{}", needers(records)?.above("", &format!("{key}: allow"))))
}

/// How many threads are alive at once is a matter of timing, so the limit leaves room.
fn threads(records: &[&Record]) -> Option<String> {
    let mut by_process = HashMap::<u32, u64>::new();
    records.iter().for_each(|record| *by_process.entry(record.process).or_default() += record.count);
    let peak = u64::from(records.iter().filter_map(|record| record.denial.details.threads).max().unwrap_or(1));
    let started = by_process.into_values().max()?.max(peak);
    let max = started.min(FEW_THREADS.max(2 * peak));
    let line = format!("max: {max} # {started} started, at most {peak} at once");
    Some(yaml::section("threads", &[needers(records)?.above("  ", &line)]))
}
