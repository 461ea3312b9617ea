//! The operating system's threads.

use std::mem::MaybeUninit;
use std::ptr;
use std::time::Duration;

use super::process::ids_in;

thread_local! {
    /// The lowest address of this thread's stack.
    static STACK_END: Option<usize> = stack_end();
}

/// How many bytes of the stack are unused, the JVM's guard zones among them. 0 if that is not known.
#[inline]
pub fn stack_left() -> usize {
    let here = 0_u8;
    STACK_END.with(|end| end.map_or(0, |end| (&raw const here).addr().saturating_sub(end)))
}

fn stack_end() -> Option<usize> {
    let (mut attributes, mut end, mut size) = (MaybeUninit::uninit(), ptr::null_mut(), 0);
    // SAFETY: the out-parameters are ours, and the attributes are used only once they are filled in.
    unsafe {
        (libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0).then_some(())?;
        let status = libc::pthread_attr_getstack(attributes.as_ptr(), &raw mut end, &raw mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        (status == 0).then_some(end.addr())
    }
}

/// Makes a thread's system call fail with `EINTR`, by the signal that the JDK uses for that, once the JDK handles it.
///
/// JVMTI does not tell a thread's id. But while it is blocked its clock stands still, and no other shows the same nanosecond.
pub fn interrupt_system_call(cpu_time: Duration) {
    let Some(id) = ids_in("/proc/self/task").find(|id| cpu_time_of(*id) == Some(cpu_time)) else { return };
    let (signal, mut action) = (libc::SIGRTMAX() - 2, MaybeUninit::<libc::sigaction>::zeroed());
    // SAFETY: the out-parameter is ours, and all zeros are valid for it. The signal goes to this process, which handles it.
    unsafe {
        libc::sigaction(signal, ptr::null(), action.as_mut_ptr());
        if action.assume_init().sa_sigaction != libc::SIG_DFL {
            libc::syscall(libc::SYS_tgkill, libc::getpid(), id, signal);
        }
    }
}

fn cpu_time_of(id: i32) -> Option<Duration> {
    /// The low bits of a clock's id that say: of one thread, as the scheduler counts it.
    const OF_THREAD: i32 = 0b110;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the out-parameter is ours.
    (unsafe { libc::clock_gettime(!id << 3 | OF_THREAD, &raw mut time) } == 0).then_some(())?;
    Some(Duration::new(time.tv_sec.try_into().ok()?, time.tv_nsec.try_into().ok()?))
}
