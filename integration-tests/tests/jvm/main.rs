//! The agent in real JVMs, one module for each area. The library's documentation says how to add a case.

mod attribution;
mod cli;
mod commands;
mod differences;
mod doors;
mod harness;
mod jvmti;
mod libraries;
mod startup;
mod unknown_jdk;
