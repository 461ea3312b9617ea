//! Which run a thread works for.

use ares_jvm::{Result, Stack, Thread};

use super::{NO_RUN, RunId, Runs};
use crate::attribution::KnownMethod;
use crate::sync::lock;
use crate::threads::{Member, Tie};
use crate::watch::Condition;

impl Runs {
    /// Makes `thread` do the work of `run`, and returns the run that it worked for.
    pub fn assign(&self, thread: &Thread<'_>, run: RunId) -> Result<RunId> {
        let before = self.agent.threads.set_member(thread, Some(Member { run, tie: Tie::Assigned }))?;
        Ok(before.map(|member| member.run).filter(|run| lock(&self.tree).is_open(*run)).unwrap_or(NO_RUN))
    }

    /// Whether [`Self::note_thread`] can have any use for a thread. A host's own threads are none of its runs' business.
    pub fn follow_threads(&self, is_supervised: bool) -> bool {
        self.agent.watch.holds(if is_supervised { Condition::Runs } else { Condition::Tests })
    }

    /// Notes a thread that is about to be started from `stack`. The JDK's shared threads work for no run.
    pub fn note_thread(&self, stack: &Stack<'_>, thread: &Thread<'_>, is_supervised: bool) -> Result<()> {
        let run = if is_supervised { self.adopt(stack.env) } else { self.account(stack.env) };
        if (run == NO_RUN && !self.agent.watch.holds(Condition::Tests)) || (self.is_call(run) && !is_supervised) {
            return Ok(());
        }
        let tie = match is_supervised {
            true if self.attribution.callers(stack).is_in_supervised_initialiser() => Tie::Resident,
            true => Tie::Supervised,
            false if self.attribution.callers(stack).is_within(KnownMethod::SharedThread)? => return Ok(()),
            false if thread.class()?.extends("java/util/concurrent/ForkJoinWorkerThread")? => return Ok(()),
            false => Tie::Trusted,
        };
        if thread.is_new_thread()? {
            self.agent.threads.set_member(thread, Some(Member { run, tie })).map(drop)
        } else {
            Ok(())
        }
    }
}
