//! Puts gates in front of the JDK's native methods, and makes sure that none is missing.

use ares_jvm::{Class, Env, Interceptor, NativeCall, Result, Unbound, jdk, vm};

use super::{Call, FailClosed, Hook, Hooks, Kind, admits, lacks};
use crate::sync::lock;
use crate::watch::{Needs, Watch};

/// The releases on which the tests compare every watched native method with our tables.
pub const TESTED_RELEASES: [u32; 3] = [17, 21, 25];

/// Parts of the names of hooked classes that only look as if they were in `java.base`.
const ELSEWHERE: &[&str] =
    &["/sctp/", "java/ares/", "java/beans/", "java/rmi/", "java/sql/", "/util/logging/", "/util/prefs/", "/net/http/"];

struct Gate<S: 'static> {
    watch: &'static Watch,
    hooks: Vec<(Needs, &'static Hook<S>)>,
    state: &'static S,
}

impl<S: FailClosed> Interceptor for Gate<S> {
    fn is_active(&self) -> bool {
        self.hooks.iter().any(|(needs, _)| self.watch.meets(*needs))
    }

    fn admits(&self, call: &NativeCall<'_>) -> bool {
        let mut active = self.hooks.iter().filter(|(needs, _)| self.watch.meets(*needs));
        active.all(|(_, hook)| admits(hook, &Call::at_gate(self.state, call)))
    }
}

impl<S: FailClosed> Hooks<S> {
    /// Makes every call of a native method go through `hooks`.
    pub fn bind(&self, state: &'static S, unbound: Unbound<'_>, hooks: &[&'static Hook<S>]) -> Result<()> {
        let with_needs = hooks.iter().map(|hook| (hook.needs(), *hook)).collect();
        unbound.intercept(Gate { watch: self.watch, hooks: with_needs, state })?;
        lock(&self.in_place).extend(hooks);
        Ok(())
    }

    /// Stops the JVM if a prepared class lacks a native method that must be gated.
    pub(super) fn require_gates(&self, class: &Class<'_>, internal_name: &str) -> Result<()> {
        let mut lacking: Vec<_> =
            self.of(internal_name, Kind::Gate).filter(|hook| hook.is_required() && !self.is_in_place(hook)).collect();
        if lacking.is_empty() {
            return Ok(());
        }
        for method in class.methods()? {
            if method.is_native()? {
                let (name, descriptor) = (method.name()?, method.descriptor()?.0);
                lacking.retain(|hook| !(hook.has_name(&name) && hook.has_descriptor(&descriptor)));
            }
        }
        lacking.first().map_or(Ok(()), |hook| lacks("native method", hook))
    }

    /// On a release that we do not test, loads the hooked classes of `java.base` now, so that a missing one stops the start.
    pub fn require_hooks_now(&self, env: Env<'_>) {
        if TESTED_RELEASES.contains(&vm::release()) {
            return;
        }
        let is_in_base = |class: &str| {
            ["java/", "jdk/internal/", "sun/nio/"].iter().any(|package| class.starts_with(package))
                && !ELSEWHERE.iter().any(|part| class.contains(part))
        };
        let hooks = self.by_class.values().flatten().filter(|hook| hook.is_required());
        for hook in hooks.filter(|hook| is_in_base(hook.class)) {
            if jdk::prepare_class(env, hook.class).is_err() {
                lacks("method", hook);
            }
        }
    }
}
