//! A safe interface to JVMTI, JNI and, in [`os`], the operating system. All of the agent's `unsafe` is here.
//!
//! Local references and JVMTI's memory are freed on drop. A Java exception never stays pending by
//! accident: it is cleared, and becomes an [`Error`].

#![allow(unsafe_code)]
#![allow(missing_docs, reason = "most items are named after the JVMTI or JNI function that they wrap")]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing))]

#[allow(warnings, unused, missing_docs, clippy::all, clippy::restriction)]
#[rustfmt::skip]
mod bindings;

/// Calls a JVMTI function, and turns its error code into a `Result`.
macro_rules! jvmti {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::vm::jvmti().and_then(|jvmti| {
            let function = (**jvmti).$function.ok_or($crate::Error::Missing(stringify!($function)))?;
            match function(jvmti, $($argument),*) {
                $crate::bindings::JVMTI_ERROR_NONE => Ok(()),
                code => Err($crate::Error::Jvmti { function: stringify!($function), code }),
            }
        })
    };
}

/// Calls a JNI function. Every JVM has those that we use.
macro_rules! jni {
    ($env:expr, $function:ident($($argument:expr),* $(,)?)) => {
        ((**$env.raw()).$function.unwrap_unchecked())($env.raw(), $($argument),*)
    };
}

mod address_parameters;
mod allocation;
mod bell;
mod blocks;
mod brought_jar;
mod bytecode;
mod class;
mod class_file;
mod daemon;
mod descriptor;
mod early_natives;
mod env;
mod events;
mod flight_event;
mod heap;
mod hotspot;
mod instances;
pub mod jdk;
mod management;
mod member;
mod method;
mod monitor;
mod native_call;
mod object;
pub mod os;
mod polls;
mod probe;
pub mod properties;
mod stack;
mod stack_room;
pub mod standard_streams;
mod suspend;
mod thread;
mod trampoline;
mod transformation;
pub mod variables;
pub mod vm;
mod wait_queue;

pub use bell::Bell;
pub use brought_jar::append_jar;
pub use class::Class;
pub use class_file::{ClassFile, ClassTest, Declared, Edit, Handed, Mark, MemberName, Mention, ProbeTest, literals_in};
pub use daemon::{attached, start_daemon};
pub use descriptor::{Descriptor, Type};
pub use env::Env;
pub use events::{Listener, on_load};
pub use flight_event::{EventType, FlightEvent};
pub use heap::{Layouts, Slot};
pub use hotspot::{FrameMark, RawStacks, has_flag};
pub use management::BeanClass;
pub use member::{Field, Getter};
pub use method::Method;
pub use monitor::watch_contended_locks;
pub use native_call::{Answer, NativeCall};
pub use object::{Global, Kept, Object, Weak};
pub use polls::{Poll, Polls};
pub use probe::{Probe, ProbeCall};
pub use stack::{Frame, Stack};
pub use thread::{Thread, ThreadId, Throwable, add_thread_capabilities};
pub use trampoline::{Interceptor, Unbound};
pub use transformation::{NewClass, retransform};

/// Why the JVM gave no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{function} failed with JVMTI error {code}")]
    Jvmti { function: &'static str, code: u32 },
    #[error("a call into the JVM threw an exception")]
    Java,
    #[error("this JVM has no {0}")]
    Missing(&'static str),
    #[error("a value is null or has an unexpected type")]
    Unexpected,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Whether the JVM is past its last event, while some daemon thread still runs.
    pub fn is_after_death(self) -> bool {
        matches!(self, Self::Jvmti { code: bindings::JVMTI_ERROR_WRONG_PHASE, .. })
    }
}
