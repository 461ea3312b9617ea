//! The one model behind all three formats, and the decision.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Place;
use crate::look_up::LookUp;
use crate::read::ForRuns;
use crate::rules::apis::{ApiUse, Apis};
use crate::rules::commands::{Command, Commands};
use crate::rules::environment::{self, VisibleNames};
use crate::rules::files::{FileAccess, FileJudge, Files};
use crate::rules::harmless::Harmless;
use crate::rules::jvm_settings::{JvmSettings, Setting};
use crate::rules::network::{Network, NetworkAccess};
use crate::rules::supervision::Supervision;
use crate::rules::threads::{ThreadStart, Threads};
use crate::{DEFAULT_SANDBOX, Ground, Library, Site, Size, TimeLimit, Verdict};

/// A sandbox: who is supervised, and what they may do. That of a file's top level holds the others.
#[derive(Debug, Clone)]
pub struct Policy {
    /// The sandbox's name.
    pub name: String,
    /// The sandboxes under `sandboxes`, in their order.
    pub named: Vec<Policy>,
    /// What trusted code may do for itself.
    pub libraries: Vec<Library>,
    /// The places of the host's own code, beyond what the JVM was started with.
    pub trusted: Vec<Place>,
    /// The rules that hold once a run has given their placeholders values.
    pub for_runs: ForRuns,
    /// The format that the policy was written in.
    pub format: Format,
    /// The file that it was read from, as that was named.
    pub file: Option<PathBuf>,
    /// False if Ares settings turn the agent off.
    pub enabled: bool,
    /// Where the policy applies.
    pub site: Arc<Site>,
    /// Whom it applies to.
    pub supervision: Supervision,
    /// Running commands, and signalling processes.
    pub commands: Section<Commands>,
    /// Reading and changing files.
    pub files: Section<Files>,
    /// Sockets and name look-ups.
    pub network: Section<Network>,
    /// Starting threads.
    pub threads: Section<Threads>,
    /// Seeing environment variables.
    pub environment: Section<VisibleNames>,
    /// Seeing the system properties that the JVM was given.
    pub properties: Section<VisibleNames>,
    /// Ending the JVM.
    pub exit: Permission,
    /// JNI libraries, the foreign-function API, `Unsafe` and agents.
    pub native_code: Permission,
    /// Opening non-public members of classes that are not supervised.
    pub reflection: Permission,
    /// Changing what the whole JVM shares.
    pub jvm_settings: Section<JvmSettings>,
    /// The classes and members that supervised code may not use itself.
    pub apis: Apis,
    /// What is denied without failing a test.
    pub harmless: Harmless,
    /// The processor time that each test or run may use.
    pub cpu: Option<TimeLimit>,
    /// The time limit of each test or run. None if the policy is silent, and then [`Self::time_limit`] says what holds.
    pub timeout: Option<TimeLimit>,
    /// How much of what each test writes to stdout and stderr is kept.
    pub output: Option<Size>,
    /// How much memory its code may keep alive: in each test or, where there are no tests, in all.
    pub memory: Option<Size>,
    /// Whether a test fails if an exception ends a thread that supervised code started. None if the policy is silent.
    pub fails_on_uncaught: Option<bool>,
    /// What the file asks for and the agent does not do, in plain words.
    pub unenforced: Vec<String>,
}

/// The ways to write a policy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// This project's own.
    Native,
    /// Ares's six command settings.
    AresSettings,
    /// Ares 2's `SecurityPolicy.yaml`.
    Ares2,
}

/// A part of a policy that has rules.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Section<T> {
    /// Everything is allowed.
    Unguarded,
    /// What these rules do not allow is denied.
    Guarded(T),
}

impl<T> Section<T> {
    /// The rules, if the section is guarded.
    pub fn rules(&self) -> Option<&T> {
        match self {
            Self::Unguarded => None,
            Self::Guarded(rules) => Some(rules),
        }
    }

    pub(crate) fn rules_mut(&mut self) -> Option<&mut T> {
        match self {
            Self::Unguarded => None,
            Self::Guarded(rules) => Some(rules),
        }
    }

    /// Whether the section denies anything.
    pub fn is_guarded(&self) -> bool {
        self.rules().is_some()
    }

    fn decide<'p>(&'p self, by_rules: impl FnOnce(&'p T) -> Verdict<'p>) -> Verdict<'p> {
        self.rules().map_or(Verdict::Allow(Ground::Unguarded), by_rules)
    }
}

impl<T: Default> Default for Section<T> {
    fn default() -> Self {
        Self::Guarded(T::default())
    }
}

/// A part of a policy that is all or nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Permission {
    /// All.
    Allow,
    /// Nothing.
    #[default]
    Deny,
}

impl Permission {
    fn decide(self) -> Verdict<'static> {
        match self {
            Self::Allow => Verdict::Allow(Ground::Unguarded),
            Self::Deny => Verdict::unmatched(false),
        }
    }
}

/// Something that code is about to do, as plain data.
#[derive(Debug, Clone)]
pub enum Request {
    /// Prepare or run a command.
    Command(Command),
    /// Read or change a file.
    File(FileAccess),
    /// Use the network.
    Network(NetworkAccess),
    /// Start a thread.
    Thread(ThreadStart),
    /// End the JVM with this status, if it could be read.
    Exit(Option<i32>),
    /// Use this library, agent or raw-memory API.
    NativeCode(String),
    /// Open this non-public member of a trusted class.
    Reflection(String),
    /// Signal this process, which supervised code did not start.
    Signal(i64),
    /// Use this class or member.
    Api(ApiUse),
    /// Change this for the whole JVM.
    Setting(Setting),
    /// See the environment variable of this name.
    Variable(String),
    /// See the system property of this name, which the JVM was given.
    Property(String),
}

