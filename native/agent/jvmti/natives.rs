//! Implements a Java class's static native methods, without exporting a symbol.
//!
//! As with a gate, one function that takes six words serves for any method with up to four integer or reference
//! parameters, and each method has a copy of it that knows its place in the table.

use std::ffi::CStr;
use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;
use std::{mem, ptr};

use jni::sys::{JNI_OK, JNINativeMethod};
use seq_macro::seq;

use super::{Class, Descriptor, Env, Error, Object, Result, Type};

type Word = usize;

static TABLE: OnceLock<Table> = OnceLock::new();

/// Native methods, and what decides whether a call of one goes ahead.
#[derive(Clone, Copy)]
pub struct Table {
    pub natives: &'static [Native],
    /// Leaves an exception pending to refuse the call.
    pub vet: fn(Env<'_>),
}

pub struct Native {
    pub name: &'static CStr,
    pub descriptor: &'static CStr,
    pub body: fn(&Arguments<'_>) -> std::result::Result<Answer, Refusal>,
}

/// What a native method returns.
pub enum Answer {
    /// For `void`, or null.
    Nothing,
    Number(i64),
    Text(String),
    Texts(Vec<String>),
}

/// What a native method throws.
pub enum Refusal {
    /// An `IllegalArgumentException`.
    Argument(String),
    /// An `IllegalStateException`.
    Fault(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

/// A call's arguments, checked against the method's descriptor.
pub struct Arguments<'e> {
    pub env: Env<'e>,
    descriptor: Descriptor,
    words: [Word; 4],
}

impl<'e> Arguments<'e> {
    fn word(&self, index: usize, expected: Type) -> Result<Word> {
        let is_expected = self.descriptor.parameters().nth(index) == Some(expected);
        self.words.get(index).copied().filter(|_| is_expected).ok_or(Error::Unexpected)
    }

    pub fn int(&self, index: usize) -> Result<i32> {
        self.word(index, Type::Int).map(|word| word as i32)
    }

    pub fn long(&self, index: usize) -> Result<i64> {
        self.word(index, Type::Long).map(|word| word as i64)
    }

    pub fn flag(&self, index: usize) -> Result<bool> {
        self.word(index, Type::Boolean).map(|word| word as u8 != 0)
    }

    /// An argument that must not be null.
    pub fn object(&self, index: usize) -> Result<Object<'e>> {
        let raw = ptr::with_exposed_provenance_mut(self.word(index, Type::Reference)?);
        // SAFETY: the word is a reference, which the JVM keeps valid during the call.
        unsafe { Object::borrowed(self.env, raw) }.ok_or(Error::Unexpected)
    }

    fn encode(&self, answer: Answer) -> Result<Word> {
        let object = match (answer, self.descriptor.returns()) {
            (Answer::Nothing, _) => return Ok(0),
            (Answer::Number(number), Type::Int | Type::Long) => return Ok(number as Word),
            (Answer::Text(text), _) if self.descriptor.0.ends_with(")Ljava/lang/String;") => self.string_of(&text)?,
            (Answer::Texts(texts), _) if self.descriptor.0.ends_with(")[Ljava/lang/String;") => {
                self.array_of(&texts)?
            }
            _ => return Err(Error::Unexpected),
        };
        // The reference is now the JVM's to delete.
        Ok(mem::ManuallyDrop::new(object).raw().expose_provenance())
    }

    fn string_of(&self, text: &str) -> Result<Object<'e>> {
        let string = self.env.with(|env| env.new_string(text))?.into_raw();
        // SAFETY: a new local reference.
        unsafe { Object::owned(self.env, string) }.ok_or(Error::Unexpected)
    }

    fn array_of(&self, texts: &[String]) -> Result<Object<'e>> {
        let array = self.env.with(|env| {
            let array = env.new_object_array(texts.len() as i32, "java/lang/String", jni::objects::JObject::null())?;
            for (index, text) in (0..).zip(texts) {
                let text = env.new_string(text)?;
                env.set_object_array_element(&array, index, text)?;
            }
            Ok(array.into_raw())
        })?;
        // SAFETY: a new local reference.
        unsafe { Object::owned(self.env, array) }.ok_or(Error::Unexpected)
    }

    fn throw(&self, refusal: Refusal) {
        let (class, message) = match refusal {
            Refusal::Argument(message) => ("java/lang/IllegalArgumentException", message),
            Refusal::Fault(error) => ("java/lang/IllegalStateException", format!("ares: {error}")),
        };
        // SAFETY: the environment is this thread's. If there is no room for the exception, another is pending.
        let _ = unsafe { jni::JNIEnv::from_raw(self.env.raw()) }.and_then(|mut env| env.throw_new(class, message));
    }
}

impl Class<'_> {
    /// Binds those of the table's methods that this class has. There is one table for the whole JVM.
    pub fn bind_natives(&self, table: Table) {
        for (index, native) in TABLE.get_or_init(|| table).natives.iter().enumerate() {
            let function = seq!(N in 0..16 { match index { #(N => enter::<N> as *const (),)* _ => return } });
            let (name, signature) = (native.name.as_ptr().cast_mut(), native.descriptor.as_ptr().cast_mut());
            let method = JNINativeMethod { name, signature, fnPtr: function.cast_mut().cast() };
            // SAFETY: the JVM checks the name and descriptor, and the function takes that descriptor's words.
            if unsafe { jni!(self.env(), RegisterNatives(self.raw(), &raw const method, 1)) } != JNI_OK {
                let _ = self.env().clear_exception();
            }
        }
    }
}

/// # Safety
/// Only the JVM calls this, as the table's method at `INDEX`.
unsafe extern "C" fn enter<const INDEX: usize>(env: Word, _: Word, a: Word, b: Word, c: Word, d: Word) -> Word {
    // SAFETY: a native method's first word is the thread's environment.
    let env = unsafe { Env::from_raw(ptr::with_exposed_provenance_mut(env)) };
    panic::catch_unwind(AssertUnwindSafe(|| call(env, INDEX, [a, b, c, d]).unwrap_or(0)))
        .unwrap_or_else(|_| crate::log::stop("an internal error stops the JVM, which could no longer be guarded"))
}

fn call(env: Env<'_>, index: usize, words: [Word; 4]) -> Option<Word> {
    let table = TABLE.get()?;
    let native = table.natives.get(index)?;
    (table.vet)(env);
    if env.has_exception() {
        return None;
    }
    let arguments = Arguments { env, descriptor: Descriptor(native.descriptor.to_string_lossy().into_owned()), words };
    let word = (native.body)(&arguments).and_then(|answer| Ok(arguments.encode(answer)?));
    word.map_err(|refusal| arguments.throw(refusal)).ok()
}
