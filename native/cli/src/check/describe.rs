//! What a policy allows, in plain words.

use std::path::PathBuf;

use ares_policy::rules::apis::Apis;
use ares_policy::rules::commands::{Commands, Environment};
use ares_policy::rules::files::Files;
use ares_policy::rules::harmless::Harmless;
use ares_policy::rules::network::{Host, Network, NetworkRule, Use};
use ares_policy::rules::supervision::Supervision;
use ares_policy::rules::threads::{Limit, Threads};
use ares_policy::{Permission, Policy, Section, Site};

use crate::words::{self, count, list};

const UNCAUGHT: &str = "an exception that ends a thread of supervised code fails the test";

/// Each topic with its lines.
pub fn topics(policy: &Policy) -> Vec<(&'static str, Vec<String>)> {
    let unenforced = ("not enforced", policy.unenforced.clone());
    if !policy.enabled {
        return vec![unenforced];
    }
    let site = &policy.site;
    let permission = |permission| vec![if permission == Permission::Allow { "allowed" } else { "denied" }.to_owned()];
    let timeout = policy.timeout.map(humantime::format_duration);
    vec![
        ("supervised", supervision(&policy.supervision, site)),
        ("commands", section(&policy.commands, |rules| commands(rules, site))),
        ("files", section(&policy.files, |rules| files(rules, site))),
        ("network", section(&policy.network, network)),
        ("threads", section(&policy.threads, threads)),
        ("exit", permission(policy.exit)),
        ("native code", permission(policy.native_code)),
        ("reflection", permission(policy.reflection)),
        ("apis", apis(&policy.apis)),
        ("harmless", harmless(&policy.harmless, site)),
        ("timeout", for_each_test(timeout)),
        ("output", for_each_test(policy.output)),
        ("memory", for_each_test(policy.memory)),
        ("uncaught", Vec::from_iter((policy.fails_on_uncaught == Some(true)).then(|| UNCAUGHT.to_owned()))),
        unenforced,
    ]
}

fn for_each_test(limit: Option<impl std::fmt::Display>) -> Vec<String> {
    limit.iter().map(|it| format!("{it} for each test, where the JUnit extension is used")).collect()
}

fn section<T>(section: &Section<T>, describe: impl FnOnce(&T) -> Vec<String>) -> Vec<String> {
    match section.rules().map(describe) {
        None => vec!["not guarded: everything is allowed".to_owned()],
        Some(lines) if lines.is_empty() => vec!["denied".to_owned()],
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

fn supervision(rules: &Supervision, site: &Site) -> Vec<String> {
    let is_unbuilt = rules.locations.is_empty() && rules.packages.is_empty();
    let lines = [
        is_unbuilt.then(|| "the build's main output".to_owned()),
        listing("classes from", &paths(&rules.locations, site)),
        listing("classes in the package", &rules.packages),
        listing("but not", &rules.except),
        listing("and not what they ask of", &rules.privileged),
    ];
    lines.into_iter().flatten().collect()
}

fn commands(rules: &Commands, site: &Site) -> Vec<String> {
    if rules.allow.is_empty() {
        return Vec::new();
    }
    let environment = match &rules.environment {
        Environment::Only(names) => listing("and may set", names),
        Environment::Harmless => Some("and may set any variable that loads no code".to_owned()),
    };
    let lines = rules.allow.iter().map(|rule| format!("may run {}", words::command(rule)));
    lines.chain(listing("if the program is among", &paths(&rules.executables, site))).chain(environment).collect()
}

fn files(rules: &Files, site: &Site) -> Vec<String> {
    let grants = rules.grants.iter().map(|grant| {
        format!("may {} {}", list(grant.rights.iter().map(|right| right.action())), words::path(&grant.path, site))
    });
    let denials = rules.deny.iter().map(|rule| format!("may never touch {}", words::path(&rule.0, site)));
    grants.chain(denials).collect()
}

fn network(rules: &Network) -> Vec<String> {
    let line = |rule: &NetworkRule| {
        let verb = |it: &Use| match it {
            Use::Connect => "connect to",
            Use::Listen => "listen on",
            Use::Send => "send to",
            Use::Receive => "receive from",
        };
        let subdomains = if matches!(rule.host, Host::Domain(_)) { ", with its subdomains" } else { "" };
        format!("may {} {}{subdomains}", list(rule.uses.iter().map(verb)), rule.endpoint())
    };
    let is_covered =
        |wanted: &String| rules.rules.iter().any(|it| it.uses.contains(&Use::Listen) && it.endpoint() == *wanted);
    let on_loopback =
        rules.rules.iter().filter(|rule| rule.listens_on_loopback() && !rule.uses.contains(&Use::Connect));
    let notes = on_loopback.map(NetworkRule::on_every_address).filter(|wanted| !is_covered(wanted));
    let notes = notes
        .map(|wanted| format!("but `new ServerSocket(port)` takes every address, and needs listen: [\"{wanted}\"]"));
    rules.rules.iter().filter(|rule| !rule.uses.is_empty()).map(line).chain(notes.take(1)).collect()
}

fn apis(rules: &Apis) -> Vec<String> {
    let named =
        |is_allowed| Vec::from_iter(rules.rules.iter().filter(|it| it.is_allowed == is_allowed).map(|it| &it.name));
    let checked = rules.is_guarded().then(|| "a JVM makes sure that these exist, as it starts".to_owned());
    [listing("may not use", &named(false)), listing("except", &named(true)), checked].into_iter().flatten().collect()
}

fn harmless(rules: &Harmless, site: &Site) -> Vec<String> {
    let commands: Vec<_> = rules.commands.allow.iter().map(words::command).collect();
    let endpoints: Vec<_> = rules.network.rules.iter().map(NetworkRule::endpoint).collect();
    let lines = [
        listing("no test fails for running", &commands),
        listing("no test fails for touching", &paths(&rules.files, site)),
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
