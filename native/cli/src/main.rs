//! The `ares` command.

fn main() {}
