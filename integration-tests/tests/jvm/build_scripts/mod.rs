//! The scripts that build, check and install what users get.
//!
//! They are among the JVM tests so that their long builds run beside the others.

mod install;
mod portable;

use std::process::Command;

/// The status and stderr of a command that must fail.
fn refusal(command: &mut Command) -> (i32, String) {
    let output = command.output().expect("the script starts");
    assert!(!output.status.success(), "{command:?} succeeded");
    (output.status.code().expect("no signal ended it"), String::from_utf8_lossy(&output.stderr).into_owned())
}

fn script(name: &str) -> Command {
    Command::new(ares_integration_tests::repository().join("scripts").join(name))
}
