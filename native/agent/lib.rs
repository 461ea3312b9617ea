//! `libares.so`: a JVMTI agent that holds supervised code to a policy.
//!
//! Every sensitive call takes one way through:
//!
//! ```text
//! hooks -> guards -> Request -> Policy::decide -> attribution -> enforce -> SecurityException
//! ```
//!
//! `docs/architecture.md` gives the reasons.

#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing))]
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod attribution;
mod audit;
mod bridge;
mod build_tools;
mod enforce;
mod entry;
mod guards;
mod hooks;
mod jvmti;
mod load;
mod log;
mod options;
mod state;
