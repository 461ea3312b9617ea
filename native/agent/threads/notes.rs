//! The frames of a thread that work for an object which supervised code owns.

use std::cell::Cell;
use std::sync::atomic::Ordering;

use ares_jvm::{Method, Result, Thread, ThreadId};

use super::{RunId, Threads};
use crate::sandboxes::{Owned, Owner};

/// It may outlast its frame. Then the next such frame of that height replaces it.
#[derive(Clone, Copy)]
pub struct Note {
    /// How many frames there are from this one outwards.
    pub height: usize,
    pub method: Method,
    pub sort: Owned,
    pub owner: Owner,
    /// The one in which a task was handed over.
    pub run: Option<RunId>,
}

thread_local! {
    /// Whether this platform thread has any. It spares nearly every thread of a host the look at its record.
    static HAS_NOTES: Cell<bool> = const { Cell::new(false) };
}

impl Threads {
    /// Whether the current thread may have any. It is certain if that is known to be a platform thread.
    #[inline]
    pub fn may_have_notes(&self, may_be_virtual: bool) -> bool {
        HAS_NOTES.get() || (may_be_virtual && self.has_virtual_notes.load(Ordering::Acquire))
    }

    /// In the order of their heights.
    pub fn notes(&self, thread: ThreadId) -> Vec<Note> {
        self.records.get(&thread).map(|record| record.notes.clone()).unwrap_or_default()
    }

    /// For the current thread.
    pub fn set_notes(&self, thread: &Thread<'_>, notes: Vec<Note>) -> Result<()> {
        match thread.carrier() {
            Some(_) => self.has_virtual_notes.store(true, Ordering::Release),
            None => HAS_NOTES.set(!notes.is_empty()),
        }
        self.change(thread, |record| record.notes = notes)
    }
}
