//! What a guard has to work with, and how it writes its table.

use std::sync::OnceLock;

use ares_jvm::{Class, Env, Global, Result};
use ares_policy::Request;

use super::file::moving_folders::CallsInFlight;
use super::network::Observed;
use crate::agent::Agent;
use crate::attribution::{Attribution, Author, Callers};
use crate::enforce::{Enforcer, Refusal};
use crate::hooks::{self, FailClosed, Hooks, Kind, Outcome};
use crate::runs::Runs;
use crate::watch::{Condition, Topic};

pub type Call<'e> = hooks::Call<'e, Context>;
pub type Hook = hooks::Hook<Context>;

/// A hook on the first instruction of a Java method.
pub const fn breakpoint(
    topic: Topic,
    class: &'static str,
    method: &'static str,
    run: fn(&Call<'_>) -> Outcome,
) -> Hook {
    Hook::new(Kind::Breakpoint, topic, class, method, run)
}

/// A hook in front of a native method.
pub const fn gate(topic: Topic, class: &'static str, method: &'static str, run: fn(&Call<'_>) -> Outcome) -> Hook {
    Hook::new(Kind::Gate, topic, class, method, run)
}

/// The layers above, and what guards remember. A [`Call`] has these as if they were its own fields.
pub struct Context {
    pub agent: &'static Agent,
    pub hooks: Hooks<Self>,
    pub attribution: &'static Attribution,
    pub runs: &'static Runs,
    pub enforcer: Enforcer,
    pub(super) network: Observed,
    pub(super) file_calls: CallsInFlight,
    pub(super) unsafe_class: OnceLock<Global>,
}

impl Context {
    pub fn new(
        agent: &'static Agent,
        hooks: Hooks<Self>,
        attribution: &'static Attribution,
        runs: &'static Runs,
        enforcer: Enforcer,
    ) -> Self {
        let (network, file_calls, unsafe_class) = Default::default();
        Self { agent, hooks, attribution, runs, enforcer, network, file_calls, unsafe_class }
    }

    /// Installs the hooks of a prepared class, unless it only has the name of one of the JDK's.
    pub fn install_hooks(&self, class: &Class<'_>, internal_name: &str) -> Result<()> {
        let is_hooked = self.hooks.has_any_in(internal_name) && self.attribution.author(class)? == Author::Jdk;
        if is_hooked { self.hooks.install(class, internal_name) } else { Ok(()) }
    }

    /// Notes a condition, and installs the hooks that were waiting for it in the classes that are prepared already.
    pub fn meet(&self, env: Env<'_>, condition: Condition) -> Result<()> {
        self.agent.watch.note(condition);
        for class in env.loaded_classes()? {
            if class.is_prepared()? {
                self.install_hooks(&class, &class.internal_name()?)?;
            }
        }
        Ok(())
    }
}

impl FailClosed for Context {
    fn judge_unreadable(call: &Call<'_>, topic: Topic) -> Outcome {
        call.enforcer.check_unreadable(&call.stack, topic)
    }

    fn refuse(call: &Call<'_>) {
        if !call.env.has_exception() {
            call.enforcer.refuse(&call.stack, &Refusal::Unjudged);
        }
    }
}

impl<'e> Call<'e> {
    /// See [`Enforcer::check`].
    pub fn check(&self, request: &Request) -> Outcome {
        self.enforcer.check(&self.stack, request)
    }

    pub fn callers(&self) -> Callers<'_, 'e> {
        self.attribution.callers(&self.stack)
    }

    /// Ask this before reading a breakpoint's arguments, which costs more.
    pub fn may_be_supervised(&self) -> Result<bool> {
        Ok(self.callers().suspect()?.is_some())
    }

    /// For a hook that serves another topic besides its own.
    pub fn is_watched(&self, topic: Topic) -> bool {
        self.agent.watch.covers(topic)
    }

    pub fn author(&self, class: &Class<'_>) -> Result<Author> {
        self.attribution.author(class)
    }
}
