//! The arguments with which the JVM calls a native method.

use std::ffi::{CStr, OsStr, c_void};
use std::net::SocketAddr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr;

use super::{Env, Error, Object, Result, Type, socket};

/// An integer or reference argument, as it travels.
pub(super) type Word = usize;

/// Each is checked against the method's descriptor. They count from 0, without `this`.
pub struct Arguments<'e> {
    pub env: Env<'e>,
    types: &'e [Type],
    words: &'e [Word],
}

impl<'e> Arguments<'e> {
    /// # Safety
    /// `words` are what the JVM has passed for parameters of these `types`, in a call that lasts for `'e`.
    pub(super) unsafe fn new(env: Env<'e>, types: &'e [Type], words: &'e [Word]) -> Self {
        Self { env, types, words }
    }

    fn word(&self, index: usize, expected: Type) -> Result<Word> {
        self.words.get(index).copied().filter(|_| self.types.get(index) == Some(&expected)).ok_or(Error::Unexpected)
    }

    /// An argument that may be null.
    pub fn optional(&self, index: usize) -> Result<Option<Object<'e>>> {
        let raw = ptr::with_exposed_provenance_mut(self.word(index, Type::Reference)?);
        // SAFETY: the word is a reference, which the JVM keeps valid during the call.
        Ok(unsafe { Object::borrowed(self.env, raw) })
    }

    /// An argument that must not be null.
    pub fn object(&self, index: usize) -> Result<Object<'e>> {
        self.optional(index)?.ok_or(Error::Unexpected)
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

    /// The path at the address in a `long`. Only for an argument that the JDK itself takes as one.
    pub fn path_at(&self, index: usize) -> Result<PathBuf> {
        let address = self.address(index)?;
        // SAFETY: the native method is about to read a C string there itself.
        Ok(OsStr::from_bytes(unsafe { CStr::from_ptr(address.cast()) }.to_bytes()).into())
    }

    /// The socket address at the address in a `long`. Only for an argument that the JDK itself takes as one.
    pub fn socket_address_at(&self, index: usize) -> Result<SocketAddr> {
        // SAFETY: the JDK keeps a buffer there that is large enough for either family.
        unsafe { socket::read_address(self.address(index)?.cast()) }.ok_or(Error::Unexpected)
    }

    fn address(&self, index: usize) -> Result<*const c_void> {
        Some(ptr::with_exposed_provenance::<c_void>(self.word(index, Type::Long)?))
            .filter(|address| !address.is_null())
            .ok_or(Error::Unexpected)
    }
}
