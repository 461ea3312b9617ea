//! `ares explain`: the verdict on one request, from the agent's own decision function.

use std::io::Write;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use anyhow::{Context, Result};
use ares_policy::message::{Language, printable};
use ares_policy::rules::apis::{ApiUse, CONSTRUCTOR};
use ares_policy::rules::commands::{Command, Launch};
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::rules::network::{Endpoint, NetworkAccess, Use, canonical_name};
use ares_policy::rules::threads::{LAMBDA, Tally, ThreadStart};
use ares_policy::{Request, Site, Verdict, look_up};
use clap::{Subcommand, ValueEnum};

use crate::{NO, surroundings};

/// Stands for the address that a name resolves to, so that no name server is asked. It is reserved for examples.
const SOME_ADDRESS: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 0);

/// Say whether a policy lets supervised code do something, and which rule decides
#[derive(clap::Args)]
#[command(
    subcommand_value_name = "REQUEST",
    subcommand_help_heading = "Requests",
    after_help = "\
Examples:
  ares explain policy.yaml command git log
  ares explain policy.yaml command --directory out --env LANG bash tool.sh
  ares explain policy.yaml file write out/result.txt
  ares explain policy.yaml network connect localhost:8080

Exit status: 0 if it is allowed, 1 if it is denied, 2 if the policy or the request cannot be read."
)]
pub struct Explain {
    /// The policy, in any of the three formats
    policy: PathBuf,
    /// The JVM's working directory
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    project: PathBuf,
    #[command(subcommand)]
    question: Question,
}

