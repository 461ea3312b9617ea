//! The agent's side of `java-shim`, and all that is particular to JUnit and Surefire.

mod binding;
mod detours;
mod forbidden_apis;
mod frameworks;
mod host;
mod internals;
mod missing_submission;
mod natives;
mod one_folder;
mod operator;
mod policies;
mod reload;

use std::collections::BTreeSet;
use std::sync::Mutex;

use ares_jvm::{Class, Edit, NewClass, Result};

use crate::guards::Context;
use crate::sync::lock;
use crate::watch::Condition;

pub struct Api {
    context: &'static Context,
    policies: policies::Policies,
    /// The names of the classes that have come by [`Self::edit`].
    seen: Mutex<BTreeSet<String>>,
}

impl Api {
    pub fn new(context: &'static Context) -> Self {
        Self { context, policies: policies::Policies::new(context.agent), seen: Mutex::default() }
    }

    fn is_edited(&self, class: &str) -> bool {
        class.starts_with(internals::PACKAGES) || self.takes_detours(class)
    }

    /// What becomes of a class of the extension's or of a test framework's. None for all others.
    pub fn edit(&self, class: &NewClass<'_>) -> Result<Option<Edit>> {
        if !self.is_edited(class.name) {
            return Ok(None);
        }
        lock(&self.seen).insert(class.name.to_owned());
        if class.name.starts_with(internals::PACKAGES) { self.close_internal(class) } else { self.add_detours(class) }
    }

    /// Looks at a prepared class, whose internal name is `name`.
    pub fn on_prepare(&'static self, class: &Class<'_>, name: &str) -> Result<()> {
        let context = self.context;
        let is_trusted = || context.attribution.author(class).map(|author| !author.is_supervised());
        self.watch_frameworks(class, name)?;
        // An AOT cache or another agent may have brought it. A hidden class, which alone has a dot, needs no change.
        if self.is_edited(name) && !name.contains('.') && !lock(&self.seen).contains(name) {
            ares_jvm::retransform(&[class])?;
        }
        match name {
            // Where the jars before 0.3.0 have their natives. They are told which version to change.
            "io/github/aresagent/Agent" if is_trusted()? => natives::NATIVES.bind(self, class),
            internals::AGENT if is_trusted()? => {
                ares_jvm::add_thread_capabilities()?;
                ares_jvm::watch_contended_locks(class.env())?;
                context.agent.watch.note(Condition::Runs);
                context.agent.watch.note(Condition::Tests);
                natives::NATIVES.bind(self, class)
            }
            "io/github/aresagent/host/Agent" if is_trusted()? => {
                ares_jvm::add_thread_capabilities()?;
                context.agent.watch.note(Condition::Runs);
                host::NATIVES.bind(self, class)
            }
            // Surefire hands the build's properties over in a file, and has set them by now.
            "org/apache/maven/surefire/api/provider/SurefireProvider" if is_trusted()? => {
                context.attribution.note_given_properties(class.env())
            }
            _ => Ok(()),
        }
    }
}

/// Whether the class of that binary name is part of JUnit's engine.
pub fn is_test_runner(class: &str) -> bool {
    class.starts_with("org.junit.platform.engine.") || class == "org.junit.runners.ParentRunner"
}
