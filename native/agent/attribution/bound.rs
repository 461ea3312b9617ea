//! Tells in a fraction of a microsecond who can be behind a call at most.
//!
//! The answer is only ever used to let a call go on. Each denial comes from JVMTI's frames.

use std::cell::Cell;

use ares_jvm::{Env, Error, Frame, Result, Stack, Thread};

use super::stack_check::{Holds, Miss};
use super::{Attribution, Callers, KnownMethod};
use crate::log;
use crate::options::StackCheck;
use crate::sandboxes::{Owned, SandboxId};

/// Who can be behind a call. With the first two, no logging library is on the stack either.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Nobody,
    Only(SandboxId),
    /// It takes a walk to tell.
    Anybody,
}

thread_local! {
    /// Counts the answers that may be too wide. Each time it runs over, the thread looks whether they are.
    static WIDE_ANSWERS: Cell<u8> = const { Cell::new(0) };
    /// Whether this platform thread has been seen to have no owner. It can get none now that it runs.
    static IS_UNOWNED: Cell<bool> = const { Cell::new(false) };
}

impl Callers<'_, '_> {
    /// Whether it is certain that no supervised code is behind the call.
    #[inline]
    pub fn is_hosts(self) -> bool {
        !self.stack.needs_walk.get() && self.bound() == Bound::Nobody
    }

    pub fn bound(self) -> Bound {
        let (attribution, env) = (self.attribution, self.stack.env);
        let read = match attribution.agent.options.stack_check {
            StackCheck::On => attribution.stack_check.read(env),
            StackCheck::Verify => attribution.read_both_ways(env),
            StackCheck::Off => return Bound::Anybody,
        };
        let bound = read.as_ref().ok().and_then(|holds| attribution.with_thread(env, *holds).ok()?);
        let is_lesson_due = match (read, bound) {
            (Err(Miss::Unreadable), _) | (_, Some(None)) => false,
            (Err(Miss::Unknown), _) => attribution.stack_check.count_miss(),
            _ => WIDE_ANSWERS.replace(WIDE_ANSWERS.get().wrapping_add(1)) == u8::MAX,
        };
        if is_lesson_due {
            // If this fails, the next one does it.
            let _ = attribution.learn(env);
        }
        self.stack.needs_walk.set(bound != Some(None));
        bound.map_or(Bound::Anybody, |only| only.map_or(Bound::Nobody, Bound::Only))
    }
}

impl Attribution {
    /// The one sandbox, or none, that frames which hold this much can work for on the current thread. None if there are more.
    #[inline]
    fn with_thread(&self, env: Env<'_>, holds: Holds) -> Result<Option<Option<SandboxId>>> {
        let (threads, mut all) = (&self.agent.threads, Some(holds));
        let mut add = |sandbox| all = all.and_then(|all| all.and(Holds::code_of(Some(sandbox))));
        if holds.run {
            add(self.run_sandbox(env)?.unwrap_or(SandboxId::UNKNOWN));
        }
        if threads.may_have_notes(holds.carrier) {
            threads.notes(Thread::current(env)?.id).iter().for_each(|note| add(note.owner.sandbox));
        }
        if self.owners.has_any(Owned::Thread) && (holds.carrier || !IS_UNOWNED.get()) {
            match self.owners.of(&env.current_thread()?)? {
                Some(owner) => add(owner.sandbox),
                None if holds.carrier => {}
                None => IS_UNOWNED.set(true),
            }
        }
        Ok(all.map(|all| all.code_of))
    }

    #[cold]
    fn learn(&self, env: Env<'_>) -> Result<()> {
        let stack = Stack::new(env);
        if let (frames, Some(holds)) = self.ask_jvmti(&stack)? {
            self.stack_check.learn(env, &frames, holds);
        }
        self.callers(&stack).drop_old_notes()
    }

    /// The current thread's frames, with its carrier's, and what they hold. A logging library's may work for anybody.
    fn ask_jvmti(&self, stack: &Stack<'_>) -> Result<(Vec<Frame>, Option<Holds>)> {
        stack.expect_whole_walk();
        let mut frames = stack.frames().collect::<Result<Vec<_>>>()?;
        let thread = Thread::current(stack.env)?;
        // While the JDK lets a virtual thread pose as its carrier, JVMTI may leave that thread's frames out.
        if thread.mounted().is_some() {
            return Err(Error::Unexpected);
        }
        let carrier = thread.carrier();
        frames.extend(carrier.iter().flat_map(Thread::frames));
        let mut all = Some(Holds { carrier: carrier.is_some(), ..Holds::default() });
        for frame in &frames {
            let info = self.frame_info(stack.env, frame.method)?;
            let holds = Holds { run: info.is(KnownMethod::Run), ..Holds::code_of(info.author.sandbox()) };
            all = all.and_then(|all| all.and(holds)).filter(|_| !info.known().is_some_and(KnownMethod::is_logging));
        }
        Ok((frames, all))
    }

    /// For `stack-check=verify`. It stops the JVM if JVMTI finds more, and learns from each stack.
    #[cold]
    fn read_both_ways(&self, env: Env<'_>) -> std::result::Result<Holds, Miss> {
        let read = self.stack_check.read(env);
        let Ok((frames, found)) = self.ask_jvmti(&Stack::new(env)) else { return Err(Miss::Unreadable) };
        if read.as_ref().is_ok_and(|read| found.is_none_or(|found| found.common_with(*read) != found)) {
            let classes: Vec<_> = frames.iter().map(|frame| frame.class_name(env)).collect();
            log::stop(format_args!("the stack check has missed one of these frames: {}", classes.join(", ")));
        }
        found.inspect(|holds| self.stack_check.learn(env, &frames, *holds));
        read
    }

    /// `ares doctor` reads this.
    pub fn report_stack_check(&self) {
        if self.agent.options.stack_check == StackCheck::Verify
            && self.agent.has_supervised_class()
            && !self.stack_check.is_on()
        {
            log::warn("the stack check has stayed off, and JVMTI has done its work");
        }
    }
}
