//! One thread's way into the JVM.

use std::marker::PhantomData;
use std::ptr;

use jni::JNIEnv;
use jni::sys::{self, JNI_TRUE};

use super::allocation::Allocation;
use super::{Class, Error, Object, Result, jdk, os, vm};

/// The JNI environment of the current thread, for the length of one callback.
#[derive(Clone, Copy)]
pub struct Env<'e> {
    raw: *mut sys::JNIEnv,
    callback: PhantomData<&'e ()>,
}

impl<'e> Env<'e> {
    /// # Safety
    /// `raw` is this thread's environment, and the result does not outlive the callback that got it.
    pub(super) unsafe fn from_raw(raw: *mut sys::JNIEnv) -> Self {
        Self { raw, callback: PhantomData }
    }

    /// Runs `work` if the JVM knows the current thread.
    pub(super) fn if_attached(work: impl FnOnce(Env<'_>)) {
        let (mut raw, vm) = (ptr::null_mut(), vm::java_vm());
        // SAFETY: the pointer is null or the JVM's, which gives this thread's environment.
        unsafe {
            let get = vm.as_ref().and_then(|functions| (**functions).GetEnv);
            if get.is_some_and(|get| get(vm, &raw mut raw, sys::JNI_VERSION_1_8) == sys::JNI_OK) {
                work(Env::from_raw(raw.cast()));
            }
        }
    }

    pub(super) fn raw(self) -> *mut sys::JNIEnv {
        self.raw
    }

    /// Makes calls through the `jni` crate, and clears what they throw.
    pub(super) fn with<T>(self, calls: impl FnOnce(&mut JNIEnv<'e>) -> jni::errors::Result<T>) -> Result<T> {
        // SAFETY: `raw` is valid for `'e`.
        let result = unsafe { JNIEnv::from_raw(self.raw) }.and_then(|mut env| calls(&mut env));
        self.clear_exception()?;
        result.map_err(|_| Error::Unexpected)
    }

    /// As [`Self::with`], but what the calls throw stays pending.
    pub(super) fn on_callers_behalf<T>(
        self,
        calls: impl FnOnce(&mut JNIEnv<'e>) -> jni::errors::Result<T>,
    ) -> Result<T> {
        // SAFETY: `raw` is valid for `'e`.
        unsafe { JNIEnv::from_raw(self.raw) }.and_then(|mut env| calls(&mut env)).map_err(|_| Error::Java)
    }

    /// Clears up after a call whose result says that it failed.
    pub(super) fn failure(self) -> Error {
        self.clear_exception().err().unwrap_or(Error::Unexpected)
    }

    /// Fails if an exception was pending.
    ///
    /// Only for after a call that may have thrown. Asking makes HotSpot deliver an exception that another thread has
    /// sent to stop this one, which would be lost here.
    pub(super) fn clear_exception(self) -> Result<()> {
        if !self.has_exception() {
            return Ok(());
        }
        // SAFETY: `raw` is valid.
        unsafe { jni!(self, ExceptionClear()) };
        Err(Error::Java)
    }

    /// Whether an exception is on its way to the caller. Hardly anything else may be called then.
    pub fn has_exception(self) -> bool {
        // SAFETY: `raw` is valid.
        unsafe { jni!(self, ExceptionCheck()) == JNI_TRUE }
    }

    /// Leaves a new exception of `class` pending. If there is no room for one, the JVM's own error is pending instead.
    pub fn throw(self, class: &str, message: &str) {
        // SAFETY: `raw` is valid for `'e`.
        let _ = unsafe { JNIEnv::from_raw(self.raw) }.and_then(|mut env| env.throw_new(class, message));
    }

    /// Leaves a `SecurityException` pending, unless some exception is.
    pub fn throw_security_exception(self, message: &str) {
        if !self.has_exception() {
            self.throw("java/lang/SecurityException", message);
        }
        if !self.has_exception() {
            os::stop("a denied call could not be made to fail");
        }
    }

    /// Replaces the pending exception with a new one of `class`.
    pub fn throw_instead(self, class: &str, message: &str) {
        let _ = self.clear_exception();
        self.throw(class, message);
    }

    /// Loads and initialises a class, with the loader of the method that is running.
    pub fn find_class(self, name: &str) -> Result<Class<'e>> {
        let raw = self.with(|env| env.find_class(name))?.into_raw();
        // SAFETY: `FindClass` returned a new local reference to a class.
        unsafe { Class::owned(self, raw) }.ok_or(Error::Unexpected)
    }

    /// Loads and initialises a class of the boot loader. It runs no other loader's code.
    pub fn find_boot_class(self, name: &str) -> Result<Class<'e>> {
        jdk::boot_class(self, name)
    }

    /// The thread that is running, which may be a virtual one.
    pub fn current_thread(self) -> Result<Object<'e>> {
        let mut thread = ptr::null_mut();
        // SAFETY: the out-parameter is ours, and gets a new local reference.
        unsafe {
            jvmti!(GetCurrentThread(&raw mut thread))
                .and_then(|()| Object::owned(self, thread).ok_or(Error::Unexpected))
        }
    }

    pub fn loaded_classes(self) -> Result<Vec<Class<'e>>> {
        let (mut count, mut classes) = (0, Allocation::new());
        // SAFETY: the out-parameters are ours, and get `count` new local references to classes.
        let classes = unsafe {
            jvmti!(GetLoadedClasses(&raw mut count, classes.out()))?;
            classes.elements(count).iter().filter_map(|class| Class::owned(self, *class)).collect()
        };
        self.expect_references(count.unsigned_abs() as usize);
        Ok(classes)
    }

    /// Announces that many local references. Only `-Xcheck:jni` cares: HotSpot has no limit.
    pub fn expect_references(self, count: usize) {
        let _ = self.with(|env| env.ensure_local_capacity(i32::try_from(count + 32).unwrap_or(i32::MAX)));
    }
}
