//! What the network guards have seen, and need again to judge a later call.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::net::{IpAddr, SocketAddr};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use ares_jvm::vm;
use ares_policy::rules::network::{Endpoint, canonical_name};
use dashmap::{DashMap, DashSet};

/// Past this many answers all are forgotten. The JDK asks again after half a minute.
const MAX_ANSWERS: usize = 1 << 16;
/// Past this many senders all are forgotten.
const MAX_SENDERS: usize = 1 << 14;

/// Most JVMs never need the tables, so they are made on first use.
#[derive(Default)]
pub struct Observed(OnceLock<Tables>);

#[derive(Default)]
struct Tables {
    /// Those of the system's resolver. Supervised code can put any label on an `InetAddress`, and can install a resolver
    /// of its own.
    answers: DashMap<IpAddr, BTreeSet<String>>,
    answer_count: AtomicUsize,
    /// The file that the JVM was started with.
    hosts_file: BTreeMap<IpAddr, Vec<String>>,
    listening_ports: DashSet<u16>,
    /// Local ports, and who has sent a datagram to each.
    senders: DashSet<(u16, SocketAddr)>,
}

impl Observed {
    fn tables(&self) -> &Tables {
        self.0.get_or_init(|| Tables { hosts_file: read_hosts_file(), ..Tables::default() })
    }

    /// The address, with the names that have resolved to it.
    pub fn endpoint(&self, address: SocketAddr) -> Endpoint {
        let Tables { answers, hosts_file, .. } = self.tables();
        let answers = answers.get(&address.ip());
        let names = answers.as_deref().into_iter().flatten().chain(hosts_file.get(&address.ip()).into_iter().flatten());
        Endpoint::Inet { address, names: names.cloned().collect() }
    }

    pub fn note_answer(&self, address: IpAddr, name: &str) {
        let Tables { answers, answer_count, .. } = self.tables();
        let add = || answers.entry(address).or_default().insert(canonical_name(name));
        if add() && answer_count.fetch_add(1, Ordering::Relaxed) % MAX_ANSWERS == MAX_ANSWERS - 1 {
            answers.clear();
            add();
        }
    }

    pub fn note_listening(&self, port: u16) {
        self.tables().listening_ports.insert(port);
    }

    /// Whether a connection on this local port may be one that a server accepted.
    pub fn is_listened_on(&self, port: u16) -> bool {
        self.tables().listening_ports.contains(&port)
    }

    pub fn note_sender(&self, port: u16, sender: SocketAddr) {
        let senders = &self.tables().senders;
        if !senders.contains(&(port, sender)) {
            if senders.len() >= MAX_SENDERS {
                senders.clear();
            }
            senders.insert((port, sender));
        }
    }

    /// A server may answer those who have sent it a datagram, and no others.
    pub fn has_sent_to(&self, port: u16, peer: SocketAddr) -> bool {
        self.tables().senders.contains(&(port, peer))
    }
}

fn read_hosts_file() -> BTreeMap<IpAddr, Vec<String>> {
    let text = vm::property(c"jdk.net.hosts.file").and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
    let mut hosts = BTreeMap::<IpAddr, Vec<String>>::new();
    for line in text.lines() {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        if let Some(address) = words.next().and_then(|address| address.parse().ok()) {
            hosts.entry(address).or_default().extend(words.map(canonical_name));
        }
    }
    hosts
}
