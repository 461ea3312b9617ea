//! Hosts and ports.

use std::net::{IpAddr, Ipv6Addr};

use super::error::Fault;
use super::values;
use crate::Site;
use crate::rules::network::{Host, NetworkRule, Use, canonical_name};

/// What a native rule names.
#[derive(Debug)]
pub enum Address {
    Inet(Host, Option<u16>),
    /// A path that may still hold placeholders.
    Unix(String),
}

impl Address {
    /// Reads `HOST:PORT` or `unix:PATH`.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        if let Some(path) = text.strip_prefix("unix:") {
            return values::path(path).map(Self::Unix);
        }
        if text.contains("://") {
            return Err(
                Fault::new(format!("`{text}` is a URL")).help("write its host and port, such as `example.org:443`")
            );
        }
        if let Ok(address) = text.parse::<Ipv6Addr>() {
            return Err(
                Fault::new(format!("`{text}` needs brackets and a port")).help(format!("write \"[{address}]:PORT\""))
            );
        }
        let Some((host, port)) = text.rsplit_once(':').filter(|_| !text.ends_with(']')) else {
            let example = if text.parse::<u16>().is_ok() { format!("localhost:{text}") } else { format!("{text}:443") };
            return Err(Fault::new(format!("`{text}` is not a host and a port"))
                .help(format!("write both, such as \"{example}\"; `*` is any host or port")));
        };
        let not_a_port = |_| Fault::new(format!("`{port}` is not a port")).help("write a number up to 65535, or `*`");
        let port = if port == "*" { None } else { Some(port.parse().map_err(not_a_port)?) };
        let in_brackets = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let host = match (in_brackets.and_then(|address| address.parse().ok()), host.strip_prefix("*.")) {
            (Some(address), _) => Host::Address(IpAddr::V6(address)),
            _ if host.contains(':') => return Err(not_a_host(host)),
            (_, Some(domain)) => Host::Subdomains(name(domain).ok_or_else(|| not_a_host(host))?),
            (None, None) => self::host(host, Host::Name)?,
        };
        Ok(Self::Inet(host, port))
    }

    /// The rule that allows `opening` this address, and traffic both ways.
    pub fn into_rule(self, opening: Use, site: &Site) -> NetworkRule {
        let (host, port) = match self {
            Self::Inet(host, port) => (host, port),
            Self::Unix(path) => (Host::Socket(values::real_path(&path, site)), None),
        };
        NetworkRule { host, port, uses: vec![opening, Use::Send, Use::Receive] }
    }
}

/// Reads `*`, an address, or a name, which `named` gives its meaning.
pub fn host(text: &str, named: fn(String) -> Host) -> Result<Host, Fault> {
    if text == "*" {
        return Ok(Host::Any);
    }
    text.parse().map(Host::Address).ok().or_else(|| name(text).map(named)).ok_or_else(|| not_a_host(text))
}

fn name(text: &str) -> Option<String> {
    let name = canonical_name(text);
    // Containers' names have underscores, though DNS forbids them.
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    // The resolver would take `010.0.0.1` and `127.1` for addresses that few readers expect.
    let ends_in_number = name.rsplit('.').next()?.bytes().all(|byte| byte.is_ascii_digit());
    (name.len() <= 253 && name.split('.').all(is_label) && !ends_in_number).then_some(name)
}

fn not_a_host(text: &str) -> Fault {
    Fault::new(format!("`{text}` is not a host")).help("write an ASCII name, a whole IP address or `*`")
}
