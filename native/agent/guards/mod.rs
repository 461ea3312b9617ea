//! The guards. Each lists its hooks, and turns their arguments into a `Request`. None decides.

mod agents;
mod command;
mod exit;
pub mod file;
mod names;
mod native_code;
pub mod network;
pub mod raw_memory;
mod reflection;
pub mod signal;
pub mod thread;
mod traffic;

use crate::hooks::Hook;

pub static HOOKS: &[&[Hook]] = &[
    agents::HOOKS,
    command::HOOKS,
    exit::HOOKS,
    file::HOOKS,
    file::archives::HOOKS,
    names::HOOKS,
    native_code::HOOKS,
    network::HOOKS,
    raw_memory::HOOKS,
    reflection::HOOKS,
    signal::HOOKS,
    thread::HOOKS,
    traffic::HOOKS,
];
