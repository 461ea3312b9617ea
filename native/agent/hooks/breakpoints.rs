//! Sets breakpoints as their classes are prepared, and sends their events to the guards.

use std::ptr;
use std::sync::Arc;

use ares_jvm::vm::{self, Event};
use ares_jvm::{Class, Env, Method, Result, jdk};

use super::{Call, FailClosed, Hook, Hooks, Kind, admits, lacks};
use crate::watch::{Condition, Watch};

/// Fails beside a debugger.
pub fn enable_breakpoints(watch: &Watch) -> Result<()> {
    vm::take_breakpoints()?;
    vm::enable(Event::Breakpoint).map(|()| watch.note(Condition::Breakpoints))
}

impl<S: FailClosed> Hooks<S> {
    pub(super) fn set_breakpoints(&self, class: &Class<'_>, internal_name: &str) -> Result<()> {
        let hooks: Vec<_> = self.of(internal_name, Kind::Breakpoint).filter(|hook| hook.is_due(self.watch)).collect();
        if hooks.is_empty() || !self.watch.holds(Condition::Breakpoints) {
            return Ok(());
        }
        let mut found = Vec::new();
        for method in class.methods()? {
            let name = method.name()?;
            for &hook in &hooks {
                if hook.has_name(&name) && hook.has_descriptor(&method.descriptor()?.0) && !method.is_native()? {
                    found.push((method, hook));
                }
            }
        }
        let is_found = |hook: &Hook<S>| found.iter().any(|(_, found)| ptr::eq(*found, hook));
        if let Some(lacking) = hooks.iter().find(|hook| hook.is_required() && !is_found(hook)) {
            lacks("method", lacking);
        }
        self.breakpoints.rcu(|set| {
            let new = found.iter().filter(|(method, hook)| !hooks_of(set, *method).any(|known| ptr::eq(known, *hook)));
            let mut set: Vec<_> = set.iter().chain(new).copied().collect();
            set.sort_by_key(|(method, _)| *method);
            Arc::new(set)
        });
        found.iter().try_for_each(|(method, _)| method.set_breakpoint())
    }

    /// Prepares every class that has breakpoints, as far as this JDK has it, while no other thread can want one.
    pub fn set_breakpoints_now(&self, env: Env<'_>) {
        for class in self.by_class.keys().filter(|class| self.of(class, Kind::Breakpoint).next().is_some()) {
            let _ = jdk::prepare_class(env, class);
        }
    }

    /// Runs the guards of `method`, whose first instruction is about to run.
    pub fn on_entry(&self, state: &'static S, env: Env<'_>, method: Method) {
        let (call, set) = (Call::in_method(state, env, method), self.breakpoints.load());
        let mut active = hooks_of(&set, method).filter(|hook| self.watch.meets(hook.needs()));
        let _is_admitted = active.all(|hook| admits(hook, &call));
    }
}

fn hooks_of<'a, S>(
    set: &'a [(Method, &'static Hook<S>)],
    method: Method,
) -> impl Iterator<Item = &'static Hook<S>> + 'a {
    let first = set.partition_point(|(other, _)| *other < method);
    set.iter().skip(first).take_while(move |(other, _)| *other == method).map(|(_, hook)| *hook)
}
