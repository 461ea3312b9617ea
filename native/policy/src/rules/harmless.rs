//! Calls that are denied without failing a test.

use std::path::PathBuf;

use crate::look_up::LookUp;
use crate::paths::covers;
use crate::rules::commands::Commands;
use crate::rules::network::{Network, NetworkAccess};
use crate::{Policy, Request};

/// The `harmless` section.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Harmless {
    /// The commands that these would allow.
    pub commands: Commands,
    /// Real paths, with all that is in them.
    pub files: Vec<PathBuf>,
    /// The connections that these would allow.
    pub network: Network,
}

impl Policy {
    /// Whether a denial of `request` is to look like an ordinary failure, and fail no test.
    pub fn is_harmless(&self, request: &Request, look_up: LookUp) -> bool {
        let Harmless { commands, files, network } = &self.harmless;
        match request {
            Request::Command(command) => commands.decide(command, self).is_allowed(),
            Request::File(access) if !files.is_empty() => {
                access.real_path().is_some_and(|real| files.iter().any(|file| covers(file, &real)))
            }
            Request::Network(access @ (NetworkAccess::Endpoint(..) | NetworkAccess::LookUp(_))) => {
                network.decide(access, look_up).is_allowed()
            }
            _ => false,
        }
    }
}
