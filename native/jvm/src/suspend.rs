//! Suspending other threads. Only one agent may, so none of it works beside a debugger.

use super::bindings::jvmtiCapabilities;
use super::{Env, Frame, Result, Thread, Throwable, vm};

fn take_capability() -> Result<()> {
    let mut wanted = jvmtiCapabilities::default();
    wanted.set_can_suspend(1);
    // SAFETY: the structure outlives the call.
    unsafe { jvmti!(AddCapabilities(&raw const wanted)) }
}

impl Thread<'_> {
    /// Throws in the thread if it is running Java code, and `is_safe` says so of its frames. Says whether it has.
    ///
    /// The thread stands still meanwhile, so `is_safe` must take no lock. Beside a debugger it may move on a little, and
    /// this fails for a virtual thread. The JVM may interrupt the thread too.
    pub fn throw_if(&self, throwable: &Throwable<'_>, is_safe: impl FnOnce(&[Frame]) -> bool) -> bool {
        // SAFETY: the references are a thread and a throwable.
        unsafe {
            let is_suspended = take_capability().and_then(|()| jvmti!(SuspendThread(self.raw()))).is_ok();
            let frames = self.frames();
            let is_in_java = frames.first().is_some_and(|top| !top.is_native() && !top.may_initialise(self.env()))
                && !self.is_blocked();
            let has_thrown = is_in_java && is_safe(&frames) && jvmti!(StopThread(self.raw(), throwable.raw())).is_ok();
            if is_suspended {
                let _ = jvmti!(ResumeThread(self.raw()));
            }
            has_thrown
        }
    }
}

impl Env<'_> {
    /// Stops all other threads for good.
    ///
    /// A thread that is in no Java method goes on if `may_go_on` says so. It may be another agent's, which waits for it.
    pub fn suspend_other_threads(self, may_go_on: impl Fn(&Thread<'_>) -> bool) -> Result<()> {
        take_capability()?;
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
