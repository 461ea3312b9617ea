//! Where the JVM calls the agent. No panic passes these functions.

use std::ffi::{CStr, OsStr, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::panic::{self, AssertUnwindSafe};

use jni::sys::{JNI_OK, JNIEnv, JavaVM, jclass, jint, jmethodID};

use super::bindings::{jlocation, jthread, jvmtiEnv, jvmtiEventCallbacks};
use super::{Class, Env, Method, Result, Unbound, vm};
use crate::{entry, hooks, load, log};

/// Called by the JVM for `-agentpath`, before any Java code runs.
///
/// # Safety
/// Only the JVM calls this.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn Agent_OnLoad(vm: *mut JavaVM, options: *const c_char, _: *mut c_void) -> jint {
    // SAFETY: the JVM passes null or a C string that outlives this call.
    let options = (!options.is_null()).then(|| unsafe { CStr::from_ptr(options) });
    let options = OsStr::from_bytes(options.unwrap_or_default().to_bytes());
    // SAFETY: the JVM passed `vm`.
    match unsafe { vm::connect(vm) }.and_then(|is_first| set_callbacks().map(|()| is_first)) {
        Ok(true) => or_stop(|| load::first(options)),
        Ok(false) => or_stop(|| load::again(options)),
        Err(error) => log::stop(error),
    }
    JNI_OK
}

fn set_callbacks() -> Result<()> {
    let callbacks = jvmtiEventCallbacks {
        VMInit: Some(on_init),
        VMDeath: Some(on_death),
        NativeMethodBind: Some(on_native_bind),
        ClassLoad: Some(on_class_load),
        ClassPrepare: Some(on_class_prepare),
        Breakpoint: Some(on_breakpoint),
        ..Default::default()
    };
    // SAFETY: the JVM copies as much of the structure as it knows.
    unsafe { jvmti!(SetEventCallbacks(&raw const callbacks, size_of::<jvmtiEventCallbacks>() as jint)) }
}

/// Runs work that nothing can stand in for. If it panics, the JVM must not go on unguarded.
pub(super) fn or_stop<T>(work: impl FnOnce() -> T) -> T {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| log::stop("an internal error stops the JVM, which could no longer be guarded"))
}

unsafe extern "C" fn on_init(_: *mut jvmtiEnv, jni: *mut JNIEnv, _: jthread) {
    // SAFETY: the JVM passes this thread's environment.
    or_stop(|| entry::init(unsafe { Env::from_raw(jni) }));
}

unsafe extern "C" fn on_death(_: *mut jvmtiEnv, jni: *mut JNIEnv) {
    // SAFETY: the JVM passes this thread's environment.
    or_stop(|| entry::death(unsafe { Env::from_raw(jni) }));
}

unsafe extern "C" fn on_native_bind(
    _: *mut jvmtiEnv,
    jni: *mut JNIEnv,
    _: jthread,
    method: jmethodID,
    address: *mut c_void,
    new_address: *mut *mut c_void,
) {
    // Before JNI is up, only `java.lang.Object`'s own natives are bound.
    if !jni.is_null() {
        // SAFETY: the JVM passes this thread's environment, the method's implementation, and the place for another.
        or_stop(|| unsafe {
            hooks::gates::bind(Env::from_raw(jni), Unbound::new(Method::from_raw(method), address, new_address))
        });
    }
}

unsafe extern "C" fn on_class_load(_: *mut jvmtiEnv, jni: *mut JNIEnv, _: jthread, class: jclass) {
    // SAFETY: the JVM passes this thread's environment, and a class that stays valid during the event.
    if let Some(class) = unsafe { Class::borrowed(Env::from_raw(jni), class) } {
        or_stop(|| entry::class_loaded(&class));
    }
}

unsafe extern "C" fn on_class_prepare(_: *mut jvmtiEnv, jni: *mut JNIEnv, _: jthread, class: jclass) {
    // SAFETY: as in `on_class_load`.
    if let Some(class) = unsafe { Class::borrowed(Env::from_raw(jni), class) } {
        or_stop(|| entry::class_prepared(&class));
    }
}

unsafe extern "C" fn on_breakpoint(
    _: *mut jvmtiEnv,
    jni: *mut JNIEnv,
    _: jthread,
    method: jmethodID,
    location: jlocation,
) {
    // SAFETY: the JVM passes this thread's environment and the method that is running.
    or_stop(|| unsafe { entry::breakpoint(Env::from_raw(jni), Method::from_raw(method), location) });
}
