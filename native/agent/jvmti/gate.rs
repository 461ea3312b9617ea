//! Puts a function of ours in front of one of the JDK's native methods.
//!
//! On x86-64 and AArch64 Linux, every integer or reference argument travels in one machine word: in a
//! register or, once those run out, in a stack slot. So a native method can be stood in for by any
//! function that takes as many words, and one of ours serves for each number of words. The JVM tells
//! that function nothing about the method, so each gate has a copy of its own, which knows its slot.

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!("ares runs on Linux, on x86-64 and AArch64");

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::OnceLock;
use std::{mem, ptr};

use seq_macro::seq;

use super::arguments::Word;
use super::events::or_stop;
use super::{Arguments, Env, Error, Field, Method, Object, Result, Type};
use crate::hooks::{self, Hook};

/// This many words are always in registers, so passing on more of them than a method has does no harm.
const IN_REGISTERS: usize = 6;
/// The first slots are kept for methods with more words than that.
const WIDE_SLOTS: usize = 32;
static SLOTS: [OnceLock<Gate>; 224] = [const { OnceLock::new() }; 224];

struct Gate {
    hook: &'static Hook,
    original: usize,
    parameters: Vec<Type>,
    returns: Type,
}

/// Whether `hook` stands in front of some method.
pub fn is_bound(hook: &Hook) -> bool {
    SLOTS.iter().filter_map(OnceLock::get).any(|gate| ptr::eq(gate.hook, hook))
}

/// A native method that the JVM is about to bind.
pub struct Unbound {
    pub method: Method,
    address: *mut c_void,
    new_address: *mut *mut c_void,
}

impl Unbound {
    /// # Safety
    /// The arguments are those of a `NativeMethodBind` event that is in progress.
    pub(super) unsafe fn new(method: Method, address: *mut c_void, new_address: *mut *mut c_void) -> Self {
        Self { method, address, new_address }
    }

    /// Makes every call of the method fail, whatever its arguments are.
    pub fn refuse(self) {
        unsafe extern "C" fn refused(env: *mut jni::sys::JNIEnv) -> Word {
            // SAFETY: a native method's first word is the thread's environment.
            or_stop(|| hooks::gates::deny_refused(unsafe { Env::from_raw(env) }));
            0
        }
        // SAFETY: the JVM gave us this place to write to. It ignores the result, since an exception is pending.
        unsafe { self.new_address.write(refused as *mut c_void) };
    }

    /// Makes every call of the method go through `hook`.
    pub fn gate(self, hook: &'static Hook) -> Result<()> {
        let descriptor = self.method.descriptor()?;
        let (parameters, returns): (Vec<Type>, Type) = (descriptor.parameters().collect(), descriptor.returns());
        if parameters.iter().chain([&returns]).any(|it| matches!(it, Type::Float | Type::Double)) {
            return Err(Error::Missing("gate for floating-point arguments"));
        }
        let words = parameters.len() + 2;
        let original = self.address.expose_provenance();
        let mut slots = SLOTS.iter().enumerate().skip(if words > IN_REGISTERS { 0 } else { WIDE_SLOTS });
        // Threads that race to bind one method share its slot.
        let is_ours = |gate: &Gate| gate.original == original && ptr::eq(gate.hook, hook);
        let slot = slots.find(|(_, slot)| {
            is_ours(slot.get_or_init(|| Gate { hook, original, parameters: parameters.clone(), returns }))
        });
        let stand_in =
            slot.and_then(|(slot, _)| stand_in(slot, words)).ok_or(Error::Missing("room for another gate"))?;
        // SAFETY: the JVM gave us this place to write to, and the stand-in takes the method's words.
        unsafe { self.new_address.write(stand_in.cast_mut().cast()) };
        Ok(())
    }
}

