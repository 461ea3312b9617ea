//! Decides which denials get a rule, by reading a first draft back.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use ares_policy::audit::{FOLDED, Folders, Record};
use ares_policy::confinement::Confine;
use ares_policy::message::{Kind, UNKNOWN};
use ares_policy::rules::jvm_settings::Setting;
use ares_policy::{Policy, Request, Verdict, look_up};

use super::base::Base;
use super::draft::{Draft, declared_name};
use super::requests::request;
use super::spelling::Speller;
use super::{children, commands, environment, files, keep, network, settings, yaml};
use crate::{log, surroundings, words};

/// What a run has taught.
pub struct Lesson {
    pub text: String,
    pub policy: Policy,
    /// What the run did and no rule can allow.
    pub unlearned: BTreeSet<String>,
    /// What a rule gives to code that did not need it.
    pub warnings: BTreeSet<String>,
}

/// One text, as each JVM in the logs would read it.
struct Readings<'s>(HashMap<Folders, Policy>, &'s Speller);

impl Lesson {
    pub fn from_records(records: &[Record], base: &Base, timeout: &str, speller: &Speller) -> Result<Self> {
        let records = &with_needs_of_children(records, base, speller)?;
        let before = Readings::of(&base.for_the_run(), records, speller)?;
        let has_sandboxes = before.0.values().any(|policy| !policy.named.is_empty());
        let named: BTreeSet<&str> = records.iter().filter_map(|it| it.denial.details.sandbox.as_deref()).collect();
        ensure!(
            has_sandboxes || named.is_empty(),
            "the denials are of sandboxes ({}), and a log does not say where their code is; \
             name their policy with --extend",
            words::list(named.iter().take(5))
        );
        let is_needed = |it: &&Record| !(before.is_harmless(it) || (base.keeps_all() && before.allows(it)));
        let (mut learned, mut rest): (Vec<&Record>, Vec<&Record>) =
            records.iter().filter(is_needed).partition(|it| before.sandbox(it).is_some() && is_spellable(it, speller));
        // No rule is kept for what the agent would still deny. An `allow` hides its section's rules, so those go first.
        for is_judged in [|it: &Record| only_remedy(it).is_some(), |_: &Record| true] {
            if learned.iter().any(|it| is_judged(it)) {
                let draft = Readings::of(&base.with(&Draft::of(&learned, speller)), records, speller)?;
                rest.extend(learned.extract_if(.., |it| is_judged(it) && draft.still_denies(it, base.keeps_all())));
            }
        }

        let unlearned: BTreeSet<String> = rest.into_iter().map(|it| before.describe(it)).collect();
        let mut draft = Draft::of(&learned, speller);
        draft.top += if has_sandboxes { "" } else { timeout };
        let mut text = base.with(&draft);
        if !unlearned.is_empty() && !base.keeps_all() {
            text.extend(["\n", keep::UNLEARNED, "\n"]);
            text.extend(unlearned.iter().map(|attempt| yaml::comment(&format!("  {attempt}"))));
        }
        // The policy is reviewed where it was needed, which in a build of several modules is not here.
        let folders = records.first().map_or_else(|| Folders::of(&speller.site), |it| speller.folders(it));
        let warnings = learned.into_iter().filter_map(shared_rule).collect();
        Ok(Self { policy: read(&text, folders, speller)?, text, unlearned, warnings })
    }
}

fn with_needs_of_children(records: &[Record], base: &Base, speller: &Speller) -> Result<Vec<Record>> {
    let mut all: Vec<Record> = records.iter().map(children::as_the_kernel_grants).collect();
    let is_command = |it: &&Record| it.denial.kind == Kind::Command && is_spellable(it, speller);
    let commands: Vec<&Record> = records.iter().filter(is_command).collect();
    let draft = Readings::of(&base.with(&Draft::of(&commands, speller)), records, speller)?;
    let reads = commands.into_iter().filter(|it| !draft.is_harmless(it)).flat_map(|it| {
        let confining = draft.sandbox(it).filter(|sandbox| sandbox.confine() != Confine::Off);
        confining.map(|sandbox| children::reads_of_arguments(it, sandbox, speller)).unwrap_or_default()
    });
    // Nothing says that the command reads them, so one that no rule can allow is no fault.
    all.extend(reads.filter(|it| !draft.allows(it) && !draft.forbids(it)));
    Ok(all)
}

