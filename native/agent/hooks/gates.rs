//! Puts gates in front of the JDK's native methods, and makes sure that none is missing.

use std::ptr;

use ares_jvm::{Class, Env, Interceptor, NativeCall, Result, Unbound, vm};

use super::{Call, FailClosed, Hook, Hooks, Kind, admits};
use crate::log;
use crate::sync::lock;
use crate::watch::{Needs, Watch};

/// The releases on which the tests compare every watched native method with our tables.
pub const TESTED_RELEASES: [u32; 3] = [17, 21, 25];

struct Gate<S: 'static> {
    watch: &'static Watch,
    needs: Needs,
    hook: &'static Hook<S>,
    state: &'static S,
}

impl<S: FailClosed> Interceptor for Gate<S> {
    fn is_active(&self) -> bool {
        self.watch.meets(self.needs)
    }

    fn admits(&self, call: &NativeCall<'_>) -> bool {
        admits(self.hook, &Call::at_gate(self.state, call))
    }
}

impl<S: FailClosed> Hooks<S> {
    /// Makes every call of a native method go through `hook`.
    pub fn bind(&self, state: &'static S, unbound: Unbound<'_>, hook: &'static Hook<S>) -> Result<()> {
        unbound.intercept(Gate { watch: self.watch, needs: hook.needs(), hook, state })?;
        lock(&self.bound).push(hook);
        Ok(())
    }

    /// Stops the JVM if a prepared class lacks a native method that must be gated.
    pub(super) fn require_gates(&self, class: &Class<'_>, internal_name: &str) -> Result<()> {
        let is_bound = |hook: &Hook<S>| lock(&self.bound).iter().any(|bound| ptr::eq(*bound, hook));
        let mut lacking: Vec<_> =
            self.of(internal_name, Kind::Gate).filter(|hook| hook.is_required() && !is_bound(hook)).collect();
        if lacking.is_empty() {
            return Ok(());
        }
        for method in class.methods()? {
            if method.is_native()? {
                let (name, descriptor) = (method.name()?, method.descriptor()?.0);
                lacking.retain(|hook| !(hook.has_name(&name) && hook.has_descriptor(&descriptor)));
            }
        }
        lacking.first().map_or(Ok(()), |hook| lacks(hook))
    }

    /// On a release that we do not test, loads the gated classes of `java.base` now, so that a missing gate stops the start.
    pub fn require_gates_now(&self, env: Env<'_>) {
        if TESTED_RELEASES.contains(&vm::release()) {
            return;
        }
        let is_in_base = |class: &str| {
            ["java/", "jdk/internal/", "sun/nio/"].iter().any(|package| class.starts_with(package))
                && !class.contains("/sctp/")
        };
        let gates = self.by_class.values().flatten().filter(|hook| hook.kind == Kind::Gate && hook.is_required());
        for hook in gates.filter(|hook| is_in_base(hook.class)) {
            if env.find_class(hook.class).is_err() {
                lacks(hook);
            }
        }
    }
}

fn lacks<S>(hook: &Hook<S>) -> ! {
    log::stop(format_args!(
        "this JDK lacks the native method {hook}, on which a guard rests. ares is tested on JDK 17, 21 and 25"
    ))
}
