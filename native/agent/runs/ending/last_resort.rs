//! Throws within code that has no polls, where and when that does the least harm.

use std::collections::BTreeSet;
use std::time::Duration;

use ares_jvm::{Env, Frame, Method, Thread};
use ares_policy::roles::Roles;

use super::GENTLE;
use crate::attribution::is_interpreters;
use crate::runs::Runs;
use crate::threads::Summons;

/// These run away with bad input, and share nothing. So do interpreters.
const RUNAWAYS: &[&str] = &["java.util.regex.", "java.math."];

/// This does too, if supervised code has called it. A host's stream may do anything.
const STREAMS: &str = "java.util.stream.";

/// An error within these could leave a lock, a queue, a stream or a thread broken.
const FRAGILE: &[&str] =
    &["java.util.concurrent.", "java.io.", "java.nio.", "sun.nio.", "java.lang.VirtualThread", "jdk.internal.vm."];

const JDK: &[&str] = &["java.", "javax.", "jdk.", "sun.", "com.sun."];

/// A thread gets this long to unwind before it is thrown in again.
const BETWEEN_THROWS: Duration = Duration::from_millis(30);

/// Supervised code that has not polled for that long has a method with no room for polls.
const SILENCE: Duration = Duration::from_millis(300);

#[derive(PartialEq)]
enum Place {
    Fragile,
    Runaway,
    Other,
}

impl Runs {
    /// For a thread that runs. The first `called` of its `frames` lie above the innermost supervised one.
    pub(super) fn throw_as_last_resort(&self, thread: &Thread<'_>, summons: &Summons, frames: &[Frame], called: usize) {
        let (env, age, caller) = (thread.env(), summons.order.age(), frames.get(called).map(|frame| frame.method));
        let (seen, mut progress) = (place(env, &self.agent.roles, frames, caller), summons.progress());
        if seen != Place::Fragile {
            progress.running_away = (seen == Place::Runaway).then(|| progress.running_away.unwrap_or(age));
        }
        let is_late = match called {
            0 => age > progress.last_poll + SILENCE,
            _ => age > progress.last_poll + summons.order.patience().work || age > 2 * summons.order.patience().work,
        };
        let has_run_away = progress.running_away.is_some_and(|since| age > since + GENTLE);
        if !(is_late || has_run_away) || progress.last_throw.is_some_and(|last| age < last + BETWEEN_THROWS) {
            return;
        }
        drop(progress);
        let Ok(throwable) = summons.throwable(env, &self.agent.threads) else { return };
        let is_safe = |frames: &[Frame]| match place(env, &self.agent.roles, frames, caller) {
            Place::Fragile => false,
            now => is_late || now == Place::Runaway,
        };
        // Holding this keeps the thread from leaving its call meanwhile.
        let mut progress = summons.progress();
        if !summons.is_dismissed() && thread.throw_if(&throwable, is_safe) {
            (progress.last_throw, progress.is_interrupted) = (Some(age), true);
        }
    }
}

/// Where a thread is, above the supervised method `caller`. It takes no lock of the agent's.
fn place(env: Env<'_>, roles: &Roles, frames: &[Frame], caller: Option<Method>) -> Place {
    let called = frames.split(|frame| Some(frame.method) == caller).next().unwrap_or_default();
    // A recursion has thousands of frames, and few methods.
    let mut seen = BTreeSet::new();
    let called: Vec<_> =
        called.iter().filter(|it| seen.insert((it.method, it.location))).map(|it| (it, it.class_name(env))).collect();
    let is_among = |class: &str, packages: &[&str]| packages.iter().any(|package| class.starts_with(package));
    let is_runaway = |class: &str| is_among(class, RUNAWAYS) || is_interpreters(roles, class);
    let is_bound = |(frame, class): &(&Frame, String)| {
        frame.method.name().is_ok_and(|name| name == "<clinit>")
            || (!is_runaway(class) && (frame.is_in_finally() || frame.may_hold_monitor()))
    };
    let has_left = caller.is_some_and(|caller| frames.iter().all(|frame| frame.method != caller));
    if has_left || called.iter().any(is_bound) {
        return Place::Fragile;
    }
    for (_, class) in &called {
        let is_own_stream = || class.starts_with(STREAMS) && called.iter().all(|(_, class)| is_among(class, JDK));
        if is_runaway(class) || is_own_stream() {
            return Place::Runaway;
        } else if is_among(class, FRAGILE) {
            return Place::Fragile;
        } else if !is_among(class, JDK) {
            break;
        }
    }
    Place::Other
}
