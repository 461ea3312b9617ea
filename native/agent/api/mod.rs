//! The agent's side of `java-shim`, and all that is particular to JUnit and Surefire.

mod binding;
mod forbidden_apis;
mod host;
mod missing_submission;
mod natives;
mod operator;
mod policies;
mod reload;

use ares_jvm::{Class, Result};

use crate::guards::Context;
use crate::watch::Condition;

pub struct Api {
    context: &'static Context,
    policies: policies::Policies,
}

impl Api {
    pub fn new(context: &'static Context) -> Self {
        Self { context, policies: policies::Policies::new(context.agent) }
    }

    /// Looks at a prepared class, whose internal name is `name`.
    pub fn on_prepare(&'static self, class: &Class<'_>, name: &str) -> Result<()> {
        let context = self.context;
        let is_trusted = || context.attribution.author(class).map(|author| !author.is_supervised());
        match name {
            "io/github/aresagent/Agent" if is_trusted()? => {
                ares_jvm::add_thread_capabilities()?;
                ares_jvm::watch_contended_locks(class.env())?;
                context.note(class.env(), Condition::Runs)?;
                context.agent.watch.note(Condition::Tests);
                natives::NATIVES.bind(self, class)
            }
            "io/github/aresagent/host/Agent" if is_trusted()? => {
                ares_jvm::add_thread_capabilities()?;
                context.note(class.env(), Condition::Runs)?;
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
    class.starts_with("org.junit.platform.engine.")
}
