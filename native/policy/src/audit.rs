//! One line of the audit log. The agent writes these, and `ares report` and `ares learn` read them.

use serde::{Deserialize, Serialize};

use crate::message::Kind;
use crate::{Reason, Site};

/// The version of the format that is written.
pub const VERSION: u32 = 1;

/// Stands for the target and the offender once a JVM has logged too many different denials.
pub const FOLDED: &str = "<many>";

/// A denial, or a number of equal ones.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The format's version.
    pub version: u32,
    /// When, in RFC 3339 and UTC.
    pub time: String,
    /// The JVM's process id.
    pub process: u32,
    /// The Java thread's name.
    pub thread: String,
    /// What was denied, and to whom.
    #[serde(flatten)]
    pub denial: Denial,
    /// How many denials the line stands for. The lines of a log add up.
    pub count: u64,
    /// Only under `mode=audit`, whose log a policy is written from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folders: Option<Folders>,
}

/// The real paths that a policy's placeholders stand for in one JVM.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Folders {
    /// `${PROJECT_ROOT}`.
    pub project: String,
    /// `${java.home}`.
    pub java: String,
    /// `${user.home}`.
    pub home: String,
    /// `${java.io.tmpdir}`.
    pub temp: String,
}

impl Folders {
    /// Those of `site`.
    pub fn of(site: &Site) -> Self {
        let [project, java, home, temp] = [&site.project_root, &site.java_home, &site.user_home, &site.temp_dir]
            .map(|folder| site.real_path(folder).to_string_lossy().into_owned());
        Self { project, java, home, temp }
    }
}

/// The part of a record that repeats have in common.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Denial {
    /// What sort of thing was asked for.
    pub kind: Kind,
    /// The message's verb.
    pub action: String,
    /// The message's target.
    pub target: String,
    /// The supervised method, as `class.method`.
    pub offender: String,
    /// Its source file.
    pub file: Option<String>,
    /// Its line.
    pub line: Option<u32>,
    /// The JDK method that it called.
    pub via: String,
    /// The method that called the supervised code.
    pub test: Option<String>,
    /// Why the policy denies it.
    pub reason: Reason,
    /// False under `mode=audit`, where the call went ahead.
    pub enforced: bool,
    /// What a rule for it would need besides.
    #[serde(default, flatten)]
    pub details: Details,
}

/// The parts of a request that its target does not show.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    /// A command's program and arguments.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<String>,
    /// Whether that command was only put into a new `ProcessBuilder`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub draft: bool,
    /// Its working directory, if not the JVM's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directory: Option<String>,
    /// The variables that it gets added or changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub environment: Vec<String>,
    /// The real path of a file or Unix socket.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Whether the file is a temporary one that was made for this code, or lies in one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub temporary: bool,
    /// The names that resolved to an address.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    /// Whether a port was only taken as a client takes one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub client: bool,
    /// How many threads would be alive with this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threads: Option<u32>,
    /// The sandbox that may not, unless it is the default one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<String>,
    /// The package of the trusted library that started the thread, or was about to, or to load native code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub library: Option<String>,
    /// The program of the confined command that tried this, itself or through a descendant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub child: Option<String>,
}

impl Details {
    /// The details of `request`, with long texts cut as targets are.
    pub fn of(request: &crate::Request) -> Self {
        use crate::Request;
        use crate::message::shorten;
        use crate::rules::network::{Endpoint, NetworkAccess};

        /// A command keeps this many words and variables.
        const MAX_WORDS: usize = 256;
        let cut = |texts: &[String]| texts.iter().take(MAX_WORDS).map(|text| shorten(text).into_owned()).collect();
        let shown = |path: &std::path::Path| shorten(&path.to_string_lossy()).into_owned();
        let mut details = Self::default();
        match request {
            Request::Command(command) => {
                details.words = cut(&command.words);
                details.draft = command.launch.is_none();
                if let Some(launch) = &command.launch {
                    details.directory = launch.directory.as_deref().map(shown);
                    details.environment = cut(&launch.environment);
                }
            }
            Request::File(access) => details.path = access.real_path().as_deref().map(shown),
            Request::Network(NetworkAccess::Endpoint(_, Endpoint::Inet { names, .. })) => details.names = cut(names),
            Request::Network(NetworkAccess::Endpoint(_, Endpoint::Unix(path))) => details.path = Some(shown(path)),
            Request::Network(NetworkAccess::ClientPort(_)) => details.client = true,
            Request::Thread(start) => details.threads = Some(start.tally.alive.saturating_add(1)),
            _ => {}
        }
        details
    }
}
