//! The TCP endpoints and Unix sockets that a child may use.

use std::path::PathBuf;

use super::Difference;
use crate::look_up;
use crate::paths::covers;
use crate::rules::network::{Host, Network, NetworkAccess, NetworkRule, Use};

/// What a child may do on the network. It has no other kind of socket.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sockets {
    network: Network,
    /// The Unix sockets that it may connect to, and folders of them.
    pub unix_connect: Vec<PathBuf>,
    /// The folders in which it may make Unix sockets.
    pub unix_listen: Vec<PathBuf>,
}

impl Sockets {
    pub(super) fn of(network: &Network, differences: &mut Vec<Difference>) -> Self {
        let mut sockets = Self { network: network.clone(), ..Self::default() };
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
        self.network.rules.iter().any(|rule| !matches!(rule.host, Host::Socket(_)) && !rule.uses.is_empty())
    }

    /// Whether it has any for a Unix socket.
    pub fn has_unix(&self) -> bool {
        !self.unix_connect.is_empty() || !self.unix_listen.is_empty()
    }

    /// Whether it may make `access` with a TCP socket.
    pub fn permits(&self, access: &NetworkAccess) -> bool {
        self.network.decide(access, look_up::by_system).is_allowed()
    }
}
