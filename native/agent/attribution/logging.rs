//! Whether supervised code has had a hand in a logging library's settings.
//!
//! Settings name files to write and hosts to reach. While they are the tests', the library sets itself up on its own
//! account. Once they may be the student's, all that it does is supervised, whoever logs.

use std::path::Path;

use ares_jvm::{Env, Result};
use ares_policy::paths::covers;
use ares_policy::roles::Role;
use ares_policy::rules::files::{FileAccess, Operation};

use super::frame_info::FrameInfo;
use super::{Attribution, Bound, Callers, KnownMethod};
use crate::sandboxes::SandboxId;
use crate::watch::Condition;

/// How the names of the properties start that configure `java.util.logging`.
const JDK_PROPERTIES: [&str; 2] = ["java.util.logging.config", "java.util.logging.manager"];

/// How a library is given the name of a log.
#[derive(Clone, Copy)]
pub enum LogName {
    File,
    /// With places for a date and a counter.
    Pattern,
}

impl Attribution {
    /// A library can find submitted settings before any supervised class is loaded.
    pub(super) fn note_logging_library(&self, internal_name: &str) {
        if self.agent.roles.with(Role::LoggingSetUp).any(|part| part.covers_class(internal_name)) {
            self.agent.watch.note(Condition::LoggingLibrary);
            self.agent.watch.note(Condition::Awake);
        }
    }

    pub fn note_logging_configurer(&self, sandbox: Option<SandboxId>) {
        let _ = sandbox.map(|sandbox| self.logging_configurer.set(sandbox));
    }

    pub(super) fn logging_configurer(&self, env: Env<'_>, method: KnownMethod) -> Result<Option<SandboxId>> {
        if matches!(method, KnownMethod::LoggingSetUp | KnownMethod::JdkLoggingSetUp)
            && self.logging_configurer.get().is_none()
        {
            // A thread of a supervised class can answer with any loader when a library asks for its own.
            let asked = env.current_thread()?.method(c"getContextClassLoader", c"()Ljava/lang/ClassLoader;")?;
            let answerer = self.frame_info(env, asked)?.author.sandbox();
            self.note_logging_configurer(answerer.filter(|_| method == KnownMethod::LoggingSetUp));
            let is_setting = |name: &str, _: &str| {
                JDK_PROPERTIES.iter().any(|start| name.starts_with(start))
                    || self.agent.roles.with(Role::LoggingProperty).any(|it| it.covers(name))
            };
            // It is not noted which sandbox has changed a property.
            self.note_logging_configurer(
                self.changed_properties().any(is_setting).then(|| self.agent.sandboxes.when_unknown()),
            );
        }
        Ok(self.logging_configurer.get().copied().filter(|_| method.is_logging()))
    }

    /// The sandbox that brought a file along, or can write it.
    fn provider_of(&self, real: &Path) -> Option<SandboxId> {
        let brought = self.agent.sandboxes.find(|sandbox| {
            let supervision = sandbox.supervision();
            supervision.covers_location(real) || supervision.resources.iter().any(|folder| covers(folder, real))
        });
        brought.or_else(|| (self.writer_of)(self.agent, real))
    }
}

impl Callers<'_, '_> {
    /// Keeps the name of a log, unless supervised code may have chosen it.
    pub fn note_log_name(self, sort: LogName, name: &str) -> Result<()> {
        let Attribution { agent, log_names, .. } = self.attribution;
        let is_in_name = |_: &str, value: &str| !value.is_empty() && name.contains(value);
        if self.making_sandbox()?.is_some()
            || (self.suspect()?.is_some() && self.attribution.changed_properties().any(is_in_name))
        {
            return Ok(());
        }
        match sort {
            LogName::File => log_names.add_file(&agent.site, name.trim()),
            LogName::Pattern => log_names.add_pattern(&agent.site, name),
        }
        Ok(())
    }

    /// Whether the library whose frames start at `depth` reads a log, to compress or copy it.
    fn is_rolling(self, depth: usize) -> bool {
        let mut methods = (depth..).map_while(|depth| self.at(depth).ok().flatten()).map(FrameInfo::known);
        methods.find(|known| *known != Some(KnownMethod::Logging)) == Some(Some(KnownMethod::Rolling))
    }

    /// The sandbox that provides the file, if a logging library is about to read it for its settings.
    pub fn provider_of_settings(self, access: &FileAccess) -> Result<Option<SandboxId>> {
        let attribution = self.attribution;
        let has_library = attribution.agent.watch.holds(Condition::LoggingLibrary);
        if !has_library
            || access.operation != Operation::Read
            || access.is_class_file()
            || self.bound() != Bound::Anybody
        {
            return Ok(None);
        }
        let frames = self.jdk_frames()?;
        let is_library = self.at(frames.len())?.and_then(|reader| reader.known()).is_some_and(KnownMethod::is_logging);
        // A loader opens each jar of its path, whatever it is asked for.
        let is_search = frames.iter().any(|info| info.is(KnownMethod::Loading) || info.is(KnownMethod::BuiltInLoading));
        let is_settings = is_library && !is_search && !self.is_rolling(frames.len());
        Ok(is_settings.then(|| attribution.provider_of(&access.real_path()?)).flatten())
    }
}
