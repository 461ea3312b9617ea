//! The threads that work for runs.

use std::collections::BTreeMap;
use std::sync::Mutex;

use ares_jvm::{Env, Result, Stack, Thread, ThreadId, Weak};

use super::hosted::is_hosted;
use super::tree::{Member, Tie};
use super::{NO_RUN, RunId, Runs};
use crate::attribution::KnownMethod;
use crate::sync::lock;
use crate::watch::Condition;

#[derive(Default)]
pub struct Members(Mutex<Table>);

#[derive(Default)]
struct Table {
    threads: BTreeMap<ThreadId, (Weak, Member)>,
    /// The number of threads at which those that have ended are next dropped.
    sweep_at: usize,
}

impl Table {
    fn sweep(&mut self, env: Env<'_>) {
        self.threads.retain(|_, (weak, _)| weak.keep_unless_ended(env));
        self.sweep_at = self.threads.len() * 2 + 64;
    }
}

impl Members {
    pub fn get(&self, thread: ThreadId) -> Option<Member> {
        lock(&self.0).threads.get(&thread).map(|(_, member)| *member)
    }

    /// Gives what the thread was before.
    pub fn set(&self, thread: &Thread<'_>, member: Member) -> Result<Option<Member>> {
        let mut table = lock(&self.0);
        if table.threads.len() >= table.sweep_at {
            table.sweep(thread.env());
        }
        Ok(table.threads.insert(thread.id, (thread.downgrade()?, member)).map(|(mut replaced, before)| {
            replaced.release(thread.env());
            before
        }))
    }

    /// Makes the thread what [`Self::set`] has said that it was.
    pub fn restore(&self, thread: &Thread<'_>, before: Option<Member>) -> Result<()> {
        let Some(member) = before else {
            lock(&self.0).threads.remove(&thread.id).iter_mut().for_each(|(weak, _)| weak.release(thread.env()));
            return Ok(());
        };
        self.set(thread, member).map(drop)
    }

    /// Those that are alive and have that tie to the run.
    pub fn of_run<'e>(&self, env: Env<'e>, run: RunId, tie: Tie) -> Vec<Thread<'e>> {
        let Table { threads, .. } = &*lock(&self.0);
        env.expect_references(threads.len());
        let members = threads.values().filter(|(_, member)| member.run == run && member.tie == tie);
        members.filter_map(|(weak, _)| Thread::of(weak.upgrade(env)?).ok()).filter(Thread::is_alive).collect()
    }

    pub fn forget(&self, env: Env<'_>, run: RunId) {
        lock(&self.0).threads.retain(|_, (weak, member)| {
            if member.run == run {
                weak.release(env);
            }
            member.run != run
        });
    }

    pub fn sweep(&self, env: Env<'_>) {
        lock(&self.0).sweep(env);
    }

    /// Every thread that is alive, as far as it is a platform thread or a member.
    pub fn living_threads<'e>(&self, env: Env<'e>) -> Result<Vec<(Thread<'e>, Option<Member>)>> {
        let mut others = Thread::all(env)?;
        let Table { threads, .. } = &*lock(&self.0);
        others.retain(|thread| !threads.contains_key(&thread.id));
        env.expect_references(threads.len() + others.len());
        let members = threads.values().filter_map(|(weak, it)| Some((Thread::of(weak.upgrade(env)?).ok()?, Some(*it))));
        Ok(members.filter(|(thread, _)| thread.is_alive()).chain(others.into_iter().map(|it| (it, None))).collect())
    }
}

impl Runs {
    /// Makes `thread` do the work of `run`, and returns the run that it worked for.
    pub fn assign(&self, thread: &Thread<'_>, run: RunId) -> Result<RunId> {
        let before = self.members.set(thread, Member { run, tie: Tie::Assigned })?;
        Ok(before.map(|member| member.run).filter(|run| lock(&self.tree).is_open(*run)).unwrap_or(NO_RUN))
    }

    /// Whether [`Self::note_thread`] can have any use for a thread. A host's own threads are none of its runs' business.
    pub fn follow_threads(&self, is_supervised: bool) -> bool {
        self.agent.watch.holds(if is_supervised { Condition::Runs } else { Condition::Tests })
    }

    /// Notes a thread that is about to be started from `stack`. The JDK's shared threads work for no run.
    pub fn note_thread(&self, stack: &Stack<'_>, thread: &Thread<'_>, is_supervised: bool) -> Result<()> {
        let run = if is_supervised { self.adopt(stack.env) } else { self.account(stack.env) };
        if (run == NO_RUN && !self.agent.watch.holds(Condition::Tests)) || (is_hosted(run) && !is_supervised) {
            return Ok(());
        }
        let tie = match is_supervised {
            true if self.attribution.callers(stack).is_in_supervised_initialiser() => Tie::Resident,
            true => Tie::Supervised,
            false if self.attribution.callers(stack).is_within(KnownMethod::SharedThread)? => return Ok(()),
            false if thread.class()?.extends("java/util/concurrent/ForkJoinWorkerThread")? => return Ok(()),
            false => Tie::Trusted,
        };
        if thread.is_new_thread()? { self.members.set(thread, Member { run, tie }).map(drop) } else { Ok(()) }
    }
}
