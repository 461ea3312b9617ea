//! Puts a function of ours in the place of a native method.
//!
//! On x86-64 and AArch64 Linux, every integer or reference argument travels in one machine word: in a
//! register or, once those run out, in a stack slot. So a native method can be stood in for by any
//! function that takes as many words, and one of ours serves for each number of words. The JVM tells
//! that function nothing about the method, so each method has a copy of its own, which knows its slot.

use std::ffi::c_void;
use std::sync::OnceLock;
use std::{mem, ptr};

use seq_macro::seq;

use super::events::{or_stop, tell};
use super::native_call::{Signature, Word};
use super::{Env, Error, Method, NativeCall, Result, Type, probe};

/// This many words are always in registers, so passing on more of them than a method has does no harm.
const IN_REGISTERS: usize = 6;
/// The first slots are kept for methods with more words than that.
const WIDE_SLOTS: usize = 32;
static SLOTS: [OnceLock<Slot>; 256] = [const { OnceLock::new() }; 256];

/// Gets the calls of a native method.
pub trait Interceptor: Send + Sync {
    /// While this is false, calls go straight to the JDK's implementation.
    fn is_active(&self) -> bool;

    /// Says whether the call goes on. If it does not, an exception must be pending.
    fn admits(&self, call: &NativeCall<'_>) -> bool;
}

struct Slot {
    signature: Signature,
    /// The address of the JDK's implementation, or 0 if there is none.
    original: usize,
    interceptor: Box<dyn Interceptor>,
}

/// A native method that the JVM is about to bind.
pub struct Unbound<'e> {
    env: Env<'e>,
    method: Method,
    address: *mut c_void,
    new_address: &'e mut *mut c_void,
}

impl<'e> Unbound<'e> {
    /// # Safety
    /// The arguments are those of a `NativeMethodBind` event that lasts for `'e`.
    pub(super) unsafe fn new(env: Env<'e>, method: Method, address: *mut c_void, new: &'e mut *mut c_void) -> Self {
        Self { env, method, address, new_address: new }
    }

    pub fn env(&self) -> Env<'e> {
        self.env
    }

    pub fn method(&self) -> Method {
        self.method
    }

    /// Sends every call of the method, whatever its arguments are, to [`crate::Listener::called_refused_native`].
    pub fn refuse(self) {
        unsafe extern "C" fn refused(env: *mut jni::sys::JNIEnv) -> Word {
            // SAFETY: a native method's first word is the thread's environment.
            tell(|listener| listener.called_refused_native(unsafe { Env::from_raw(env) }));
            0
        }
        *self.new_address = refused as *mut c_void;
    }

    /// Makes every call of the method go through `interceptor`.
    pub fn intercept(self, interceptor: impl Interceptor + 'static) -> Result<()> {
        let signature = Signature::of(self.env, self.method)?;
        *self.new_address = claim_slot(signature, self.address.expose_provenance(), Box::new(interceptor))?;
        Ok(())
    }
}

impl Method {
    /// Makes `interceptor` the implementation of this native method, without exporting a symbol.
    pub fn implement(self, env: Env<'_>, interceptor: impl Interceptor + 'static) -> Result<()> {
        let function = claim_slot(Signature::of(env, self)?, 0, Box::new(interceptor))?;
        // SAFETY: the function takes that method's words.
        unsafe { probe::register(&self.class(env)?, &self.name()?, &self.descriptor()?.0, function) }
    }
}

/// The stand-in for a method. Threads that race to bind it share a slot, and so do copies of its class.
fn claim_slot(signature: Signature, original: usize, interceptor: Box<dyn Interceptor>) -> Result<*mut c_void> {
    if signature.parameters.iter().chain([&signature.returns]).any(|it| matches!(it, Type::Float | Type::Double)) {
        return Err(Error::Missing("gate for floating-point arguments"));
    }
    let words = signature.parameters.len() + 2;
    let mut unplaced = Slot { signature, original, interceptor };
    for (index, slot) in SLOTS.iter().enumerate().skip(if words > IN_REGISTERS { 0 } else { WIDE_SLOTS }) {
        let is_same =
            |ours: &Slot| slot.get().is_some_and(|it| it.original == original && it.signature == ours.signature);
        match slot.set(unplaced) {
            Err(ours) if !is_same(&ours) => unplaced = ours,
            _ => return stand_in(index, words).map(|it| it.cast_mut().cast()).ok_or(NO_ROOM),
        }
    }
    Err(NO_ROOM)
}

