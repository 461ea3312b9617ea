//! Other threads: what they run, and the means to end them.

use std::iter;
use std::ops::Deref;
use std::time::Duration;

use super::allocation::Allocation;
use super::bindings::*;
use super::member::JdkClass;
use super::{Env, Error, Field, Frame, Method, Object, Result, Weak, jdk, os, vm};

static ID: Field = Field::new("java/lang/Thread", "tid");
static INTERRUPTED: Field = Field::new("java/lang/Thread", "interrupted");
static CARRIER: Field = Field::new("java/lang/VirtualThread", "carrierThread");
static BLOCKER: Field = Field::new("java/lang/Thread", "nioBlocker");
static CONTEXT_LOADER: Field = Field::new("java/lang/Thread", "contextClassLoader");
static BACKTRACE: Field = Field::new("java/lang/Throwable", "backtrace");
static THROWABLE: JdkClass = JdkClass::new("java/lang/Throwable");

/// A thread's id, which the JVM never gives to another.
pub type ThreadId = i64;

/// A local reference to a thread. No method here runs code that a subclass could override.
pub struct Thread<'e> {
    object: Object<'e>,
    pub id: ThreadId,
}

impl<'e> Deref for Thread<'e> {
    type Target = Object<'e>;

    fn deref(&self) -> &Object<'e> {
        &self.object
    }
}

impl<'e> Env<'e> {
    /// The context class loader of the thread that is running.
    pub fn context_loader(self) -> Result<Option<Object<'e>>> {
        CONTEXT_LOADER.get(&self.current_thread()?)
    }
}

impl<'e> Thread<'e> {
    /// Fails unless `object` is a thread.
    pub fn of(object: Object<'e>) -> Result<Self> {
        Ok(Self { id: ID.long(&object)?, object })
    }

    /// Another reference to it.
    pub fn duplicate(&self) -> Result<Self> {
        Ok(Self { id: self.id, object: self.object.duplicate()? })
    }

    pub fn current(env: Env<'e>) -> Result<Self> {
        let object = env.current_thread()?;
        // SAFETY: it is a thread.
        Ok(Self { id: unsafe { ID.long_of_instance(&object) }?, object })
    }

    /// The platform thread that runs this virtual one now.
    pub fn carrier(&self) -> Option<Self> {
        Self::of(CARRIER.get(self).ok()??).ok()
    }

    /// The virtual thread that this platform thread runs now.
    pub fn mounted(&self) -> Option<Self> {
        static CONTINUATION: Field = Field::new("java/lang/Thread", "cont");
        static TARGET: Field = Field::new("jdk/internal/vm/Continuation", "target");
        static RIDER: Field = Field::new("java/lang/VirtualThread$VThreadContinuation$1", "val$vthread");
        let continuation = (vm::release() >= 21).then(|| CONTINUATION.get(self).ok())???;
        Self::of(RIDER.get(&TARGET.get(&continuation).ok()??).ok()??).ok()
    }

    /// The processor time of a platform thread. It takes [`add_thread_capabilities`].
    pub fn cpu_time(&self) -> Result<Duration> {
        let mut nanoseconds = 0;
        // SAFETY: the reference is a thread, and the out-parameter is ours.
        unsafe { jvmti!(GetThreadCpuTime(self.raw(), &raw mut nanoseconds)) }?;
        u64::try_from(nanoseconds).map(Duration::from_nanos).map_err(|_| Error::Unexpected)
    }

    /// The platform threads that are alive. The JVM does not list virtual ones.
    pub fn all(env: Env<'e>) -> Result<Vec<Self>> {
        let (mut count, mut threads) = (0, Allocation::new());
        // SAFETY: the out-parameters are ours, and get `count` new local references.
        let threads: Vec<_> = unsafe {
            jvmti!(GetAllThreads(&raw mut count, threads.out()))?;
            threads.elements(count).iter().filter_map(|thread| Object::owned(env, *thread)).collect()
        };
        env.expect_references(threads.len());
        threads.into_iter().map(Self::of).collect()
    }

