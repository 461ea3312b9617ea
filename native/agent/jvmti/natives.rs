//! Implements a Java class's static native methods, without exporting a symbol.
//!
//! As with a gate, one function that takes six words serves for any method with up to four integer or reference
//! parameters, and each method has a copy of it that knows its place in the table.

use std::ffi::CStr;
use std::sync::OnceLock;
use std::{mem, ptr};

use jni::sys::{JNI_OK, JNINativeMethod};
use seq_macro::seq;

use super::arguments::Word;
use super::events::or_stop;
use super::{Arguments, Class, Descriptor, Env, Error, Object, Result, Type};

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

impl Answer {
    /// The word that a method with this descriptor returns.
    fn encode(self, env: Env<'_>, descriptor: &Descriptor) -> Result<Word> {
        let object = match (self, descriptor.returns()) {
            (Self::Nothing, _) => return Ok(0),
            (Self::Number(number), Type::Int | Type::Long) => return Ok(number as Word),
            (Self::Text(text), _) if descriptor.0.ends_with(")Ljava/lang/String;") => string_of(env, &text)?,
            (Self::Texts(texts), _) if descriptor.0.ends_with(")[Ljava/lang/String;") => array_of(env, &texts)?,
            _ => return Err(Error::Unexpected),
        };
        // The reference is now the JVM's to delete.
        Ok(mem::ManuallyDrop::new(object).raw().expose_provenance())
    }
}

fn string_of<'e>(env: Env<'e>, text: &str) -> Result<Object<'e>> {
    let string = env.with(|env| env.new_string(text))?.into_raw();
    // SAFETY: a new local reference.
    unsafe { Object::owned(env, string) }.ok_or(Error::Unexpected)
}

fn array_of<'e>(env: Env<'e>, texts: &[String]) -> Result<Object<'e>> {
    let array = env.with(|env| {
        let array = env.new_object_array(texts.len() as i32, "java/lang/String", jni::objects::JObject::null())?;
        for (index, text) in (0..).zip(texts) {
            let text = env.new_string(text)?;
            env.set_object_array_element(&array, index, text)?;
        }
        Ok(array.into_raw())
    })?;
    // SAFETY: a new local reference.
    unsafe { Object::owned(env, array) }.ok_or(Error::Unexpected)
}

impl Refusal {
    fn throw(self, env: Env<'_>) {
        match self {
            Self::Argument(message) => env.throw("java/lang/IllegalArgumentException", &message),
            Self::Fault(error) => env.throw("java/lang/IllegalStateException", &format!("ares: {error}")),
        }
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
    // SAFETY: a static native method's words are the thread's environment, the class, and then its arguments.
    or_stop(|| unsafe { call(Env::from_raw(ptr::with_exposed_provenance_mut(env)), INDEX, [a, b, c, d]) }.unwrap_or(0))
}

/// # Safety
/// `words` are the arguments of a call of the table's method at `index`.
unsafe fn call(env: Env<'_>, index: usize, words: [Word; 4]) -> Option<Word> {
    let table = TABLE.get()?;
    let native = table.natives.get(index)?;
    (table.vet)(env);
    if env.has_exception() {
        return None;
    }
    let descriptor = Descriptor(native.descriptor.to_string_lossy().into_owned());
    let types: Vec<Type> = descriptor.parameters().collect();
    // SAFETY: the caller's promise.
    let arguments = unsafe { Arguments::new(env, &types, &words) };
    let word = (native.body)(&arguments).and_then(|answer| Ok(answer.encode(env, &descriptor)?));
    word.map_err(|refusal| refusal.throw(env)).ok()
}
