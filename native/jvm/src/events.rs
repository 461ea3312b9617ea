//! Where the JVM calls the agent. No panic passes these functions.

use std::ffi::{CStr, OsString, c_char, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;

use jni::sys::{JNI_OK, JNIEnv, jclass, jint, jlong, jmethodID, jobject};

use super::bindings::{jlocation, jthread, jvmtiEnv, jvmtiEventCallbacks};
use super::transformation::on_class_file;
use super::{Class, Edit, Env, Method, NewClass, Object, Poll, ProbeCall, Result, Unbound, early_natives, os, vm};

static LISTENER: OnceLock<&'static dyn Listener> = OnceLock::new();

/// Hears the events that [`vm::enable`] has turned on.
pub trait Listener: Sync {
    /// The command line names the agent once more.
    fn loaded_again(&'static self, options: OsString);
    fn initialised(&'static self, env: Env<'_>);
    /// The last event. Daemon threads run on after it.
    fn dying(&'static self, env: Env<'_>);
    fn binding_native(&'static self, unbound: Unbound<'_>);
    /// A method is called that [`Unbound::refuse`] has bound. It must be left with an exception pending.
    fn called_refused_native(&'static self, env: Env<'_>);
    /// Never called for a hidden class.
    fn class_file(&'static self, class: &NewClass<'_>) -> Edit;
    /// A patched method is called. It goes on unless an exception is left pending.
    fn probed(&'static self, call: &ProbeCall<'_>);
    /// The current thread has reached a poll that is armed for it. It goes on unless an exception is left pending.
    fn polled(&'static self, env: Env<'_>, poll: Poll);
    fn class_loaded(&'static self, class: &Class<'_>);
    fn class_prepared(&'static self, class: &Class<'_>);
    fn breakpoint(&'static self, env: Env<'_>, method: Method);
    /// The current thread is about to wait for this object's lock.
    fn lock_contended(&'static self, object: &Object<'_>);
    /// It has got that lock.
    fn lock_taken(&'static self, env: Env<'_>);
    /// The current thread, which is a platform thread, has done all its work.
    fn thread_ending(&'static self, env: Env<'_>);
    /// See [`vm::sample_allocations`].
    fn allocated(&'static self, object: &Object<'_>, size: u64);
}

/// Exports `Agent_OnLoad`. `$load` gets the agent's options, and gives the [`Listener`] unless the agent stays off.
#[macro_export]
macro_rules! export_agent {
    ($load:path) => {
        /// Called by the JVM for `-agentpath`, before any Java code runs.
        ///
        /// # Safety
        /// Only the JVM calls this.
        #[unsafe(no_mangle)]
        pub unsafe extern "system" fn Agent_OnLoad(
            vm: *mut ::std::ffi::c_void,
            options: *const ::std::ffi::c_char,
            _: *mut ::std::ffi::c_void,
        ) -> i32 {
            // SAFETY: these are the JVM's arguments.
            unsafe { $crate::on_load(vm, options, $load) }
        }
    };
}

/// The body of [`export_agent`].
///
/// # Safety
/// `vm` and `options` are what the JVM has passed to `Agent_OnLoad`.
#[doc(hidden)]
pub unsafe fn on_load(
    vm: *mut c_void,
    options: *const c_char,
    load: fn(OsString) -> Option<&'static dyn Listener>,
) -> jint {
    // SAFETY: the JVM passes null or a C string that outlives this call.
    let options = (!options.is_null()).then(|| unsafe { CStr::from_ptr(options) });
    let options = os::path_from_bytes(options.unwrap_or_default().to_bytes()).into();
    // SAFETY: the JVM passed `vm`.
    unsafe { vm::connect(vm.cast()) }.and_then(|()| set_callbacks()).unwrap_or_else(|cause| os::stop(cause));
    or_stop(|| match LISTENER.get() {
        Some(listener) => listener.loaded_again(options),
        None => drop(load(options).map(|listener| LISTENER.set(listener))),
    });
    JNI_OK
}

pub(super) fn tell(event: impl FnOnce(&'static dyn Listener)) {
    or_stop(|| LISTENER.get().copied().map(event));
}

fn set_callbacks() -> Result<()> {
    let callbacks = jvmtiEventCallbacks {
        VMInit: Some(on_init),
        VMDeath: Some(on_death),
        NativeMethodBind: Some(on_native_bind),
        ClassFileLoadHook: Some(on_class_file),
        ClassLoad: Some(on_class_load),
        ClassPrepare: Some(on_class_prepare),
        Breakpoint: Some(on_breakpoint),
        MonitorContendedEnter: Some(on_lock_contended),
        MonitorContendedEntered: Some(on_lock_taken),
        ThreadEnd: Some(on_thread_end),
        SampledObjectAlloc: Some(on_allocation),
        ..Default::default()
    };
    // SAFETY: the JVM copies as much of the structure as it knows.
    unsafe { jvmti!(SetEventCallbacks(&raw const callbacks, size_of::<jvmtiEventCallbacks>() as jint)) }
}

/// Runs work that nothing can stand in for. If it panics, the JVM must not go on unguarded.
pub(super) fn or_stop<T>(work: impl FnOnce() -> T) -> T {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| os::stop("an internal error stops the JVM, which could no longer be guarded"))
}

unsafe extern "C" fn on_init(_: *mut jvmtiEnv, jni: *mut JNIEnv, _: jthread) {
    // SAFETY: the JVM passes this thread's environment.
    tell(|listener| listener.initialised(unsafe { Env::from_raw(jni) }));
}

unsafe extern "C" fn on_death(_: *mut jvmtiEnv, jni: *mut JNIEnv) {
    // SAFETY: the JVM passes this thread's environment.
    tell(|listener| listener.dying(unsafe { Env::from_raw(jni) }));
}

unsafe extern "C" fn on_native_bind(
    _: *mut jvmtiEnv,
    jni: *mut JNIEnv,
    _: jthread,
    method: jmethodID,
    address: *mut c_void,
    new_address: *mut *mut c_void,
) {
    if jni.is_null() || !vm::has_started() {
        // SAFETY: the JVM passes the method's id.
        early_natives::note(unsafe { Method::from_raw(method) }, address);
    } else if !early_natives::is_replacement(address) {
        // SAFETY: the JVM passes this thread's environment, the method's implementation, and the place for another.
        let unbound = unsafe { Unbound::new(Env::from_raw(jni), Method::from_raw(method), address, &mut *new_address) };
        tell(|listener| listener.binding_native(unbound));
    }
}

unsafe extern "C" fn on_class_load(_: *mut jvmtiEnv, jni: *mut JNIEnv, _: jthread, class: jclass) {
    // SAFETY: the JVM passes this thread's environment, and a class that stays valid during the event.
    if let Some(class) = unsafe { Class::borrowed(Env::from_raw(jni), class) } {
        tell(|listener| listener.class_loaded(&class));
    }
}

unsafe extern "C" fn on_class_prepare(_: *mut jvmtiEnv, jni: *mut JNIEnv, _: jthread, class: jclass) {
    // SAFETY: as in `on_class_load`.
    if let Some(class) = unsafe { Class::borrowed(Env::from_raw(jni), class) } {
        tell(|listener| listener.class_prepared(&class));
    }
}

unsafe extern "C" fn on_breakpoint(_: *mut jvmtiEnv, jni: *mut JNIEnv, _: jthread, method: jmethodID, _: jlocation) {
    // SAFETY: the JVM passes this thread's environment and the method that is running.
    let (env, method) = unsafe { (Env::from_raw(jni), Method::from_raw(method)) };
    tell(|listener| listener.breakpoint(env, method));
}

unsafe extern "C" fn on_lock_contended(_: *mut jvmtiEnv, jni: *mut JNIEnv, _: jthread, object: jobject) {
    // SAFETY: the JVM passes this thread's environment, and an object that stays valid during the event.
    if let Some(object) = unsafe { Object::borrowed(Env::from_raw(jni), object) } {
        tell(|listener| listener.lock_contended(&object));
    }
}

unsafe extern "C" fn on_lock_taken(_: *mut jvmtiEnv, jni: *mut JNIEnv, _: jthread, _: jobject) {
    // SAFETY: the JVM passes this thread's environment.
    tell(|listener| listener.lock_taken(unsafe { Env::from_raw(jni) }));
}

unsafe extern "C" fn on_thread_end(_: *mut jvmtiEnv, jni: *mut JNIEnv, _: jthread) {
    // SAFETY: the JVM passes this thread's environment.
    tell(|listener| listener.thread_ending(unsafe { Env::from_raw(jni) }));
}

unsafe extern "C" fn on_allocation(
    _: *mut jvmtiEnv,
    jni: *mut JNIEnv,
    _: jthread,
    object: jobject,
    _: jclass,
    size: jlong,
) {
    // SAFETY: as in `on_lock_contended`.
    if let Some(object) = unsafe { Object::borrowed(Env::from_raw(jni), object) } {
        tell(|listener| listener.allocated(&object, size.unsigned_abs()));
    }
}
