//! The agent's few words on stderr. Stdout is the test runner's channel, and is never written to.

use std::fmt::Display;
use std::io::{self, Write};

use ares_policy::message::printable;

use crate::jvmti::os;

/// Writes one line.
pub fn warn(message: impl Display) {
    write(&printable(&message.to_string()));
}

/// Says why the JVM cannot go on, and ends it. Failing through JVMTI instead would print to stdout.
pub fn stop(cause: impl Display) -> ! {
    write(&cause.to_string().lines().map(printable).collect::<Vec<_>>().join("\n"));
    os::exit(1)
}

fn write(text: &str) {
    // With stderr closed there is nobody to tell.
    let _ = io::stderr().write_all(format!("ares: {text}\n").as_bytes());
}
