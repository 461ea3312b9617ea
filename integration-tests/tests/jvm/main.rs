//! The agent in real JVMs, one module for each area. The library's documentation says how to add a case.

mod cli;
mod commands;
mod differences;
mod harness;
mod startup;
mod unknown_jdk;
