//! The JVM's events, from its start to its end, each handed to the modules that need it.

use std::sync::Arc;

use ares_policy::rules::supervision::{ClassPattern, Supervision};

use crate::attribution::{classes, logging, marks};
use crate::hooks::{self, breakpoints, gates};
use crate::jvmti::vm::{self, Event};
use crate::jvmti::{self, Class, Env, Method};
use crate::state::{self, agent};
use crate::{bridge, guards, log};

/// Sets the breakpoints, and begins to enforce.
pub fn init(env: Env<'_>) {
    try_init(env).unwrap_or_else(|cause| log::stop(cause));
}

fn try_init(env: Env<'_>) -> jvmti::Result<()> {
    if breakpoints::enable().is_err() {
        log::warn(
            "a debugger holds the JVM's breakpoints, so only gates guard this run: commands, files, the network, \
             platform threads and exit are guarded; reflection, Unsafe, foreign functions and virtual threads are not",
        );
    }
    agent().activate(Arc::clone(&agent().policy()));
    [Event::ClassLoad, Event::ClassPrepare].into_iter().try_for_each(vm::enable)?;
    for class in env.loaded_classes()? {
        // Another agent may have loaded supervised classes already.
        class_loaded(&class);
        if class.is_prepared()? {
            class_prepared(&class);
        }
    }
    gates::prove_on_unknown_jdk(env);
    Ok(())
}

pub fn class_loaded(class: &Class<'_>) {
    classes::on_load(class);
}

pub fn class_prepared(class: &Class<'_>) {
    let hooked = class.internal_name().and_then(|name| {
        logging::on_prepare(&name);
        hooks::install(class, &name)?;
        bridge::on_prepare(class, &name)?;
        guards::raw_memory::on_prepare(class, &name)
    });
    match hooked {
        Err(cause) if !cause.is_after_death() => {
            log::stop(format_args!("cannot guard {}: {cause}", class.name().unwrap_or_default()))
        }
        _ => {}
    }
}

pub fn breakpoint(env: Env<'_>, method: Method, location: i64) {
    bridge::on_breakpoint(env, method, location);
    if location == 0 && !env.has_exception() {
        breakpoints::on_entry(env, method);
    }
}

/// The last event. Daemon threads run on after it, but no breakpoint fires, no native method gets its gate, and no
/// stack can be read. So they are stopped here, a moment before the JVM would stop them itself.
pub fn death(env: Env<'_>) {
    let agent = agent();
    if state::has_supervised_class() {
        // It fails beside a debugger, and the run has been told that it is weaker.
        let _ = env.suspend_other_threads(|thread| marks::of(thread).is_ok_and(|mark| mark.is_none()));
    }
    if let Some(audit) = &agent.audit {
        audit.close();
    }
    if !state::has_supervised_class() {
        log::warn(format_args!(
            "no supervised class was loaded, so nothing was guarded. Looked for classes in {}",
            wanted(&agent.supervision)
        ));
    }
}

fn wanted(supervision: &Supervision) -> String {
    let locations = supervision.locations.iter().map(|location| location.display().to_string());
    let packages =
        supervision.packages.iter().map(ClassPattern::as_str).map(|package| format!("the package {package}"));
    locations.chain(packages).collect::<Vec<_>>().join(", ")
}