/// Defines the stand-in for methods of that many words.
macro_rules! stand_ins {
    ($($name:ident: $words:literal),*) => {
        $(seq!(W in 0..$words {
            unsafe extern "C" fn $name<const SLOT: usize>(#(w~W: Word,)*) -> Word {
                /// # Safety
                /// `original` is a native method's implementation, and `words` are a call of it.
                unsafe fn forward(original: usize, words: &[Word]) -> Word {
                    let &[#(w~W,)*] = words else { return 0 };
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
        return seq!(SLOT in 32..224 { match slot { #(SLOT => Some(of_6::<SLOT> as *const ()),)* _ => None } });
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

type Forward = unsafe fn(usize, &[Word]) -> Word;

/// # Safety
/// `words` are a call of the native method in `slot`, and `forward` takes that many.
#[inline(never)]
unsafe fn enter(slot: usize, words: &[Word], forward: Forward) -> Word {
    let (Some(gate), [env, _, rest @ ..]) = (SLOTS.get(slot).and_then(OnceLock::get), words) else { return 0 };
    if !gate.hook.is_active() {
        // SAFETY: the caller's promise.
        return unsafe { forward(gate.original, words) };
    }
    // SAFETY: a native method's words are the thread's environment, the receiver, and then its arguments.
    let arguments =
        unsafe { Arguments::new(Env::from_raw(ptr::with_exposed_provenance_mut(*env)), &gate.parameters, rest) };
    let call = NativeCall { arguments, gate, words, forward, pinned: RefCell::default(), result: Cell::new(None) };
    if or_stop(|| hooks::run_gate(gate.hook, &call)) { call.proceed().word } else { 0 }
}

/// A call of a gated method.
pub struct NativeCall<'e> {
    arguments: Arguments<'e>,
    gate: &'static Gate,
    words: &'e [Word],
    forward: Forward,
    /// If an argument is pinned, the words to pass on.
    pinned: RefCell<Option<Vec<Word>>>,
    result: Cell<Option<Word>>,
}

impl<'e> Deref for NativeCall<'e> {
    type Target = Arguments<'e>;

    fn deref(&self) -> &Arguments<'e> {
        &self.arguments
    }
}

impl<'e> NativeCall<'e> {
    /// The receiver or, for a static method, its class.
    pub fn this(&self) -> Result<Object<'e>> {
        // SAFETY: a native method's second word is that reference.
        self.words
            .get(1)
            .and_then(|word| unsafe { Object::borrowed(self.env, ptr::with_exposed_provenance_mut(*word)) })
            .ok_or(Error::Unexpected)
    }

    /// Reads a field of an argument, and keeps it from changing: the JDK's method gets an object that nobody else has,
    /// with nothing in it but that value. Only for a parameter of the field's class, of which the method reads no more.
    pub fn pin(&self, index: usize, field: &Field) -> Result<Object<'e>> {
        let (copy, value) = field.isolate(&self.object(index)?)?;
        let mut pinned = self.pinned.borrow_mut();
        let word = pinned.get_or_insert_with(|| self.words.to_vec()).get_mut(index + 2).ok_or(Error::Unexpected)?;
        // The JVM frees the reference when the native method returns.
        *word = ManuallyDrop::new(copy).raw().expose_provenance();
        Ok(value)
    }

    /// Runs the JDK's method, unless it has run. An exception that it throws stays pending.
    pub fn proceed(&self) -> Returned<'e> {
        let pinned = self.pinned.borrow();
        let words = pinned.as_deref().unwrap_or(self.words);
        // SAFETY: these are the words that the JVM passed for that method, or references of the same classes.
        let word = self.result.get().unwrap_or_else(|| unsafe { (self.forward)(self.gate.original, words) });
        self.result.set(Some(word));
        Returned { env: self.env, word, kind: self.gate.returns }
    }

    /// Makes the call return 0, false or null, without running the JDK's method.
    pub fn skip(&self) {
        self.result.set(Some(0));
    }

    /// Makes the call return `value`, if it returns an `int`, without running the JDK's method.
    pub fn answer(&self, value: i32) {
        self.result.set(Some(if self.gate.returns == Type::Int { value as Word } else { 0 }));
    }

    pub fn has_proceeded(&self) -> bool {
        self.result.get().is_some()
    }
}

/// What the JDK's method returned.
pub struct Returned<'e> {
    env: Env<'e>,
    word: Word,
    kind: Type,
}

impl<'e> Returned<'e> {
    pub fn threw(&self) -> bool {
        self.env.has_exception()
    }

    /// The result, unless the method threw or returns something else.
    pub fn int(&self) -> Option<i32> {
        (self.kind == Type::Int && !self.threw()).then_some(self.word as i32)
    }

    /// The result, unless the method threw or returns something else.
    pub fn object(&self) -> Option<Object<'e>> {
        let raw =
            (self.kind == Type::Reference && !self.threw()).then(|| ptr::with_exposed_provenance_mut(self.word))?;
        // SAFETY: the word is a local reference that is about to be returned to the JVM.
        unsafe { Object::borrowed(self.env, raw) }
    }
}
