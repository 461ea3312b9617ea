//! Puts gates in front of the JDK's native methods as they are bound, and makes sure that none is missed.

use ares_policy::{Reason, Request};

use super::{Call, Hook, InClass, Kind, Outcome, all, gate, harmless};
use crate::attribution::classes::{self, Author};
use crate::jvmti::{Class, Env, Result, Stack, Unbound, is_bound, vm};
use crate::options::Mode;
use crate::state::{Topic, agent};
use crate::{attribution, enforce, log};

/// The releases on which the tests compare every watched native method with our tables.
pub const TESTED_RELEASES: [u32; 3] = [17, 21, 25];

/// Stands in front of a watched native method that is neither gated nor known to be harmless.
static UNKNOWN: Hook = gate(Topic::Ownership, "", "", deny_unknown);

/// What becomes of a native method.
pub(super) enum Treatment {
    Gated(&'static Hook),
    Left,
    Unknown,
}

pub(super) fn treatment(class: &str, name: &str, descriptor: &str) -> Treatment {
    let mut gates = InClass::named(class).of_kind(Kind::Gate);
    match gates.clone().find(|hook| hook.has_name(name) && hook.has_descriptor(descriptor)) {
        Some(hook) => Treatment::Gated(hook),
        None if gates.any(|hook| hook.has_name(name)) => Treatment::Unknown,
        None if harmless::is_watched(class) && harmless::reason(class, name).is_none() => Treatment::Unknown,
        None => Treatment::Left,
    }
}

pub fn bind(env: Env<'_>, unbound: Unbound) {
    match try_bind(env, unbound) {
        Err(cause) if !cause.is_after_death() => log::stop(format_args!("cannot guard a native method: {cause}")),
        _ => {}
    }
}

fn try_bind(env: Env<'_>, unbound: Unbound) -> Result<()> {
    let method = unbound.method;
    let class = method.class(env)?;
    // The JVM also looks in agents' libraries and all that they are linked to, where a namesake of a JDK class finds
    // the JDK's functions with nothing loaded.
    if Topic::NativeCode.is_watched()
        && agent().options.mode == Mode::Enforce
        && classes::author(&class)? == Author::Supervised
    {
        unbound.refuse();
        return Ok(());
    }
    let class = class.internal_name()?;
    if !harmless::is_watched(&class) && InClass::named(&class).of_kind(Kind::Gate).next().is_none() {
        return Ok(());
    }
    let (name, descriptor) = (method.name()?, method.descriptor()?.0);
    match treatment(&class, &name, &descriptor) {
        Treatment::Gated(hook) => unbound.gate(hook),
        Treatment::Left => Ok(()),
        Treatment::Unknown => {
            log::warn(format_args!(
                "this JDK has a native method that ares does not know, so supervised code may not use it: {class}.{name}{descriptor}"
            ));
            unbound.gate(&UNKNOWN)
        }
    }
}

fn deny_unknown(call: &Call<'_>) -> Outcome {
    let Some(offender) = attribution::maker(&call.stack)? else { return Ok(()) };
    let method = call.method()?;
    let request = Request::NativeCode(format!("{}.{}", method.class(call.env)?.name()?, method.name()?));
    enforce::deny(call, &request, Reason::NoRule, offender)
}

/// Stands for a supervised class's native method.
pub fn deny_refused(env: Env<'_>) {
    if let Ok(Some(frame)) = Stack::new(env).frame(0) {
        let _ = deny_unknown(&Call::at_breakpoint(env, frame.method));
    }
    env.throw_security_exception("ares could not judge this call");
}

/// Stops the JVM if a prepared class lacks a native method that must be gated.
pub(super) fn require(class: &Class<'_>, hooks: InClass) -> Result<()> {
    let mut lacking: Vec<&Hook> =
        hooks.of_kind(Kind::Gate).filter(|hook| hook.is_required() && !is_bound(hook)).collect();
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

fn lacks(hook: &Hook) -> ! {
    log::stop(format_args!(
        "this JDK lacks the native method {}.{}, on which a guard rests. ares is tested on JDK 17, 21 and 25",
        hook.class, hook.method
    ))
}

/// On a release that we do not test, loads the gated classes of `java.base` now, so that a missing gate stops the start.
pub fn prove_on_unknown_jdk(env: Env<'_>) {
    if TESTED_RELEASES.contains(&vm::release()) {
        return;
    }
    let is_in_base = |class: &str| {
        ["java/", "jdk/internal/", "sun/nio/"].iter().any(|package| class.starts_with(package))
            && !class.contains("/sctp/")
    };
    for hook in all().filter(|hook| hook.kind == Kind::Gate && hook.is_required() && is_in_base(hook.class)) {
        if env.find_class(hook.class).is_err() {
            lacks(hook);
        }
    }
}
