//! Methods, by their ids.

use std::ptr;

use jni::sys::jmethodID;

use super::allocation::Allocation;
use super::bindings::JVMTI_ERROR_DUPLICATE;
use super::{Class, Descriptor, Env, Error, Result};

const PUBLIC: i32 = 0x1;
const STATIC: i32 = 0x8;
const NATIVE: i32 = 0x100;
const ABSTRACT: i32 = 0x400;

/// A method's id. It keeps no class alive, and HotSpot never gives it to a method of another class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Method(pub(super) jmethodID);

// SAFETY: an id is valid on every thread. JVMTI refuses that of an unloaded class.
unsafe impl Send for Method {}
// SAFETY: and it is only ever read.
unsafe impl Sync for Method {}

impl Method {
    /// # Safety
    /// `raw` came from the JVM.
    pub(super) unsafe fn from_raw(raw: jmethodID) -> Self {
        Self(raw)
    }

    /// The id as a number, for use as a key.
    pub fn id(self) -> u64 {
        self.0.addr() as u64
    }

    pub fn name(self) -> Result<String> {
        let mut name = Allocation::new();
        // SAFETY: the id is the JVM's, and the out-parameter is ours.
        unsafe { jvmti!(GetMethodName(self.0, name.out(), ptr::null_mut(), ptr::null_mut())) }?;
        Ok(name.text().into_owned())
    }

    pub fn descriptor(self) -> Result<Descriptor> {
        let mut descriptor = Allocation::new();
        // SAFETY: the id is the JVM's, and the out-parameter is ours.
        unsafe { jvmti!(GetMethodName(self.0, ptr::null_mut(), descriptor.out(), ptr::null_mut())) }?;
        Ok(Descriptor(descriptor.text().into_owned()))
    }

    pub fn class(self, env: Env<'_>) -> Result<Class<'_>> {
        let mut class = ptr::null_mut();
        // SAFETY: the id is the JVM's, and the out-parameter gets a new local reference to a class.
        unsafe {
            jvmti!(GetMethodDeclaringClass(self.0, &raw mut class))
                .and_then(|()| Class::owned(env, class).ok_or(Error::Unexpected))
        }
    }

    pub fn is_public(self) -> Result<bool> {
        self.has_modifier(PUBLIC)
    }

    pub fn is_static(self) -> Result<bool> {
        self.has_modifier(STATIC)
    }

    pub fn is_native(self) -> Result<bool> {
        self.has_modifier(NATIVE)
    }

    pub fn is_abstract(self) -> Result<bool> {
        self.has_modifier(ABSTRACT)
    }

    pub(super) fn has_modifier(self, modifier: i32) -> Result<bool> {
        let mut modifiers = 0;
        // SAFETY: the id is the JVM's, and the out-parameter is ours.
        unsafe { jvmti!(GetMethodModifiers(self.0, &raw mut modifiers)) }.map(|()| modifiers & modifier != 0)
    }

    /// The source line of the instruction at `location`, if the class file has lines.
    pub fn line(self, location: i64) -> Option<u32> {
        let (mut count, mut table) = (0, Allocation::new());
        // SAFETY: the id is the JVM's, and the out-parameters get `count` entries.
        let entries = unsafe {
            jvmti!(GetLineNumberTable(self.0, &raw mut count, table.out())).ok().map(|()| table.elements(count))
        }?;
        let entry =
            entries.iter().filter(|entry| entry.start_location <= location).max_by_key(|entry| entry.start_location)?;
        u32::try_from(entry.line_number).ok()
    }

    /// Sets a breakpoint at its first instruction, unless there is one. The JVM refuses if the method has no code.
    pub fn set_breakpoint(self) -> Result<()> {
        // SAFETY: the id is the JVM's, and an instruction starts at the location.
        match unsafe { jvmti!(SetBreakpoint(self.0, 0)) } {
            Err(Error::Jvmti { code: JVMTI_ERROR_DUPLICATE, .. }) => Ok(()),
            result => result,
        }
    }

    pub(super) fn code(self) -> Result<Vec<u8>> {
        let (mut length, mut code) = (0, Allocation::new());
        // SAFETY: the id is the JVM's, and the out-parameters get `length` bytes.
        unsafe {
            jvmti!(GetBytecodes(self.0, &raw mut length, code.out()))?;
            Ok(code.elements(length).to_vec())
        }
    }
}
