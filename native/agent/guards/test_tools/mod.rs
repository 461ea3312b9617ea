//! Keeps supervised code from swaying the tools that test it.

pub mod aborts;
pub mod ares2;
pub mod module_services;
pub mod resources;
pub mod timers;
pub mod uncaught;

use ares_jvm::{Class, Result, vm};

use super::Context;
use crate::watch::Condition::{ModulesUnderTest, TestTool};

/// The packages of test tools. Their services are named after them.
#[rustfmt::skip]
const TOOLS: &[&str] = &[
    "org.junit.", "junit.", "org.opentest4j.", "net.jqwik.", "org.assertj.", "org.hamcrest.", "org.mockito.", "org.testng.",
    "org.spockframework.", "io.kotest.", "org.pitest.", "org.apache.maven.surefire.", "org.gradle.",
    "de.tum.cit.ase.ares.api.", "de.tum.in.test.api.",
];

/// Takes an internal or a binary name.
fn is_test_tool(class: &str) -> bool {
    let is_same = |(own, other): (u8, u8)| own == other || (own, other) == (b'.', b'/');
    TOOLS.iter().any(|package| class.len() > package.len() && package.bytes().zip(class.bytes()).all(is_same))
}

/// Looks at a prepared class. A tool's first class is prepared before the tool looks for anything.
pub fn on_prepare(context: &Context, class: &Class<'_>, internal_name: &str) -> Result<()> {
    if !is_test_tool(internal_name) {
        return Ok(());
    }
    if !context.agent.watch.holds(TestTool) {
        context.agent.watch.note(TestTool);
        vm::property(c"jdk.module.path").map_or(Ok(()), |_| context.note(class.env(), ModulesUnderTest))?;
    }
    aborts::note_class(context, internal_name);
    let is_launcher = internal_name == "org/junit/platform/launcher/core/LauncherFactory"
        && !context.attribution.author(class)?.is_supervised();
    if is_launcher { resources::refuse_what_cannot_be_hidden(context, class) } else { Ok(()) }
}
