//! Turns the denials of a run into the sections of a policy.

use std::collections::{BTreeMap, HashMap};

use ares_policy::DEFAULT_SANDBOX;
use ares_policy::audit::Record;
use ares_policy::message::Kind;

use super::spelling::Speller;
use super::yaml::{self, allow, needers};
use super::{commands, environment, files, network, settings};

/// A solution that needs threads may have one for each processor of a large machine.
const FEW_THREADS: u64 = 64;
/// Up to this many, a solution may start all at once what this one has started in turn.
const MANY_THREADS: u64 = 1024;

/// Learned sections, each at the left edge.
#[derive(Default)]
pub struct Draft {
    pub top: String,
    /// By the name that a sandbox has in the policy.
    pub sandboxes: BTreeMap<String, String>,
}

impl Draft {
    pub fn of(records: &[&Record], speller: &Speller) -> Self {
        let mut by_sandbox = BTreeMap::<&str, Vec<&Record>>::new();
        for record in records {
            by_sandbox.entry(declared_name(record)).or_default().push(record);
        }
        let top = sections(&by_sandbox.remove(DEFAULT_SANDBOX).unwrap_or_default(), speller);
        let sandboxes = by_sandbox.into_iter().map(|(name, records)| (name.to_owned(), sections(&records, speller)));
        Self { top, sandboxes: sandboxes.collect() }
    }
}

/// The name in the policy of a record's sandbox: `community` for `community/a.jar`.
pub fn declared_name(record: &Record) -> &str {
    record.denial.details.sandbox.as_deref().and_then(|name| name.split('/').next()).unwrap_or(DEFAULT_SANDBOX)
}

/// Those of one sandbox.
fn sections(records: &[&Record], speller: &Speller) -> String {
    let of = |kind| records.iter().copied().filter(|record| record.denial.kind == kind).collect::<Vec<_>>();
    // Only an unguarded section lets a foreign process be signalled.
    let mut text =
        allow("commands", &of(Kind::Signal)).unwrap_or_else(|| commands::section(&of(Kind::Command), speller));
    text += &environment::section(&of(Kind::Variable), &of(Kind::Command));
    text += &environment::properties(&of(Kind::Property));
    text += &files::section(&of(Kind::File), speller);
    text += &network::section(&of(Kind::Network), speller);
    text.extend(threads(&of(Kind::Thread)));
    text.extend(allow("exit", &of(Kind::Exit)));
    text.extend(allow("native-code", &of(Kind::NativeCode)));
    text.extend(allow("reflection", &of(Kind::Reflection)));
    text + &settings::section(&of(Kind::Setting))
}

/// The limit is against a flood of threads. How many a correct solution has is a matter of its design and of timing.
fn threads(records: &[&Record]) -> Option<String> {
    let mut by_process = HashMap::<_, u64>::new();
    for record in records {
        let started = by_process.entry((record.process, &record.denial.details.sandbox)).or_default();
        *started = started.saturating_add(record.count);
    }
    let peak = u64::from(records.iter().filter_map(|record| record.denial.details.threads).max().unwrap_or(1));
    let started = by_process.into_values().max()?.max(peak);
    let max = started.saturating_mul(2).clamp(FEW_THREADS, MANY_THREADS).max(2 * peak);
    let line = format!("max: {max} # with room for others: this run started {started}, at most {peak} at once");
    Some(yaml::section("threads", &[needers(records)?.above("  ", &line)]))
}
