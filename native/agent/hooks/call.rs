//! A call that a hook has stopped, as a guard sees it.

use crate::jvmti::{Env, Error, Method, NativeCall, Object, Result, Stack};

/// The same view for breakpoints and gates. Parameters count from 0, without `this`.
///
/// At a breakpoint, each read of an argument stops all threads for 20 to 90 µs. Look at the stack first.
pub struct Call<'e> {
    pub env: Env<'e>,
    pub stack: Stack<'e>,
    site: Site<'e>,
}

enum Site<'e> {
    Breakpoint(Method),
    Gate(&'e NativeCall<'e>),
}

impl<'e> Call<'e> {
    pub(super) fn at_breakpoint(env: Env<'e>, method: Method) -> Self {
        Self { env, stack: Stack::new(env), site: Site::Breakpoint(method) }
    }

    pub(super) fn at_gate(call: &'e NativeCall<'e>) -> Self {
        Self { env: call.env, stack: Stack::new(call.env), site: Site::Gate(call) }
    }

    /// The hooked method.
    pub fn method(&self) -> Result<Method> {
        Ok(self.stack.frame(0)?.ok_or(Error::Unexpected)?.method)
    }

    pub fn this(&self) -> Result<Object<'e>> {
        match self.site {
            Site::Breakpoint(_) => self.stack.receiver(0),
            Site::Gate(call) => call.this(),
        }
    }

    /// An argument that may be null.
    pub fn optional(&self, index: usize) -> Result<Option<Object<'e>>> {
        match self.site {
            Site::Breakpoint(method) => self.stack.local_object(0, slot(method, index)?),
            Site::Gate(call) => call.optional(index),
        }
    }

    /// An argument that must not be null.
    pub fn object(&self, index: usize) -> Result<Object<'e>> {
        self.optional(index)?.ok_or(Error::Unexpected)
    }

    pub fn int(&self, index: usize) -> Result<i32> {
        match self.site {
            Site::Breakpoint(method) => self.stack.local_int(0, slot(method, index)?),
            Site::Gate(call) => call.int(index),
        }
    }

    pub fn flag(&self, index: usize) -> Result<bool> {
        match self.site {
            Site::Breakpoint(_) => Ok(self.int(index)? != 0),
            Site::Gate(call) => call.flag(index),
        }
    }

    /// What only a gate has: native addresses, and the JDK's method to run.
    pub fn native(&self) -> Result<&'e NativeCall<'e>> {
        match self.site {
            Site::Breakpoint(_) => Err(Error::Unexpected),
            Site::Gate(call) => Ok(call),
        }
    }

    pub(super) fn has_proceeded(&self) -> bool {
        self.native().is_ok_and(NativeCall::has_proceeded)
    }
}

/// The local slot of a parameter.
fn slot(method: Method, index: usize) -> Result<i32> {
    let before: i32 = method.descriptor()?.parameters().take(index).map(|parameter| parameter.slots()).sum();
    Ok(before + i32::from(!method.is_static()?))
}
