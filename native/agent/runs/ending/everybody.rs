//! Polls that are armed for every thread: while a sandbox is stopped, and while it is barred.

use std::sync::Arc;
use std::thread::sleep;

use ares_jvm::{Env, Poll, Stack, Thread};

use super::ROUND;
use crate::runs::Runs;
use crate::sandboxes::SandboxId;
use crate::sync::lock;
use crate::threads::{CANCELLATION, Extent, Order};

pub(super) enum Standing {
    /// The JVM lists no virtual threads, so those of the host are summoned where they poll.
    Stop(Arc<Order>),
    /// None of its code may run.
    Bar(SandboxId),
}

impl Standing {
    pub fn sandbox(&self) -> Option<SandboxId> {
        match self {
            Self::Stop(order) => order.sandbox,
            Self::Bar(sandbox) => Some(*sandbox),
        }
    }
}

impl Runs {
    pub(in crate::runs) fn with_all_polling<T>(&self, env: Env<'_>, order: &Arc<Order>, end: impl FnOnce() -> T) -> T {
        lock(&self.polls.standing).push(Standing::Stop(order.clone()));
        self.arm_polls(env);
        sleep(ROUND);
        let ended = end();
        lock(&self.polls.standing).retain(|it| !matches!(it, Standing::Stop(own) if Arc::ptr_eq(own, order)));
        self.ender.wake();
        ended
    }

    pub(in crate::runs) fn bar(&self, sandbox: SandboxId) {
        lock(&self.polls.standing).push(Standing::Bar(sandbox));
        self.ender.wake();
    }

    pub(in crate::runs) fn is_barred(&self, sandbox: SandboxId) -> bool {
        lock(&self.polls.standing).iter().any(|it| matches!(it, Standing::Bar(barred) if *barred == sandbox))
    }

    /// For a thread that polls with no summons. It may be given one, or be thrown out.
    pub(super) fn on_unsummoned_poll(&'static self, thread: &Thread<'_>, stack: &Stack<'_>, poll: Poll) {
        let env = stack.env;
        let polling = || self.attribution.sandbox_at(env, &stack.frame(0).ok()??);
        stack.expect(1);
        let Some(sandbox) = (poll.may_throw() && !lock(&self.polls.standing).is_empty()).then(polling).flatten() else {
            return;
        };
        let stop = lock(&self.polls.standing).iter().find_map(|standing| match standing {
            Standing::Stop(order) if order.sandbox == Some(sandbox) => Some(order.clone()),
            _ => None,
        });
        let is_unlisted = || {
            thread.carrier().is_some()
                && self.agent.threads.member(thread.id).is_none_or(|member| self.run(member.run).is_none())
                && self.attribution.owners.of(thread) == Ok(None)
        };
        if let Some(order) = stop.filter(|_| is_unlisted()) {
            // If this fails, the next poll tries again.
            let _ = self.summon(thread, &order, Extent::Borrowed);
        } else if self.is_barred(sandbox) {
            self.turn_away(thread, sandbox);
        }
    }

    fn turn_away(&self, thread: &Thread<'_>, sandbox: SandboxId) {
        let env = thread.env();
        if self.is_still_hoarding(env, sandbox) {
            let name = self.agent.sandboxes.name(sandbox).unwrap_or_default();
            let why = format!("ares has barred the sandbox {name}, because it keeps more than its budget of memory");
            match self.agent.threads.cancellation(env, thread.id, &why) {
                Ok(cancellation) => cancellation.throw(),
                // With no room for that, the JVM's own error is thrown.
                Err(_) => env.throw(CANCELLATION, &why),
            }
        } else {
            lock(&self.polls.standing).retain(|it| !matches!(it, Standing::Bar(barred) if *barred == sandbox));
        }
    }
}
