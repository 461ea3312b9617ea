//! What a policy allows, in plain words.

use std::fmt::Display;
use std::path::PathBuf;

use ares_policy::rules::apis::Apis;
use ares_policy::rules::commands::{CommandRule, Commands, Environment, Word};
use ares_policy::rules::environment::VisibleNames;
use ares_policy::rules::files::{Files, Right};
use ares_policy::rules::harmless::Harmless;
use ares_policy::rules::jvm_settings::JvmSettings;
use ares_policy::rules::network::{ANY_PORT, Host, Network, NetworkRule, Use};
use ares_policy::rules::threads::{Limit, Threads};
use ares_policy::{DEFAULT_SANDBOX, Library, Permission, Place, Policy, Section, Site};

use super::children;
use super::sandboxes::is_unused_default;
use crate::words::{self, count, list};

const UNCAUGHT: &str = "an exception that ends a thread of supervised code fails the test";

const DENIED: &str = "denied";
const IN_A_RUN: &str = "in a run that gives the value,";

/// Each topic with its lines.
pub type Topics = Vec<(&'static str, Vec<String>)>;

/// All that there is to say of one sandbox.
pub fn topics(policy: &Policy) -> Topics {
    let unenforced = ("not enforced", policy.unenforced.clone());
    if !policy.enabled {
        return vec![unenforced];
    }
    let mut topics = vec![("supervised", supervision(policy))];
    topics.extend(if is_unused_default(policy) { grants(policy) } else { rules(policy) });
    topics.extend([
        ("apis", apis(&policy.apis)),
        ("harmless", harmless(&policy.harmless, &policy.site)),
        ("timeout", timeout(policy)),
        ("cpu", limit(policy, policy.cpu, "for each run")),
        ("output", for_each_test(policy.output)),
        ("memory", limit(policy, policy.memory, "for all its code")),
        ("uncaught", Vec::from_iter((policy.fails_on_uncaught == Some(true)).then(|| UNCAUGHT.to_owned()))),
        unenforced,
    ]);
    topics
}

/// The sections that allow more than they do when they are left out.
pub fn grants(policy: &Policy) -> Topics {
    let silent = rules(&Policy::silent(policy.site.clone(), policy.supervision.clone()));
    without_denials(rules(policy).into_iter().filter(|topic| !silent.contains(topic)).collect())
}

/// The same for a library.
pub fn library(library: &Library) -> Topics {
    let grants = without_denials(rules(&library.rules));
    if grants.is_empty() { vec![("rights", vec!["none".to_owned()])] } else { grants }
}

fn without_denials(topics: Topics) -> Topics {
    topics.into_iter().filter(|(_, lines)| !lines.is_empty() && *lines != [DENIED]).collect()
}

fn rules(policy: &Policy) -> Topics {
    let permission = |permission| vec![if permission == Permission::Allow { "allowed" } else { DENIED }.to_owned()];
    let names = |rules: &VisibleNames| Vec::from_iter(listing("sees only", &rules.read));
    vec![
        ("commands", section(&policy.commands, |rules| commands(rules, policy))),
        ("children", children::describe(policy)),
        ("environment", section(&policy.environment, names)),
        ("properties", section(&policy.properties, names)),
        ("files", section(&policy.files, |rules| files(rules, policy))),
        ("network", section(&policy.network, |rules| [network(rules), network_of_runs(policy)].concat())),
        ("threads", section(&policy.threads, threads)),
        ("exit", permission(policy.exit)),
        ("native code", permission(policy.native_code)),
        ("reflection", permission(policy.reflection)),
        ("jvm settings", section(&policy.jvm_settings, jvm_settings)),
    ]
}

fn jvm_settings(rules: &JvmSettings) -> Vec<String> {
    let put_back = rules.has_put_back.then(|| "a test may change what the JUnit extension puts back".to_owned());
    listing("may set the properties", &rules.properties).into_iter().chain(put_back).collect()
}

/// Only tests have a time limit by default.
fn timeout(policy: &Policy) -> Vec<String> {
    let has_tests = policy.name == DEFAULT_SANDBOX && !is_unused_default(policy);
    limit(policy, if has_tests { Some(policy.time_limit()) } else { policy.timeout }, "for each run")
}

/// In a host it is a budget, which holds `in_a_host`.
fn limit(policy: &Policy, value: Option<impl Display>, in_a_host: &str) -> Vec<String> {
    let or_for_tests = if policy.name == DEFAULT_SANDBOX { "for each test or, in a host, " } else { "" };
    value.iter().map(|it| format!("{it} {or_for_tests}{in_a_host}")).collect()
}

fn for_each_test(limit: Option<impl Display>) -> Vec<String> {
    limit.iter().map(|it| format!("{it} for each test")).collect()
}

fn section<T>(section: &Section<T>, describe: impl FnOnce(&T) -> Vec<String>) -> Vec<String> {
    match section.rules().map(describe) {
        None => vec!["not guarded: everything is allowed".to_owned()],
        Some(lines) if lines.is_empty() => vec![DENIED.to_owned()],
        Some(lines) => lines,
    }
}

/// A line that ends in a list, if there is anything to list.
fn listing<T: ToString>(start: &str, items: &[T]) -> Option<String> {
    (!items.is_empty()).then(|| format!("{start} {}", list(items.iter().map(T::to_string))))
}

fn paths(paths: &[PathBuf], site: &Site) -> Vec<String> {
    paths.iter().map(|path| words::path(path, site)).collect()
}

fn places(places: &[Place], site: &Site) -> Vec<String> {
    places.iter().map(|place| words::path(&place.written(), site)).collect()
}

fn supervision(policy: &Policy) -> Vec<String> {
    let (rules, site) = (&policy.supervision, &policy.site);
    let is_alone = policy.named.is_empty() && policy.name == DEFAULT_SANDBOX;
    let without_any = if is_alone { "the build's main output" } else { "no code, until the host puts some in" };
    let lines = [
        rules.is_empty().then(|| without_any.to_owned()),
        listing("classes from", &places(&rules.locations, site)),
        rules.is_separate.then(|| format!("each match is a sandbox of its own, named {}/FILE", policy.name)),
        listing("classes in the package", &rules.packages),
        listing("but not", &rules.except),
        listing("and not what they ask of", &rules.privileged),
    ];
    lines.into_iter().flatten().collect()
}

/// All rules for commands, those of runs too.
pub fn command_rules(policy: &Policy) -> Vec<CommandRule> {
    policy.commands.rules().into_iter().flat_map(|rules| rules.allow.clone()).chain(commands_of_runs(policy)).collect()
}

/// The rules that have a `${run.NAME}`, which stays as it is written.
fn commands_of_runs(policy: &Policy) -> Vec<CommandRule> {
    let word = |text: &String| match text.as_str() {
        "*" => Word::AnyOne,
        "**" => Word::Rest,
        _ => Word::SameFile(text.clone()),
    };
    policy.for_runs.commands.iter().map(|words| CommandRule(words.iter().map(word).collect())).collect()
}

fn commands(rules: &Commands, policy: &Policy) -> Vec<String> {
    let (site, of_runs) = (&policy.site, commands_of_runs(policy));
    if rules.allow.is_empty() && of_runs.is_empty() {
        return Vec::new();
    }
    let environment = match &rules.environment {
        Environment::Only(names) => listing("and may set", names),
        Environment::Harmless => Some("and may set any variable that loads no code".to_owned()),
    };
    let lines = rules.allow.iter().map(|rule| format!("may run {}", words::command(rule)));
    let lines = lines.chain(of_runs.iter().map(|rule| format!("{IN_A_RUN} may run {}", words::command(rule))));
    lines.chain(listing("if the program is among", &paths(&rules.executables, site))).chain(environment).collect()
}

fn files(rules: &Files, policy: &Policy) -> Vec<String> {
    let line = |rights: &[Right], path: &str| match rights {
        [] => format!("may never touch {path}"),
        _ => format!("may {} {path}", list(rights.iter().map(|right| right.action()))),
    };
    let shown = |place: &Place| {
        let path = words::path(&place.written(), &policy.site);
        if place.is_pattern() { format!("what matches {path}") } else { path }
    };
    let grants = rules.grants.iter().map(|grant| line(&grant.rights, &shown(&grant.place)));
    let denials = rules.deny.iter().map(|rule| line(&[], &shown(&rule.0)));
    let of_runs = policy.for_runs.files.iter().map(|(path, rights)| format!("{IN_A_RUN} {}", line(rights, path)));
    let temporary = rules.has_temporary.then(|| "may use the temporary files that it has made".to_owned());
    grants.chain(temporary).chain(denials).chain(of_runs).collect()
}

fn verb(what: &Use) -> &'static str {
    match what {
        Use::Connect => "connect to",
        Use::Listen => "listen on",
        Use::Send => "send to",
        Use::Receive => "receive from",
    }
}