fn read(text: &str, folders: Folders, speller: &Speller) -> Result<Policy> {
    Ok(Policy::parse(text, Path::new("the learned policy"), surroundings::site_with(folders, &speller.properties))?)
}

/// Whether a rule can say what the record does. Its text must not be read as a pattern or a placeholder.
fn is_spellable(record: &Record, speller: &Speller) -> bool {
    let denial = &record.denial;
    let has_words = match denial.kind {
        Kind::Refusal | Kind::Api | Kind::Budget => false,
        Kind::Command => denial.details.words.iter().all(|word| commands::is_literal(word)),
        Kind::Network if network::names_this_machine(record) => false,
        Kind::File if denial.details.path.as_ref().is_some_and(|path| files::lists_processes(Path::new(path))) => false,
        Kind::Network if denial.action == "resolve" => network::host_to_look_up(record).is_some(),
        Kind::Variable | Kind::Property => environment::is_spellable(&denial.target),
        Kind::Setting => match settings::setting(record) {
            Setting::Property(name) => settings::is_spellable(&name, speller),
            _ => true,
        },
        _ => true,
    };
    has_words
        && ![UNKNOWN, FOLDED].contains(&denial.target.as_str())
        && denial.details.path.as_ref().is_none_or(|path| speller.can_name(Path::new(path), record))
}

/// The section that must be `allow`, for a record that none of its rules could cover.
fn only_remedy(Record { denial, .. }: &Record) -> Option<&'static str> {
    match denial.kind {
        Kind::Signal => Some("commands"),
        Kind::Setting if denial.action != "set" => Some("jvm-settings"),
        _ => None,
    }
}

/// The warning for a rule that one match of a `separate` sandbox needs.
fn shared_rule(record: &Record) -> Option<String> {
    let name = record.denial.details.sandbox.as_deref()?;
    let (declared, _) = name.split_once('/')?;
    Some(format!("all of {declared} gets the rules that {name} needs; a sandbox of its own would keep them to it"))
}

impl<'s> Readings<'s> {
    fn of(text: &str, records: &[Record], speller: &'s Speller) -> Result<Self> {
        let all: HashSet<Folders> = records.iter().map(|record| speller.folders(record)).collect();
        let policies = all.into_iter().map(|folders| Ok((folders.clone(), read(text, folders, speller)?)));
        Ok(Self(policies.collect::<Result<_>>()?, speller))
    }

    fn policy(&self, record: &Record) -> &Policy {
        &self.0[&self.1.folders(record)]
    }

    fn sandbox(&self, record: &Record) -> Option<&Policy> {
        self.policy(record).sandboxes().find(|sandbox| sandbox.name == declared_name(record))
    }

    fn verdict(&self, record: &Record) -> Option<Verdict<'_>> {
        Some(self.sandbox(record)?.decide(&request(record)?, look_up::never))
    }

    fn allows(&self, record: &Record) -> bool {
        self.verdict(record).is_some_and(|verdict| verdict.is_allowed())
    }

    fn forbids(&self, record: &Record) -> bool {
        matches!(self.verdict(record), Some(Verdict::Deny(_, Some(_))))
    }

    fn is_harmless(&self, record: &Record) -> bool {
        let is_harmless = |(sandbox, request): (&Policy, Request)| sandbox.is_harmless(&request, look_up::never);
        self.sandbox(record).zip(request(record)).is_some_and(is_harmless)
    }

    /// A record says too little of a connection or a thread for every denial to be certain.
    fn still_denies(&self, record: &Record, keeps_all: bool) -> bool {
        match (self.verdict(record), record.denial.kind) {
            (None | Some(Verdict::Allow(_)), _) => false,
            (Some(Verdict::Deny(_, ground)), Kind::Network) => ground.is_some(),
            (_, Kind::Thread | Kind::Signal) => keeps_all,
            _ => true,
        }
    }

    fn describe(&self, record: &Record) -> String {
        let denial = &record.denial;
        let place = match (&denial.details.sandbox, self.sandbox(record)) {
            (None, _) => String::new(),
            (Some(name), Some(_)) => format!(", in the sandbox {name}"),
            (Some(name), None) => format!(", in the sandbox {name}, which the policy does not have"),
        };
        let remedy = only_remedy(record).map(|key| format!("; it takes `{key}: allow`")).unwrap_or_default();
        format!("{} {} via {}, by {}{place}{remedy}", denial.action, denial.target, denial.via, log::offender(denial))
    }
}
