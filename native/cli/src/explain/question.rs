//! What can be asked, and the requests that a JVM would make for it.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use anyhow::{Context, Result};
use ares_policy::rules::apis::{ApiUse, CONSTRUCTOR};
use ares_policy::rules::commands::{Command, Launch};
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::rules::jvm_settings::Setting;
use ares_policy::rules::network::{Endpoint, NetworkAccess, Use, canonical_name};
use ares_policy::rules::threads::{LAMBDA, Tally, ThreadStart};
use ares_policy::{Request, Site};
use clap::{Subcommand, ValueEnum};

/// Stands for the address that a name resolves to, so that no name server is asked. It is reserved for examples.
const SOME_ADDRESS: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 0);

#[derive(Subcommand)]
pub enum Question {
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
    /// Make a temporary file, or use a test's temporary folder
    TemporaryFile,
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
    /// See an environment variable
    Variable {
        /// Such as HOME
        name: String,
    },
    /// See a system property that the JVM was given
    ReadProperty {
        /// Such as grader.token
        name: String,
    },
    /// End the JVM
    Exit,
    /// Load a native library, or use Unsafe or the foreign-function API
    NativeCode,
    /// Open a non-public member of a trusted class
    Reflection,
    /// Set or clear a system property
    Property {
        /// Such as user.timezone
        name: String,
    },
    /// Change anything else that the whole JVM shares, such as its locale or standard streams
    JvmSettings,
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
pub enum FileAction {
    #[value(alias = "list")]
    Read,
    #[value(alias = "overwrite")]
    Write,
    Create,
    Delete,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum NetworkAction {
    Connect,
    Listen,
    Send,
    Receive,
    Resolve,
}

impl Question {
    /// The look-up that a JVM would make first, if any, and the request itself.
    pub fn into_requests(self, site: &Site) -> Result<(Option<Request>, Request)> {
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
            Self::TemporaryFile => {
                let name = site.project_root.join(&site.temp_dir).join("RANDOM.tmp");
                Request::File(FileAccess::new(Operation::CreateTemporary, name))
            }
            Self::Thread { starter, task, alive } => {
                let tally = Tally { alive, started: alive.into(), spent: Vec::new() };
                Request::Thread(ThreadStart { starter, task: vec![task], tally, ..ThreadStart::default() })
            }
            Self::Api { class, member } => {
                Request::Api(ApiUse { class: class.replace('$', "."), member: Some(member), ..ApiUse::default() })
            }
            Self::Property { name } => Request::Setting(Setting::Property(name)),
            Self::JvmSettings => Request::Setting(Setting::Other(String::new())),
            Self::ReadProperty { name } => Request::Property(name),
            Self::Variable { name } => Request::Variable(name),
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
