//! Stopping all other threads for good.

use super::bindings::jvmtiCapabilities;
use super::{Env, Result, Thread, vm};

impl Env<'_> {
    /// Fails beside a debugger, since only one agent may suspend.
    ///
    /// A thread that is in no Java method goes on if `may_go_on` says so. It may be another agent's, which waits for it.
    pub fn suspend_other_threads(self, may_go_on: impl Fn(&Thread<'_>) -> bool) -> Result<()> {
        let mut wanted = jvmtiCapabilities::default();
        wanted.set_can_suspend(1);
        // SAFETY: the structure outlives the call.
        unsafe { jvmti!(AddCapabilities(&raw const wanted)) }?;

        let current = Thread::current(self)?;
        if vm::release() >= 21 {
            let (excepted, count) = (current.raw(), current.is_virtual()?.into());
            // SAFETY: the JVM has the function from this release on, and the list holds `count` virtual threads.
            unsafe { jvmti!(SuspendAllVirtualThreads(count, &raw const excepted)) }?;
        }
        // SAFETY: the reference is a thread. The call fails for one that has ended or is suspended already.
        let suspend = |thread: &Thread<'_>| unsafe { jvmti!(SuspendThread(thread.raw())) }.is_ok();
        let is_spared =
            |thread: &Thread<'_>| thread.id == current.id || (thread.frame_count() == Ok(0) && may_go_on(thread));
        // Until it is suspended, a thread can start another.
        while Thread::all(self)?.iter().filter(|thread| !is_spared(thread) && suspend(thread)).count() > 0 {}
        Ok(())
    }
}
