//! Which hosts and ports may be used.

use std::fmt::{self, Display};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use crate::look_up::LookUp;
use crate::paths::covers;
use crate::{Ground, Verdict};

/// The `network` section.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Network {
    /// One of these must match.
    pub rules: Vec<NetworkRule>,
}

/// What may be done with a host and port.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NetworkRule {
    /// The other side or, for listening, the local one.
    pub host: Host,
    /// Any port if none.
    pub port: Option<u16>,
    /// What may be done.
    pub uses: Vec<Use>,
}

/// The host of a rule. Names are in lower case, with no final dot.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Host {
    /// Any IP host: `*`.
    Any,
    /// This address.
    Address(IpAddr),
    /// The addresses of this name.
    Name(String),
    /// The addresses of the names below this one: `*.example.org`.
    Subdomains(String),
    /// The addresses of this name and of those below it, as in Ares 2.
    Domain(String),
    /// The Unix socket at this real path, or those in this folder: `unix:PATH`.
    Socket(PathBuf),
}

/// What a rule can allow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Open a connection.
    Connect,
    /// Take a local port.
    Listen,
    /// Send data.
    Send,
    /// Receive data.
    Receive,
}

impl Use {
    /// Its name in messages.
    pub fn action(self) -> &'static str {
        match self {
            Self::Connect => "connect",
            Self::Listen => "listen",
            Self::Send => "send",
            Self::Receive => "receive",
        }
    }
}

/// One use of the network.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NetworkAccess {
    /// Use an endpoint.
    Endpoint(Use, Endpoint),
    /// Take a port that the system chooses, as a client does before it connects or sends.
    ClientPort(Endpoint),
    /// Exchange data with a peer that came to this local endpoint.
    Served(Use, Endpoint),
    /// Wait for a datagram at this local endpoint, whoever sends it.
    ReceiveFromAnyone(Endpoint),
    /// Ask for the addresses of this name.
    LookUp(String),
    /// Ask for the name of this address.
    ReverseLookUp(Endpoint),
}

/// One end of a connection.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Endpoint {
    /// An address and port.
    Inet {
        /// What the kernel is given.
        address: SocketAddr,
        /// Names that the system's resolver has answered with this address.
        names: Vec<String>,
    },
    /// The real path of a Unix socket.
    Unix(PathBuf),
    /// One that could not be read.
    Unknown,
}

impl Network {
    pub(crate) fn decide(&self, access: &NetworkAccess, look_up: LookUp) -> Verdict<'_> {
        let with = |wanted: Use| self.rules.iter().filter(move |rule| rule.uses.contains(&wanted));
        let for_clients = |wanted: Use| with(wanted).filter(|rule| !rule.is_for_server());
        let for_servers = |wanted: Use| with(wanted).filter(|rule| rule.uses.contains(&Use::Listen));
        let mut in_use = self.rules.iter().filter(|rule| !rule.uses.is_empty());
        let rule = match access {
            NetworkAccess::Endpoint(Use::Listen, local) => first_match(with(Use::Listen), local, look_up),
            NetworkAccess::Endpoint(wanted, peer) => first_match(for_clients(*wanted), peer, look_up),
            NetworkAccess::Served(wanted, local) => first_match(for_servers(*wanted), local, look_up).or_else(|| {
                // A connection's local address is the one that the peer came to, whatever the server was bound to.
                for_servers(*wanted).find(|rule| {
                    matches!(rule.host, Host::Address(any) if any.is_unspecified()) && rule.has_port_of(local)
                })
            }),
            NetworkAccess::ClientPort(local) => {
                in_use.find(|rule| !rule.is_for_server()).or_else(|| first_match(with(Use::Listen), local, look_up))
            }
            NetworkAccess::ReceiveFromAnyone(local) => {
                for_clients(Use::Receive).next().or_else(|| first_match(for_servers(Use::Receive), local, look_up))
            }
            NetworkAccess::LookUp(name) => in_use.find(|rule| rule.host.covers_name(&canonical_name(name))),
            NetworkAccess::ReverseLookUp(Endpoint::Inet { address, .. })
                if address.ip().to_canonical().is_loopback() =>
            {
                return Verdict::Allow(Ground::Always("the loopback address has a local name"));
            }
            NetworkAccess::ReverseLookUp(peer) => in_use.find(|rule| rule.host.covers(peer)),
        };
        let has_rules = match access {
            NetworkAccess::Endpoint(wanted, _) | NetworkAccess::Served(wanted, _) => with(*wanted).next().is_some(),
            NetworkAccess::ReceiveFromAnyone(_) => with(Use::Receive).next().is_some(),
            _ => !self.rules.is_empty(),
        };
        rule.map_or(Verdict::unmatched(has_rules), |rule| Verdict::Allow(Ground::Rule(rule)))
    }

    /// Whether some connection may be opened and yet not be used both ways. Only then is traffic on it checked.
    pub fn restricts_traffic(&self) -> bool {
        let is_both_ways = |rule: &NetworkRule| rule.uses.contains(&Use::Send) && rule.uses.contains(&Use::Receive);
        self.rules.iter().any(|rule| !rule.uses.is_empty() && !is_both_ways(rule))
    }
}

