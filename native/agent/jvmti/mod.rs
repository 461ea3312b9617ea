//! The safe wrapper over JVMTI, JNI and the C library. All of the agent's `unsafe` is here.
//!
//! Local references and JVMTI's memory are freed on drop. A Java exception never stays pending by
//! accident: it is cleared, and becomes an [`Error`].

#![allow(unsafe_code)]

#[allow(warnings, unused, missing_docs, clippy::all, clippy::restriction)]
#[rustfmt::skip]
mod bindings;

/// Calls a JVMTI function, and turns its error code into a `Result`.
macro_rules! jvmti {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::jvmti::vm::jvmti().and_then(|jvmti| {
            let function = (**jvmti).$function.ok_or($crate::jvmti::Error::Missing(stringify!($function)))?;
            match function(jvmti, $($argument),*) {
                $crate::jvmti::bindings::JVMTI_ERROR_NONE => Ok(()),
                code => Err($crate::jvmti::Error::Jvmti { function: stringify!($function), code }),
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

mod arguments;
mod class;
mod descriptor;
mod env;
mod events;
mod freeze;
mod gate;
mod headroom;
mod member;
mod memory;
mod method;
pub mod natives;
mod object;
pub mod os;
pub mod socket;
mod stack;
mod thread;
pub mod vm;

pub use arguments::Arguments;
pub use class::Class;
pub use descriptor::{Descriptor, Type};
pub use env::Env;
pub use gate::{NativeCall, Unbound, is_bound};
pub use member::{Field, Getter};
pub use method::Method;
pub use object::{Argument, Global, Object, Weak};
pub use stack::{Frame, Stack};
pub use thread::{Thread, ThreadId, Throwable, add_thread_capabilities};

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
