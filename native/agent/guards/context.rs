//! What a guard has to work with, and how it writes its table.

use std::sync::{Mutex, OnceLock};

use ares_jvm::standard_streams::StandardStreams;
use ares_jvm::{Class, ClassFile, Edit, Env, Error, Global, NewClass, Result, Weak};
use ares_policy::Request;

use super::apis::Marks;
use super::beans::Beans;
use super::file::moving_folders::CallsInFlight;
use super::network::Observed;
use super::{raw_memory, receivers};
use crate::agent::Agent;
use crate::attribution::{Attribution, Author, Bound, Callers};
use crate::enforce::{Enforcer, Refusal};
use crate::hooks::{self, FailClosed, Hooks, Kind, Outcome};
use crate::runs::Runs;
use crate::sandboxes::SandboxId;
use crate::sync::lock;
use crate::watch::{Condition, Topic};

pub type Call<'e> = hooks::Call<'e, Context>;
pub type Hook = hooks::Hook<Context>;

/// A hook at the start of a Java method.
pub const fn patch(topic: Topic, class: &'static str, method: &'static str, run: fn(&Call<'_>) -> Outcome) -> Hook {
    Hook::new(Kind::Patch, topic, class, method, run)
}

/// A hook that may replace what a Java method returns, or what a constructor is given first.
pub const fn filter(topic: Topic, class: &'static str, method: &'static str, run: fn(&Call<'_>) -> Outcome) -> Hook {
    Hook::new(Kind::Filter, topic, class, method, run)
}

/// Takes a class's calls of one of its own methods out of it. The method takes a `boolean`, and returns nothing.
pub const fn omit(class: &'static str, method: &'static str) -> Hook {
    Hook::new(Kind::Omission, Topic::Always, class, method, |_| Ok(()))
}

/// As [`patch`], but far slower. It leaves the method's code as it is.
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
    pub(super) api_marks: Marks,
    pub(super) file_calls: CallsInFlight,
    pub(super) standard_streams: StandardStreams,
    /// The class of a proxy's handler that was last looked at, and its sandbox. Finding that costs more than the proxy.
    pub(super) last_handler_class: Mutex<Option<(Weak, Option<SandboxId>)>>,
    pub(super) beans: Beans,
    pub(super) fork_join_task: OnceLock<Global>,
    /// The conditions whose hooks are all in place.
    installed: Mutex<Vec<Condition>>,
}

impl Context {
    pub fn new(
        agent: &'static Agent,
        hooks: Hooks<Self>,
        attribution: &'static Attribution,
        runs: &'static Runs,
        enforcer: Enforcer,
    ) -> Self {
        let (network, api_marks, file_calls, standard_streams, last_handler_class, fork_join_task, installed) =
            Default::default();
        Self {
            agent,
            hooks,
            attribution,
            runs,
            enforcer,
            network,
            api_marks,
            file_calls,
            standard_streams,
            last_handler_class,
            beans: Beans::default(),
            fork_join_task,
            installed,
        }
    }

    /// Whether the hooks for a class of that internal name are meant for this author's.
    fn is_meant(&self, class: &str, author: Author) -> bool {
        if self.hooks.are_in_library(class) { !author.is_supervised() } else { author == Author::Jdk }
    }

    /// Installs the hooks of a prepared class, unless it only has the name of a hooked one.
    pub fn install_hooks(&self, class: &Class<'_>, internal_name: &str) -> Result<()> {
        let is_hooked =
            self.hooks.has_any_in(internal_name) && self.is_meant(internal_name, self.attribution.author(class)?);
        if is_hooked { self.hooks.install(class, internal_name) } else { Ok(()) }
    }

    /// Notes `condition`, and returns once the hooks that wait for it are in all classes that are loaded already.
    pub fn note(&self, env: Env<'_>, condition: Condition) -> Result<()> {
        self.agent.watch.note(condition);
        if self.hooks.waits_for(condition) && !lock(&self.installed).contains(&condition) {
            // It runs Java code, so threads that get here together do not wait for each other. Each does all of it.
            self.install_late(&env.loaded_classes()?, Some(condition))?;
            lock(&self.installed).push(condition);
        }
        Ok(())
    }

    /// See [`Hooks::install_late`]. It picks the hooked classes.
    pub fn install_late(&self, classes: &[Class<'_>], condition: Option<Condition>) -> Result<()> {
        let mut hooked = Vec::new();
        for class in classes {
            let name = class.internal_name()?;
            if self.hooks.has_any_in(&name) && self.is_meant(&name, self.attribution.author(class)?) {
                hooked.push((class, name));
            }
        }
        self.hooks.install_late(&hooked, condition)
    }

    /// Patches a hooked class, and guards the calls in one that may be supervised.
    pub fn edit(&self, class: &NewClass<'_>) -> Result<Edit> {
        if self.attribution.definitions.on_class_file(class).is_err() {
            return Ok(Edit::Refused);
        }
        // If that fails, the proxy is patched once supervised code owns an instance.
        if let Ok(Some(edit)) = receivers::patch_new_proxy(self, class) {
            return Ok(edit);
        }
        self.hooks.with_added_patches(class, self.edit_by_author(class)?)
    }

    fn edit_by_author(&self, class: &NewClass<'_>) -> Result<Edit> {
        let has_patches = self.hooks.has_patches_in(class.name);
        if !has_patches && class.loader.is_none() {
            return Ok(Edit::Unchanged);
        }
        let needs_marks = class.replaced.is_some() && self.agent.watch.holds(Condition::ApiRules);
        match self.attribution.foreseen_author(class) {
            Ok(author) if has_patches && self.is_meant(class.name, author) => {
                self.hooks.patch(class.name, class.bytes).map(Edit::Changed)
            }
            Ok(Author::Supervised(sandbox)) => Ok(self.guard_calls(class, Some(sandbox), needs_marks)),
            Ok(_) => Ok(super::test_tools::ares2::edit(class)),
            Err(_) => Ok(self.guard_calls(class, None, needs_marks)),
        }
    }

    /// Guards the calls in a class that may be supervised, and gives it its sandbox's polls.
    ///
    /// If the first fails, the class is not defined. Without polls it is only ended less gently.
    pub(super) fn guard_calls(&self, class: &NewClass<'_>, sandbox: Option<SandboxId>, needs_marks: bool) -> Edit {
        let needs_guards = needs_marks || raw_memory::is_named_in(class.bytes);
        let is_under_test = self.agent.watch.holds(Condition::TestTool);
        let edit = || {
            let mut file = ClassFile::parse(class.bytes)?;
            if needs_marks {
                self.mark(&mut file, class.loader.as_ref().ok_or(Error::Unexpected)?)?;
            }
            if needs_guards {
                raw_memory::redirect_calls(self, class.env, &mut file)?;
            }
            let _ = sandbox.map(|sandbox| file.add_polls(self.runs.polls.name_for(class.env, sandbox)?, is_under_test));
            Ok::<_, Error>(Edit::Changed(file))
        };
        edit().unwrap_or(if needs_guards { Edit::Refused } else { Edit::Unchanged })
    }

    /// For a class that was loaded before the agent could change it.
    pub fn guard_loaded(&self, class: &Class<'_>) -> Result<()> {
        // An array cannot be changed, and neither can a hidden class, which alone has a dot in its name.
        let is_due = self.attribution.author(class)?.is_supervised() && !class.internal_name()?.contains(['.', '[']);
        if is_due { ares_jvm::retransform(&[class]) } else { Ok(()) }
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

    /// Whether it is worth reading the call's arguments, since supervised code may be behind it.
    pub fn may_be_supervised(&self) -> Result<bool> {
        match self.callers().bound() {
            Bound::Nobody => Ok(false),
            Bound::Only(_) => Ok(true),
            Bound::Anybody => self.is_supervised(),
        }
    }

    /// Whether some supervised code is behind the call, whatever it asks for.
    pub fn is_supervised(&self) -> Result<bool> {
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
