//! Sets breakpoints as their classes are prepared, and sends their events to the guards.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use arc_swap::ArcSwap;

use super::{Call, Hook, InClass, Kind};
use crate::jvmti::vm::{self, Event};
use crate::jvmti::{Class, Env, Method, Result};
use crate::log;

static IS_ENABLED: AtomicBool = AtomicBool::new(false);
/// Sorted by method.
static SET: LazyLock<ArcSwap<Vec<(Method, &'static Hook)>>> = LazyLock::new(ArcSwap::default);

/// Fails beside a debugger.
pub fn enable() -> Result<()> {
    vm::take_breakpoints()?;
    vm::enable(Event::Breakpoint)?;
    IS_ENABLED.store(true, Ordering::Release);
    Ok(())
}

pub fn are_enabled() -> bool {
    IS_ENABLED.load(Ordering::Acquire)
}

pub(super) fn set_in(class: &Class<'_>, hooks: InClass) -> Result<()> {
    let hooks: Vec<&Hook> = hooks.of_kind(Kind::Breakpoint).filter(|hook| (hook.is_needed)()).collect();
    if hooks.is_empty() || !are_enabled() {
        return Ok(());
    }
    let mut found = Vec::new();
    for method in class.methods()? {
        let method_name = method.name()?;
        for &hook in &hooks {
            let is_named =
                hook.has_name(&method_name) || (hook.has_name("*") && method.is_public()? && !method.is_static()?);
            if is_named && hook.has_descriptor(&method.descriptor()?.0) && !method.is_native()? {
                found.push((method, hook));
            }
        }
    }
    if let Some(lacking) =
        hooks.iter().find(|hook| hook.is_required() && !found.iter().any(|(_, found)| std::ptr::eq(*found, **hook)))
    {
        log::stop(format_args!("this JDK lacks {}.{}, on which a guard rests", lacking.class, lacking.method));
    }
    SET.rcu(|set| {
        let new = found.iter().filter(|(method, hook)| !hooks_of(set, *method).any(|known| std::ptr::eq(known, *hook)));
        let mut set: Vec<_> = set.iter().chain(new).copied().collect();
        set.sort_by_key(|(method, _)| *method);
        Arc::new(set)
    });
    found.iter().try_for_each(|(method, _)| method.set_breakpoint(0))
}

fn hooks_of<'a>(set: &'a [(Method, &'static Hook)], method: Method) -> impl Iterator<Item = &'static Hook> + 'a {
    let first = set.partition_point(|(other, _)| *other < method);
    set.iter().skip(first).take_while(move |(other, _)| *other == method).map(|(_, hook)| *hook)
}

/// Runs the guards of `method`, whose first instruction is about to run.
pub fn on_entry(env: Env<'_>, method: Method) {
    let call = Call::at_breakpoint(env, method);
    let _is_admitted = hooks_of(&SET.load(), method).filter(|hook| hook.is_active()).all(|hook| hook.admits(&call));
}