/// As it is written, with its ranges spelled out.
fn endpoint(rule: &NetworkRule) -> String {
    let addresses = match &rule.host {
        Host::Range(range) => Some(format!("addresses {} to {}", range.network(), range.broadcast())),
        _ => None,
    };
    let (first, last) = (rule.ports.start(), rule.ports.end());
    let ports = (first != last && rule.ports != ANY_PORT).then(|| format!("ports {first} to {last}"));
    let ranges: Vec<String> = addresses.into_iter().chain(ports).collect();
    if ranges.is_empty() { rule.endpoint() } else { format!("{} ({})", rule.endpoint(), ranges.join(", ")) }
}

fn network_of_runs(policy: &Policy) -> Vec<String> {
    let line = |(endpoint, what): &(String, Option<Use>)| {
        format!("{IN_A_RUN} may {} {endpoint}", what.as_ref().map_or("never reach", verb))
    };
    policy.for_runs.network.iter().map(line).collect()
}

fn network(rules: &Network) -> Vec<String> {
    let line = |rule: &NetworkRule| {
        let subdomains = if matches!(rule.host, Host::Domain(_)) { ", with its subdomains" } else { "" };
        format!("may {} {}{subdomains}", list(rule.uses.iter().map(verb)), endpoint(rule))
    };
    let is_covered =
        |wanted: &String| rules.rules.iter().any(|it| it.uses.contains(&Use::Listen) && it.endpoint() == *wanted);
    let on_loopback =
        rules.rules.iter().filter(|rule| rule.listens_on_loopback() && !rule.uses.contains(&Use::Connect));
    let notes = on_loopback.map(NetworkRule::on_every_address).filter(|wanted| !is_covered(wanted));
    let notes = notes
        .map(|wanted| format!("but `new ServerSocket(port)` takes every address, and needs listen: [\"{wanted}\"]"));
    let denials = rules.deny.iter().map(|rule| format!("may never reach {}", endpoint(rule)));
    rules.rules.iter().filter(|rule| !rule.uses.is_empty()).map(line).chain(notes.take(1)).chain(denials).collect()
}

