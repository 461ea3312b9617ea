//! Whether supervised code has had a hand in a logging library's settings.
//!
//! Settings name files to write and hosts to reach. While they are the tests', the library sets itself up on its own
//! account. Once they may be the student's, all that it does is supervised, whoever logs.

use std::path::Path;

use ares_jvm::{Env, Result};
use ares_policy::paths::covers;
use ares_policy::rules::files::{FileAccess, Operation};

use super::frame_info::FrameInfo;
use super::{Attribution, Callers, KnownMethod};
use crate::sandboxes::SandboxId;
use crate::watch::Condition;

/// How the names of the properties start that configure logging libraries.
const PROPERTIES: &[&str] =
    &["java.util.logging.config", "java.util.logging.manager", "logback", "log4j", "org.slf4j.simpleLogger.logFile"];
/// A class of each library that looks for its settings on the class path, and is prepared before it does.
const LIBRARIES: &[&str] =
    &["org/slf4j/LoggerFactory", "org/apache/logging/log4j/LogManager", "org/apache/log4j/LogManager"];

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
        if LIBRARIES.contains(&internal_name) {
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
            // Libraries ask the thread's loader for their settings.
            let loader = env.context_loader()?.filter(|_| method == KnownMethod::LoggingSetUp);
            self.note_logging_configurer(
                loader.map(|it| self.loader_author(&it)).transpose()?.and_then(|it| it.sandbox()),
            );
            let is_setting = |name: &str, _: &str| PROPERTIES.iter().any(|start| name.starts_with(start));
            // Nobody sees who changes a property.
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

    /// Notes if a logging library is about to read a file that supervised code provides.
    pub fn note_reading(self, access: &FileAccess) -> Result<()> {
        let attribution = self.attribution;
        let has_library = attribution.agent.watch.holds(Condition::LoggingLibrary);
        if !has_library || access.operation != Operation::Read || access.is_class_file() {
            return Ok(());
        }
        let frames = self.jdk_frames()?;
        let is_library = self.at(frames.len())?.and_then(|reader| reader.known()).is_some_and(KnownMethod::is_logging);
        // A loader opens each jar of its path, whatever it is asked for.
        let is_search = frames.iter().any(|info| info.is(KnownMethod::Loading) || info.is(KnownMethod::BuiltInLoading));
        if is_library && !is_search && !self.is_rolling(frames.len()) {
            attribution.note_logging_configurer(access.real_path().and_then(|real| attribution.provider_of(&real)));
        }
        Ok(())
    }
}
