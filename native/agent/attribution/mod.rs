//! Which sandbox a class, an object, a thread or a call belongs to.

mod answers;
mod bound;
mod call_site;
mod callers;
mod class_path;
mod classes;
mod code_sources;
mod definitions;
mod exemptions;
mod frame_info;
mod given_properties;
mod hosted;
mod known_methods;
mod log_names;
mod logging;
mod owners;
mod properties;
mod receivers;
mod settings;
mod shadowing;
mod stack_check;
mod tag;
mod unnamed_places;
mod walk;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use arc_swap::ArcSwap;
use ares_jvm::{Class, Stack};

pub use self::bound::Bound;
pub use self::call_site::{CallSite, Route};
pub use self::callers::{Callers, Offender};
pub use self::code_sources::{outer_path, place_of};
#[cfg(test)]
pub use self::known_methods::methods_that_note_their_receiver;
pub use self::known_methods::{
    FORK_JOIN_TASK, HANDLE_PROXIES, Holder, KnownMethod, TASK_METHODS, is_bulk_task, is_interpreters,
};
pub use self::logging::LogName;
pub use self::owners::Owners;
pub use self::properties::Changes;
pub use self::tag::{Author, CodeSource, Neighbours};
use ares_policy::roles::Role;

use crate::agent::Agent;
use crate::sandboxes::SandboxId;
pub use crate::sandboxes::{Owned, Owner};
use crate::watch::Condition;

/// The sandbox whose code may write at a real path.
type WriterOf = fn(&Agent, &Path) -> Option<SandboxId>;

pub struct Attribution {
    agent: &'static Agent,
    writer_of: WriterOf,
    pub owners: Owners,
    pub stack_check: stack_check::StackCheck,
    pub definitions: definitions::Definitions,
    pub trusted_names: shadowing::TrustedNames,
    frame_infos: frame_info::Cache,
    answers: answers::Answers,
    hosted: hosted::Hosted,
    loaders: unnamed_places::Loaders,
    copies: receivers::Copies,
    call_sites: call_site::Cache,
    /// The system properties, before any supervised code ran.
    first_properties: OnceLock<HashMap<String, String>>,
    given_properties: ArcSwap<given_properties::Given>,
    changed_properties: Mutex<Changes>,
    /// The sandbox that may have chosen the logging libraries' settings.
    logging_configurer: OnceLock<SandboxId>,
    log_names: log_names::LogNames,
}

impl Attribution {
    pub fn new(agent: &'static Agent, writer_of: WriterOf) -> Self {
        Self {
            agent,
            writer_of,
            owners: Owners::default(),
            stack_check: stack_check::StackCheck::default(),
            definitions: definitions::Definitions::default(),
            trusted_names: shadowing::TrustedNames::default(),
            frame_infos: frame_info::Cache::new(),
            answers: answers::Answers::new(),
            hosted: hosted::Hosted::default(),
            loaders: unnamed_places::Loaders::default(),
            copies: receivers::Copies::default(),
            call_sites: call_site::Cache::default(),
            first_properties: OnceLock::new(),
            given_properties: ArcSwap::default(),
            changed_properties: Mutex::default(),
            logging_configurer: OnceLock::new(),
            log_names: log_names::LogNames::default(),
        }
    }

    /// The code that is behind the current thread's call.
    pub fn callers<'a, 'e>(&'a self, stack: &'a Stack<'e>) -> Callers<'a, 'e> {
        Callers { attribution: self, stack }
    }

    /// Looks at a class of which no thread can have run any code yet.
    pub fn on_prepare(&self, class: &Class<'_>, internal_name: &str) {
        self.note_logging_library(internal_name);
        // The thread that loaded the first supervised class may not have woken the hooks yet.
        if !self.agent.has_supervised_class() {
            let is_runner = || self.agent.roles.with(Role::TestRunner).any(|part| part.covers_class(internal_name));
            if self.author(class) == Ok(Author::Trusted) && is_runner() {
                self.agent.watch.note(Condition::TestRunner);
            }
        }
    }
}
