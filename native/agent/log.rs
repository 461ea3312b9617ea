//! The agent's few words on stderr. Stdout is the test runner's channel, and is never written to.

use std::fmt::Display;

use ares_jvm::os;
use ares_policy::message::printable;

/// Writes one line.
pub fn warn(message: impl Display) {
    os::say(printable(&message.to_string()));
}

/// Says why the JVM cannot go on, and ends it. Failing through JVMTI instead would print to stdout.
pub fn stop(cause: impl Display) -> ! {
    os::stop(cause.to_string().lines().map(printable).collect::<Vec<_>>().join("\n"))
}
