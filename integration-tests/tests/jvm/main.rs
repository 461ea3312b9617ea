//! The agent in real JVMs, one module for each area. The library's documentation says how to add a case.

mod ares2;
mod attribution;
mod build_scripts;
mod cli;
mod commands;
mod differences;
mod doors;
mod exit;
mod extension;
mod files;
mod harness;
mod honest;
mod jvmti;
mod libraries;
mod load;
mod logging;
mod network;
mod patches;
mod plugin_host;
mod plugins;
mod races;
mod released;
mod startup;
mod steering;
mod threads;
mod unknown_jdk;