    /// The virtual threads that the JDK keeps track of, which is all unless it is told otherwise. It runs Java code.
    pub fn all_virtual(env: Env<'e>) -> Result<Vec<Self>> {
        if vm::release() < 21 {
            return Ok(Vec::new());
        }
        let class = env.find_boot_class("jdk/internal/vm/ThreadContainers")?;
        let root = jdk::local(env, |env| {
            env.call_static_method(class.as_jni_class(), "root", "()Ljdk/internal/vm/ThreadContainer;", &[])?.l()
        });
        let (mut containers, mut threads) = (Vec::from_iter(root?), Vec::new());
        while let Some(container) = containers.pop() {
            for (method, found) in [("children", &mut containers), ("threads", &mut threads)] {
                let list = jdk::local(env, |env| {
                    env.call_method(container.as_jni(), method, "()Ljava/util/stream/Stream;", &[])?.l()
                });
                let list = jdk::to_array(&list?.ok_or(Error::Unexpected)?)?;
                for element in list.elements()? {
                    env.expect_references(found.len() + 16);
                    found.extend(element?);
                }
            }
        }
        threads.into_iter().filter(|thread| CARRIER.is_in(thread)).map(Self::of).collect()
    }

    pub fn is_alive(&self) -> bool {
        self.is_in_state(JVMTI_THREAD_STATE_ALIVE)
    }

    pub fn is_virtual(&self) -> Result<bool> {
        self.class()?.extends("java/lang/BaseVirtualThread")
    }

    /// Whether it runs, or only lacks a processor.
    pub fn is_runnable(&self) -> bool {
        self.is_in_state(JVMTI_THREAD_STATE_RUNNABLE)
    }

    /// Whether it waits with no time limit, so that only another thread can wake it.
    pub fn is_dormant(&self) -> bool {
        self.is_in_state(JVMTI_THREAD_STATE_WAITING_INDEFINITELY)
    }

    /// Whether it waits or sleeps, with or without a time limit.
    pub fn is_waiting(&self) -> bool {
        self.is_in_state(JVMTI_THREAD_STATE_WAITING)
    }

    /// Whether it waits to enter a `synchronized` block.
    pub fn is_blocked(&self) -> bool {
        self.is_in_state(JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER)
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_in_state(JVMTI_THREAD_STATE_INTERRUPTED)
    }

    /// Takes back an interrupt. It runs no Java code, and so works on a full stack.
    pub fn clear_interrupt(&self) {
        // A virtual thread passes its interrupt on to its carrier.
        iter::once(self).chain(&self.carrier()).for_each(|thread| _ = INTERRUPTED.set_flag(thread, false));
    }

    /// Makes `handler` the one that hears of the exception that ends the thread, if it can be that.
    pub fn set_uncaught_handler(&self, handler: &Object<'_>) -> Result<()> {
        const HANDLER: &str = "java/lang/Thread$UncaughtExceptionHandler";
        let (env, class) = (self.env(), self.env().find_boot_class("java/lang/Thread")?);
        if !handler.is_instance_of(&env.find_boot_class(HANDLER)?) {
            return Ok(());
        }
        env.with(|env| {
            let field = env.get_field_id(class.as_jni_class(), "uncaughtExceptionHandler", format!("L{HANDLER};"))?;
            env.set_field_unchecked(self.as_jni(), field, (&handler.as_jni()).into())
        })
    }

    fn is_in_state(&self, flag: u32) -> bool {
        self.thread_state().is_ok_and(|state| state & flag != 0)
    }

    pub fn frame_count(&self) -> Result<usize> {
        let mut count = 0;
        // SAFETY: the reference is a thread, and the out-parameter is ours.
        unsafe { jvmti!(GetFrameCount(self.raw(), &raw mut count)) }?;
        usize::try_from(count).map_err(|_| Error::Unexpected)
    }

    /// All its frames, innermost first. A thread that has ended has none.
    pub fn frames(&self) -> Vec<Frame> {
        let mut room = 256;
        loop {
            let mut frames: Vec<_> = iter::repeat_with(jvmtiFrameInfo::default).take(room).collect();
            let mut count = 0;
            // SAFETY: the reference is a thread, and the buffer holds `room` frames.
            let _ = unsafe { jvmti!(GetStackTrace(self.raw(), 0, room as i32, frames.as_mut_ptr(), &raw mut count)) };
            frames.truncate(usize::try_from(count).unwrap_or(0));
            if frames.len() < room {
                let frame = |(depth, info): (usize, &jvmtiFrameInfo)| {
                    // SAFETY: the id came from the JVM.
                    Frame { method: unsafe { Method::from_raw(info.method) }, location: info.location, depth }
                };
                return frames.iter().enumerate().map(frame).collect();
            }
            room *= 16;
        }
    }

