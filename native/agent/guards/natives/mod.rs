//! What becomes of each native method as the JVM binds it: it gets its gate, is left alone, or is closed to supervised code.

#[cfg(test)]
mod coverage;
mod harmless;

use ares_jvm::{Env, Result, Stack, Unbound};
use ares_policy::{Reason, Request};

use super::native_code::method_name;
use super::virtual_threads::VIRTUAL_THREAD;
use super::{Call, Context, Hook, gate};
use crate::enforce::Refusal;
use crate::hooks::{Hooks, Kind, Outcome};
use crate::log;
use crate::watch::Topic;

/// Stands in front of a watched native method that is neither gated nor known to be harmless.
static UNKNOWN: Hook = gate(Topic::Ownership, "", "", deny_unknown);

enum Treatment {
    Gated(Vec<&'static Hook>),
    Left,
    Unknown,
}

fn treatment(hooks: &Hooks<Context>, class: &str, name: &str, descriptor: &str) -> Treatment {
    let namesakes = || hooks.of(class, Kind::Gate).filter(|hook| hook.has_name(name));
    let gates: Vec<_> = namesakes().filter(|hook| hook.has_descriptor(descriptor)).collect();
    if !gates.is_empty() {
        Treatment::Gated(gates)
    } else if namesakes().next().is_some() || (harmless::is_watched(class) && harmless::reason(class, name).is_none()) {
        Treatment::Unknown
    } else {
        Treatment::Left
    }
}

pub fn bind(context: &'static Context, unbound: Unbound<'_>) -> Result<()> {
    let Context { agent, hooks, attribution, enforcer, .. } = context;
    let method = unbound.method();
    let class = method.class(unbound.env())?;
    // The JVM also looks in agents' libraries and all that they are linked to, where a namesake of a JDK class finds
    // the JDK's functions with nothing loaded.
    let lacks_right = |sandbox| !enforcer.permits(unbound.env(), sandbox, &Request::NativeCode(String::new()));
    let is_guarded = agent.watch.covers(Topic::NativeCode) && agent.enforces();
    if is_guarded && attribution.author(&class)?.sandbox().is_some_and(lacks_right) {
        unbound.refuse();
        return Ok(());
    }
    let class = class.internal_name()?;
    if !harmless::is_watched(&class) && hooks.of(&class, Kind::Gate).next().is_none() {
        return Ok(());
    }
    let (name, descriptor) = (method.name()?, method.descriptor()?.0);
    match treatment(hooks, &class, &name, &descriptor) {
        Treatment::Gated(gates) => hooks.bind(context, unbound, &gates),
        Treatment::Left => Ok(()),
        // It may run in the middle of a switch between threads, where asking the JVM for a stack never returns.
        Treatment::Unknown if class == VIRTUAL_THREAD => log::stop(format_args!(
            "this JDK has a native method that ares does not know and cannot guard: {class}.{name}{descriptor}"
        )),
        Treatment::Unknown => {
            log::warn(format_args!(
                "this JDK has a native method that ares does not know, so supervised code may not use it: {class}.{name}{descriptor}"
            ));
            hooks.bind(context, unbound, &[&UNKNOWN])
        }
    }
}

fn deny_unknown(call: &Call<'_>) -> Outcome {
    let Some(offender) = call.callers().maker()? else { return Ok(()) };
    call.enforcer.deny(&call.stack, &Request::NativeCode(method_name(call, 0)?), Reason::NoRule, &offender)
}

/// Stands for a supervised class's native method.
pub fn deny_refused(context: &'static Context, env: Env<'_>) {
    let stack = Stack::new(env);
    if let Ok(Some(frame)) = stack.frame(0) {
        let _ = deny_unknown(&Call::in_method(context, env, frame.method));
    }
    if !env.has_exception() {
        context.enforcer.refuse(&stack, &Refusal::Unjudged);
    }
}
