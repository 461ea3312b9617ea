//! Finds out whether a library swallows a denial by itself, as when it looks for its settings and does without.
//!
//! Exception events would slow the whole JVM. So we watch where the nearest supervised frame goes on: after its call,
//! if that returns, or else in a handler, or nowhere.

use std::collections::BTreeMap;
use std::sync::Mutex;

use ares_jvm::{Env, Frame, Position, Thread, ThreadId};
use ares_policy::message::{Attempt, Kind};

use super::temporary_breakpoints::Held;
use super::{Runs, Serial};
use crate::attribution::Author;
use crate::sync::lock;

#[derive(Default)]
pub struct Watched(Mutex<BTreeMap<Serial, SupervisedCall>>);

/// A call from supervised code, within which something was denied.
pub struct SupervisedCall {
    thread: ThreadId,
    /// How many frames the thread has when the calling frame runs.
    height: usize,
    /// Where that frame goes on if the call returns.
    resumption: Position,
    _breakpoints: Held,
}

impl Watched {
    /// Waits for the frame to go on. Returns an earlier denial within the same call, if there was one.
    pub fn watch(&self, call: SupervisedCall, serial: Serial) -> Option<Serial> {
        let mut watched = lock(&self.0);
        let identity = |call: &SupervisedCall| (call.thread, call.resumption.method(), call.height);
        let earlier = watched.iter().find(|(_, other)| identity(other) == identity(&call)).map(|(serial, _)| *serial);
        watched.insert(serial, call);
        earlier.inspect(|earlier| drop(watched.remove(earlier)))
    }

    pub fn forget(&self, serial: Serial) {
        lock(&self.0).remove(&serial);
    }
}

impl Runs {
    /// None if the denial is the supervised code's own: it called the JDK to do just that, or is not on the stack.
    pub(super) fn call_that_may_swallow(&self, thread: &Thread<'_>, attempt: &Attempt) -> Option<SupervisedCall> {
        let (env, frames) = (thread.env(), thread.frames());
        let caller = frames.iter().find(|it| self.is_supervised(env, it)).filter(|_| self.agent.has_breakpoints())?;
        let is_jdk = |it: &Frame| self.attribution.frame_info(env, it.method).is_ok_and(|it| it.author == Author::Jdk);
        let is_in_library = !frames.iter().take(caller.depth).all(is_jdk);
        let is_read = attempt.kind == Kind::File && attempt.action == "read";
        if attempt.kind == Kind::Exit || !(is_in_library || is_read) {
            return None;
        }
        let instructions = caller.method.instructions().ok()?;
        let resumption = instructions.iter().find(|it| it.position.location() == caller.location)?.next?;
        let handlers = instructions.iter().filter(|it| !it.falls_through()).filter_map(|it| it.next);
        let mut breakpoints = self.breakpoints.hold();
        // If the exception passes through the frame, the method's start is what a later call reaches first.
        breakpoints.set(handlers.chain([caller.method.start(), resumption]));
        let height = frames.len() - caller.depth;
        Some(SupervisedCall { thread: thread.id, height, resumption, _breakpoints: breakpoints })
    }

    /// Looks at any breakpoint that the current thread has reached.
    pub fn on_breakpoint(&self, env: Env<'_>, position: Position) {
        if !self.breakpoints.is_set(position) {
            return;
        }
        let Ok((thread, height)) = Thread::current(env).and_then(|it| Ok((it.id, it.frame_count()?))) else { return };
        let mut settled = Vec::new();
        lock(&self.swallowed.0).retain(|serial, call| {
            // Further up, the library is calling back.
            let is_over = call.thread == thread && height <= call.height;
            settled.extend(is_over.then_some((*serial, (position, height) == (call.resumption, call.height))));
            !is_over
        });
        settled.into_iter().for_each(|(serial, has_returned)| self.denials.settle(serial, has_returned));
    }
}
