//! Finding the addresses of a rule's host name. The caller of [`crate::Policy::decide`] says how.

use std::net::{IpAddr, ToSocketAddrs};

/// Gives the addresses of a host name.
pub type LookUp = fn(&str) -> Vec<IpAddr>;

/// Asks the system's resolver.
pub fn by_system(name: &str) -> Vec<IpAddr> {
    (name, 0).to_socket_addrs().into_iter().flatten().map(|found| found.ip()).collect()
}

/// Knows no name.
pub fn never(_: &str) -> Vec<IpAddr> {
    Vec::new()
}
