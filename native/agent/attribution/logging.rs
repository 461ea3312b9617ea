//! Whether supervised code has had a hand in a logging library's settings.
//!
//! Settings name files to write and hosts to reach. While they are the tests', the library sets itself up on its own
//! account. Once they may be the student's, all that it does is supervised, whoever logs.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use ares_policy::Request;
use ares_policy::paths::covers;
use ares_policy::rules::files::{FileAccess, Operation};

use super::classes::{self, Author};
use super::{Landmark, Role, jdk_frames, maker, properties};
use crate::hooks::{Call, Hook, Outcome, Stop, breakpoint};
use crate::jvmti::{Env, Field, Frame, Result, Stack};
use crate::state::Topic::Ownership;
use crate::state::{self, agent};

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    breakpoint(Ownership, "java/util/logging/LogManager", "readConfiguration|updateConfiguration(Ljava/io/InputStream;", note_configuring),
    breakpoint(Ownership, "java/net/URLStreamHandler", "<init>(", note_url_handler),
];

/// How the names of the properties start that configure logging libraries.
const PROPERTIES: &[&str] =
    &["java.util.logging.config", "java.util.logging.manager", "logback", "log4j", "org.slf4j.simpleLogger.logFile"];
/// A class of each library that looks for its settings on the class path, and is prepared before it does.
const LIBRARIES: &[&str] =
    &["org/slf4j/LoggerFactory", "org/apache/logging/log4j/LogManager", "org/apache/log4j/LogManager"];

static CONTEXT_LOADER: Field = Field::new("java/lang/Thread", "contextClassLoader");
static HAS_LIBRARY: AtomicBool = AtomicBool::new(false);
static IS_STEERED: AtomicBool = AtomicBool::new(false);

/// A library can find submitted settings before any supervised class is loaded.
pub fn on_prepare(internal_name: &str) {
    if LIBRARIES.contains(&internal_name) {
        HAS_LIBRARY.store(true, Ordering::Release);
        state::wake();
    }
}

/// Whether a frame with this role acts on settings that supervised code may have chosen.
pub fn is_steered(env: Env<'_>, role: Role) -> Result<bool> {
    match role.landmark() {
        Some(Landmark::LoggingSetUp) if !IS_STEERED.load(Ordering::Acquire) => {
            let is_steered = has_supervised_loader(env)?
                || properties::any_changed(env, |name, _| PROPERTIES.iter().any(|start| name.starts_with(start)))?;
            Ok(IS_STEERED.fetch_or(is_steered, Ordering::AcqRel) || is_steered)
        }
        Some(Landmark::LoggingSetUp | Landmark::Logging) => Ok(IS_STEERED.load(Ordering::Acquire)),
        _ => Ok(false),
    }
}

/// Libraries ask the thread's loader for their settings.
fn has_supervised_loader(env: Env<'_>) -> Result<bool> {
    let loader = CONTEXT_LOADER.get(&env.current_thread()?)?;
    loader.map_or(Ok(false), |loader| Ok(classes::loader_author(&loader)? == Author::Supervised))
}

/// Whether a [`Landmark::LoggingSetUp`] works from settings that the library found by itself.
pub fn is_own_set_up(stack: &Stack<'_>, frame: Frame, role: Role) -> Result<bool> {
    // Log4j's `start` has an overload that takes the settings.
    let is_handed_settings = role.author != Author::Jdk && frame.method.descriptor()?.parameters().next().is_some();
    Ok(!is_steered(stack.env, role)? && !is_handed_settings)
}

fn note_configuring(call: &Call<'_>) -> Outcome {
    if maker(&call.stack)?.is_some() {
        IS_STEERED.store(true, Ordering::Release);
    }
    Ok(())
}

/// A URL's handler can make up settings, and can take back the property that named them before anybody looks.
fn note_url_handler(call: &Call<'_>) -> Outcome {
    let subclass = call.stack.frame(1)?.ok_or(Stop::Unreadable)?;
    if Role::of(call.env, subclass.method)?.author == Author::Supervised {
        IS_STEERED.store(true, Ordering::Release);
    }
    Ok(())
}

/// Notes if a library is about to read a file that supervised code brought along or can write.
pub fn note_reading(stack: &Stack<'_>, access: &FileAccess) -> Result<()> {
    if !HAS_LIBRARY.load(Ordering::Acquire) || access.operation != Operation::Read || access.is_class_file() {
        return Ok(());
    }
    let frames = jdk_frames(stack)?;
    let Some(reader) = stack.frame(frames.len())? else { return Ok(()) };
    let is_library =
        matches!(Role::of(stack.env, reader.method)?.landmark(), Some(Landmark::Logging | Landmark::LoggingSetUp));
    // A loader opens each jar of its path, whatever it is asked for.
    let is_search =
        frames.iter().any(|(_, role)| matches!(role.landmark(), Some(Landmark::Loading | Landmark::BuiltInLoading)));
    if is_library && !is_search && access.real_path().is_some_and(|real| is_theirs(&real)) {
        IS_STEERED.store(true, Ordering::Release);
    }
    Ok(())
}

/// Whether there is a library for [`note_reading`] to see.
pub fn has_library() -> bool {
    HAS_LIBRARY.load(Ordering::Acquire)
}

fn is_theirs(real: &Path) -> bool {
    let supervision = &agent().supervision;
    supervision.covers_location(real)
        || supervision.resources.iter().any(|folder| covers(folder, real))
        || agent().policy().decide(&Request::File(FileAccess::new(Operation::Write, real))).is_allowed()
}
