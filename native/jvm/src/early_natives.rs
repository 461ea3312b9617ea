//! The native methods that the JVM binds before JVMTI can name them, such as `Thread.start0`.
//!
//! The capability to hear of them in time would make the JVM refuse its AOT cache. So they are bound once more.

use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{mem, ptr};

use jni::sys::JNIEnv;

use super::events::tell;
use super::{Env, Method, Result, Unbound, os, probe};

/// Each with the address of its implementation.
static BOUND: Mutex<Vec<(Method, usize)>> = Mutex::new(Vec::new());
/// The address that is being bound in the place of one of these.
static REPLACEMENT: AtomicUsize = AtomicUsize::new(0);

pub(super) fn note(method: Method, address: *mut c_void) {
    let mut bound = BOUND.lock().unwrap_or_else(PoisonError::into_inner);
    bound.retain(|(other, _)| *other != method);
    bound.push((method, address.expose_provenance()));
}

/// Whether a bind event is only the echo of [`rebind`].
pub(super) fn is_replacement(address: *mut c_void) -> bool {
    REPLACEMENT.load(Ordering::Acquire) == address.addr()
}

/// A native method of the probe's class. Only its first call finds anything to do.
pub(super) unsafe extern "C" fn rebind(jni: *mut JNIEnv) {
    // SAFETY: a native method's first argument is the thread's environment.
    let env = unsafe { Env::from_raw(jni) };
    let bound = mem::take(&mut *BOUND.lock().unwrap_or_else(PoisonError::into_inner));
    for (method, address) in bound {
        offer(env, method, ptr::with_exposed_provenance_mut(address))
            .unwrap_or_else(|cause| os::stop(format_args!("cannot guard a native method: {cause}")));
    }
}

fn offer(env: Env<'_>, method: Method, address: *mut c_void) -> Result<()> {
    let mut replacement = address;
    // SAFETY: the JVM has bound the method to that address.
    tell(|listener| listener.binding_native(unsafe { Unbound::new(env, method, address, &mut replacement) }));
    if replacement == address {
        return Ok(());
    }
    REPLACEMENT.store(replacement.addr(), Ordering::Release);
    // SAFETY: `Unbound` has chosen the function for this method.
    unsafe { probe::register(&method.class(env)?, &method.name()?, &method.descriptor()?.0, replacement) }
}
