//! The frames of a thread that work for an object which supervised code owns.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};

use ares_jvm::{Method, Result, Thread, ThreadId};

use super::{RunId, Threads};
use crate::sandboxes::{Owned, Owner};

const PLAIN_THREADS: usize = 1024;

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

/// Spares nearly every thread of a host the look at its record. A thread writes only its own id here.
pub(super) struct Shortcut {
    has_notes: AtomicBool,
    /// Some of the threads that have no owner and no notes.
    plain: [AtomicI64; PLAIN_THREADS],
}

impl Default for Shortcut {
    fn default() -> Self {
        Self { has_notes: AtomicBool::new(false), plain: [const { AtomicI64::new(0) }; PLAIN_THREADS] }
    }
}

impl Threads {
    /// Whether any thread has ever had one.
    #[inline]
    pub fn has_notes(&self) -> bool {
        self.shortcut.has_notes.load(Ordering::Acquire)
    }

    /// In the order of their heights.
    pub fn notes(&self, thread: ThreadId) -> Vec<Note> {
        let record = (!self.is_known_plain(thread)).then(|| self.records.get(&thread)).flatten();
        record.map(|record| record.notes.clone()).unwrap_or_default()
    }

    /// For the current thread.
    pub fn set_notes(&self, thread: &Thread<'_>, notes: Vec<Note>) -> Result<()> {
        if !self.has_notes() {
            self.shortcut.has_notes.store(true, Ordering::Release);
        }
        self.place_of(thread.id).inspect(|place| place.store(0, Ordering::Relaxed));
        self.change(thread, |record| record.notes = notes)
    }

    /// Whether it has been seen to have neither an owner nor notes.
    #[inline]
    pub fn is_known_plain(&self, thread: ThreadId) -> bool {
        self.place_of(thread).is_some_and(|place| place.load(Ordering::Relaxed) == thread)
    }

    /// For the current thread, which can get no owner now that it runs.
    pub fn note_plain(&self, thread: ThreadId) {
        self.place_of(thread).inspect(|place| place.store(thread, Ordering::Relaxed));
    }

    fn place_of(&self, thread: ThreadId) -> Option<&AtomicI64> {
        self.shortcut.plain.get(thread as usize % PLAIN_THREADS)
    }
}
