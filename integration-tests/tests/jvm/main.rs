//! The agent in real JVMs, one module for each area. The library's documentation says how to add a case.

mod ares2;
mod attribution;
mod cli;
mod commands;
mod differences;
mod doors;
mod exit;
mod files;
mod harness;
mod jvmti;
mod libraries;
mod network;
mod startup;
mod threads;
mod unknown_jdk;
