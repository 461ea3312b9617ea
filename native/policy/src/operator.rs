//! What the `ares` command and the agent in a running JVM say to each other: one line of JSON for each message.

use serde::{Deserialize, Serialize};

/// What an operator wants.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Command {
    /// The figures of each sandbox.
    Status,
    /// That the policy file is read again.
    Reload,
    /// That the sandbox of this name is stopped.
    Stop(String),
}

/// What the agent answers.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reply {
    /// The JVM is alive, and another reply will follow.
    Working,
    /// For [`Command::Status`].
    Status(Status),
    /// The command has been carried out.
    Done,
    /// The policy file has this mistake, and the old rules stay.
    BadPolicy(String),
    /// Why the command was not carried out.
    Failed(String),
}

/// A running JVM, as an operator sees it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    /// Those that can have code.
    pub sandboxes: Vec<SandboxStatus>,
    /// The folders and jars whose classes are in the sandbox `unknown`.
    pub unknown_code: Vec<String>,
}

/// One sandbox's figures.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SandboxStatus {
    /// As `ares stop` takes it.
    pub name: String,
    /// Those that are loaded.
    pub classes: u64,
    /// Those that it has started, and that are alive.
    pub threads: u64,
    /// Anybody's threads that were in its code at two looks, a fifth of a second apart.
    pub busy_threads: u64,
    /// How much of one processor those used meanwhile.
    pub cpu_percent: u64,
    /// Where the one is that used most.
    pub busiest_line: Option<String>,
    /// Those that it has started, and that are alive.
    pub processes: u64,
    /// The host's calls that are going on.
    pub runs: u64,
    /// In bytes, at the last collection. None if no sandbox has the key `memory`.
    pub live_memory: Option<u64>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    /// Whether its code may not run, since it has stayed over that limit.
    pub barred: bool,
    /// Since the JVM started. Breaches of a budget count too.
    pub denials: u64,
}
