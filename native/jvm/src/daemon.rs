//! Threads of the agent's own that can call the JVM.

use std::ffi::CStr;
use std::sync::mpsc;
use std::{ptr, thread};

use jni::sys::{JNI_OK, JNI_VERSION_1_8, JavaVMAttachArgs};

use super::events::or_stop;
use super::{Env, Error, Result, vm};

const NO_ROOM: Error = Error::Missing("room for another thread");

/// Makes the current thread one of the JVM's daemons for as long as `work` takes. Fails on a full heap.
pub fn attached<T>(name: &'static CStr, work: impl FnOnce(Env<'_>) -> T) -> Result<T> {
    let (mut raw, vm, mut is_known) = (ptr::null_mut(), vm::java_vm(), false);
    let mut arguments =
        JavaVMAttachArgs { version: JNI_VERSION_1_8, name: name.as_ptr().cast_mut(), group: ptr::null_mut() };
    Env::if_attached(|_| is_known = true);
    // SAFETY: the JVM is up, and both pointers outlive the call. The environment is this thread's until it is detached.
    unsafe {
        let attach = (**vm).AttachCurrentThreadAsDaemon.filter(|_| !is_known).ok_or(Error::Unexpected)?;
        if attach(vm, &raw mut raw, (&raw mut arguments).cast()) != JNI_OK {
            return Err(NO_ROOM);
        }
        let result = or_stop(|| work(Env::from_raw(raw.cast())));
        (**vm).DetachCurrentThread.map(|detach| detach(vm));
        Ok(result)
    }
}

/// Starts a daemon thread that does `round` again and again. It runs no Java code of its own, and needs no heap to go on.
pub fn start_daemon(name: &'static CStr, mut round: impl FnMut(Env<'_>) + Send + 'static) -> Result<()> {
    let (sender, started) = mpsc::channel();
    let rounds = move |env: Env<'_>| {
        let _ = sender.send(());
        loop {
            // SAFETY: no local reference outlives a round.
            unsafe {
                jni!(env, PushLocalFrame(64));
                round(env);
                jni!(env, PopLocalFrame(ptr::null_mut()));
            }
        }
    };
    thread::Builder::new().spawn(move || attached::<()>(name, rounds)).map_err(|_| NO_ROOM)?;
    started.recv().map_err(|_| NO_ROOM)
}
