//! Finds out whether a library absorbs a denial by itself.
//!
//! Exception events would slow the whole JVM. So we watch where the nearest supervised frame goes on: after its call,
//! if that returns, or else in a handler, or nowhere.

use std::collections::BTreeMap;
use std::sync::Mutex;

use ares_policy::message::{Attempt, Kind};

use super::bytecode::instructions;
use super::denials::{self, Serial};
use super::is_supervised;
use super::traps::{Purpose, Traps};
use crate::attribution::Role;
use crate::attribution::classes::Author;
use crate::hooks::breakpoints;
use crate::jvmti::{Env, Method, Thread, ThreadId};
use crate::state::lock;

static WATCHED: Mutex<BTreeMap<Serial, Probe>> = Mutex::new(BTreeMap::new());

/// A call from supervised code, within which something was denied.
pub struct Probe {
    thread: ThreadId,
    method: Method,
    /// How many frames the thread has when that frame runs.
    height: usize,
    /// Where the frame goes on if the call returns.
    resumption: i64,
    _traps: Traps,
}

impl Probe {
    /// None if the denial is the supervised code's own: it called the JDK to do just that, or is not on the stack.
    pub fn of(thread: &Thread<'_>, attempt: &Attempt) -> Option<Self> {
        let (env, frames) = (thread.env(), thread.frames());
        let caller = frames.iter().find(|frame| is_supervised(env, frame)).filter(|_| breakpoints::are_enabled())?;
        let is_jdk = |method| Role::of(env, method).is_ok_and(|role| role.author == Author::Jdk);
        let is_in_library = !frames.iter().take(caller.depth).all(|frame| is_jdk(frame.method));
        let is_read = attempt.kind == Kind::File && attempt.action == "read";
        if attempt.kind == Kind::Exit || !(is_in_library || is_read) {
            return None;
        }
        let code = caller.method.bytecodes().ok()?;
        let resumption = instructions(&code).find(|instruction| instruction.location == caller.location)?.next;
        let handlers = instructions(&code).filter(|instruction| !instruction.falls_through()).map(|it| it.next);
        let mut traps = Traps::new(Purpose::Probe);
        // If the exception passes through the frame, the method's start is what a later call reaches first.
        traps.set(caller.method, handlers.filter(|next| *next < code.len() as i64).chain([0, resumption]));
        let height = frames.len() - caller.depth;
        Some(Self { thread: thread.id, method: caller.method, height, resumption, _traps: traps })
    }

    /// Waits for the frame to go on. Returns an earlier denial within the same call, if there was one.
    pub fn watch(self, serial: Serial) -> Option<Serial> {
        let mut watched = lock(&WATCHED);
        let is_same_call =
            |other: &Self| (other.thread, other.method, other.height) == (self.thread, self.method, self.height);
        let earlier = watched.iter().find(|(_, other)| is_same_call(other)).map(|(serial, _)| *serial);
        watched.insert(serial, self);
        earlier.inspect(|earlier| drop(watched.remove(earlier)))
    }
}

pub fn forget(serial: Serial) {
    lock(&WATCHED).remove(&serial);
}

pub fn on_trap(env: Env<'_>, method: Method, location: i64) {
    let Ok((thread, height)) = Thread::current(env).and_then(|thread| Ok((thread.id, thread.frame_count()?))) else {
        return;
    };
    let mut settled = Vec::new();
    lock(&WATCHED).retain(|serial, probe| {
        // Further up, the library is calling back.
        let is_over = probe.thread == thread && height <= probe.height;
        let has_returned = (method, height, location) == (probe.method, probe.height, probe.resumption);
        settled.extend(is_over.then_some((*serial, has_returned)));
        !is_over
    });
    settled.into_iter().for_each(|(serial, has_returned)| denials::settle(serial, has_returned));
}
