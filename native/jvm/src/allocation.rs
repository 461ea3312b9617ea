//! Memory that JVMTI allocates for us.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::{ptr, slice};

use jni::sys::jint;

/// An out-parameter that JVMTI fills with an allocation, which is given back on drop.
pub(crate) struct Allocation<T>(*mut T);

impl<T> Allocation<T> {
    pub fn new() -> Self {
        Self(ptr::null_mut())
    }

    pub fn out(&mut self) -> *mut *mut T {
        &raw mut self.0
    }

    /// # Safety
    /// JVMTI has filled this with `count` elements, or not at all.
    pub unsafe fn elements(&self, count: jint) -> &[T] {
        match usize::try_from(count) {
            // SAFETY: the caller's promise.
            Ok(count) if !self.0.is_null() => unsafe { slice::from_raw_parts(self.0, count) },
            _ => &[],
        }
    }
}

impl Allocation<c_char> {
    /// The bytes of the string that JVMTI wrote.
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: JVMTI ends every string with a NUL.
        if self.0.is_null() { &[] } else { unsafe { CStr::from_ptr(self.0) }.to_bytes() }
    }

    /// The string that JVMTI wrote, which is in modified UTF-8.
    pub fn text(&self) -> Cow<'_, str> {
        simd_cesu8::mutf8::decode_lossy(self.bytes())
    }
}

impl<T> Drop for Allocation<T> {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: JVMTI allocated it, and nothing borrows it any more.
            let _ = unsafe { jvmti!(Deallocate(self.0.cast())) };
        }
    }
}
