//! The agent's side of the JUnit extension.
//!
//! The extension says when a test begins and ends, and which policy it has. All that follows from that is decided and
//! kept here: whose a denial is, what a test has left behind, and how to end it. Until the extension's class is
//! prepared, every way in returns at once, but for [`configuration`] and [`channel`], which protect any test run.

mod bytecode;
mod channel;
mod configuration;
mod denials;
mod ending;
mod leftovers;
mod natives;
mod policies;
mod probes;
mod processes;
mod scopes;
mod snare;
mod sockets;
mod traps;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ares_policy::Policy;

pub use denials::{note_denial, note_refusal};
pub use ending::refuse_halt_by_ares;
pub use processes::note_child;
pub use scopes::{ScopeId, account, note_thread};
pub use sockets::note_fixed_port;

use crate::attribution::Role;
use crate::attribution::classes::{self, Author};
use crate::hooks::Hook;
use crate::jvmti::{self, Class, Env, Frame, Method, Result};

pub static HOOKS: &[&[Hook]] = &[channel::HOOKS, configuration::HOOKS, sockets::HOOKS];

static IS_CONNECTED: AtomicBool = AtomicBool::new(false);

fn is_connected() -> bool {
    IS_CONNECTED.load(Ordering::Acquire)
}

/// Looks at a prepared class, whose internal name is `name`.
pub fn on_prepare(class: &Class<'_>, name: &str) -> Result<()> {
    configuration::note_class(name);
    match name {
        "io/github/aresagent/Agent" if classes::author(class)? != Author::Supervised => {
            jvmti::add_thread_capabilities()?;
            class.bind_natives(natives::TABLE);
            IS_CONNECTED.store(true, Ordering::Release);
            Ok(())
        }
        "org/junit/platform/launcher/core/LauncherFactory" if classes::author(class)? != Author::Supervised => {
            configuration::refuse_what_cannot_be_hidden(class)
        }
        "org/apache/maven/surefire/booter/ForkedBooter" => channel::note_surefire(class.env()),
        _ => Ok(()),
    }
}

/// Looks at any breakpoint that a thread has reached, and may leave an exception pending.
pub fn on_breakpoint(env: Env<'_>, method: Method, location: i64) {
    if is_connected() {
        if traps::is_set(traps::Purpose::Probe, method, location) {
            probes::on_trap(env, method, location);
        }
        if traps::is_set(traps::Purpose::Ending, method, location) {
            ending::on_trap(env);
        }
    }
}

/// The policy of a thread that is being ended or has been abandoned, if the current one is such a thread.
#[inline]
pub fn policy_of_condemned(env: Env<'_>) -> Option<Arc<Policy>> {
    ending::is_condemned(env).then(policies::empty)
}

fn is_supervised(env: Env<'_>, frame: &Frame) -> bool {
    Role::of(env, frame.method).is_ok_and(|role| role.author == Author::Supervised)
}

fn is_initialiser(env: Env<'_>, frame: &Frame) -> bool {
    Role::of(env, frame.method).is_ok_and(|role| role.is_initialiser)
}

/// The name of a frame's class, with dots. Empty if the class has been unloaded.
fn class_name(env: Env<'_>, frame: &Frame) -> String {
    frame.method.class(env).and_then(|class| class.name()).unwrap_or_default()
}
