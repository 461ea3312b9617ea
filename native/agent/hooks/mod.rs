//! The two ways of seeing a call inside the JDK: breakpoints and gates.
//!
//! A guard lists its hooks as rows of a table, each with a function that gets the [`Call`].

mod blind_spots;
pub mod breakpoints;
mod call;
#[cfg(test)]
mod coverage;
pub mod gates;
mod harmless;

use std::ops::RangeInclusive;
use std::panic::{self, AssertUnwindSafe};
use std::sync::LazyLock;

use ares_policy::Request;
use ares_policy::message::UNKNOWN;
use ares_policy::rules::commands::Command;
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::rules::network::{Endpoint, NetworkAccess, Use};
use rustc_hash::FxHashMap;

pub use call::Call;

use crate::attribution::classes::{self, Author};
use crate::jvmti::{self, Class, NativeCall, vm};
use crate::state::Topic;
use crate::{attribution, bridge, enforce, guards};

/// One place in the JDK where the agent looks at calls.
pub struct Hook {
    kind: Kind,
    topic: Topic,
    /// An internal name.
    class: &'static str,
    /// `name(descriptor`. The name may be several, joined by `|`, or `*` for every public instance method. The
    /// descriptor may stop anywhere, and that of a gate stops after its `)`.
    method: &'static str,
    /// The releases of the JDK that have the method.
    releases: RangeInclusive<u32>,
    /// See [`Hook::only_if`].
    is_needed: fn() -> bool,
    run: fn(&Call<'_>) -> Outcome,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Breakpoint,
    Gate,
}

/// Whether a call may go on.
pub type Outcome = Result<(), Stop>;

/// Why a call may not simply go on.
#[derive(Debug)]
pub enum Stop {
    /// It is denied, and the exception is pending.
    Thrown,
    /// The guard could not tell what the call asks for.
    Unreadable,
}

impl From<jvmti::Error> for Stop {
    fn from(_: jvmti::Error) -> Self {
        Self::Unreadable
    }
}

/// A hook on the first instruction of a Java method.
pub const fn breakpoint(
    topic: Topic,
    class: &'static str,
    method: &'static str,
    run: fn(&Call<'_>) -> Outcome,
) -> Hook {
    Hook { kind: Kind::Breakpoint, topic, class, method, releases: 0..=u32::MAX, is_needed: || true, run }
}

/// A hook in front of a native method.
pub const fn gate(topic: Topic, class: &'static str, method: &'static str, run: fn(&Call<'_>) -> Outcome) -> Hook {
    Hook { kind: Kind::Gate, ..breakpoint(topic, class, method, run) }
}

impl Hook {
    /// For a method that came with this release of the JDK.
    pub const fn since(self, release: u32) -> Self {
        Self { releases: release..=u32::MAX, ..self }
    }

    /// For a method that went after this release of the JDK.
    pub const fn until(self, release: u32) -> Self {
        Self { releases: *self.releases.start()..=release, ..self }
    }

    /// For a hook that costs something, and that few JVMs need. Whoever makes `is_needed` true for good sets the
    /// breakpoints of the classes that are prepared already.
    pub const fn only_if(self, is_needed: fn() -> bool) -> Self {
        Self { is_needed, ..self }
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.topic.is_watched() && (self.is_needed)()
    }

    fn has_name(&self, name: &str) -> bool {
        let names = self.method.as_bytes().split(|byte| *byte == b'(').next().unwrap_or_default();
        names.split(|byte| *byte == b'|').any(|own| own == name.as_bytes())
    }

    fn has_descriptor(&self, descriptor: &str) -> bool {
        descriptor.starts_with(self.method.trim_start_matches(|c| c != '('))
    }

    /// Whether a JDK that has the class must have the method. Releases between those that we test may have either form.
    fn is_required(&self) -> bool {
        self.releases.contains(&vm::release())
    }

    /// What the call counts as if its guard fails.
    fn unreadable_request(&self) -> Request {
        match self.topic {
            Topic::Commands => Request::Command(Command::UNKNOWN),
            Topic::Files => Request::File(FileAccess { operation: Operation::Write, path: None }),
            Topic::Network | Topic::Traffic => {
                Request::Network(NetworkAccess::Endpoint(Use::Connect, Endpoint::Unknown))
            }
            Topic::Exit => Request::Exit(None),
            Topic::Reflection => Request::Reflection(UNKNOWN.to_owned()),
            Topic::NativeCode | Topic::Ownership | Topic::Always => Request::NativeCode(UNKNOWN.to_owned()),
        }
    }

    /// Runs the guard, and says whether the call may go on. If it may not, an exception is pending.
    fn admits(&self, call: &Call<'_>) -> bool {
        let attempt =
            |work: &dyn Fn() -> Outcome| panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Stop::Unreadable));
        let outcome = match attempt(&|| (self.run)(call)) {
            Err(Stop::Unreadable) if call.has_proceeded() => Ok(()),
            Err(Stop::Unreadable) => attempt(&|| self.fail_closed(call)),
            outcome => outcome,
        };
        if outcome.is_err() {
            call.env.throw_security_exception("ares could not judge this call");
        }
        outcome.is_ok()
    }

    fn fail_closed(&self, call: &Call<'_>) -> Outcome {
        let request = self.unreadable_request();
        match self.topic {
            // No section of the policy can make up for losing track of who is supervised.
            Topic::Ownership | Topic::Always if attribution::maker(&call.stack)?.is_some() => Err(Stop::Unreadable),
            Topic::Ownership | Topic::Always => Ok(()),
            _ => enforce::check(call, &request),
        }
    }
}

fn all() -> impl Iterator<Item = &'static Hook> {
    guards::HOOKS.iter().chain(attribution::HOOKS).chain(bridge::HOOKS).copied().flatten().chain(blind_spots::HOOKS)
}

/// The hooks in one class.
#[derive(Clone, Copy)]
struct InClass(&'static [&'static Hook]);

impl InClass {
    fn named(internal_name: &str) -> Self {
        static BY_CLASS: LazyLock<FxHashMap<&str, Vec<&Hook>>> = LazyLock::new(|| {
            let mut by_class = FxHashMap::<_, Vec<_>>::default();
            all().for_each(|hook| by_class.entry(hook.class).or_default().push(hook));
            by_class
        });
        Self(BY_CLASS.get(internal_name).map_or(&[], Vec::as_slice))
    }

    fn of_kind(self, kind: Kind) -> impl Iterator<Item = &'static Hook> + Clone {
        self.0.iter().copied().filter(move |hook| hook.kind == kind)
    }
}

/// Sets the breakpoints of a prepared class, and stops the JVM if it lacks a hooked method. Doing so again does no harm.
pub fn install(class: &Class<'_>, internal_name: &str) -> jvmti::Result<()> {
    let hooks = InClass::named(internal_name);
    if !hooks.0.is_empty() && classes::author(class)? == Author::Jdk {
        gates::require(class, hooks)?;
        breakpoints::set_in(class, hooks)?;
    }
    Ok(())
}

/// Runs a gate's guard, and says whether the JDK's method may run.
pub fn run_gate(hook: &'static Hook, call: &NativeCall<'_>) -> bool {
    hook.admits(&Call::at_gate(call))
}
