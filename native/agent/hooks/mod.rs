//! Catching a call inside the JDK, with a gate, a patch or a breakpoint.
//!
//! This layer knows no guard. It is given rows, each with a function that gets the [`Call`], and through it the state `S`.

mod breakpoints;
mod call;
mod found;
mod gates;
mod patches;
mod row;

use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::Mutex;

use arc_swap::ArcSwap;
use ares_jvm::{Class, Method, Result, retransform, vm};
use rustc_hash::FxHashMap;

pub use self::breakpoints::enable_breakpoints;
pub use self::call::Call;
pub use self::found::all_methods;
#[cfg(test)]
pub use self::gates::TESTED_RELEASES;
pub use self::row::{Hook, Kind};
use crate::log;
use crate::sync::lock;
use crate::watch::{Condition, Topic, Watch};

/// Whether a call may go on.
pub type Outcome = std::result::Result<(), Stop>;

/// Why a call may not simply go on.
#[derive(Debug)]
pub enum Stop {
    /// It is denied, and the exception is pending.
    Thrown,
    /// The guard could not tell what the call asks for. Trusted code's goes on.
    Unreadable,
    /// The guard failed, and the call must not go on, whoever made it.
    Failed,
}

impl From<ares_jvm::Error> for Stop {
    fn from(_: ares_jvm::Error) -> Self {
        Self::Unreadable
    }
}

/// The state that hooks work with. It says what becomes of a call whose guard has failed.
pub trait FailClosed: Sized + Sync + 'static {
    fn judge_unreadable(call: &Call<'_, Self>, topic: Topic) -> Outcome;

    /// Leaves an exception pending, unless one is.
    fn refuse(call: &Call<'_, Self>);
}

pub struct Hooks<S: 'static> {
    watch: &'static Watch,
    by_class: FxHashMap<&'static str, Vec<&'static Hook<S>>>,
    /// Sorted by method.
    breakpoints: ArcSwap<Vec<(Method, &'static Hook<S>)>>,
    sites: patches::Sites<S>,
    found: found::Found<S>,
    /// The gates that stand in front of some method, and the patches that have been made.
    in_place: Mutex<Vec<&'static Hook<S>>>,
}

impl<S: FailClosed> Hooks<S> {
    pub fn new(watch: &'static Watch, rows: impl Iterator<Item = &'static Hook<S>>) -> Self {
        let mut by_class = FxHashMap::<_, Vec<_>>::default();
        rows.for_each(|hook| by_class.entry(hook.class).or_default().push(hook));
        let (breakpoints, in_place) = Default::default();
        Self { watch, by_class, breakpoints, sites: patches::Sites::new(), found: found::Found::new(), in_place }
    }

    pub fn has_any_in(&self, class: &str) -> bool {
        self.by_class.contains_key(class)
    }

    /// Whether the hooks in the class of that internal name are meant for a library.
    pub fn are_in_library(&self, class: &str) -> bool {
        self.by_class.get(class).into_iter().flatten().any(|hook| hook.is_in_library)
    }

    /// Those of one kind in the class of that internal name.
    pub fn of(&self, class: &str, kind: Kind) -> impl Iterator<Item = &'static Hook<S>> + Clone {
        self.by_class.get(class).into_iter().flatten().copied().filter(move |hook| hook.kind == kind)
    }

    /// Completes the hooks of a prepared class of the JDK, and stops the JVM if it lacks a hooked method.
    /// Doing so again does no harm.
    pub fn install(&self, class: &Class<'_>, internal_name: &str) -> Result<()> {
        self.require_gates(class, internal_name)?;
        self.require_patches(class, internal_name)?;
        self.set_breakpoints(class, internal_name)
    }

    /// Installs the hooks that wait for `condition`, or all, in classes of the JDK that are loaded already.
    ///
    /// Changing classes costs milliseconds, however few they are. So all are changed at once.
    pub fn install_late(&self, classes: &[(&Class<'_>, String)], condition: Option<Condition>) -> Result<()> {
        let is_new = |hook: &Hook<S>| condition.is_none() || hook.condition == condition;
        let mut changed = Vec::new();
        for (class, name) in classes {
            // A class that is not prepared may never be, and gets its patches in that event if it is.
            if self.patches_of(name).any(is_new) && (class.is_prepared()? || vm::runs_classes_early()) {
                changed.push(*class);
            }
        }
        retransform(&changed)?;
        classes
            .iter()
            .try_for_each(|(class, name)| if class.is_prepared()? { self.install(class, name) } else { Ok(()) })
    }

    /// Whether a patch or a breakpoint waits for `condition`. A gate needs no installing.
    pub fn waits_for(&self, condition: Condition) -> bool {
        self.by_class.values().flatten().any(|hook| hook.kind != Kind::Gate && hook.condition == Some(condition))
    }

    fn is_in_place(&self, hook: &Hook<S>) -> bool {
        lock(&self.in_place).iter().any(|other| ptr::eq(*other, hook))
    }
}

fn lacks<S>(what: &str, hook: &Hook<S>) -> ! {
    log::stop(format_args!(
        "this JDK lacks the {what} {hook}, on which a guard rests. ares is tested on JDK 17, 21 and 25"
    ))
}

/// Runs a hook's guard, and says whether the call may go on. If it may not, an exception is pending.
fn admits<S: FailClosed>(hook: &Hook<S>, call: &Call<'_, S>) -> bool {
    let attempt =
        |work: &dyn Fn() -> Outcome| panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Stop::Unreadable));
    let outcome = match attempt(&|| (hook.run)(call)) {
        Err(Stop::Unreadable) if call.native().is_ok_and(|native| native.has_result()) => Ok(()),
        Err(Stop::Unreadable) => attempt(&|| S::judge_unreadable(call, hook.topic)),
        outcome => outcome,
    };
    outcome.inspect_err(|_| S::refuse(call)).is_ok()
}
