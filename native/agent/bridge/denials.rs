//! The denials that each running test has yet to fail on.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, Ordering};

use ares_policy::Request;
use ares_policy::message::{Attempt, printable};

use super::probes::{self, Probe};
use super::scopes::{self, ScopeId};
use super::{ending, is_connected};
use crate::attribution::Origin;
use crate::hooks::Call;
use crate::jvmti::{Env, Thread, ThreadId};
use crate::state::lock;

/// Orders denials and expectations among each other.
pub type Serial = i64;

static CLOCK: AtomicI64 = AtomicI64::new(1);
static BOOKS: Mutex<BTreeMap<ScopeId, Book>> = Mutex::new(BTreeMap::new());

#[derive(Debug, Clone, Default)]
pub struct Denial {
    pub action: &'static str,
    pub target: String,
    /// One line, which stands alone.
    pub message: String,
    pub exit_status: Option<i32>,
}

#[derive(Default)]
struct Book {
    entries: Vec<Entry>,
    /// When the last expectation began.
    mark: Serial,
    /// The expectations that accept an exit, and their threads.
    accepting_exit: Vec<(Serial, ThreadId)>,
}

struct Entry {
    serial: Serial,
    denial: Denial,
    /// Whether a library may yet absorb it. If it is taken before that is known, it counts.
    is_probe: bool,
}

impl Book {
    /// Only the first denial is ever reported, so one that no expectation could tell from an earlier one is needless.
    /// That bounds the book, however many a loop makes.
    fn has_equal(&self, denial: &Denial) -> bool {
        let is_equal = |entry: &Entry| entry.denial.exit_status.is_some() == denial.exit_status.is_some();
        self.entries.iter().any(|entry| entry.serial > self.mark && !entry.is_probe && is_equal(entry))
    }
}

/// `File.java:line`, or the method of a class that was compiled without them.
pub fn place(origin: &Origin) -> String {
    printable(&match (&origin.file, origin.line) {
        (Some(file), Some(line)) => format!("{file}:{line}"),
        _ => origin.qualified_method(),
    })
}

pub fn with_place(sentence: &str, origin: &Origin) -> String {
    format!("{} ({})", printable(sentence), place(origin))
}

/// Notes a denial that is about to be thrown.
pub fn note_denial(call: &Call<'_>, request: &Request, attempt: &Attempt, origin: &Origin, sentence: &str) {
    if is_connected() {
        let exit_status = if let Request::Exit(status) = request { *status } else { None };
        let (action, target) = (attempt.action, attempt.target.clone());
        let denial = Denial { action, target, message: with_place(sentence, origin), exit_status };
        note(call.env, denial, |thread| Probe::of(thread, attempt));
    }
}

/// Notes a `SecurityException` that no request is behind.
pub fn note_refusal(env: Env<'_>, message: &str) {
    if is_connected() {
        note(env, Denial { message: message.to_owned(), ..Denial::default() }, |_| None);
    }
}

fn note(env: Env<'_>, denial: Denial, probe: impl FnOnce(&Thread<'_>) -> Option<Probe>) {
    // What a thread tries while it is being ended is the agent's doing.
    let Some(thread) = Thread::current(env).ok().filter(|_| !ending::is_condemned(env)) else { return };
    let mut concerned = scopes::concerned(thread.id);
    let accepts_exit = |book: &Book| book.accepting_exit.iter().any(|(_, accepting)| *accepting == thread.id);
    if denial.exit_status.is_some() && lock(&BOOKS).values().any(accepts_exit) {
        ending::unwind_for_exit(&thread, &denial.message);
    }
    concerned.retain(|scope| !lock(&BOOKS).get(scope).is_some_and(|book| book.has_equal(&denial)));
    if concerned.is_empty() {
        return;
    }
    let probe = probe(&thread);
    let is_probe = probe.is_some();
    let mut books = lock(&BOOKS);
    let serial = CLOCK.fetch_add(1, Ordering::Relaxed);
    // The same call is still running, so the library has absorbed the one before.
    if let Some(absorbed) = probe.and_then(|probe| probe.watch(serial)) {
        books.values_mut().for_each(|book| book.entries.retain(|entry| entry.serial != absorbed));
    }
    for scope in concerned {
        books.entry(scope).or_default().entries.push(Entry { serial, denial: denial.clone(), is_probe });
    }
}

/// Says what became of a probe.
pub fn settle(serial: Serial, was_absorbed: bool) {
    for book in lock(&BOOKS).values_mut() {
        book.entries.retain(|entry| entry.serial != serial || !was_absorbed);
        book.entries.iter_mut().filter(|entry| entry.serial == serial).for_each(|entry| entry.is_probe = false);
    }
}

/// Begins an expectation, and returns its mark.
pub fn expect(scope: ScopeId, thread: &Thread<'_>, only_exit: bool) -> Serial {
    let mut books = lock(&BOOKS);
    let book = books.entry(scope).or_default();
    book.mark = CLOCK.fetch_add(1, Ordering::Relaxed);
    book.accepting_exit.extend(only_exit.then_some((book.mark, thread.id)));
    book.mark
}

/// Takes the denials since `mark`, or only the exits among them, and returns the first.
pub fn claim(scope: ScopeId, mark: Serial, only_exit: bool) -> Option<Denial> {
    let mut books = lock(&BOOKS);
    let book = books.get_mut(&scope)?;
    book.accepting_exit.retain(|(since, _)| *since < mark);
    let is_claimed = |entry: &mut Entry| entry.serial > mark && (!only_exit || entry.denial.exit_status.is_some());
    let claimed: Vec<_> = book.entries.extract_if(.., is_claimed).collect();
    claimed.iter().for_each(|entry| probes::forget(entry.serial));
    claimed.into_iter().next().map(|entry| entry.denial)
}

/// Takes all of a scope's denials, and returns the first.
pub fn take(scope: ScopeId) -> Option<Denial> {
    claim(scope, 0, false)
}

/// As [`take`], for the last time.
pub fn close(scope: ScopeId) -> Option<Denial> {
    let first = take(scope);
    lock(&BOOKS).remove(&scope);
    first
}
