//! Stopping all other threads for good.

use super::bindings::jvmtiCapabilities;
use super::memory::Allocation;
use super::{Env, Object, Result, vm};

impl Env<'_> {
    /// Fails beside a debugger, since only one agent may suspend.
    ///
    /// A thread that is in no Java method goes on if `may_go_on` says so. It may be another agent's, which waits for it.
    pub fn suspend_other_threads(self, may_go_on: impl Fn(&Object<'_>) -> bool) -> Result<()> {
        let mut wanted = jvmtiCapabilities::default();
        wanted.set_can_suspend(1);
        // SAFETY: the structure outlives the call.
        unsafe { jvmti!(AddCapabilities(&raw const wanted)) }?;

        let current = self.current_thread()?;
        if vm::release() >= 21 {
            let (excepted, count) = (current.raw(), current.class()?.extends("java/lang/BaseVirtualThread")?.into());
            // SAFETY: the JVM has the function from this release on, and the list holds `count` virtual threads.
            unsafe { jvmti!(SuspendAllVirtualThreads(count, &raw const excepted)) }?;
        }
        // SAFETY: the reference is valid. The call fails for a thread that has ended or is suspended already.
        let suspend = |thread: &Object<'_>| unsafe { jvmti!(SuspendThread(thread.raw())) }.is_ok();
        let is_spared = |thread: &Object<'_>| thread.is_same(&current) || (!is_in_java(thread) && may_go_on(thread));
        // Until it is suspended, a thread can start another.
        while platform_threads(self)?.iter().filter(|thread| !is_spared(thread) && suspend(thread)).count() > 0 {}
        Ok(())
    }
}

fn platform_threads(env: Env<'_>) -> Result<Vec<Object<'_>>> {
    let (mut count, mut threads) = (0, Allocation::new());
    // SAFETY: the out-parameters are ours, and get `count` new local references.
    let threads: Vec<_> = unsafe {
        jvmti!(GetAllThreads(&raw mut count, threads.out()))?;
        threads.elements(count).iter().filter_map(|thread| Object::owned(env, *thread)).collect()
    };
    env.expect_references(threads.len());
    Ok(threads)
}

fn is_in_java(thread: &Object<'_>) -> bool {
    let mut frames = 0;
    // SAFETY: the reference is valid, and the out-parameter is ours.
    unsafe { jvmti!(GetFrameCount(thread.raw(), &raw mut frames)) }.is_err() || frames > 0
}
