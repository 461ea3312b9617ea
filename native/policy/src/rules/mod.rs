//! The sections of a policy: for each, its rules, its request and how the two meet.

pub mod apis;
pub mod commands;
pub mod environment;
pub mod files;
pub mod harmless;
pub mod jvm_settings;
pub mod locations;
pub mod network;
pub mod supervision;
pub mod temporary;
pub mod threads;
