//! The two programs that grade within a JVM: one compiles, and one runs the tests.

pub mod compiler;
pub mod events;
mod fence;
mod process;
pub mod runner;

use std::env;
use std::path::Path;
use std::process::Command;

pub use self::fence::Fence;
pub use self::process::{Interrupted, check_for_interrupt, watch_for_interrupts};
use crate::launch::JVM_VARIABLES;

/// The `java` of the JDK in `home`.
fn java(home: &Path) -> Command {
    let mut java = Command::new(home.join("bin/java"));
    for name in JVM_VARIABLES {
        java.env_remove(name);
    }
    // A container often has no locale, and the JVM then cannot open a file with an umlaut in its name.
    if ["LC_ALL", "LC_CTYPE", "LANG"].iter().all(|name| env::var_os(name).is_none()) {
        java.env("LANG", "C.UTF-8");
    }
    java.arg("-XX:-UsePerfData");
    java
}

/// `key=value`, as both programs read it.
fn field(key: &str, value: impl AsRef<Path>) -> String {
    let text = [key.as_bytes(), b"=", value.as_ref().as_os_str().as_encoded_bytes()].concat();
    form_urlencoded::byte_serialize(&text).collect()
}

/// The fields of a line that either program has written.
fn fields(line: &str) -> Vec<String> {
    let decode = |field: &str| form_urlencoded::parse(field.as_bytes()).map(|(text, _)| text).collect();
    line.trim_end_matches('\n').split(' ').map(decode).collect()
}
