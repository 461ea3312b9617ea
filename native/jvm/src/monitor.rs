//! The locks of `synchronized`.

use std::ptr;
use std::sync::OnceLock;

use jni::objects::JStaticMethodID;
use jni::sys::{JNI_TRUE, jvalue};

use super::allocation::Allocation;
use super::bindings::{jvmtiCapabilities, jvmtiMonitorUsage};
use super::member::once;
use super::vm::{self, Event};
use super::{Env, Error, Global, Object, Result, Thread};

static HOLDS_LOCK: OnceLock<(Global, JStaticMethodID)> = OnceLock::new();

/// Has the listener told of each thread that has to wait for a lock.
pub fn watch_contended_locks(env: Env<'_>) -> Result<()> {
    // A thread that is about to block must not have to ask a class loader.
    once(&HOLDS_LOCK, || {
        let class = env.find_class("java/lang/Thread")?;
        let method =
            env.with(|env| env.get_static_method_id(class.as_jni_class(), "holdsLock", "(Ljava/lang/Object;)Z"));
        Ok((class.keep()?, method?))
    })?;
    let mut wanted = jvmtiCapabilities::default();
    wanted.set_can_generate_monitor_events(1);
    wanted.set_can_get_monitor_info(1);
    wanted.set_can_get_bytecodes(1);
    // SAFETY: the structure outlives the call.
    unsafe { jvmti!(AddCapabilities(&raw const wanted)) }?;
    [Event::LockTaken, Event::LockContended].into_iter().try_for_each(vm::enable)
}

impl<'e> Object<'e> {
    pub fn is_locked_by_current_thread(&self) -> Result<bool> {
        let (env, (class, method)) = (self.env(), HOLDS_LOCK.get().ok_or(Error::Unexpected)?);
        let argument = jvalue { l: self.raw() };
        // SAFETY: the class has this static method, which takes any object.
        let is_locked = unsafe {
            jni!(env, CallStaticBooleanMethodA(class.get(env).raw(), method.into_raw(), &raw const argument))
        };
        env.clear_exception().map(|()| is_locked == JNI_TRUE)
    }

    /// The platform thread that holds its lock. Asking stops all threads for a moment.
    pub fn lock_holder(&self) -> Result<Option<Thread<'e>>> {
        let (env, mut usage) = (self.env(), jvmtiMonitorUsage::default());
        // SAFETY: the out-parameter is ours. It gets new local references, and two lists of them that we give back.
        let holder = unsafe {
            jvmti!(GetObjectMonitorUsage(self.raw(), &raw mut usage))?;
            for (list, count) in
                [(usage.waiters, usage.waiter_count), (usage.notify_waiters, usage.notify_waiter_count)]
            {
                let mut allocation = Allocation::new();
                ptr::write(allocation.out(), list);
                allocation.elements(count).iter().for_each(|thread| drop(Object::owned(env, *thread)));
            }
            Object::owned(env, usage.owner)
        };
        holder.map(Thread::of).transpose()
    }

    /// Lets go of its lock for that long, as `wait` does, and takes it again. An interrupt cuts that short.
    pub fn release_lock_for(&self, millis: i64) {
        let _ = self.env().with(|env| env.call_method(self.as_jni(), "wait", "(J)V", &[millis.into()]));
    }
}
