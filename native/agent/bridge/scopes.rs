//! The tests and containers that are running, and the threads that work for them.

use std::collections::BTreeMap;
use std::iter;
use std::sync::Mutex;

use super::{is_connected, is_initialiser, is_supervised};
use crate::attribution::{self, Landmark};
use crate::hooks::Call;
use crate::jvmti::{Env, Result, Thread, ThreadId, Weak};
use crate::state::lock;

/// A running test or container. No number is used twice.
pub type ScopeId = i32;

pub const NO_SCOPE: ScopeId = 0;

static RUN: Mutex<Run> =
    Mutex::new(Run { scopes: BTreeMap::new(), last: NO_SCOPE, threads: BTreeMap::new(), sweep_at: 0 });

struct Run {
    scopes: BTreeMap<ScopeId, Scope>,
    last: ScopeId,
    threads: BTreeMap<ThreadId, (Weak, Member)>,
    /// The number of threads at which those that have ended are next dropped.
    sweep_at: usize,
}

struct Scope {
    parent: ScopeId,
    is_test: bool,
    /// The threads that were running supervised code before it began.
    busy_before: Vec<ThreadId>,
}

/// What is known of a thread that works for a scope, or has done so.
#[derive(Debug, Clone, Copy)]
pub struct Member {
    pub scope: ScopeId,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It runs the scope's steps.
    Assigned,
    /// Trusted code started it.
    Trusted,
    /// Supervised code started it.
    Supervised,
    /// A supervised static initialiser started it, and will not do so again.
    Resident,
}

/// A scope's place among those that are running.
#[derive(Default)]
pub struct Surroundings {
    pub ancestors: Vec<ScopeId>,
    /// All that are neither it nor its ancestors.
    pub others: Vec<ScopeId>,
    pub has_other_test: bool,
    pub busy_before: Vec<ThreadId>,
}

impl Run {
    fn ancestors(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        let parent = |scope: &ScopeId| self.scopes.get(scope).map(|scope| scope.parent);
        iter::successors(parent(&scope), parent)
    }

    /// The innermost scopes within `outer`, itself included: the tests among them, if there are any.
    fn innermost(&self, outer: ScopeId) -> Vec<ScopeId> {
        let is_within = |id: ScopeId| id == outer || self.ancestors(id).any(|ancestor| ancestor == outer);
        let is_leaf = |id: ScopeId| !self.scopes.values().any(|scope| scope.parent == id);
        let leaves = self.scopes.iter().filter(|(id, _)| is_within(**id) && is_leaf(**id));
        let has_test = leaves.clone().any(|(_, scope)| scope.is_test);
        leaves.filter(|(_, scope)| scope.is_test == has_test).map(|(id, _)| *id).collect()
    }

    fn member(&self, thread: ThreadId) -> Option<Member> {
        self.threads.get(&thread).map(|(_, member)| *member).filter(|member| self.scopes.contains_key(&member.scope))
    }

    fn enrol(&mut self, thread: &Thread<'_>, member: Member) -> Result<()> {
        if self.threads.len() >= self.sweep_at {
            self.sweep(thread.env());
        }
        if let Some((mut replaced, _)) = self.threads.insert(thread.id, (thread.downgrade()?, member)) {
            replaced.release(thread.env());
        }
        Ok(())
    }

    fn sweep(&mut self, env: Env<'_>) {
        self.threads.retain(|_, (weak, _)| weak.keep_unless_ended(env));
        self.sweep_at = self.threads.len() * 2 + 64;
    }
}

pub fn open(parent: ScopeId, is_test: bool, busy_before: Vec<ThreadId>) -> ScopeId {
    let run = &mut *lock(&RUN);
    run.last += 1;
    run.scopes.insert(run.last, Scope { parent, is_test, busy_before });
    run.last
}

pub fn close(env: Env<'_>, scope: ScopeId) {
    let mut run = lock(&RUN);
    run.scopes.remove(&scope);
    run.sweep(env);
}

/// Makes `thread` run the steps of `scope`, and returns the scope that it worked for.
pub fn assign(thread: &Thread<'_>, scope: ScopeId) -> Result<ScopeId> {
    let mut run = lock(&RUN);
    let before = run.member(thread.id).map_or(NO_SCOPE, |member| member.scope);
    run.enrol(thread, Member { scope, kind: Kind::Assigned }).map(|()| before)
}

/// The scopes for which `thread` may be acting. Only with parallel tests can there be several.
pub fn concerned(thread: ThreadId) -> Vec<ScopeId> {
    let run = lock(&RUN);
    match run.member(thread) {
        Some(Member { scope, kind: Kind::Assigned }) => vec![scope],
        member => run.innermost(member.map_or(NO_SCOPE, |member| member.scope)),
    }
}

/// The scope that owns, and pays for, what the current thread starts. It is the last to have begun of those concerned.
pub fn account(env: Env<'_>) -> ScopeId {
    let scope = || concerned(Thread::current(env).ok()?.id).pop();
    is_connected().then(scope).flatten().unwrap_or(NO_SCOPE)
}

/// Notes the thread that `call` is about to start. The JDK's shared threads work for no scope.
pub fn note_thread(call: &Call<'_>, is_supervised_thread: bool) -> Result<()> {
    if !is_connected() {
        return Ok(());
    }
    let thread = Thread::of(call.this()?)?;
    let is_own_initialiser = |frame| is_supervised(call.env, &frame) && is_initialiser(call.env, &frame);
    let kind = match is_supervised_thread {
        true if call.stack.frames().map_while(Result::ok).any(is_own_initialiser) => Kind::Resident,
        true => Kind::Supervised,
        false if is_shared(call, &thread)? => return Ok(()),
        false => Kind::Trusted,
    };
    let scope = account(call.env);
    if thread.is_new_thread()? { lock(&RUN).enrol(&thread, Member { scope, kind }) } else { Ok(()) }
}

fn is_shared(call: &Call<'_>, thread: &Thread<'_>) -> Result<bool> {
    let frames = attribution::jdk_frames(&call.stack)?;
    Ok(frames.iter().any(|(_, role)| role.landmark() == Some(Landmark::SharedThread))
        || thread.class()?.extends("java/util/concurrent/ForkJoinWorkerThread")?)
}

pub fn surroundings(scope: ScopeId) -> Surroundings {
    let run = lock(&RUN);
    let ancestors: Vec<_> = run.ancestors(scope).filter(|ancestor| *ancestor != NO_SCOPE).collect();
    let others = run.scopes.iter().filter(|(id, _)| **id != scope && !ancestors.contains(id));
    Surroundings {
        has_other_test: others.clone().any(|(_, other)| other.is_test),
        others: others.map(|(id, _)| *id).collect(),
        busy_before: run.scopes.get(&scope).map(|scope| scope.busy_before.clone()).unwrap_or_default(),
        ancestors,
    }
}

/// Every thread that is alive, as far as it is a platform thread or a member.
pub fn living_threads(env: Env<'_>) -> Result<Vec<(Thread<'_>, Option<Member>)>> {
    let mut threads = Thread::all(env)?;
    let run = lock(&RUN);
    threads.retain(|thread| !run.threads.contains_key(&thread.id));
    env.expect_references(run.threads.len() + threads.len());
    let members =
        run.threads.values().filter_map(|(weak, member)| Some((Thread::of(weak.upgrade(env)?).ok()?, Some(*member))));
    Ok(members
        .filter(|(thread, _)| thread.is_alive())
        .chain(threads.into_iter().map(|thread| (thread, None)))
        .collect())
}
