//! Hosts and ports.

use std::net::{IpAddr, Ipv6Addr};
use std::ops::RangeInclusive;

use ipnet::{IpNet, Ipv4Net};

use super::error::Fault;
use super::values;
use crate::Site;
use crate::rules::network::{ANY_PORT, Host, NetworkRule, Use, canonical_name};

/// What a native rule names.
#[derive(Debug)]
pub enum Address {
    Inet(Host, RangeInclusive<u16>),
    /// A path that may still hold placeholders.
    Unix(String),
}

impl Address {
    /// Reads `HOST:PORT` or `unix:PATH`.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        if let Some(path) = text.strip_prefix("unix:") {
            return values::plain_path(path).map(Self::Unix);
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
        let ports = ports(port)?;
        if host.contains('/') {
            return Ok(Self::Inet(range(host)?, ports));
        }
        let in_brackets = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let host = match (in_brackets.and_then(|address| address.parse().ok()), host.strip_prefix("*.")) {
            (Some(address), _) => Host::Address(IpAddr::V6(address)),
            _ if host.contains(':') => return Err(not_a_host(host)),
            (_, Some(domain)) => Host::Subdomains(name(domain).ok_or_else(|| not_a_host(host))?),
            (None, None) => self::host(host, Host::Name)?,
        };
        Ok(Self::Inet(host, ports))
    }

    /// The rule that allows `opening` this address, and traffic both ways. With no opening it is one to deny.
    pub fn into_rule(self, opening: Option<Use>, site: &Site) -> NetworkRule {
        let (host, ports) = match self {
            Self::Inet(host, ports) => (host, ports),
            Self::Unix(path) => (Host::Socket(values::real_path(&path, site)), ANY_PORT),
        };
        NetworkRule { host, ports, uses: opening.map_or(Vec::new(), |opening| vec![opening, Use::Send, Use::Receive]) }
    }
}

fn ports(text: &str) -> Result<RangeInclusive<u16>, Fault> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.parse(), last.parse()) {
        _ if text == "*" => Ok(ANY_PORT),
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(first), Ok(last)) => {
            Err(Fault::new(format!("the ports `{text}` run backwards")).help(format!("write `{last}-{first}`")))
        }
        _ => Err(Fault::new(format!("`{text}` is not a port"))
            .help("write a number up to 65535, a range such as `9092-9094`, or `*`")),
    }
}

/// Reads `10.0.0.0/8`, `[fd00::/8]` or `[fd00::]/8`.
fn range(text: &str) -> Result<Host, Fault> {
    let bare = text.replace(['[', ']'], "");
    let is_plain = |range: &IpNet| range.addr().is_ipv6() == text.starts_with('[');
    let is_strict = bare.split('/').next().is_some_and(|address| address.parse::<IpAddr>().is_ok());
    let range = bare.parse().ok().filter(|range| is_plain(range) && is_strict).ok_or_else(|| {
        Fault::new(format!("`{text}` is not a range of addresses")).help("write it as `10.0.0.0/8` or `[fd00::/8]`")
    })?;
    if range != range.trunc() {
        return Err(Fault::new(format!("`{text}` could be one address, or the range around it")).help(format!(
            "write `{}` or `{}`",
            range.addr(),
            range.trunc()
        )));
    }
    // An IPv4 address is judged as one, however it is spelled.
    Ok(Host::Range(match (range.addr().to_canonical(), range.prefix_len().checked_sub(96)) {
        (IpAddr::V4(address), Some(length)) => Ipv4Net::new(address, length).map_or(range, IpNet::V4),
        _ => range,
    }))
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
