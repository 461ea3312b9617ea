//! Finds out whether a library swallows a denial by itself, as when it looks for its settings and does without.
//!
//! Exception events would slow the whole JVM. So the polls tell where the nearest supervised frame goes on: right after its
//! call, if that returns, or else in a handler, or nowhere.

use std::collections::BTreeMap;
use std::sync::Mutex;

use ares_jvm::{Frame, Poll, Stack, Thread, ThreadId};
use ares_policy::message::{Attempt, Kind};

use super::{Runs, Serial};
use crate::attribution::Author;
use crate::sandboxes::SandboxId;
use crate::sync::lock;

/// A library that has called back for so many polls has gone on with its work.
const MOST_POLLS: u32 = 50_000;

/// The most bytes that a call takes in a method's code.
const CALL_BYTES: i64 = 5;

#[derive(Default)]
pub struct Watched(Mutex<BTreeMap<Serial, SupervisedCall>>);

/// A call from supervised code, within which something was denied.
pub struct SupervisedCall {
    thread: ThreadId,
    sandbox: SandboxId,
    caller: Frame,
    /// How many frames the thread has when the calling frame runs.
    height: usize,
    polls: u32,
}

impl Watched {
    pub fn forget(&self, serial: Serial) {
        lock(&self.0).remove(&serial);
    }

    /// Those whose polls must be armed.
    pub fn threads(&self) -> Vec<(SandboxId, ThreadId)> {
        lock(&self.0).values().map(|call| (call.sandbox, call.thread)).collect()
    }
}

impl Runs {
    /// None if the denial is the supervised code's own: it called the JDK to do just that, or is not on the stack.
    pub(super) fn call_that_may_swallow(&self, thread: &Thread<'_>, attempt: &Attempt) -> Option<SupervisedCall> {
        let (env, frames) = (thread.env(), thread.frames());
        let caller = *frames.iter().find(|it| self.is_supervised(env, it))?;
        let is_jdk = |it: &Frame| self.attribution.frame_info(env, it.method).is_ok_and(|it| it.author == Author::Jdk);
        let is_in_library = !frames.iter().take(caller.depth).all(is_jdk);
        let is_read = attempt.kind == Kind::File && attempt.action == "read";
        let (sandbox, height) = (self.attribution.sandbox_at(env, &caller)?, frames.len() - caller.depth);
        (attempt.kind != Kind::Exit && (is_in_library || is_read)).then_some(SupervisedCall {
            thread: thread.id,
            sandbox,
            caller,
            height,
            polls: 0,
        })
    }

    /// Waits for the calling frame to go on.
    pub(super) fn watch_call(&self, thread: &Thread<'_>, call: SupervisedCall, serial: Serial) {
        let identity = |call: &SupervisedCall| (call.thread, call.caller.method, call.height);
        let mut watched = lock(&self.swallowed.0);
        let earlier = watched.iter().find(|(_, other)| identity(other) == identity(&call)).map(|(serial, _)| *serial);
        watched.insert(serial, call);
        earlier.inspect(|earlier| _ = watched.remove(earlier));
        drop(watched);
        // The same call is still running, so the library has swallowed the denial before.
        earlier.inspect(|earlier| self.denials.settle(*earlier, true));
        self.arm_polls(thread.env());
        self.ender.wake();
    }

    /// Looks at a poll of the current thread's, whose `stack` begins with the frame that polls.
    pub(super) fn follow_calls(&self, thread: &Thread<'_>, stack: &Stack<'_>, poll: Poll) {
        if lock(&self.swallowed.0).values().all(|call| call.thread != thread.id) {
            return;
        }
        let (Ok(count), Ok(Some(top))) = (thread.frame_count(), stack.frame(0)) else { return };
        let (height, mut settled) = (count.saturating_sub(Poll::OWN_FRAMES.into()), Vec::new());
        lock(&self.swallowed.0).retain(|serial, call| {
            if call.thread != thread.id {
                return true;
            }
            call.polls += 1;
            let has_returned = (poll, height, top.method) == (Poll::Return, call.height, call.caller.method)
                && (1..=CALL_BYTES).contains(&(top.location - call.caller.location));
            // Further up, the library is calling back.
            let is_over = height <= call.height || call.polls > MOST_POLLS;
            settled.extend(is_over.then_some((*serial, has_returned || height > call.height)));
            !is_over
        });
        settled.into_iter().for_each(|(serial, was_swallowed)| self.denials.settle(serial, was_swallowed));
    }
}