/// The first of `rules` that matches. A name is looked up only if nothing matches without that.
fn first_match<'r>(
    rules: impl Iterator<Item = &'r NetworkRule> + Clone,
    endpoint: &Endpoint,
    look_up: LookUp,
) -> Option<&'r NetworkRule> {
    let mut on_port = rules.filter(|rule| rule.has_port_of(endpoint));
    on_port
        .clone()
        .find(|rule| rule.host.covers(endpoint))
        .or_else(|| on_port.find(|rule| rule.host.resolves_to(endpoint, look_up)))
}

impl NetworkRule {
    fn has_port_of(&self, endpoint: &Endpoint) -> bool {
        match endpoint {
            Endpoint::Inet { address, .. } => self.has_port(address.port()),
            _ => true,
        }
    }

    pub(crate) fn has_port(&self, port: u16) -> bool {
        self.port.is_none_or(|own| own == port)
    }

    /// Whether it lets a server take a loopback address, and not all addresses at once.
    pub fn listens_on_loopback(&self) -> bool {
        self.uses.contains(&Use::Listen) && self.host != Host::Any && self.host.covers_name("localhost")
    }

    /// The endpoint with its ports that a server needs if it names no address.
    pub fn on_every_address(&self) -> String {
        Self { host: Host::Address(Ipv4Addr::UNSPECIFIED.into()), ..self.clone() }.endpoint()
    }

    /// Whether the rule is only about a local port and the connections that it accepts.
    fn is_for_server(&self) -> bool {
        self.uses.contains(&Use::Listen) && !self.uses.contains(&Use::Connect)
    }
}

/// A host name as rules hold it.
pub fn canonical_name(name: &str) -> String {
    name.strip_suffix('.').unwrap_or(name).to_ascii_lowercase()
}

impl Host {
    fn covers(&self, endpoint: &Endpoint) -> bool {
        match (self, endpoint) {
            (Self::Any, Endpoint::Inet { .. }) => true,
            (Self::Address(allowed), Endpoint::Inet { address, .. }) => is_same(*allowed, address.ip()),
            (_, Endpoint::Inet { names, .. }) => names.iter().any(|name| self.covers_name(name)),
            (Self::Socket(allowed), Endpoint::Unix(path)) => covers(allowed, path),
            _ => false,
        }
    }

    fn covers_name(&self, name: &str) -> bool {
        let is_below =
            |domain: &str| name.strip_suffix(domain).is_some_and(|head| head.len() > 1 && head.ends_with('.'));
        match self {
            Self::Any => true,
            Self::Name(allowed) => name == allowed,
            Self::Subdomains(domain) => is_below(domain),
            Self::Domain(domain) => name == domain || is_below(domain),
            Self::Address(address) => address.is_loopback() && name == "localhost",
            Self::Socket(_) => false,
        }
    }

    fn resolves_to(&self, endpoint: &Endpoint, look_up: LookUp) -> bool {
        let (Self::Name(name) | Self::Domain(name), Endpoint::Inet { address, .. }) = (self, endpoint) else {
            return false;
        };
        look_up(name).into_iter().any(|found| is_same(found, address.ip()))
    }
}

/// Whether two addresses mean the same to a dual-stack socket.
fn is_same(one: IpAddr, other: IpAddr) -> bool {
    one.to_canonical() == other.to_canonical() || (one.is_unspecified() && other.is_unspecified())
}

impl Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Inet { address, .. } => write!(f, "{}:{}", address.ip().to_canonical(), address.port()),
            Self::Unix(path) => write!(f, "{}:-1", path.display()),
            Self::Unknown => f.write_str(crate::message::UNKNOWN),
        }
    }
}

impl NetworkRule {
    /// The host and port as the native format spells them.
    pub fn endpoint(&self) -> String {
        let host = match &self.host {
            Host::Any => "*".to_owned(),
            Host::Address(IpAddr::V6(address)) => format!("[{address}]"),
            Host::Address(address) => address.to_string(),
            Host::Name(name) | Host::Domain(name) => name.clone(),
            Host::Subdomains(domain) => format!("*.{domain}"),
            Host::Socket(path) => return format!("unix:{}", path.display()),
        };
        self.port.map_or_else(|| format!("{host}:*"), |port| format!("{host}:{port}"))
    }
}

impl Display for NetworkRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let actions: Vec<&str> = self.uses.iter().map(|it| it.action()).collect();
        write!(f, "{}: {}", actions.join(", "), self.endpoint())
    }
}
