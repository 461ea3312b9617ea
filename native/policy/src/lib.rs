//! What a policy says, and what follows from it. No JVM is involved.
//!
//! [`Policy::load`] reads any of the three formats into one model, and [`Policy::decide`] turns a
//! [`Request`] into a [`Verdict`]. The agent and `ares explain` share that one function.

#![forbid(unsafe_code)]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing))]

pub mod advice;
pub mod audit;
pub mod class_names;
pub mod command_line;
pub mod confinement;
mod further_rules;
pub mod look_up;
pub mod message;
pub mod operator;
pub mod paths;
mod place;
mod policy;
pub mod read;
pub mod roles;
pub mod rules;
mod sandboxes;
mod site;
mod size;
mod test_folders;
mod time_limit;
mod verdict;

pub use place::Place;
pub use policy::{Format, Permission, Policy, Request, Section};
pub use sandboxes::{DEFAULT_SANDBOX, Library, UNKNOWN_SANDBOX};
pub use site::{Site, Variables};
pub use size::Size;
pub use time_limit::TimeLimit;
pub use verdict::{Ground, Reason, Verdict};
