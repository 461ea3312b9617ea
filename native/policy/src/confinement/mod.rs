//! Turns a sandbox's rules into what the kernel can hold a child process to.
//!
//! The kernel knows files that exist, whole folders and TCP ports. It has no patterns, no hosts and no `deny`. Where a
//! rule cannot be said in those terms, the plan is tighter if it can be, and notes the difference.

mod differences;
mod files;
mod sockets;
mod system;

use std::path::{Path, PathBuf};

pub use self::differences::Difference;
pub use self::sockets::Sockets;
pub(crate) use self::system::SystemPart;
use crate::Policy;
use crate::message::{Kind, UNKNOWN};
use crate::paths::covers;
use crate::rules::commands::Command;

/// The value of `commands.confine`. A greater one asks for more.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confine {
    /// A child has the JVM's rights.
    Off,
    /// It is held to the rules as far as the kernel can.
    BestEffort,
    /// It is held to the rules, or the policy is refused.
    #[default]
    On,
}

/// What one sandbox lets a child do, as the files are at this moment.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Plan {
    /// None if files are not guarded.
    pub files: Option<Vec<PathRule>>,
    /// None if the network is not guarded.
    pub sockets: Option<Sockets>,
    /// Where this is not what the rules say.
    pub differences: Vec<Difference>,
}

/// Access to a file, or to a folder and all that is or will be in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PathRule {
    /// A real path.
    pub path: PathBuf,
    /// Whether it is a folder.
    pub is_folder: bool,
    /// What may be done.
    pub access: Access,
}

/// What a [`PathRule`] allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Access {
    /// List folders.
    List,
    /// Read and run files, and list folders.
    Read,
    /// Write to a device, and leave its attributes alone.
    Feed,
    /// Create, change, rename and delete.
    Write,
}

impl Access {
    fn includes(self, other: Self) -> bool {
        self == other || matches!((self, other), (Self::Read, Self::List) | (Self::Write, Self::Feed))
    }
}

/// The rules would have to be spelled out for more files than a child's start can wait for.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("what is out of reach in {} cannot be told from the rest in {} steps", .0.display(), files::MOST_ENTRIES)]
pub struct TooManyFiles(pub PathBuf);

impl Plan {
    /// Whether the child has `access` at this real path.
    pub fn permits(&self, access: Access, real: &Path) -> bool {
        let gives = |rule: &PathRule| rule.access.includes(access) && covers(&rule.path, real);
        self.files.as_ref().is_none_or(|rules| rules.iter().any(gives))
    }

    /// Gives the child a folder that was made for it.
    pub fn add_own_folder(&mut self, real: &Path) {
        let rule = |access| PathRule { path: real.to_owned(), is_folder: true, access };
        self.files.iter_mut().for_each(|rules| rules.extend([Access::Read, Access::Write].map(rule)));
    }
}

impl Policy {
    /// Whether the children of this sandbox are confined.
    pub fn confine(&self) -> Confine {
        self.commands.rules().map_or(Confine::Off, |commands| commands.confine)
    }

    /// The most that any sandbox or library of this file asks of the kernel. One that allows no command asks nothing.
    pub fn strictest_confine(&self) -> Confine {
        let libraries = self.libraries.iter().map(|library| &library.rules);
        let has_commands = |policy: &&Self| {
            policy.commands.rules().is_some_and(|rules| !rules.allow.is_empty()) || !policy.for_runs.commands.is_empty()
        };
        self.sandboxes().chain(libraries).filter(has_commands).map(Self::confine).max().unwrap_or(Confine::Off)
    }

    /// The real paths of the files that a child may read because a rule for its command names them.
    pub fn files_named_for(&self, command: &Command) -> Vec<PathBuf> {
        self.commands.rules().map(|rules| rules.named_files(command, self)).unwrap_or_default()
    }

    /// The plan for `command`, or for any. See [`Self::decide_for`] for `own`.
    pub fn plan(&self, own: Option<&Path>, command: Option<&Command>) -> Result<Plan, TooManyFiles> {
        let mut differences = Vec::new();
        let named = command.map(|command| self.files_named_for(command)).unwrap_or_default();
        let files = self.files.rules().map(|rules| files::translate(self, rules, own, named, &mut differences));
        let sockets = self.network.rules().map(|rules| Sockets::of(rules, &mut differences));
        Ok(Plan { files: files.transpose()?, sockets, differences })
    }
}

/// What a child was kept from, in a few words. One that gets no socket never says where it wanted to go.
pub fn deed(kind: Kind, action: &str, target: &str) -> String {
    match (kind, action, target) {
        (Kind::Network, "send", UNKNOWN) => "use datagrams, as looking up a name does".to_owned(),
        (Kind::Network, _, UNKNOWN) => "use the network".to_owned(),
        _ => format!("{action} {target}"),
    }
}
