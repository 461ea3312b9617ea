//! The denials that each run has yet to fail on.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::threads::Extent;
use ares_jvm::{Env, Thread, ThreadId, Throwable};
use ares_policy::message::Attempt;

use super::{RunId, Runs};
use crate::sync::lock;

/// Orders denials and expectations among each other.
pub type Serial = i64;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Denial {
    pub action: &'static str,
    pub target: String,
    /// One line, which stands alone.
    pub message: String,
    /// The same for a test's failure, with the part first that a student can use.
    pub failure: String,
    pub exit_status: Option<i32>,
}

#[derive(Default)]
pub struct Denials(Mutex<Lists>);

#[derive(Default)]
struct Lists {
    last: Serial,
    by_run: BTreeMap<RunId, List>,
}

#[derive(Default)]
struct List {
    entries: Vec<Entry>,
    /// When the last expectation began.
    expected_since: Serial,
    /// The expectations that accept an exit, and their threads.
    accepting_exit: Vec<(Serial, ThreadId)>,
}

struct Entry {
    serial: Serial,
    denial: Denial,
    /// Whether a library may yet swallow it. If it is taken before that is known, it counts.
    is_open: bool,
}

impl Lists {
    /// Only the first denial is ever reported, so one that no expectation could tell from an earlier one is needless.
    /// That bounds a list, however many a loop makes.
    fn has_equal(&self, run: RunId, denial: &Denial) -> bool {
        let is_equal = |entry: &Entry| entry.denial.exit_status.is_some() == denial.exit_status.is_some();
        let has_equal =
            |list: &List| list.entries.iter().any(|it| it.serial > list.expected_since && !it.is_open && is_equal(it));
        self.by_run.get(&run).is_some_and(has_equal)
    }

    fn add(&mut self, runs: &[RunId], denial: &Denial, is_open: bool) -> Serial {
        self.last += 1;
        for run in runs {
            self.by_run.entry(*run).or_default().entries.push(Entry {
                serial: self.last,
                denial: denial.clone(),
                is_open,
            });
        }
        self.last
    }

    fn settle(&mut self, serial: Serial, was_swallowed: bool) {
        for list in self.by_run.values_mut() {
            list.entries.retain(|entry| entry.serial != serial || !was_swallowed);
            list.entries.iter_mut().filter(|entry| entry.serial == serial).for_each(|entry| entry.is_open = false);
        }
    }

    fn expect(&mut self, run: RunId, exit_on: Option<ThreadId>) -> Serial {
        self.last += 1;
        let list = self.by_run.entry(run).or_default();
        list.expected_since = self.last;
        list.accepting_exit.extend(exit_on.map(|thread| (self.last, thread)));
        self.last
    }

    fn claim(&mut self, run: RunId, since: Serial, only_exit: bool) -> Vec<Entry> {
        let Some(list) = self.by_run.get_mut(&run) else { return Vec::new() };
        list.accepting_exit.retain(|(begun, _)| *begun < since);
        let is_claimed = |entry: &mut Entry| entry.serial > since && (!only_exit || entry.denial.exit_status.is_some());
        list.entries.extract_if(.., is_claimed).collect()
    }

    fn accepts_exit_on(&self, thread: ThreadId) -> bool {
        self.by_run.values().flat_map(|list| &list.accepting_exit).any(|(_, accepting)| *accepting == thread)
    }
}

impl Denials {
    /// Says what became of a denial that a library might swallow.
    pub fn settle(&self, serial: Serial, was_swallowed: bool) {
        lock(&self.0).settle(serial, was_swallowed);
    }

    pub fn forget(&self, run: RunId) {
        lock(&self.0).by_run.remove(&run);
    }
}

impl Runs {
    /// Notes a denial that is about to be thrown on the current thread. One with no `attempt` always counts.
    pub fn note_denial(&'static self, env: Env<'_>, denial: &Denial, attempt: Option<&Attempt>) {
        // What a thread tries while it is being ended is the agent's doing.
        let thread = (self.are_in_use() && !self.is_condemned(env) && !self.is_being_ended(env))
            .then(|| Thread::current(env).ok());
        let Some(thread) = thread.flatten() else { return };
        let lists = || lock(&self.denials.0);
        if denial.exit_status.is_some() && lists().accepts_exit_on(thread.id) {
            // If this fails, the denial is an exception like any other.
            let reason = Throwable::new(env, "java/lang/SecurityException", &denial.message);
            let _ = reason.and_then(|reason| self.unwind_for_exit(&thread, &reason, Extent::Call));
        }
        let mut concerned = self.concerned(&thread);
        concerned.retain(|run| !self.is_call(*run) && !lists().has_equal(*run, denial));
        if concerned.is_empty() {
            return;
        }
        let call = attempt.and_then(|attempt| self.call_that_may_swallow(&thread, attempt));
        let serial = lists().add(&concerned, denial, call.is_some());
        call.into_iter().for_each(|call| self.watch_call(&thread, call, serial));
    }

    /// Begins an expectation of a denial, or only of an exit on `thread`.
    pub fn expect_denial(&self, run: RunId, thread: &Thread<'_>, only_exit: bool) -> Serial {
        lock(&self.denials.0).expect(run, only_exit.then_some(thread.id))
    }

    /// Takes the denials since an expectation began, or only the exits among them, and returns the first.
    pub fn claim_denial(&self, run: RunId, since: Serial, only_exit: bool) -> Option<Denial> {
        let claimed = lock(&self.denials.0).claim(run, since, only_exit);
        claimed.iter().for_each(|entry| self.swallowed.forget(entry.serial));
        claimed.into_iter().next().map(|entry| entry.denial)
    }

    /// The first of a run's denials, which stays.
    pub fn pending_denial(&self, run: RunId) -> Option<Denial> {
        Some(lock(&self.denials.0).by_run.get(&run)?.entries.first()?.denial.clone())
    }

    /// Takes all of a run's denials, and returns the first.
    pub fn take_denial(&self, run: RunId) -> Option<Denial> {
        self.claim_denial(run, 0, false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn denial(target: &str, exit_status: Option<i32>) -> Denial {
        Denial { target: target.to_owned(), exit_status, ..Denial::default() }
    }

    fn targets(entries: Vec<Entry>) -> Vec<String> {
        entries.into_iter().map(|entry| entry.denial.target).collect()
    }

    #[test]
    fn an_expectation_takes_only_what_it_expected() {
        let mut lists = Lists::default();
        lists.add(&[1, 2], &denial("before", None), false);
        assert!(lists.has_equal(1, &denial("again", None)));
        let since = lists.expect(1, Some(7));
        assert!(lists.accepts_exit_on(7) && !lists.has_equal(1, &denial("again", None)));
        lists.add(&[1], &denial("file", None), false);
        lists.add(&[1], &denial("exit", Some(0)), false);
        assert_eq!(targets(lists.claim(1, since, true)), ["exit"]);
        assert!(!lists.accepts_exit_on(7));
        assert_eq!(targets(lists.claim(1, 0, false)), ["before", "file"]);
        assert_eq!(targets(lists.claim(2, 0, false)), ["before"]);
    }

    #[test]
    fn a_denial_counts_unless_a_library_is_seen_to_swallow_it() {
        let mut lists = Lists::default();
        let [swallowed, thrown, _] = ["swallowed", "thrown", "open"].map(|it| lists.add(&[1], &denial(it, None), true));
        lists.settle(swallowed, true);
        lists.settle(thrown, false);
        assert_eq!(targets(lists.claim(1, 0, false)), ["thrown", "open"]);
    }
}