impl Policy {
    /// The policy that allows nothing at all.
    pub fn denying(site: Arc<Site>, supervision: Supervision) -> Self {
        Self {
            name: DEFAULT_SANDBOX.to_owned(),
            named: Vec::new(),
            libraries: Vec::new(),
            trusted: Vec::new(),
            for_runs: ForRuns::default(),
            format: Format::Native,
            file: None,
            enabled: true,
            site,
            supervision,
            commands: Section::default(),
            files: Section::default(),
            network: Section::default(),
            threads: Section::default(),
            environment: Section::default(),
            properties: Section::default(),
            exit: Permission::Deny,
            native_code: Permission::Deny,
            reflection: Permission::Deny,
            jvm_settings: Section::default(),
            apis: Apis::default(),
            harmless: Harmless::default(),
            cpu: None,
            timeout: None,
            output: None,
            memory: None,
            fails_on_uncaught: None,
            unenforced: Vec::new(),
        }
    }

    /// What holds for a sandbox whose entry has no rules.
    pub fn of_silent_sandbox(site: Arc<Site>, supervision: Supervision) -> Self {
        Self { environment: Section::Guarded(VisibleNames::harmless_variables()), ..Self::denying(site, supervision) }
    }

    /// What holds for a top level that has no rules.
    pub fn silent(site: Arc<Site>, supervision: Supervision) -> Self {
        Self {
            files: Section::Guarded(Files { has_temporary: true, ..Files::default() }),
            jvm_settings: Section::Guarded(JvmSettings { has_put_back: true, ..JvmSettings::default() }),
            ..Self::of_silent_sandbox(site, supervision)
        }
    }

    /// The policy that guards nothing.
    pub fn allowing(site: Arc<Site>, supervision: Supervision) -> Self {
        Self {
            commands: Section::Unguarded,
            files: Section::Unguarded,
            network: Section::Unguarded,
            threads: Section::Unguarded,
            exit: Permission::Allow,
            native_code: Permission::Allow,
            reflection: Permission::Allow,
            environment: Section::Unguarded,
            properties: Section::Unguarded,
            jvm_settings: Section::Unguarded,
            ..Self::denying(site, supervision)
        }
    }

    /// Whether it hides variables or properties, and so also the files that list them.
    pub fn hides_facts(&self) -> bool {
        self.environment.is_guarded() || self.properties.is_guarded()
    }

    /// Whether supervised code may make `request`.
    pub fn decide(&self, request: &Request, look_up: LookUp) -> Verdict<'_> {
        self.decide_for(None, request, look_up)
    }

    /// As [`Self::decide`], for the code from the folder or jar `own` in a sandbox whose matches are separate.
    pub fn decide_for(&self, own: Option<&Path>, request: &Request, look_up: LookUp) -> Verdict<'_> {
        if !self.enabled {
            return Verdict::Allow(Ground::Always("the policy turns the agent off"));
        }
        match request {
            Request::Command(Command { launch: None, .. }) if self.is_harmless(request, look_up) => {
                Verdict::Allow(Ground::Always("a harmless command is denied when it starts"))
            }
            Request::Command(command) => self.commands.decide(|rules| rules.decide(command, self)),
            Request::File(access) if self.hides_facts() && !self.files.is_guarded() => {
                let real = access.real_path().or_else(|| access.path.clone()).unwrap_or_default();
                environment::closed_listing(self, &real).unwrap_or(Verdict::Allow(Ground::Unguarded))
            }
            Request::File(access) => self.files.decide(|rules| FileJudge { rules, policy: self, own }.decide(access)),
            Request::Network(access) => self.network.decide(|rules| rules.decide(access, look_up)),
            Request::Thread(start) => self.threads.decide(|rules| rules.decide(start)),
            Request::Exit(_) => self.exit.decide(),
            Request::NativeCode(_) => self.native_code.decide(),
            Request::Reflection(_) => self.reflection.decide(),
            Request::Setting(setting) => self.jvm_settings.decide(|rules| rules.decide(setting)),
            Request::Variable(name) => self.environment.decide(|rules| rules.decide(name)),
            Request::Property(name) if environment::is_standard_property(name) => {
                Verdict::Allow(Ground::Always("the JDK's standard properties are never hidden"))
            }
            Request::Property(name) => self.properties.decide(|rules| rules.decide(name)),
            Request::Api(used) => self.apis.decide(used),
            Request::Signal(_) => self.commands.decide(|rules| Verdict::unmatched(!rules.allow.is_empty())),
        }
    }

    /// What [`Self::decide_for`] says if no part of the path is a symbolic link, without looking for one.
    ///
    /// There is no such verdict for a path with `.` or `..` in it, and none is needed if files are not guarded.
    pub fn decide_as_spelled(&self, own: Option<&Path>, access: &FileAccess) -> Option<Verdict<'_>> {
        let rules = self.files.rules().filter(|_| self.enabled)?;
        FileJudge { rules, policy: self, own }.decide_as_spelled(access)
    }
}