    /// Wakes a thread that waits for a socket, a pipe or a selector, and closes nothing. The JDK then waits again.
    pub fn nudge(&self) -> Result<()> {
        let env = self.env();
        if self.is_waiting() {
            let (class, thread) = (env.find_boot_class("java/util/concurrent/locks/LockSupport")?, self.as_jni());
            let unpark = |env: &mut jni::JNIEnv<'_>| {
                env.call_static_method(class.as_jni_class(), "unpark", "(Ljava/lang/Thread;)V", &[(&thread).into()])
                    .map(drop)
            };
            return env.with(unpark);
        }
        // Its initialiser sets the signal's handler.
        env.find_boot_class("sun/nio/ch/NativeThread")?;
        self.carrier().as_ref().unwrap_or(self).cpu_time().map(os::thread::interrupt_system_call)
    }

    /// A virtual thread has the caller close the channel that it is in, and that may be anyone's code. So it is
    /// interrupted only while it waits outside any channel, and not through JVMTI, which hides the caller's events.
    pub fn interrupt(&self) -> Result<()> {
        if self.is_virtual()? {
            let is_safe = self.is_waiting() && BLOCKER.get(self)?.is_none();
            return if is_safe {
                self.env().with(|env| env.call_method(self.as_jni(), "interrupt", "()V", &[])).map(drop)
            } else {
                Ok(())
            };
        }
        // SAFETY: the reference is a thread.
        unsafe { jvmti!(InterruptThread(self.raw())) }
    }
}

impl Weak {
    /// For a list of threads: whether this one may still run.
    pub fn is_unended_thread(&self, env: Env<'_>) -> bool {
        self.upgrade(env).is_some_and(|thread| !thread.is_ended_thread().unwrap_or(false))
    }
}

/// A local reference to something that can be thrown.
pub struct Throwable<'e>(Object<'e>);

impl<'e> Deref for Throwable<'e> {
    type Target = Object<'e>;

    fn deref(&self) -> &Object<'e> {
        &self.0
    }
}

impl<'e> Throwable<'e> {
    /// Fails unless `object` is a throwable.
    pub fn of(object: Object<'e>) -> Result<Self> {
        THROWABLE.check(&object)?;
        Ok(Self(object))
    }

    /// A new one of a class of the JDK.
    pub fn new(env: Env<'e>, class: &str, message: &str) -> Result<Self> {
        let (class, message) = (env.find_boot_class(class)?, jdk::new_string(env, message)?);
        let arguments = [message.as_jni()];
        let made = jdk::local(env, |env| {
            env.new_object(class.as_jni_class(), "(Ljava/lang/String;)V", &arguments.each_ref().map(Into::into))
        });
        Self::of(made?.ok_or(Error::Unexpected)?)
    }

    /// Whether the JVM has recorded where it was made. It has not for one that was deserialised, for example.
    pub fn has_backtrace(&self) -> Result<bool> {
        Ok(BACKTRACE.get(&self.0)?.is_some())
    }

    /// Leaves it pending on the current thread. That takes no stack and no heap.
    pub fn throw(&self) {
        // SAFETY: the reference is a throwable.
        unsafe { jni!(self.0.env(), Throw(self.0.raw())) };
    }
}

/// Takes the capabilities to interrupt and stop threads, and to read their code and clocks. Nobody competes for them.
pub fn add_thread_capabilities() -> Result<()> {
    let mut wanted = jvmtiCapabilities::default();
    wanted.set_can_signal_thread(1);
    wanted.set_can_get_bytecodes(1);
    wanted.set_can_get_thread_cpu_time(1);
    // SAFETY: the structure outlives the call.
    unsafe { jvmti!(AddCapabilities(&raw const wanted)) }
}
