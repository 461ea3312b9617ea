//! The current thread's stack, hidden frames included.

use std::cell::{Cell, RefCell};
use std::ptr;

use super::bindings::{JVMTI_ERROR_ILLEGAL_ARGUMENT, jvmtiFrameInfo};
use super::{Env, Error, Method, Object, Result};

/// Most walks end near the top, and the JVM charges by the frame.
const FIRST_FETCH: usize = 12;
/// Each further fetch is this many times what we have, since the JVM walks from the top again.
const GROWTH: usize = 3;
const WHOLE_FETCH: usize = 256;

/// A method that is running.
#[derive(Debug, Clone, Copy)]
pub struct Frame {
    pub method: Method,
    /// The index of its current instruction.
    pub location: i64,
    /// 0 for the innermost frame.
    pub depth: usize,
}

impl Frame {
    pub fn is_native(&self) -> bool {
        self.location < 0
    }

    /// The binary name of its class. Empty if the class has been unloaded.
    pub fn class_name(&self, env: Env<'_>) -> String {
        self.method.class(env).and_then(|class| class.name()).unwrap_or_default()
    }
}

/// The frames, fetched as far as anyone has looked.
pub struct Stack<'e> {
    pub env: Env<'e>,
    /// For whoever has found out that there is no way around looking at its frames.
    pub needs_walk: Cell<bool>,
    fetched: RefCell<Vec<jvmtiFrameInfo>>,
    is_complete: Cell<bool>,
    first_fetch: Cell<usize>,
    reach: Cell<usize>,
    /// The JVM's depth of the frame that is at depth 0 here.
    offset: i32,
}

impl<'e> Stack<'e> {
    pub fn new(env: Env<'e>) -> Self {
        Self::without_top(env, 0)
    }

    /// The stack without that many of its innermost frames.
    pub fn without_top(env: Env<'e>, frames: u8) -> Self {
        let (needs_walk, fetched, is_complete, reach) = Default::default();
        Self {
            env,
            needs_walk,
            fetched,
            is_complete,
            reach,
            first_fetch: Cell::new(FIRST_FETCH),
            offset: frames.into(),
        }
    }

    /// The stack as it will be once the frame at `caller` has called `method`.
    pub fn calling(&self, caller: u8, method: Method) -> Self {
        let fetched = RefCell::new(vec![jvmtiFrameInfo { method: method.0, location: 0 }]);
        Self { fetched, offset: self.offset + i32::from(caller) - 1, ..Self::new(self.env) }
    }

    /// Fetches all frames, and counts them.
    pub fn count(&self) -> Result<usize> {
        self.frames().try_fold(0, |count, frame| frame.map(|_| count + 1))
    }

    /// How many of the thread's innermost frames it leaves out.
    pub fn offset(&self) -> usize {
        self.offset.unsigned_abs() as usize
    }

    /// Whether all its frames have been fetched.
    pub fn is_fetched(&self) -> bool {
        self.is_complete.get()
    }

    /// How many frames have been asked for.
    pub fn reach(&self) -> usize {
        self.reach.get()
    }

    fn real(&self, depth: usize) -> Result<i32> {
        narrow(depth)?.checked_add(self.offset).ok_or(Error::Unexpected)
    }

    /// Says that the walk will probably end within that many frames.
    pub fn expect(&self, frames: usize) {
        self.first_fetch.set(frames.max(1));
    }

    /// Says that the walk will probably go to the bottom, which saves walking the top twice.
    pub fn expect_whole_walk(&self) {
        self.expect(WHOLE_FETCH);
    }

    /// All frames, from the innermost outwards. Stop at the first error.
    pub fn frames(&self) -> impl Iterator<Item = Result<Frame>> {
        (0..).map_while(|depth| self.frame(depth).transpose())
    }

    pub fn frame(&self, depth: usize) -> Result<Option<Frame>> {
        let mut fetched = self.fetched.borrow_mut();
        self.reach.set(self.reach.get().max(depth.saturating_add(1)));
        while depth >= fetched.len() && !self.is_complete.get() {
            let start = self.real(fetched.len())?;
            self.is_complete.set(fetch_more(&mut fetched, start, self.first_fetch.get())?);
        }
        Ok(fetched.get(depth).map(|info| Frame {
            // SAFETY: the id came from the JVM.
            method: unsafe { Method::from_raw(info.method) },
            location: info.location,
            depth,
        }))
    }

    /// The `this` of the frame at `depth`. Like every read of a local, this stops all threads for a moment.
    pub fn receiver(&self, depth: usize) -> Result<Object<'e>> {
        let (depth, mut object) = (self.real(depth)?, ptr::null_mut());
        // SAFETY: a null thread is the current one, and the out-parameter gets a new local reference.
        unsafe {
            jvmti!(GetLocalInstance(ptr::null_mut(), depth, &raw mut object))
                .and_then(|()| Object::owned(self.env, object).ok_or(Error::Unexpected))
        }
    }

    pub fn local_object(&self, depth: usize, slot: i32) -> Result<Option<Object<'e>>> {
        let (depth, mut object) = (self.real(depth)?, ptr::null_mut());
        // SAFETY: as in `receiver`. JVMTI checks the slot's type.
        unsafe {
            jvmti!(GetLocalObject(ptr::null_mut(), depth, slot, &raw mut object))
                .map(|()| Object::owned(self.env, object))
        }
    }

    pub fn local_int(&self, depth: usize, slot: i32) -> Result<i32> {
        let (depth, mut value) = (self.real(depth)?, 0);
        // SAFETY: a null thread is the current one, and the out-parameter is ours.
        unsafe { jvmti!(GetLocalInt(ptr::null_mut(), depth, slot, &raw mut value)) }.map(|()| value)
    }
}

/// Appends further frames, and says whether they were the last.
fn fetch_more(fetched: &mut Vec<jvmtiFrameInfo>, start: i32, at_least: usize) -> Result<bool> {
    let wanted = at_least.max(fetched.len() * GROWTH).max(if fetched.is_empty() { 0 } else { FIRST_FETCH });
    fetched.reserve_exact(wanted);
    let (most, mut count) = (narrow(wanted)?, 0);
    let buffer = fetched.spare_capacity_mut().as_mut_ptr().cast();
    // SAFETY: a null thread is the current one, and the buffer has room for `most` frames.
    match unsafe { jvmti!(GetStackTrace(ptr::null_mut(), start, most, buffer, &raw mut count)) } {
        // The stack ends exactly where the last fetch did.
        Err(Error::Jvmti { code: JVMTI_ERROR_ILLEGAL_ARGUMENT, .. }) if !fetched.is_empty() => return Ok(true),
        result => result?,
    }
    let count = usize::try_from(count).map_err(|_| Error::Unexpected)?.min(wanted);
    // SAFETY: the JVM has written that many frames.
    unsafe { fetched.set_len(fetched.len() + count) };
    Ok(count < wanted)
}

fn narrow(number: usize) -> Result<i32> {
    i32::try_from(number).map_err(|_| Error::Unexpected)
}
