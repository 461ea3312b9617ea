//! What a guard has to work with, and how it writes its table.

use std::sync::Mutex;

use ares_jvm::standard_streams::StandardStreams;
use ares_jvm::{Class, ClassFile, Edit, Env, Error, NewClass, Result, Weak};
use ares_policy::Request;

use super::apis::Marks;
use super::file::moving_folders::CallsInFlight;
use super::network::Observed;
use super::raw_memory;
use crate::agent::Agent;
use crate::attribution::{Attribution, Author, Callers};
use crate::enforce::{Enforcer, Refusal};
use crate::hooks::{self, FailClosed, Hooks, Kind, Outcome};
use crate::runs::Runs;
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
    /// The class of a proxy's handler that was last found to be supervised. Finding that costs more than the proxy.
    pub(super) last_handler_class: Mutex<Option<Weak>>,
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
        let (network, api_marks, file_calls, standard_streams, last_handler_class, installed) = Default::default();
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
        let has_patches = self.hooks.has_patches_in(class.name);
        let names_unsafe = class.loader.is_some() && raw_memory::is_named_in(class.bytes);
        let needs_marks = class.replaced.is_some() && self.agent.watch.holds(Condition::ApiRules);
        if !has_patches && !names_unsafe && !needs_marks {
            return Ok(Edit::Unchanged);
        }
        match self.attribution.foreseen_author(class) {
            Ok(author) if has_patches && self.is_meant(class.name, author) => {
                self.hooks.patch(class.name, class.bytes).map(Edit::Changed)
            }
            Ok(Author::Supervised(_)) | Err(_) if names_unsafe || needs_marks => {
                Ok(self.guard_calls(class, needs_marks))
            }
            _ => Ok(Edit::Unchanged),
        }
    }

    /// Guards the calls in a class that may be supervised. If that fails, the class is not defined.
    pub(super) fn guard_calls(&self, class: &NewClass<'_>, needs_marks: bool) -> Edit {
        let edit = || {
            let mut file = ClassFile::parse(class.bytes)?;
            let is_marked = needs_marks && self.mark(&mut file, class.loader.as_ref().ok_or(Error::Unexpected)?)?;
            let is_changed = raw_memory::redirect_calls(self, class.env, &mut file)? || is_marked;
            Ok::<_, Error>(if is_changed { Edit::Changed(file) } else { Edit::Unchanged })
        };
        edit().unwrap_or(Edit::Refused)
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

    /// Whether some supervised code is behind the call, whatever it asks for.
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
