//! Signalling processes. Supervised code may signal those that it started, and their descendants.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::{fs, iter, process};

use ares_policy::Request;

use crate::enforce;
use crate::hooks::{Call, Hook, Outcome, gate};
use crate::state::Topic::{Commands, Exit};
use crate::state::lock;

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    gate(Commands, "java/lang/ProcessHandleImpl", "destroy0(JJZ)", destroy),
    // A signal to the JVM itself, or a changed handler for one, decides when it ends.
    gate(Exit, "jdk/internal/misc/Signal", "raise0(I)", signal_self),
    gate(Exit, "jdk/internal/misc/Signal", "handle0(IJ)", signal_self),
];

/// The children that supervised code started. The kernel's limit on process ids bounds it.
static CHILDREN: Mutex<BTreeSet<i32>> = Mutex::new(BTreeSet::new());

/// Notes who started a child. A trusted child may have got the id of a supervised one that has ended.
pub fn note_child(pid: i32, is_supervised: bool) {
    let mut children = lock(&CHILDREN);
    if is_supervised {
        children.insert(pid)
    } else {
        children.remove(&pid)
    };
}

fn destroy(call: &Call<'_>) -> Outcome {
    let pid = call.native()?.long(0)?;
    if i32::try_from(pid).is_ok_and(is_supervised) { Ok(()) } else { enforce::check(call, &Request::Signal(pid)) }
}

/// Whether the process is a child that supervised code started, or descends from one.
pub fn is_supervised(pid: i32) -> bool {
    let jvm = process::id().cast_signed();
    // One that has ended has no parent, and a signal does nothing to it.
    let is_own_child = |pid: i32| lock(&CHILDREN).contains(&pid) && parent(pid).is_none_or(|parent| parent == jvm);
    iter::successors(Some(pid), |pid| parent(*pid)).take(1024).any(is_own_child)
}

pub fn parent(pid: i32) -> Option<i32> {
    let status = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The program's name comes in parentheses, and may hold anything. Then come the state and the parent.
    String::from_utf8_lossy(&status).rsplit(')').next()?.split_whitespace().nth(1)?.parse().ok()
}

fn signal_self(call: &Call<'_>) -> Outcome {
    enforce::check(call, &Request::Exit(Some(128_i32.saturating_add(call.int(0)?))))
}
