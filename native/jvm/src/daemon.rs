//! A thread of the agent's own that can call the JVM.

use std::ffi::CStr;
use std::sync::mpsc;
use std::{ptr, thread};

use jni::sys::{JNI_OK, JNI_VERSION_1_8, JavaVMAttachArgs};

use super::events::or_stop;
use super::{Env, Error, Result, vm};

/// Starts a daemon thread that does `round` again and again. It runs no Java code of its own, and needs no heap to go on.
pub fn start_daemon(name: &'static CStr, mut round: impl FnMut(Env<'_>) + Send + 'static) -> Result<()> {
    const FAILED: Error = Error::Missing("room for another thread");
    let (sender, attached) = mpsc::channel();
    let work = move || {
        let (mut raw, vm) = (ptr::null_mut(), vm::java_vm());
        let mut arguments =
            JavaVMAttachArgs { version: JNI_VERSION_1_8, name: name.as_ptr().cast_mut(), group: ptr::null_mut() };
        // SAFETY: the JVM is up, and both pointers outlive the call.
        let status = unsafe {
            (**vm).AttachCurrentThreadAsDaemon.map(|attach| attach(vm, &raw mut raw, (&raw mut arguments).cast()))
        };
        let is_attached = status == Some(JNI_OK);
        let _ = sender.send(is_attached);
        if !is_attached {
            return;
        }
        loop {
            // SAFETY: the environment is this thread's for good, and no local reference outlives a round.
            unsafe {
                let env = Env::from_raw(raw.cast());
                jni!(env, PushLocalFrame(64));
                or_stop(|| round(env));
                jni!(env, PopLocalFrame(ptr::null_mut()));
            }
        }
    };
    thread::Builder::new().spawn(work).map_err(|_| FAILED)?;
    if attached.recv() == Ok(true) { Ok(()) } else { Err(FAILED) }
}
