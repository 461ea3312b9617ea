//! This project's own format. The comments on the types are the JSON Schema's descriptions.

mod apis;
mod command_rules;
#[cfg(test)]
mod schema;
mod switch;

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use self::apis::ApisSection;
use self::command_rules::CommandRules;
use self::switch::{Switch, Switched};
use super::endpoint::Address;
use super::error::Fault;
use super::values::{PathText, Pattern, Version, checked, patterns, real_paths};
use crate::rules::commands::{Commands, Environment};
use crate::rules::files::{DenyRule, Files, Grant, Right};
use crate::rules::harmless::Harmless;
use crate::rules::network::{Network, Use};
use crate::rules::supervision::Supervision;
use crate::rules::threads::{Limit, Threads};
use crate::{Policy, Site, Size};

/// What supervised code may do. What is left out is denied.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "ares policy"))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Document {
    /// The format's version.
    #[serde(rename = "version")]
    _version: Option<Version>,
    /// Whom the policy applies to. Without locations or packages, that is the build's main output.
    supervise: SuperviseSection,
    /// Running commands, and signalling processes.
    commands: Switched<CommandsSection>,
    /// Reading and changing files.
    files: Switched<FilesSection>,
    /// Sockets and name look-ups.
    network: Switched<NetworkSection>,
    /// Starting threads.
    threads: Switched<ThreadsSection>,
    /// Ending the JVM.
    exit: Option<Switch>,
    /// JNI libraries, the foreign-function API, Unsafe and attaching agents.
    native_code: Option<Switch>,
    /// Opening non-public members of classes that are not supervised.
    reflection: Option<Switch>,
    /// Packages, classes and members that supervised code may not use itself. All else is free.
    apis: ApisSection,
    /// Calls that are denied as an ordinary failure, and fail no test.
    harmless: HarmlessSection,
    /// The time limit of each test, such as 10s or 500ms. The JUnit extension enforces it.
    timeout: Option<Timeout>,
    /// How much of each test's stdout and stderr is kept, such as 64KB, or unlimited. The JUnit extension keeps 1MB if left out.
    output: Option<Amount>,
    /// How much memory a test's supervised code may keep alive, such as 256MB, or unlimited. The JUnit extension enforces it.
    memory: Option<Amount>,
    /// Whether a test fails if an exception ends a thread that supervised code started. Ignored if left out.
    uncaught_exceptions: Option<Uncaught>,
}

