//! A call that a hook has stopped, as a guard sees it.

use std::ops::Deref;

use ares_jvm::{Env, Error, Method, NativeCall, Object, ProbeCall, Result, Stack, Type};

/// The same view for every kind of hook. Parameters count from 0, without `this`.
///
/// At a breakpoint, each read of an argument stops all threads for 20 to 90 µs. Look at the stack first.
/// A patch has the first four references among its arguments, and the first three ints and flags.
pub struct Call<'e, S: 'static> {
    pub env: Env<'e>,
    pub stack: Stack<'e>,
    pub state: &'static S,
    site: Site<'e>,
}

enum Site<'e> {
    Breakpoint(Method),
    Gate(&'e NativeCall<'e>),
    Patch(&'e ProbeCall<'e>, &'e [Type]),
}

impl<S> Deref for Call<'_, S> {
    type Target = S;

    fn deref(&self) -> &S {
        self.state
    }
}

impl<'e, S> Call<'e, S> {
    /// The call of `method`, which is the innermost frame.
    pub fn in_method(state: &'static S, env: Env<'e>, method: Method) -> Self {
        Self { env, stack: Stack::new(env), state, site: Site::Breakpoint(method) }
    }

    pub(super) fn at_gate(state: &'static S, call: &'e NativeCall<'e>) -> Self {
        Self { env: call.env(), stack: Stack::new(call.env()), state, site: Site::Gate(call) }
    }

    pub(super) fn at_patch(state: &'static S, call: &'e ProbeCall<'e>, parameters: &'e [Type]) -> Self {
        Self { env: call.env, stack: Stack::without_top(call.env, 1), state, site: Site::Patch(call, parameters) }
    }

    /// The hooked method.
    pub fn method(&self) -> Result<Method> {
        Ok(self.stack.frame(0)?.ok_or(Error::Unexpected)?.method)
    }

    pub fn this(&self) -> Result<Object<'e>> {
        match self.site {
            Site::Breakpoint(_) => self.stack.receiver(0),
            Site::Gate(call) => call.this(),
            Site::Patch(call, _) => call.this(),
        }
    }

    /// An argument that may be null.
    pub fn optional(&self, index: usize) -> Result<Option<Object<'e>>> {
        match self.site {
            Site::Breakpoint(method) => self.stack.local_object(0, slot(method, index)?),
            Site::Gate(call) => call.optional(index),
            Site::Patch(call, parameters) => call.optional(parameters, index),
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
            Site::Patch(call, parameters) => call.int(parameters, index),
        }
    }

    pub fn flag(&self, index: usize) -> Result<bool> {
        match self.site {
            Site::Breakpoint(_) | Site::Patch(..) => Ok(self.int(index)? != 0),
            Site::Gate(call) => call.flag(index),
        }
    }

    /// What only a filter has: the result.
    pub fn filtered(&self) -> Result<&'e ProbeCall<'e>> {
        match self.site {
            Site::Breakpoint(_) | Site::Gate(_) => Err(Error::Unexpected),
            Site::Patch(call, _) => Ok(call),
        }
    }

    /// What only a gate has: native addresses, and the JDK's method to run.
    pub fn native(&self) -> Result<&'e NativeCall<'e>> {
        match self.site {
            Site::Breakpoint(_) | Site::Patch(..) => Err(Error::Unexpected),
            Site::Gate(call) => Ok(call),
        }
    }
}

/// The local slot of a parameter.
fn slot(method: Method, index: usize) -> Result<i32> {
    let before: i32 = method.descriptor()?.parameters().take(index).map(|parameter| parameter.slots()).sum();
    Ok(before + i32::from(!method.is_static()?))
}
