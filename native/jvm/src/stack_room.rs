//! Asking the JVM whether a thread's stack has room to spare.

use std::hint::black_box;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::OnceLock;

use jni::objects::JStaticMethodID;

use super::member::once;
use super::{Env, Error, Global, Result};

/// Many times what a call needs, and a small part of what the JVM keeps free for native code.
const SPARE_BYTES: usize = 4096;

static IDLE_METHOD: OnceLock<(Global, JStaticMethodID)> = OnceLock::new();

impl Env<'_> {
    /// Calls an empty Java method from further down the stack. If that overflows, the error stays pending.
    #[inline(never)]
    pub fn check_stack_room(self) -> Result<()> {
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