#[derive(PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Uncaught {
    Fail,
    Ignore,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct SuperviseSection {
    /// Folders (with the jars in them) and jars whose classes are supervised.
    locations: Vec<PathText>,
    /// Packages whose classes are supervised, with their subpackages.
    packages: Vec<Pattern>,
    /// Classes there that are not supervised. They do not excuse a supervised caller.
    except: Vec<Pattern>,
    /// Trusted classes that act on their own authority when supervised code calls them.
    privileged: Vec<Pattern>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct CommandsSection {
    /// Each rule is a program and exactly its arguments. "*" is any one argument, and "**" any further ones.
    allow: CommandRules,
    /// If there are any, the program must resolve to one of these files, or to a file in one of these folders.
    executables: Vec<PathText>,
    /// The variables that a child may get added or changed.
    environment: Vec<Variable>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct FilesSection {
    /// Files and folders that may be read and listed.
    read: Vec<PathText>,
    /// Files and folders that may be read, created, overwritten and deleted.
    write: Vec<PathText>,
    /// Files and folders that are out of reach, whatever read and write say.
    deny: Vec<PathText>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct NetworkSection {
    /// Where to connect or send: "HOST:PORT" or "unix:PATH". "*" is any host or port, "*.example.org" any subdomain.
    connect: Vec<Endpoint>,
    /// Where to listen: "HOST:PORT" or "unix:PATH". "*" is any host or port.
    listen: Vec<Endpoint>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct ThreadsSection {
    /// How many threads may be alive at once, virtual ones included. If left out: any number with allow, else none.
    max: Option<u32>,
    /// If there are any, only these classes may start threads.
    allow: Vec<Pattern>,
    /// These classes may not start threads.
    deny: Vec<Pattern>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct HarmlessSection {
    /// Commands, written as under commands.allow.
    commands: CommandRules,
    /// Files and folders.
    files: Vec<PathText>,
    /// Where to connect, written as under network.connect.
    network: Vec<Endpoint>,
}

checked!(Endpoint(Address), Address::parse);
checked!(Variable(String), variable);
checked!(Timeout(Duration), timeout);
checked!(Amount(Size), amount);

fn variable(text: &str) -> Result<String, Fault> {
    if text.is_empty() || text.contains(['=', '*', ',', ' ']) {
        return Err(Fault::new(format!("`{text}` is not the name of a variable"))
            .help("list each name by itself, such as `[LANG, TZ]`"));
    }
    Ok(text.to_owned())
}

fn timeout(text: &str) -> Result<Duration, Fault> {
    match humantime::parse_duration(text) {
        Ok(duration) if duration >= Duration::from_millis(1) => Ok(duration),
        Ok(_) => Err(Fault::new("the time limit is less than a millisecond").help("leave `timeout` out for no limit")),
        Err(_) => {
            Err(Fault::new(format!("`{text}` is not a time"))
                .help("write a number and a unit, such as `10s` or `500ms`"))
        }
    }
}

fn amount(text: &str) -> Result<Size, Fault> {
    let mistake = |what: &str| {
        Fault::new(format!("`{text}` {what}"))
            .help("write a number and a unit, such as `64KB` or `256MB`, or `unlimited`")
    };
    let number = text.trim_end_matches(|c: char| c.is_alphabetic() || c.is_whitespace());
    match parse_size::Config::new().with_binary().parse_size(text.trim()) {
        _ if text.trim().eq_ignore_ascii_case("unlimited") => Ok(Size::UNLIMITED),
        Err(_) => Err(mistake("is not a size")),
        Ok(_) if number == text.trim_end() => Err(mistake("has no unit")),
        // `1.024 MB` is a thousand megabytes to a German reader.
        Ok(_) if number.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) => {
            Err(mistake("can be read in two ways"))
        }
        Ok(..1024) => Err(mistake("is less than 1KB")),
        Ok(bytes) => Ok(Size(bytes)),
    }
}

impl Document {
    pub(super) fn into_policy(self, site: Arc<Site>) -> Policy {
        let permission = |switch: Option<Switch>| switch.map(Into::into).unwrap_or_default();
        Policy {
            commands: self.commands.map(|section| section.into_rules(&site)),
            files: self.files.map(|section| section.into_rules(&site)),
            network: self.network.map(|section| section.into_rules(&site)),
            threads: self.threads.map(ThreadsSection::into_rules),
            exit: permission(self.exit),
            native_code: permission(self.native_code),
            reflection: permission(self.reflection),
            apis: self.apis.into_rules(),
            harmless: self.harmless.into_rules(&site),
            timeout: self.timeout.map(|timeout| timeout.0),
            output: self.output.map(|amount| amount.0),
            memory: self.memory.map(|amount| amount.0),
            fails_on_uncaught: self.uncaught_exceptions.map(|it| it == Uncaught::Fail),
            ..Policy::denying(Arc::clone(&site), self.supervise.into_rules(&site))
        }
    }
}

impl SuperviseSection {
    fn into_rules(self, site: &Site) -> Supervision {
        let names_nobody = self.locations.is_empty() && self.packages.is_empty();
        Supervision {
            locations: if names_nobody { Supervision::main_output(site) } else { real_paths(&self.locations, site) },
            packages: patterns(self.packages),
            except: patterns(self.except),
            privileged: patterns(self.privileged),
            ..Supervision::default()
        }
    }
}

impl CommandsSection {
    fn into_rules(self, site: &Site) -> Commands {
        Commands {
            allow: self.allow.into_rules(site),
            executables: real_paths(&self.executables, site),
            environment: Environment::Only(self.environment.into_iter().map(|name| name.0).collect()),
        }
    }
}

impl FilesSection {
    fn into_rules(self, site: &Site) -> Files {
        let grants = |paths: &[PathText], rights: &'static [Right]| {
            real_paths(paths, site).into_iter().map(move |path| Grant { path, rights: rights.to_vec() })
        };
        Files {
            grants: grants(&self.read, &[Right::Read]).chain(grants(&self.write, &Right::ALL)).collect(),
            deny: real_paths(&self.deny, site).into_iter().map(DenyRule).collect(),
        }
    }
}

impl NetworkSection {
    fn into_rules(self, site: &Site) -> Network {
        let rules =
            |endpoints: Vec<Endpoint>, opening| endpoints.into_iter().map(move |it| it.0.into_rule(opening, site));
        Network { rules: rules(self.connect, Use::Connect).chain(rules(self.listen, Use::Listen)).collect() }
    }
}

impl HarmlessSection {
    fn into_rules(self, site: &Site) -> Harmless {
        Harmless {
            commands: CommandsSection { allow: self.commands, ..CommandsSection::default() }.into_rules(site),
            files: real_paths(&self.files, site),
            network: NetworkSection { connect: self.network, ..NetworkSection::default() }.into_rules(site),
        }
    }
}

impl ThreadsSection {
    fn into_rules(self) -> Threads {
        let limit = match self.max {
            None if !self.allow.is_empty() => Limit::None,
            max => Limit::Alive(max.unwrap_or(0)),
        };
        Threads { limit, allow: patterns(self.allow), deny: patterns(self.deny) }
    }
}