#[derive(Subcommand)]
enum Question {
    /// Run a command
    Command {
        /// The child's working directory
        #[arg(long, value_name = "FOLDER")]
        directory: Option<PathBuf>,
        /// A variable that the child gets added or changed
        #[arg(long = "env", value_name = "NAME")]
        environment: Vec<String>,
        /// The program and its arguments
        #[arg(required = true, trailing_var_arg = true)]
        words: Vec<String>,
    },
    /// Read or change a file
    #[command(allow_missing_positional = true)]
    File {
        #[arg(value_enum, default_value = "read")]
        action: FileAction,
        /// Absolute, or relative to the project
        path: PathBuf,
    },
    /// Use the network
    #[command(allow_missing_positional = true)]
    Network {
        #[arg(value_enum, default_value = "connect")]
        action: NetworkAction,
        /// HOST:PORT or unix:PATH; just a name to resolve
        target: String,
    },
    /// Start a thread
    Thread {
        /// The class that starts it
        starter: String,
        /// The class of its task
        #[arg(long, value_name = "CLASS", default_value = LAMBDA)]
        task: String,
        /// How many such threads are alive already
        #[arg(long, value_name = "N", default_value_t = 0)]
        alive: u32,
    },
    /// End the JVM
    Exit,
    /// Load a native library, or use Unsafe or the foreign-function API
    NativeCode,
    /// Open a non-public member of a trusted class
    Reflection,
    /// Use a member of a class. Entries for its supertypes are not taken into account
    Api {
        /// The class, in full
        class: String,
        /// The method or field; `new` for a constructor
        #[arg(default_value = CONSTRUCTOR)]
        member: String,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum FileAction {
    #[value(alias = "list")]
    Read,
    #[value(alias = "overwrite")]
    Write,
    Create,
    Delete,
}

#[derive(Clone, Copy, ValueEnum)]
enum NetworkAction {
    Connect,
    Listen,
    Send,
    Receive,
    Resolve,
}

impl Explain {
    pub fn perform(self, out: &mut impl Write) -> Result<u8> {
        let policy = surroundings::policy(&self.policy, &self.project)?;
        let (step, request) = self.question.into_requests(&policy.site)?;
        let verdict = policy.decide(&request, look_up::by_system);
        let failed_step = step
            .map(|step| policy.decide(&step, look_up::by_system))
            .filter(|it| verdict.is_allowed() && !it.is_allowed());
        let line = match failed_step.unwrap_or(verdict) {
            Verdict::Allow(ground) => format!("allowed: {ground}"),
            Verdict::Deny(_, Some(ground)) => format!("denied: {ground}"),
            Verdict::Deny(reason, None) => reason.in_language(Language::English).replacen("Reason", "denied", 1),
        };
        writeln!(out, "{}", printable(&line))?;
        let subject = match &request {
            Request::File(access) => access.real_path().map(|real| ("file", real)),
            Request::Command(command) => command.executable(&policy.site.project_root).map(|real| ("program", real)),
            _ => None,
        };
        if let Some((noun, real)) = subject {
            writeln!(out, "the {noun} is {}", printable(&real.to_string_lossy()))?;
        }
        if matches!(&request, Request::Command(Command { words, .. }) if matches!(&words[..], [word] if word.contains(' ')))
            && !verdict.is_allowed()
        {
            writeln!(out, "all of it was taken for the program's name; leave the quotes out")?;
        }
        Ok(if failed_step.unwrap_or(verdict).is_allowed() { 0 } else { NO })
    }
}

impl Question {
    /// The look-up that a JVM would make first, if any, and the request itself.
    fn into_requests(self, site: &Site) -> Result<(Option<Request>, Request)> {
        let request = match self {
            Self::Network { action, target } => return action.into_requests(&target, site),
            Self::Command { directory, environment, words } => {
                Request::Command(Command { words, launch: Some(Launch { directory, environment }) })
            }
            Self::File { action, path } => {
                let operation = match action {
                    FileAction::Read => Operation::Read,
                    FileAction::Write => Operation::Write,
                    FileAction::Create => Operation::Create,
                    FileAction::Delete => Operation::Delete,
                };
                Request::File(FileAccess::new(operation, site.project_root.join(path)))
            }
            Self::Thread { starter, task, alive } => {
                let tally = Tally { alive, started: alive.into(), spent: Vec::new() };
                Request::Thread(ThreadStart { starter, task: vec![task], tally, ..ThreadStart::default() })
            }
            Self::Api { class, member } => {
                Request::Api(ApiUse { class: class.replace('$', "."), member: Some(member), ..ApiUse::default() })
            }
            Self::Exit => Request::Exit(Some(0)),
            Self::NativeCode => Request::NativeCode(String::new()),
            Self::Reflection => Request::Reflection(String::new()),
        };
        Ok((None, request))
    }
}

impl NetworkAction {
    fn into_requests(self, target: &str, site: &Site) -> Result<(Option<Request>, Request)> {
        let look_up = |name: &str| Request::Network(NetworkAccess::LookUp(name.to_owned()));
        let wanted = match self {
            Self::Connect => Use::Connect,
            Self::Listen => Use::Listen,
            Self::Send => Use::Send,
            Self::Receive => Use::Receive,
            Self::Resolve => return Ok((None, look_up(target))),
        };
        let (first, endpoint) = if let Some(path) = target.strip_prefix("unix:") {
            (None, Endpoint::Unix(site.real_path(path)))
        } else if let Ok(address) = target.parse() {
            (None, Endpoint::Inet { address, names: Vec::new() })
        } else {
            let parts =
                target.split_once(':').and_then(|(name, port)| Some((canonical_name(name), port.parse().ok()?)));
            let (name, port) =
                parts.with_context(|| format!("`{target}` is not HOST:PORT, [IPV6]:PORT or unix:PATH"))?;
            let ip = IpAddr::V4(if name == "localhost" { Ipv4Addr::LOCALHOST } else { SOME_ADDRESS });
            (Some(look_up(&name)), Endpoint::Inet { address: SocketAddr::new(ip, port), names: vec![name] })
        };
        Ok((first, Request::Network(NetworkAccess::Endpoint(wanted, endpoint))))
    }
}
