//! The guards. Each lists its hooks, and turns their arguments into a `Request`. None decides.

mod agents;
mod apis;
mod beans;
mod class_definition;
mod command;
mod confined;
mod context;
mod environment;
mod exit;
mod file;
mod flight_recorder;
mod interpreters;
mod interrupts;
mod jvm_settings;
pub mod libraries;
mod logging;
mod native_code;
pub mod natives;
mod network;
mod owned_objects;
mod properties;
pub mod raw_memory;
pub mod receivers;
mod reflection;
mod signal;
mod standard_streams;
mod status;
pub mod tasks;
pub mod test_tools;
mod thread;
mod virtual_threads;

pub use context::{Call, Context, Hook, breakpoint, filter, gate, omit, patch};

pub const HOOKS: &[&[Hook]] = &[
    agents::HOOKS,
    apis::HOOKS,
    apis::BY_NAME_HOOKS,
    beans::HOOKS,
    class_definition::HOOKS,
    command::HOOKS,
    confined::HOOKS,
    environment::HOOKS,
    exit::HOOKS,
    file::HOOKS,
    file::archives::HOOKS,
    flight_recorder::HOOKS,
    interpreters::HOOKS,
    interrupts::HOOKS,
    jvm_settings::HOOKS,
    jvm_settings::logging::HOOKS,
    jvm_settings::properties::HOOKS,
    jvm_settings::security::HOOKS,
    logging::HOOKS,
    native_code::HOOKS,
    network::HOOKS,
    network::names::HOOKS,
    network::run_sockets::HOOKS,
    network::traffic::HOOKS,
    owned_objects::HOOKS,
    properties::HOOKS,
    raw_memory::HOOKS,
    receivers::HOOKS,
    reflection::HOOKS,
    signal::HOOKS,
    standard_streams::HOOKS,
    tasks::HOOKS,
    tasks::SELF_RUNNING,
    tasks::STAGES,
    tasks::STREAMS,
    test_tools::aborts::HOOKS,
    test_tools::module_services::HOOKS,
    test_tools::resources::HOOKS,
    test_tools::timers::HOOKS,
    test_tools::uncaught::HOOKS,
    thread::HOOKS,
    virtual_threads::HOOKS,
];
