//! The sections that say what a sandbox or a library may do.

use std::sync::Arc;

use serde::Deserialize;

use super::apis::ApisSection;
use super::command_rules::CommandRules;
use super::confine::ConfineValue;
use super::environment::NamesSection;
use super::jvm_settings::JvmSettingsValue;
use super::switch::{Switch, Switched, present};
use crate::read::endpoint::Address;
use crate::read::error::Fault;
use crate::read::for_runs::{self, ForRuns};
use crate::read::values::{PathText, Pattern, PlaceText, RulePath, checked, patterns, place, real_paths};
use crate::rules::commands::{Commands, Environment};
use crate::rules::files::{DenyRule, Files, Grant, Right};
use crate::rules::harmless::Harmless;
use crate::rules::network::{Network, Use};
use crate::rules::supervision::Supervision;
use crate::rules::threads::{Limit, Threads};
use crate::{Policy, Site};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rules {
    /// Running commands, and signalling processes.
    commands: Switched<CommandsSection>,
    /// Reading and changing files.
    files: Switched<FilesSection>,
    /// Sockets and name look-ups.
    network: Switched<NetworkSection>,
    /// Starting threads.
    threads: Switched<ThreadsSection>,
    /// Which environment variables are seen. The others look unset. If left out, those are PATH, HOME, LANG,
    /// LC_*, TZ, TERM, USER, TMPDIR and JAVA_HOME.
    #[serde(deserialize_with = "present")]
    environment: Option<Switched<NamesSection>>,
    /// Which of the system properties that were given with -D are seen, besides the JDK's standard ones. The others look unset.
    properties: Switched<NamesSection>,
    /// Ending the JVM.
    exit: Option<Switch>,
    /// JNI libraries, the foreign-function API, Unsafe and attaching agents.
    native_code: Option<Switch>,
    /// Opening non-public members of classes that are not supervised.
    reflection: Option<Switch>,
    /// Changing what the whole JVM shares: allow, deny, or the system properties that may be set. Unless it is deny, a test
    /// needs no rule for what the JUnit extension puts back.
    jvm_settings: Option<JvmSettingsValue>,
    /// Packages, classes and members that supervised code may not use itself. All else is free.
    apis: ApisSection,
    /// Calls that are denied as an ordinary failure, and fail no test.
    harmless: HarmlessSection,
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
    /// Whether the kernel holds each child to the rules for files and the network. With best-effort, as far as it can.
    /// If left out, it is true.
    confine: ConfineValue,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct FilesSection {
    /// Files and folders that may be read and listed. `*` is any part of a name, and `**` any folders.
    read: Vec<RulePath>,
    /// Files and folders that may be read, created, overwritten and deleted.
    write: Vec<RulePath>,
    /// Files and folders that are out of reach, whatever read and write say.
    deny: Vec<RulePath>,
    /// Whether one's own temporary files and a test's temporary folder need no rule. If left out, it is allow at the top
    /// level and deny elsewhere.
    temporary: Option<Switch>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct NetworkSection {
    /// Where to connect or send: "HOST:PORT" or "unix:PATH". "*" is any host or port, "*.example.org" any subdomain.
    /// A host may be a range such as 10.0.0.0/8, and a port one such as 9092-9094.
    connect: Vec<Endpoint>,
    /// Where to listen: "HOST:PORT" or "unix:PATH". "*" is any host or port.
    listen: Vec<Endpoint>,
    /// What is out of reach, whatever connect and listen say.
    deny: Vec<Endpoint>,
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
    files: Vec<PlaceText>,
    /// Where to connect, written as under network.connect.
    network: Vec<Endpoint>,
}

checked!(Endpoint(Written), endpoint);
checked!(Variable(String), variable);

#[derive(Debug)]
pub(super) enum Written {
    Whole(Address),
    ForRuns(String),
}

fn endpoint(text: &str) -> Result<Written, Fault> {
    if for_runs::is_in(text) { Ok(Written::ForRuns(text.to_owned())) } else { Address::parse(text).map(Written::Whole) }
}

fn variable(text: &str) -> Result<String, Fault> {
    if text.is_empty() || text.contains(['=', '*', ',', ' ']) {
        return Err(Fault::new(format!("`{text}` is not the name of a variable"))
            .help("list each name by itself, such as `[LANG, TZ]`"));
    }
    Ok(text.to_owned())
}

impl Rules {
    /// `empty` makes the policy that these rules are added to.
    pub fn into_policy(
        self,
        site: &Arc<Site>,
        supervision: Supervision,
        empty: fn(Arc<Site>, Supervision) -> Policy,
    ) -> Policy {
        let permission = |switch: Option<Switch>| switch.map(Into::into).unwrap_or_default();
        let (empty, mut for_runs) = (empty(site.clone(), supervision), ForRuns::default());
        let has_temporary = empty.files.rules().is_some_and(|files| files.has_temporary);
        Policy {
            commands: self.commands.map(|section| section.into_rules(site, &mut for_runs)),
            files: self.files.map(|section| section.into_rules(site, has_temporary, &mut for_runs)),
            network: self.network.map(|section| section.into_rules(site, &mut for_runs)),
            threads: self.threads.map(ThreadsSection::into_rules),
            environment: (self.environment.map(|section| section.map(NamesSection::into_rules)))
                .unwrap_or_else(|| empty.environment.clone()),
            properties: self.properties.map(NamesSection::into_rules),
            exit: permission(self.exit),
            native_code: permission(self.native_code),
            reflection: permission(self.reflection),
            jvm_settings: self.jvm_settings.map_or_else(|| empty.jvm_settings.clone(), |value| value.0),
            apis: self.apis.into_rules(),
            harmless: self.harmless.into_rules(site),
            for_runs,
            ..empty
        }
    }
}

impl CommandsSection {
    fn into_rules(self, site: &Site, for_runs: &mut ForRuns) -> Commands {
        Commands {
            allow: self.allow.into_rules(site, for_runs),
            executables: real_paths(&self.executables, site),
            environment: Environment::Only(self.environment.into_iter().map(|name| name.0).collect()),
            confine: self.confine.into(),
        }
    }
}

impl FilesSection {
    fn into_rules(self, site: &Site, has_temporary: bool, for_runs: &mut ForRuns) -> Files {
        let has_temporary = self.temporary.map_or(has_temporary, |switch| matches!(switch, Switch::Allow));
        let mut files = Files { has_temporary, ..Files::default() };
        for (paths, rights) in [(self.read, &[Right::Read][..]), (self.write, &Right::ALL), (self.deny, &[])] {
            for RulePath(text) in paths {
                match rights.to_vec() {
                    rights if for_runs::is_in(&text) => for_runs.files.push((text, rights)),
                    rights if rights.is_empty() => files.deny.push(DenyRule(place(&text, site, &[]))),
                    rights => files.grants.push(Grant { place: place(&text, site, &[]), rights }),
                }
            }
        }
        files
    }
}

impl NetworkSection {
    fn into_rules(self, site: &Site, for_runs: &mut ForRuns) -> Network {
        let mut network = Network::default();
        for (endpoints, opening) in
            [(self.connect, Some(Use::Connect)), (self.listen, Some(Use::Listen)), (self.deny, None)]
        {
            let rules = if opening.is_some() { &mut network.rules } else { &mut network.deny };
            for Endpoint(written) in endpoints {
                match written {
                    Written::Whole(address) => rules.push(address.into_rule(opening, site)),
                    Written::ForRuns(text) => for_runs.network.push((text, opening)),
                }
            }
        }
        network
    }
}

impl HarmlessSection {
    /// A rule with a run's placeholder matches nothing here.
    fn into_rules(self, site: &Site) -> Harmless {
        let unused = &mut ForRuns::default();
        Harmless {
            commands: CommandsSection { allow: self.commands, ..CommandsSection::default() }.into_rules(site, unused),
            files: self.files.iter().map(|text| place(&text.0, site, &[])).collect(),
            network: NetworkSection { connect: self.network, ..NetworkSection::default() }.into_rules(site, unused),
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