fn apis(rules: &Apis) -> Vec<String> {
    let named =
        |is_allowed| Vec::from_iter(rules.rules.iter().filter(|it| it.is_allowed == is_allowed).map(|it| &it.name));
    // Ares 2's imports deny the package with the empty name, which holds all others.
    if named(false).iter().all(|name| name.is_empty()) && rules.is_guarded() {
        return Vec::from_iter(listing("may use only the packages", &named(true)));
    }
    let checked = rules.is_guarded().then(|| "a JVM makes sure that these exist, as it starts".to_owned());
    [listing("may not use", &named(false)), listing("except", &named(true)), checked].into_iter().flatten().collect()
}

fn harmless(rules: &Harmless, site: &Site) -> Vec<String> {
    let commands: Vec<_> = rules.commands.allow.iter().map(words::command).collect();
    let endpoints: Vec<_> = rules.network.rules.iter().map(NetworkRule::endpoint).collect();
    let lines = [
        listing("no test fails for running", &commands),
        listing("no test fails for touching", &places(&rules.files, site)),
        listing("no test fails for connecting to", &endpoints),
    ];
    lines.into_iter().flatten().collect()
}

fn threads(rules: &Threads) -> Vec<String> {
    let mut lines = match &rules.limit {
        Limit::None => vec!["may start any number".to_owned()],
        Limit::Alive(0) => return Vec::new(),
        Limit::Alive(max) => vec![format!("may have {} alive at once", count((*max).into(), "thread"))],
        Limit::Quotas(quotas) => {
            quotas.iter().map(|it| format!("may start {} for {}", count(it.count.into(), "thread"), it.class)).collect()
        }
    };
    lines.extend(listing("only from", &rules.allow).into_iter().chain(listing("never from", &rules.deny)));
    lines
}
