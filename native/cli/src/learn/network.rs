//! Learns the `network` section.

use std::fs;
use std::net::IpAddr;
use std::net::UdpSocket;
use std::path::Path;

use ares_policy::audit::Record;
use ares_policy::rules::network::canonical_name;

use super::spelling::Speller;
use super::yaml::{self, Rules};

/// Linux hands out ports from here on.
pub const FIRST_EPHEMERAL_PORT: u16 = 32768;
/// Nothing listens there, so a rule with this port allows the look-up and no more.
const LOOK_UP_ONLY: &str = "0";
/// To a rule it means the same as `[::]`, and it is there on every machine.
const EVERY_INTERFACE: &str = "0.0.0.0";

/// A host and port, or `unix` and a path.
type Endpoint = (String, String);

pub fn section(records: &[&Record], speller: &Speller) -> String {
    let (mut connect, mut listen) = (Rules::<Endpoint>::new(), Rules::<Endpoint>::new());
    let with_action =
        |actions: &'static [&str]| records.iter().filter(|it| actions.contains(&it.denial.action.as_str()));
    let has_own_server = with_action(&["listen"]).any(|it| it.denial.target.ends_with(":0"));
    let add = |rules: &mut Rules<Endpoint>, record: &Record| {
        if let Some(endpoint) = endpoint(record, has_own_server, speller) {
            rules.entry(endpoint).or_default().add(record);
        }
    };
    with_action(&["connect", "send"]).for_each(|record| add(&mut connect, record));
    // Whoever may connect may take a port to do it from.
    let is_client = !connect.is_empty();
    with_action(&["listen"]).filter(|it| !(it.denial.details.client && is_client)).for_each(|it| add(&mut listen, it));
    // Another solution may take the same port on loopback alone, which is less.
    for ((_, port), needers) in listen.clone().into_iter().filter(|((host, _), _)| host == EVERY_INTERFACE) {
        listen.entry(("127.0.0.1".to_owned(), port)).or_default().join(needers);
    }
    if listen.is_empty() {
        with_action(&["receive"]).for_each(|record| add(&mut connect, record));
    }
    for record in with_action(&["resolve"]) {
        let Some(host) = host_to_look_up(record) else { continue };
        let is_loopback = |other: &String| host == "localhost" && ["127.0.0.1", "[::1]"].contains(&other.as_str());
        if !connect
            .keys()
            .chain(listen.keys())
            .any(|(other, port)| port != LOOK_UP_ONLY && (*other == host || is_loopback(other)))
        {
            connect.entry((host, LOOK_UP_ONLY.to_owned())).or_default().add(record);
        }
    }

    let lists = [("connect", connect), ("listen", listen)].map(|(key, mut rules)| {
        yaml::fold(&mut rules, |(host, _), rules| {
            Some((host.clone(), "*".to_owned())).filter(|it| rules.contains_key(it))
        });
        yaml::list(key, &rules, |(host, port)| {
            let rule = yaml::scalar(&format!("{host}:{port}"));
            if port == LOOK_UP_ONLY { rule + " # to look the name up" } else { rule }
        })
    });
    yaml::section("network", &lists)
}

/// The host of a look-up, if a rule can name it.
pub fn host_to_look_up(record: &Record) -> Option<String> {
    let target = &record.denial.target;
    Some(target.parse().map_or_else(|_| canonical_name(target), address)).filter(|host| is_host(host))
}

fn endpoint(record: &Record, has_own_server: bool, speller: &Speller) -> Option<Endpoint> {
    let details = &record.denial.details;
    if let Some(path) = &details.path {
        return Some(("unix".to_owned(), speller.path(&speller.stable_part(Path::new(path), record), record)));
    }
    let (ip, port) = record.denial.target.rsplit_once(':')?;
    let (ip, port): (IpAddr, u16) = (ip.parse().ok()?, port.parse().ok()?);
    let is_local = ip.is_loopback() || ip.is_unspecified() || has_own_server;
    let is_ephemeral = port == 0 || (is_local && port >= FIRST_EPHEMERAL_PORT);
    let host = details.names.iter().map(|name| canonical_name(name)).find(|name| is_host(name));
    Some((host.unwrap_or_else(|| address(ip)), if is_ephemeral { "*".to_owned() } else { port.to_string() }))
}

fn address(ip: IpAddr) -> String {
    match ip {
        _ if ip.is_unspecified() => EVERY_INTERFACE.to_owned(),
        IpAddr::V4(ip) => ip.to_string(),
        IpAddr::V6(ip) => format!("[{ip}]"),
    }
}

/// Whether a rule can name `host`, and means that host alone by it.
fn is_host(host: &str) -> bool {
    host != "unix" && !host.contains(['*', '/', '$']) && ares_policy::read::is_endpoint(&format!("{host}:1"))
}

/// Whether the record is about this machine's own name or address, which no other machine shares.
pub fn names_this_machine(Record { denial, .. }: &Record) -> bool {
    let own =
        fs::read_to_string("/proc/sys/kernel/hostname").map(|name| canonical_name(name.trim())).unwrap_or_default();
    let host =
        if denial.action == "resolve" { &denial.target } else { denial.target.rsplit_once(':').map_or("", |it| it.0) };
    let is_own_name =
        |name: &str| own != "localhost" && canonical_name(name).split('.').next() == own.split('.').next();
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) if address.is_loopback() || address.is_unspecified() || address.is_multicast() => {
            denial.details.names.iter().any(|name| is_own_name(name))
        }
        Ok(address) => UdpSocket::bind((address, 0)).is_ok(),
        Err(_) => is_own_name(host),
    }
}
