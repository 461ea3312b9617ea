//! The current thread of the operating system.

use std::mem::MaybeUninit;
use std::ptr;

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
