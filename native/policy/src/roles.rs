//! What parts of trusted libraries are to the agent. Its code knows the roles, and `policies/built-in.yaml` the names.

use std::path::Path;

use serde::Deserialize;

use crate::Policy;
use crate::read::Error;

const BUILT_IN: &str = include_str!("../../../policies/built-in.yaml");

/// A key of `roles`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Any part of a logging library.
    Logging,
    /// Finds the library's settings and acts on them, on its own account while they are the host's.
    LoggingSetUp,
    /// The name of a system property that configures logging.
    LoggingProperty,
    /// Moves, compresses, deletes or reopens the host's logs, whoever has logged.
    Rolling,
    /// Changes where an object logs. For somebody else's, that is one of the JVM's settings.
    RedirectsLog,
    /// Takes the name of a log as its first text.
    NamesLog,
    /// The same, for a name with places for a date and a counter.
    NamesLogPattern,
    /// A class whose objects work for whoever has made them.
    Owned,
    /// Opens and calls whichever member it is given, so its caller is judged.
    ReflectionHelper,
    /// Runs scripts that have no frames of their own. It may be thrown out of when a run is ended.
    Interpreter,
    /// The same, for scripts that become classes.
    ScriptRuntime,
    /// Calls an interpreter's function, for whoever has made that.
    CallsInterpretedFunction,
    /// The same, for a script runtime's.
    CallsCompiledFunction,
    /// A class of such functions, which can be copied.
    Function,
    /// Makes such a copy.
    CopiesFunction,
    /// Reads class files of the class path, to compile a script against them.
    ReadsClasses,
    /// Reads a script runtime's own settings.
    ReadsSettings,
    /// The path of those in the user's home.
    SettingsFile,
    /// Gives a test a temporary folder.
    TestFolder,
    /// A class of assertions. One of that name in the tests' package would take its place where they import it with `*`.
    Asserts,
    /// Runs tests. In its JVM, code from a place that the policy does not name is trusted.
    TestRunner,
    /// A path that stands for no file, which a library gives the classes that it generates.
    GeneratedLocation,
    /// Starts workers for its receiver. They are the host's unless supervised code has made that object.
    Pool,
    /// Queues its first argument as a task, which keeps the sandbox that hands it over.
    TakesTask,
    /// Runs such a task, which is its first argument.
    RunsTask,
    /// Starts threads or pools, or hands over tasks, that serve the whole JVM.
    SharedThreads,
    /// Sets a system property that is its own, and takes no value from its caller.
    SetsOwnProperty,
}

/// What has a role: a name or its start and `*`, and then perhaps `#` and methods that are joined by `|`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    /// Its role.
    pub role: Role,
    /// That of a class, with dots, or of a property or file.
    pub name: String,
    /// None for all.
    pub methods: Option<String>,
}

impl Part {
    pub(crate) fn parse(role: Role, text: &str) -> Result<Self, String> {
        use Role::{
            Asserts, CopiesFunction, Function, NamesLog, NamesLogPattern, Owned, Pool, RedirectsLog, RunsTask,
            TakesTask,
        };
        let (name, methods) = text.split_once('#').map_or((text, None), |(name, methods)| (name, Some(methods)));
        let names_methods =
            matches!(role, RedirectsLog | NamesLog | NamesLogPattern | CopiesFunction | Pool | TakesTask | RunsTask);
        let is_one_class = names_methods || matches!(role, Owned | Function | Asserts);
        let start = if is_one_class { name } else { name.strip_suffix('*').unwrap_or(name) };
        let is_name = |it: &str| !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || "_$.-/<>".contains(c));
        if !is_name(start) || !methods.map_or(!names_methods, |methods| methods.split('|').all(is_name)) {
            let example = if is_one_class && !names_methods { "org.example.Part" } else { "org.example.Part#method" };
            return Err(format!("`{text}` cannot have this role. Write a name such as `{example}`"));
        }
        Ok(Self { role, name: name.to_owned(), methods: methods.map(str::to_owned) })
    }

    /// Whether it stands for the class of that internal name.
    pub fn covers_class(&self, class: &str) -> bool {
        let (start, is_whole) = self.name.strip_suffix('*').map_or((self.name.as_str(), true), |start| (start, false));
        let is_same = |(own, other): (u8, u8)| own == other || (own, other) == (b'.', b'/');
        (class.len() == start.len() || (class.len() > start.len() && !is_whole))
            && start.bytes().zip(class.bytes()).all(is_same)
    }

    /// Whether it stands for that name.
    pub fn covers(&self, name: &str) -> bool {
        self.name.strip_suffix('*').map_or(self.name == name, |start| name.starts_with(start))
    }
}

/// All that have a role in one JVM. Those that name methods come first.
#[derive(Debug)]
pub struct Roles(Vec<Part>);

impl Roles {
    /// Those of the policy's libraries, and the built-in ones.
    pub fn of(policy: &Policy) -> Result<Self, Error> {
        let built_in = Policy::parse(BUILT_IN, Path::new("built-in.yaml"), policy.site.clone())?;
        let mut parts: Vec<_> =
            policy.libraries.iter().chain(&built_in.libraries).flat_map(|it| it.parts.clone()).collect();
        parts.sort_by_key(|part| part.methods.is_none());
        Ok(Self(parts))
    }

    /// Each of them.
    pub fn all(&self) -> &[Part] {
        &self.0
    }

    /// Those with that role.
    pub fn with(&self, role: Role) -> impl Iterator<Item = &Part> {
        self.0.iter().filter(move |part| part.role == role)
    }

    /// The roles of a method of the class with that binary name.
    pub fn of_method<'a>(&'a self, class: &'a str, method: &'a str) -> impl Iterator<Item = Role> + 'a {
        let has_method =
            move |it: &&Part| it.methods.as_ref().is_none_or(|all| all.split('|').any(|name| name == method));
        self.0.iter().filter(|part| part.covers(class)).filter(has_method).map(|part| part.role)
    }
}