const NO_ROOM: Error = Error::Missing("room for another gate");

/// Defines the stand-in for methods of that many words.
macro_rules! stand_ins {
    ($($name:ident: $words:literal),*) => {
        $(seq!(W in 0..$words {
            unsafe extern "C" fn $name<const SLOT: usize>(#(w~W: Word,)*) -> Word {
                /// # Safety
                /// `original` is 0 or a native method's implementation, and `words` are a call of it.
                unsafe fn forward(original: usize, words: &[Word]) -> Word {
                    let (&[#(w~W,)*], 1..) = (words, original) else { return 0 };
                    // SAFETY: the caller's promise, and the module's comment.
                    unsafe { mem::transmute::<*const (), unsafe extern "C" fn(#(Word,)*) -> Word>(ptr::with_exposed_provenance(original))(#(w~W,)*) }
                }
                // SAFETY: the JVM calls this as the native method in that slot.
                unsafe { enter(SLOT, &[#(w~W,)*], forward) }
            }
        });)*
    };
}

stand_ins!(of_6: 6, of_7: 7, of_8: 8, of_9: 9, of_10: 10, of_11: 11, of_12: 12, of_13: 13);

fn stand_in(slot: usize, words: usize) -> Option<*const ()> {
    if words <= IN_REGISTERS {
        return seq!(SLOT in 32..256 { match slot { #(SLOT => Some(of_6::<SLOT> as *const ()),)* _ => None } });
    }
    seq!(SLOT in 0..32 {
        match (slot, words) {
            #(
                (SLOT, 7) => Some(of_7::<SLOT> as *const ()),
                (SLOT, 8) => Some(of_8::<SLOT> as *const ()),
                (SLOT, 9) => Some(of_9::<SLOT> as *const ()),
                (SLOT, 10) => Some(of_10::<SLOT> as *const ()),
                (SLOT, 11) => Some(of_11::<SLOT> as *const ()),
                (SLOT, 12) => Some(of_12::<SLOT> as *const ()),
                (SLOT, 13) => Some(of_13::<SLOT> as *const ()),
            )*
            _ => None,
        }
    })
}

pub(super) type Forward = unsafe fn(usize, &[Word]) -> Word;

/// # Safety
/// `words` are a call of the native method in `slot`, and `forward` takes that many.
#[inline(never)]
unsafe fn enter(slot: usize, words: &[Word], forward: Forward) -> Word {
    let Some(Slot { signature, original, interceptor }) = SLOTS.get(slot).and_then(OnceLock::get) else { return 0 };
    if !or_stop(|| interceptor.is_active()) {
        // SAFETY: the caller's promise.
        return unsafe { forward(*original, words) };
    }
    // SAFETY: the caller's promise.
    let call = unsafe { NativeCall::new(signature, words, *original, forward) };
    if or_stop(|| interceptor.admits(&call)) { call.proceed().word } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Idle;

    impl Interceptor for Idle {
        fn is_active(&self) -> bool {
            false
        }

        fn admits(&self, _: &NativeCall<'_>) -> bool {
            true
        }
    }

    #[test]
    fn each_method_gets_a_stand_in_of_its_own_or_an_error() {
        let claim = |number| claim_slot(Signature::new("A", format!("m{number}"), "(I)V", false), 0, Box::new(Idle));
        let room = SLOTS.len() - WIDE_SLOTS;
        let stand_ins: std::collections::HashSet<_> = (0..room).map(|number| claim(number).unwrap()).collect();
        assert_eq!(stand_ins.len(), room);
        assert!(stand_ins.contains(&claim(20).unwrap()));
        assert_eq!(claim(room), Err(NO_ROOM));
    }
}
