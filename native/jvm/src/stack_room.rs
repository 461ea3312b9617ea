//! Asking the JVM whether a thread's stack has room to spare.

use std::hint::black_box;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::OnceLock;

use jni::objects::JStaticMethodID;

use super::member::once;
use super::{Env, Error, Global, Result, os};

/// Many times what a call needs, and a small part of what the JVM keeps free for native code.
const SPARE_BYTES: usize = 4096;

/// More than the JVM keeps for its guard zones and for native code, with any flags and page size.
const PLENTY: usize = 512 * 1024;

static IDLE_METHOD: OnceLock<(Global, JStaticMethodID)> = OnceLock::new();

impl Env<'_> {
    /// Leaves a `StackOverflowError` pending if the stack is nearly full.
    #[inline]
    pub fn check_stack_room(self) -> Result<()> {
        if os::thread::stack_left() > PLENTY { Ok(()) } else { self.call_further_down() }
    }

    /// Calls an empty Java method from further down the stack.
    #[inline(never)]
    fn call_further_down(self) -> Result<()> {
        let (class, method) = once(&IDLE_METHOD, || {
            let class = self.find_class("java/lang/Thread")?;
            Ok((class.keep()?, self.with(|env| env.get_static_method_id(class.as_jni_class(), "onSpinWait", "()V"))?))
        })?;
        let spare = MaybeUninit::<[u8; SPARE_BYTES]>::uninit();
        // SAFETY: the class has this static method, which takes and returns nothing.
        unsafe { jni!(self, CallStaticVoidMethodA(class.get(self).raw(), method.into_raw(), ptr::null())) };
        black_box(&spare);
        if self.has_exception() { Err(Error::Java) } else { Ok(()) }
    }
}
