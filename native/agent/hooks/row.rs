//! A row of a guard's table.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use ares_jvm::{ProbeTest, vm};

use super::gates::TESTED_RELEASES;
use super::{Call, Outcome};
use crate::watch::{Condition, Needs, Topic, Watch};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// On the first instruction of a Java method. It is a patch while the agent has no breakpoints.
    Breakpoint,
    /// A call that is put at the start of a Java method, or after a constructor's `super(…)` or `this(…)`.
    Patch,
    /// A patch that may replace the object which a method returns, or which a constructor is given first.
    Filter,
    /// Takes a class's calls of one of its own methods out of it.
    Omission,
    /// In front of a native method.
    Gate,
}

/// One place in the JDK or a library where the agent looks at calls.
pub struct Hook<S: 'static> {
    pub kind: Kind,
    /// An internal name.
    pub class: &'static str,
    /// `name(descriptor`. The name may be several, joined by `|`, or `*` for every public method. The
    /// descriptor may stop anywhere, and that of a gate stops after its `)`.
    method: &'static str,
    /// The releases of the JDK that have the method.
    pub releases: RangeInclusive<u32>,
    /// Whether the class is a trusted library's, and not the JDK's.
    pub is_in_library: bool,
    pub(super) topic: Topic,
    pub(super) condition: Option<Condition>,
    pub(super) test: Option<ProbeTest>,
    pub(super) is_out_of_line: bool,
    pub(super) run: fn(&Call<'_, S>) -> Outcome,
}

impl<S> Hook<S> {
    pub const fn new(
        kind: Kind,
        topic: Topic,
        class: &'static str,
        method: &'static str,
        run: fn(&Call<'_, S>) -> Outcome,
    ) -> Self {
        Self {
            kind,
            class,
            method,
            releases: 0..=u32::MAX,
            is_in_library: false,
            topic,
            condition: None,
            test: None,
            is_out_of_line: false,
            run,
        }
    }

    /// For a method that came with this release of the JDK.
    pub const fn since(self, release: u32) -> Self {
        Self { releases: release..=u32::MAX, ..self }
    }

    /// For a method that went after this release of the JDK.
    pub const fn until(self, release: u32) -> Self {
        Self { releases: *self.releases.start()..=release, ..self }
    }

    /// For a hook that costs something, and that few JVMs need. `Context::note` installs it.
    pub const fn only_if(self, condition: Condition) -> Self {
        Self { condition: Some(condition), ..self }
    }

    /// For a patch in a hot method: the probe is called only if this test in bytecode says so.
    pub const fn only_when(self, test: ProbeTest) -> Self {
        Self { test: Some(test), ..self }
    }

    /// For a patch whose method must keep a frame of its own.
    pub const fn out_of_line(self) -> Self {
        Self { is_out_of_line: true, ..self }
    }

    /// For a patch in a trusted library. Its versions need not all have the method.
    pub const fn in_library(self) -> Self {
        Self { is_in_library: true, ..self }
    }

    pub(super) fn is_due(&self, watch: &Watch) -> bool {
        self.condition.is_none_or(|condition| watch.holds(condition))
    }

    pub(super) fn needs(&self) -> Needs {
        self.condition.into_iter().fold(Needs::of(self.topic), Needs::and)
    }

    pub fn has_name(&self, name: &str) -> bool {
        let names = self.method.as_bytes().split(|byte| *byte == b'(').next().unwrap_or_default();
        names.split(|byte| *byte == b'|').any(|own| own == name.as_bytes())
    }

    pub fn has_descriptor(&self, descriptor: &str) -> bool {
        descriptor.starts_with(self.method.trim_start_matches(|c| c != '('))
    }

    /// Whether this JDK is known to have no use for it any more.
    pub(super) fn is_outdated(&self) -> bool {
        *self.releases.end() < vm::release() && TESTED_RELEASES.contains(&vm::release())
    }

    /// Whether a JDK that has the class must have the method. Releases between those that we test may have either form.
    pub(super) fn is_required(&self) -> bool {
        !self.is_in_library && self.releases.contains(&vm::release())
    }
}

impl<S> Display for Hook<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.class, self.method)
    }
}
