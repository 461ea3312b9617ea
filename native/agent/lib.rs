//! `libares.so`: a JVMTI agent that holds supervised code to a policy.
//!
//! ```text
//! hook -> guard -> Request -> enforce -> attribution -> SecurityException
//! ```
//!
//! The modules form layers, which `docs/architecture.md` shows and `layers.rs` tests. This file joins them.

#![forbid(unsafe_code)]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing))]
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod agent;
mod api;
mod attribution;
mod audit;
mod build_tools;
mod enforce;
mod events;
mod guards;
mod hooks;
#[cfg(test)]
mod layers;
mod load;
mod locations;
mod log;
mod options;
mod runs;
mod sandboxes;
mod sync;
mod threads;
mod watch;

use std::ffi::OsString;

use ares_jvm::Listener;

use crate::agent::Agent;
use crate::api::Api;
use crate::attribution::Attribution;
use crate::enforce::Enforcer;
use crate::events::Root;
use crate::guards::Context;
use crate::hooks::Hooks;
use crate::runs::Runs;

ares_jvm::export_agent!(start);

/// Builds all of the agent's state. It lies in native memory, out of reflection's reach, for as long as the JVM runs.
fn start(options: OsString) -> Option<&'static dyn Listener> {
    let agent: &Agent = forever(load::agent(&options).unwrap_or_else(|cause| log::stop(cause))?);
    let attribution = forever(Attribution::new(agent, enforce::writer_of));
    let runs = forever(Runs::new(agent, attribution, api::is_test_runner));
    let enforcer = Enforcer::new(agent, attribution, runs);
    let hooks = Hooks::new(
        &agent.watch,
        guards::HOOKS.iter().copied().flatten().chain(forever(guards::libraries::hooks(&agent.roles))),
    );
    let context = forever(Context::new(agent, hooks, attribution, runs, enforcer));
    runs.budgets.record_with(Box::new(|env, breach| context.enforcer.publish_breach(env, breach)));
    Some(forever(Root { context, api: Api::new(context) }))
}

fn forever<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}
