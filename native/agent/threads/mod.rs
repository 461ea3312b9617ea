//! What the agent knows of a thread: one record for each that works for a run or an owner, or is to end.
//!
//! JVMTI's thread-local storage would not do: a thread gets its record before it has started, when it can have none there.

mod notes;
mod summons;
mod timers;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use ares_jvm::{Env, Result, Thread, ThreadId, Weak};
use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub use self::notes::Note;
pub use self::summons::{CANCELLATION, Extent, Order, Reason, Summons};
use crate::sandboxes::SandboxId;

/// No two runs that are open have the same.
pub type RunId = i32;

/// After that the numbers start again, since a task's tag has room for no more.
pub const LAST_RUN: RunId = (1 << 24) - 1;

/// A thread's part in a run, which may be over.
#[derive(Debug, Clone, Copy)]
pub struct Member {
    pub run: RunId,
    pub tie: Tie,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tie {
    /// It does a test's own work.
    Assigned,
    /// It is in a host's call into this sandbox.
    Calling(SandboxId),
    /// Trusted code started it.
    Trusted,
    /// Supervised code started it.
    Supervised,
    /// A supervised static initialiser started it, and will not do so again.
    Resident,
}

struct Record {
    thread: Weak,
    member: Option<Member>,
    notes: Vec<Note>,
    summonses: Vec<Arc<Summons>>,
    timer_task: Option<Weak>,
}

#[derive(Default)]
pub struct Threads {
    records: DashMap<ThreadId, Record, FxBuildHasher>,
    /// Whether a virtual thread has ever had notes.
    has_virtual_notes: AtomicBool,
    /// How many summonses there are. Every guarded call reads it.
    summoned: AtomicUsize,
    /// How many more records are made before those of ended threads are dropped.
    until_sweep: AtomicUsize,
}

impl Threads {
    pub fn member(&self, thread: ThreadId) -> Option<Member> {
        self.records.get(&thread)?.member
    }

    pub fn thread<'e>(&self, env: Env<'e>, id: ThreadId) -> Option<Thread<'e>> {
        Thread::of(self.records.get(&id)?.thread.upgrade(env)?).ok()
    }

    /// Gives what the thread was before.
    pub fn set_member(&self, thread: &Thread<'_>, member: Option<Member>) -> Result<Option<Member>> {
        self.change(thread, |record| std::mem::replace(&mut record.member, member))
    }

    fn change<T>(&self, thread: &Thread<'_>, change: impl FnOnce(&mut Record) -> T) -> Result<T> {
        if let Some(mut record) = self.records.get_mut(&thread.id) {
            return Ok(change(&mut record));
        }
        if self.until_sweep.fetch_sub(1, Ordering::Relaxed) == 0 {
            self.sweep(thread.env());
        }
        let (member, notes, summonses, timer_task) = Default::default();
        let new = Record { thread: thread.downgrade()?, member, notes, summonses, timer_task };
        Ok(change(&mut self.records.entry(thread.id).or_insert(new)))
    }

    pub fn sweep(&self, env: Env<'_>) {
        self.records.retain(|_, record| !record.summonses.is_empty() || record.thread.is_unended_thread(env));
        self.until_sweep.store(self.records.len() + 64, Ordering::Relaxed);
    }

    /// Those that are alive, and whose part passes `test`.
    pub fn members<'e>(&self, env: Env<'e>, test: impl Fn(Member) -> bool) -> Vec<(Thread<'e>, Member)> {
        self.recorded(env, |record| record.member.filter(|member| test(*member)))
    }

    fn recorded<'e, T>(&self, env: Env<'e>, read: impl Fn(&Record) -> Option<T>) -> Vec<(Thread<'e>, T)> {
        env.expect_references(self.records.len());
        let wanted = self.records.iter().filter_map(|record| {
            let value = read(&record)?;
            Some((Thread::of(record.thread.upgrade(env)?).ok()?, value))
        });
        wanted.filter(|(thread, _)| thread.is_alive()).collect()
    }

    /// Lets the thread go from those of its summonses that pass `test`.
    pub fn dismiss_where(&self, thread: &Thread<'_>, test: impl Fn(&Summons) -> bool) {
        self.summonses(thread.id).iter().filter(|it| test(it)).for_each(|it| self.dismiss(thread.env(), it));
    }

    /// Every thread that is alive, but for the virtual ones that work neither for a run nor for an owner.
    pub fn living<'e>(&self, env: Env<'e>) -> Result<Vec<(Thread<'e>, Option<Member>)>> {
        let known = self.recorded(env, |it| (it.member.is_some() || !it.notes.is_empty()).then_some(it.member));
        let ids: FxHashSet<_> = known.iter().map(|(thread, _)| thread.id).collect();
        let others = Thread::all(env)?.into_iter().filter(|it| !ids.contains(&it.id)).map(|it| (it, None));
        Ok(others.chain(known).collect())
    }

    #[inline]
    pub fn is_any_summoned(&self) -> bool {
        self.summoned.load(Ordering::Acquire) > 0
    }

    pub fn summonses(&self, thread: ThreadId) -> Vec<Arc<Summons>> {
        self.records.get(&thread).map(|record| record.summonses.clone()).unwrap_or_default()
    }

    /// None if the thread has one for that order already.
    pub fn summon(&self, thread: &Thread<'_>, order: &Arc<Order>, extent: Extent) -> Result<Option<Arc<Summons>>> {
        let summons = Arc::new(Summons::new(thread, order.clone(), extent)?);
        self.change(thread, |record| {
            record.summonses.iter().all(|it| !Arc::ptr_eq(&it.order, order)).then(|| {
                self.summoned.fetch_add(1, Ordering::AcqRel);
                record.summonses.push(summons.clone());
                summons
            })
        })
    }

    /// Lets the thread go, without the interrupt that the summons may have left it.
    pub fn dismiss(&self, env: Env<'_>, summons: &Summons) {
        let mut progress = summons.progress();
        if !summons.is_dismissed.swap(true, Ordering::AcqRel) {
            summons.thread(env).iter().for_each(|thread| progress.take_interrupt_back(thread));
            drop(progress);
            self.records.entry(summons.id).and_modify(|it| it.summonses.retain(|it| !std::ptr::eq(&**it, summons)));
            self.summoned.fetch_sub(1, Ordering::AcqRel);
        }
    }
}
