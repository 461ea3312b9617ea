//! Tests of reading policies and deciding requests. No JVM is involved.
//!
//! A test whose name starts with `unlike_ares` pins a difference from Ares. `docs/migrating.md` sums them up.

mod advice;
mod apis;
mod commands;
mod confinement;
mod environment;
mod errors;
mod files;
mod messages;
mod network;
mod placeholders;
mod project;
mod properties;
mod reading;
mod sandboxes;
mod threads;
