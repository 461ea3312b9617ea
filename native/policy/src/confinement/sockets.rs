//! Spells out the TCP ports and Unix sockets that a child may use.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::Difference;
use crate::paths::covers;
use crate::rules::network::{ANY_PORT, Host, Network, NetworkRule, Use};

/// What a child may do on the network. It has no other kind of socket.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sockets {
    /// The TCP ports that it may connect to, on any host.
    pub connect: Ports,
    /// Those that it may listen on, at any address. 0 stands for one that the system chooses.
    pub listen: Ports,
    /// The Unix sockets that it may connect to, and folders of them.
    pub unix_connect: Vec<PathBuf>,
    /// The folders in which it may make Unix sockets.
    pub unix_listen: Vec<PathBuf>,
}

/// A set of ports, as ranges that are in order and do not touch.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Ports(Vec<RangeInclusive<u16>>);

impl Ports {
    fn of(granted: &[&RangeInclusive<u16>], denied: &[&RangeInclusive<u16>]) -> Self {
        // Between two neighbouring edges, all ports are alike.
        let edges = granted.iter().chain(denied).flat_map(|range| [Some(*range.start()), range.end().checked_add(1)]);
        let mut edges: Vec<u16> = edges.flatten().collect();
        edges.sort_unstable();
        let is_in = |ranges: &[&RangeInclusive<u16>], port| ranges.iter().any(|range| range.contains(&port));
        let (mut ranges, mut first) = (Vec::new(), None);
        for edge in edges {
            if is_in(granted, edge) && !is_in(denied, edge) {
                first.get_or_insert(edge);
            } else if let Some(first) = first.take() {
                ranges.push(first..=edge - 1);
            }
        }
        ranges.extend(first.map(|first| first..=u16::MAX));
        Self(ranges)
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether none is missing.
    pub fn is_all(&self) -> bool {
        self.0 == [ANY_PORT]
    }

    /// Whether `port` is among them.
    pub fn contains(&self, port: u16) -> bool {
        self.0.iter().any(|range| range.contains(&port))
    }

    /// Each of them.
    pub fn iter(&self) -> impl Iterator<Item = u16> {
        self.0.iter().cloned().flatten()
    }
}

impl Sockets {
    pub(super) fn of(network: &Network, differences: &mut Vec<Difference>) -> Self {
        let is_ip = |rule: &&NetworkRule| !matches!(rule.host, Host::Socket(_));
        let (granted, denied) = (network.rules.iter().filter(is_ip), network.deny.iter().filter(is_ip));
        let ports = |wanted| {
            let granted: Vec<_> = granted.clone().filter(|it| it.uses.contains(&wanted)).map(|it| &it.ports).collect();
            Ports::of(&granted, &denied.clone().map(|rule| &rule.ports).collect::<Vec<_>>())
        };
        let mut sockets = Self { connect: ports(Use::Connect), listen: ports(Use::Listen), ..Self::default() };
        let overlap = |one: &NetworkRule, other: &NetworkRule| {
            one.ports.start() <= other.ports.end() && other.ports.start() <= one.ports.end()
        };
        for rule in granted.clone().filter(|rule| rule.host != Host::Any) {
            if !Ports::of(&[&rule.ports], &denied.clone().map(|it| &it.ports).collect::<Vec<_>>()).is_empty() {
                differences.push(Difference::AnyHost(rule.clone()));
            }
        }
        let taking = denied.filter(|rule| rule.host != Host::Any && granted.clone().any(|it| overlap(it, rule)));
        differences.extend(taking.cloned().map(Difference::NoHost));
        differences.extend(sockets.has_tcp().then_some(Difference::OnlyTcp));
        for rule in &network.rules {
            let Host::Socket(path) = &rule.host else { continue };
            let is_near =
                |it: &NetworkRule| matches!(&it.host, Host::Socket(at) if covers(at, path) || covers(path, at));
            let (is_server, is_denied) = (rule.uses.contains(&Use::Listen), network.deny.iter().any(is_near));
            if is_denied || (is_server && !path.is_dir()) {
                differences.push(Difference::NoUnixSocket(rule.clone()));
            } else {
                differences.push(Difference::UnixSocket(rule.clone()));
                if is_server { &mut sockets.unix_listen } else { &mut sockets.unix_connect }.push(path.clone());
            }
        }
        sockets
    }

    /// Whether the child has any use for a TCP socket.
    pub fn has_tcp(&self) -> bool {
        !self.connect.is_empty() || !self.listen.is_empty()
    }

    /// Whether it has any for a Unix socket.
    pub fn has_unix(&self) -> bool {
        !self.unix_connect.is_empty() || !self.unix_listen.is_empty()
    }

    /// Whether it may take this local port. A client may take one that the system chooses.
    pub fn may_bind(&self, port: u16) -> bool {
        self.listen.contains(port) || (port == 0 && !self.connect.is_empty())
    }
}
