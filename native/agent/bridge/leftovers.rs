//! Chooses what to end when a scope's time is up, and when it is over.

use std::os::fd::OwnedFd;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::ending::{self, Extent, Target};
use super::scopes::{self, Kind, Member, NO_SCOPE, ScopeId, Surroundings};
use super::{class_name, denials, is_supervised, processes, sockets};
use crate::attribution::Origin;
use crate::jvmti::{Env, Frame, Result, Stack, Thread, ThreadId, Throwable};
use crate::state::has_supervised_class;

/// Threads that are just finishing, or just going idle, get this long after their test.
const GRACE: Duration = Duration::from_millis(100);
const QUIET_ROUNDS: u32 = 2;

/// Why threads are looked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Occasion {
    /// The step on this worker has run out of time.
    TimeLimit(ThreadId),
    Close,
}

/// The threads that run supervised code now.
pub fn busy_threads(env: Env<'_>) -> Result<Vec<ThreadId>> {
    let threads = if has_supervised_class() { scopes::living_threads(env)? } else { Vec::new() };
    Ok(threads.iter().filter(|(thread, _)| is_busy(env, &thread.frames())).map(|(thread, _)| thread.id).collect())
}

fn is_busy(env: Env<'_>, frames: &[Frame]) -> bool {
    frames.iter().any(|frame| is_supervised(env, frame))
}

/// The threads of a scope that would disturb the next.
fn find(env: Env<'_>, scope: ScopeId, occasion: Occasion) -> Result<Vec<Target<'_>>> {
    let (surroundings, own) = (scopes::surroundings(scope), Thread::current(env)?.id);
    let (mut targets, mut idle) = (Vec::new(), Vec::new());
    for (thread, member) in scopes::living_threads(env)? {
        if thread.id == own || ending::is_abandoned(thread.id) {
            continue;
        }
        let frames = thread.frames();
        let is_busy = is_busy(env, &frames);
        let is_waiting_for_work =
            thread.is_dormant() && (!is_busy || member.is_some_and(|it| it.kind == Kind::Resident));
        let is_scopes_own =
            member.is_some_and(|it| it.scope == scope && matches!(it.kind, Kind::Supervised | Kind::Resident));
        if occasion == Occasion::TimeLimit(thread.id) {
            targets.push(Target { thread, frames, extent: Extent::Whole });
        } else if is_scopes_own {
            if is_waiting_for_work { &mut idle } else { &mut targets }.push(Target {
                thread,
                frames,
                extent: Extent::Whole,
            });
        } else if is_busy
            && !is_waiting_for_work
            && works_for(scope, &surroundings, occasion, thread.id, member)
            && !runs_junit(env, &frames)
        {
            targets.push(Target { thread, frames, extent: Extent::SupervisedCode });
        }
    }
    // An idle worker of a scheduled pool would take over from the one that is ended.
    if targets.iter().any(|target| target.extent == Extent::Whole && occasion != Occasion::TimeLimit(target.thread.id))
    {
        targets.append(&mut idle);
    }
    Ok(targets)
}

/// Whether the supervised code on a thread that the scope's supervised code did not start runs for that scope.
fn works_for(
    scope: ScopeId,
    around: &Surroundings,
    occasion: Occasion,
    thread: ThreadId,
    member: Option<Member>,
) -> bool {
    let owner = member.map_or(NO_SCOPE, |member| member.scope);
    // A class's own thread may be a server that has only just got going. It is left alone, unless a test hangs.
    let is_kept = around.others.contains(&owner) || (around.ancestors.contains(&owner) && occasion == Occasion::Close);
    let was_busy = around.busy_before.contains(&thread) && (member.is_none() || around.ancestors.contains(&owner));
    owner == scope || !(is_kept || was_busy || around.has_other_test)
}

/// With parallel tests, another of JUnit's threads may be making a test's arguments.
fn runs_junit(env: Env<'_>, frames: &[Frame]) -> bool {
    let outer = frames.iter().rev().take_while(|frame| !is_supervised(env, frame));
    outer.map(|frame| class_name(env, frame)).any(|class| class.starts_with("org.junit.platform.engine."))
}

/// The place in the supervised code that `thread` runs. Failing that, one where the scope's other threads are.
pub fn locate(thread: &Thread<'_>, scope: ScopeId) -> Result<Option<String>> {
    let env = thread.env();
    let place = |frames: &[Frame]| {
        let origins = frames.iter().filter(|frame| is_supervised(env, frame));
        let origins: Vec<_> = origins.take(4).flat_map(|frame| Origin::of(&Stack::new(env), *frame)).collect();
        // A lambda's own class has no lines.
        origins.iter().find(|origin| origin.line.is_some()).or(origins.first()).map(denials::place)
    };
    match place(&thread.frames()) {
        None if scope != NO_SCOPE => {
            Ok(find(env, scope, Occasion::TimeLimit(thread.id))?.iter().find_map(|target| place(&target.frames)))
        }
        found => Ok(found),
    }
}

pub fn end_at_time_limit(worker: &Thread<'_>, scope: ScopeId, reason: &Throwable<'_>) -> Result<()> {
    let find = || find(worker.env(), scope, Occasion::TimeLimit(worker.id));
    let ended = ending::end(worker.env(), reason, QUIET_ROUNDS, find, || unblock(scope));
    release(scope);
    ended
}

pub fn end_at_close(env: Env<'_>, scope: ScopeId, reason: &Throwable<'_>) -> Result<()> {
    if !has_supervised_class() {
        return Ok(());
    }
    let (start, find) = (Instant::now(), || find(env, scope, Occasion::Close));
    let mut is_quiet = find()?.is_empty();
    while !is_quiet && start.elapsed() < GRACE {
        sleep(Duration::from_millis(2));
        is_quiet = find()?.is_empty();
    }
    let ended = if is_quiet { Ok(()) } else { ending::end(env, reason, QUIET_ROUNDS, find, || unblock(scope)) };
    release(scope);
    sockets::forget(scope);
    ended
}

/// Throws `thread` out of the supervised code that it runs.
pub fn recall(thread: &Thread<'_>, reason: &Throwable<'_>) -> Result<()> {
    let env = thread.env();
    let find = || {
        let (thread, frames) = (thread.duplicate()?, thread.frames());
        let is_target = is_busy(env, &frames) && !ending::is_abandoned(thread.id);
        Ok(Vec::from_iter(is_target.then_some(Target { thread, frames, extent: Extent::SupervisedCode })))
    };
    // It is let go at once, since the next supervised code that it meets may be another test's.
    ending::end(env, reason, 1, find, || scopes::concerned(thread.id).into_iter().flat_map(unblock).collect())
}

fn unblock(scope: ScopeId) -> Vec<OwnedFd> {
    processes::kill(scope);
    sockets::close_all(scope)
}

fn release(scope: ScopeId) {
    processes::kill(scope);
    sockets::close_listening(scope);
}
