//! References to Java objects.

use std::ffi::OsString;
use std::ptr;

use jni::objects::JObject;
use jni::sys::{JNI_TRUE, jobject};

use super::bindings::{JVMTI_THREAD_STATE_ALIVE, JVMTI_THREAD_STATE_TERMINATED};
use super::member::JdkClass;
use super::{Class, Env, Error, Field, Result, os};

static STRING: JdkClass = JdkClass::new("java/lang/String");
static BYTES: JdkClass = JdkClass::new("[B");
static INTS: JdkClass = JdkClass::new("[I");
static OBJECTS: JdkClass = JdkClass::new("[Ljava/lang/Object;");
static CLASS: JdkClass = JdkClass::new("java/lang/Class");

/// Asking JVMTI for a virtual thread's state holds up its carrier.
static VIRTUAL_STATE: Field = Field::new("java/lang/VirtualThread", "state");
const VIRTUAL_NEW: i32 = 0;
const VIRTUAL_TERMINATED: i32 = 99;

/// A local reference that is not null.
pub struct Object<'e> {
    env: Env<'e>,
    raw: jobject,
    /// Whether it is ours to delete. An argument is not.
    owned: bool,
}

impl<'e> Object<'e> {
    /// # Safety
    /// `raw` is null, or a local reference that nobody else will delete.
    pub(super) unsafe fn owned(env: Env<'e>, raw: jobject) -> Option<Self> {
        (!raw.is_null()).then(|| Self { env, raw, owned: true })
    }

    /// # Safety
    /// `raw` is null, or a reference that stays valid for `'e`.
    pub(super) unsafe fn borrowed(env: Env<'e>, raw: jobject) -> Option<Self> {
        (!raw.is_null()).then(|| Self { env, raw, owned: false })
    }

    pub(super) fn raw(&self) -> jobject {
        self.raw
    }

    pub(super) fn as_jni(&self) -> JObject<'e> {
        // SAFETY: the reference is valid, and a `JObject` does not delete it.
        unsafe { JObject::from_raw(self.raw) }
    }

    pub fn env(&self) -> Env<'e> {
        self.env
    }

    pub fn class(&self) -> Result<Class<'e>> {
        // SAFETY: the reference is valid, and the result is a new one to a class.
        unsafe { Class::owned(self.env, jni!(self.env, GetObjectClass(self.raw))) }.ok_or(Error::Unexpected)
    }

    /// Another reference to it.
    pub fn duplicate(&self) -> Result<Self> {
        // SAFETY: the reference is valid, and the result is a new local one.
        unsafe { Self::owned(self.env, jni!(self.env, NewLocalRef(self.raw))) }.ok_or(Error::Unexpected)
    }

    pub fn is_instance_of(&self, class: &Class<'_>) -> bool {
        // SAFETY: both references are valid.
        unsafe { jni!(self.env, IsInstanceOf(self.raw, class.raw())) == JNI_TRUE }
    }

    pub fn is_same(&self, other: &Object<'_>) -> bool {
        // SAFETY: both references are valid.
        unsafe { jni!(self.env, IsSameObject(self.raw, other.raw)) == JNI_TRUE }
    }

    /// This object, if it is a `java.lang.Class`.
    pub fn into_class(self) -> Result<Class<'e>> {
        CLASS.check(&self)?;
        // SAFETY: just checked.
        Ok(unsafe { Class::from_object(self) })
    }

    /// The text of a `String`.
    pub fn text(&self) -> Result<String> {
        STRING.check(self)?;
        // SAFETY: it is a string, and the buffer holds all of it.
        let units = unsafe {
            let length = jni!(self.env, GetStringLength(self.raw));
            let mut units = vec![0; usize::try_from(length).map_err(|_| Error::Unexpected)?];
            jni!(self.env, GetStringRegion(self.raw, 0, length, units.as_mut_ptr()));
            units
        };
        Ok(String::from_utf16_lossy(&units))
    }

    /// Whether a `String` ends in this short ASCII text. Reads no more of it than that.
    pub fn ends_with(&self, end: &str) -> Result<bool> {
        STRING.check(self)?;
        let mut buffer = [0; 16];
        let units = buffer.get_mut(..end.len()).ok_or(Error::Unexpected)?;
        // SAFETY: it is a string, the region lies in it, and the buffer holds the region.
        unsafe {
            let start = jni!(self.env, GetStringLength(self.raw)) - units.len() as i32;
            if start >= 0 {
                jni!(self.env, GetStringRegion(self.raw, start, units.len() as i32, units.as_mut_ptr()));
            }
        }
        Ok(units.iter().copied().eq(end.bytes().map(u16::from)))
    }

    /// The bytes that the JDK gives the kernel for a `String`.
    pub fn os_string(&self) -> Result<OsString> {
        STRING.check(self)?;
        // SAFETY: it is a string.
        unsafe { os::library::platform_bytes(self) }
    }

    /// The content of a `byte[]`.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.bytes_in(0, i32::MAX)
    }

    /// At most that many bytes of a `byte[]`, from `start` on.
    pub fn bytes_in(&self, start: i32, most: i32) -> Result<Vec<u8>> {
        BYTES.check(self).ok().filter(|_| start >= 0).ok_or(Error::Unexpected)?;
        // SAFETY: it is an array of bytes, the region lies in it, and the buffer holds the region.
        unsafe {
            let length = most.min(jni!(self.env, GetArrayLength(self.raw)) - start);
            let mut bytes = vec![0_u8; usize::try_from(length).map_err(|_| Error::Unexpected)?];
            jni!(self.env, GetByteArrayRegion(self.raw, start, length, bytes.as_mut_ptr().cast()));
            Ok(bytes)
        }
    }

    /// The content of an `int[]`.
    pub fn ints(&self) -> Result<Vec<i32>> {
        INTS.check(self)?;
        // SAFETY: it is an array of ints, and the buffer holds all of it.
        unsafe {
            let length = jni!(self.env, GetArrayLength(self.raw));
            let mut ints = vec![0; usize::try_from(length).map_err(|_| Error::Unexpected)?];
            jni!(self.env, GetIntArrayRegion(self.raw, 0, length, ints.as_mut_ptr()));
            Ok(ints)
        }
    }

    /// Overwrites all of an `int[]`.
    pub(super) fn set_ints(&self, ints: &[i32]) -> Result<()> {
        let length = i32::try_from(self.ints()?.len()).ok().filter(|it| *it as usize == ints.len());
        // SAFETY: it is an array of ints, as long as the slice.
        length
            .map(|length| unsafe { jni!(self.env, SetIntArrayRegion(self.raw, 0, length, ints.as_ptr())) })
            .ok_or(Error::Unexpected)
    }

    /// The elements of an array of objects, fetched one at a time.
    pub fn elements(&self) -> Result<impl Iterator<Item = Result<Option<Object<'e>>>>> {
        OBJECTS.check(self)?;
        // SAFETY: it is an array of objects.
        let length = unsafe { jni!(self.env, GetArrayLength(self.raw)) };
        Ok((0..length).map(move |index| {
            // SAFETY: the index is in range, and the result is a new local reference.
            Ok(unsafe { Self::owned(self.env, jni!(self.env, GetObjectArrayElement(self.raw, index))) })
        }))
    }

    /// At most that many elements of an array of objects, evenly spaced and without the nulls. And the spacing.
    pub fn spaced_elements(&self, most: usize) -> Result<(Vec<Object<'e>>, u64)> {
        OBJECTS.check(self)?;
        // SAFETY: it is an array of objects.
        let length = unsafe { jni!(self.env, GetArrayLength(self.raw)) };
        let spacing = (length.unsigned_abs() as usize).div_ceil(most.max(1)).max(1);
        // SAFETY: the index is in range, and the result is null or a new local reference.
        let element = |index| unsafe { Self::owned(self.env, jni!(self.env, GetObjectArrayElement(self.raw, index))) };
        Ok(((0..length).step_by(spacing).filter_map(element).collect(), spacing as u64))
    }

    /// The content of a `String[]` with no null in it.
    pub fn texts(&self) -> Result<Vec<String>> {
        self.elements()?.map(|element| element?.ok_or(Error::Unexpected)?.text()).collect()
    }

    /// The agent's tag on this object, or 0. Tags keep nothing alive.
    pub fn tag(&self) -> Result<i64> {
        let mut tag = 0;
        // SAFETY: the reference is valid, and the out-parameter is ours.
        unsafe { jvmti!(GetTag(self.raw, &raw mut tag)) }.map(|()| tag)
    }

    pub fn set_tag(&self, tag: i64) -> Result<()> {
        // SAFETY: the reference is valid.
        unsafe { jvmti!(SetTag(self.raw, tag)) }
    }

    /// Whether this thread has never been started. Its state need not be 0 then: it may have been interrupted.
    pub fn is_new_thread(&self) -> Result<bool> {
        if let Ok(state) = VIRTUAL_STATE.int(self) {
            return Ok(state == VIRTUAL_NEW);
        }
        Ok(self.thread_state()? & (JVMTI_THREAD_STATE_ALIVE | JVMTI_THREAD_STATE_TERMINATED) == 0)
    }

    /// Whether this thread has run to its end.
    pub fn is_ended_thread(&self) -> Result<bool> {
        if let Ok(state) = VIRTUAL_STATE.int(self) {
            return Ok(state == VIRTUAL_TERMINATED);
        }
        Ok(self.thread_state()? & JVMTI_THREAD_STATE_TERMINATED != 0)
    }

    pub(super) fn thread_state(&self) -> Result<u32> {
        let mut state = 0;
        // SAFETY: JVMTI checks that the reference is a thread, and the out-parameter is ours.
        unsafe { jvmti!(GetThreadState(self.raw, &raw mut state)) }.map(|()| state.cast_unsigned())
    }

    /// A reference that keeps this object alive for as long as the JVM runs.
    pub fn keep(&self) -> Result<Global> {
        // SAFETY: the reference is valid.
        let raw = unsafe { jni!(self.env, NewGlobalRef(self.raw)) };
        if raw.is_null() { Err(Error::Unexpected) } else { Ok(Global(raw)) }
    }

    /// A reference that keeps this object alive until it is dropped.
    pub fn hold(&self) -> Result<Kept> {
        self.keep().map(Kept)
    }

    /// A reference that outlives the callback, and keeps nothing alive.
    pub fn downgrade(&self) -> Result<Weak> {
        // SAFETY: the reference is valid.
        let raw = unsafe { jni!(self.env, NewWeakGlobalRef(self.raw)) };
        if raw.is_null() { Err(self.env.failure()) } else { Ok(Weak(raw)) }
    }
}

impl Drop for Object<'_> {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: the reference is ours. This call is allowed with an exception pending.
            unsafe { jni!(self.env, DeleteLocalRef(self.raw)) };
        }
    }
}

/// A global reference that is never deleted.
pub struct Global(jobject);

// SAFETY: a global reference is valid on every thread.
unsafe impl Send for Global {}
// SAFETY: and it is only ever read.
unsafe impl Sync for Global {}

impl Global {
    pub fn get<'e>(&self, env: Env<'e>) -> Object<'e> {
        Object { env, raw: self.0, owned: false }
    }
}

/// A global reference that is deleted on drop.
pub struct Kept(Global);

impl Kept {
    pub fn get<'e>(&self, env: Env<'e>) -> Result<Object<'e>> {
        self.0.get(env).duplicate()
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        // SAFETY: the reference is ours, and only copies of it have been handed out.
        Env::if_attached(|env| unsafe { jni!(env, DeleteGlobalRef(self.0.0)) });
    }
}

/// A weak global reference, which is deleted on drop.
pub struct Weak(jobject);

// SAFETY: a weak global reference is valid on every thread.
unsafe impl Send for Weak {}
// SAFETY: and it is only ever read.
unsafe impl Sync for Weak {}

impl Weak {
    /// The object, unless it has been collected.
    pub fn upgrade<'e>(&self, env: Env<'e>) -> Option<Object<'e>> {
        // SAFETY: the reference is not yet deleted, and the result is a new local one.
        unsafe { Object::owned(env, jni!(env, NewLocalRef(self.0))) }
    }

    /// Whether the object has been collected. Unlike [`Self::upgrade`], asking does not keep it from a collection under way.
    pub fn is_gone(&self, env: Env<'_>) -> bool {
        // SAFETY: the reference is not yet deleted.
        unsafe { jni!(env, IsSameObject(self.0, ptr::null_mut())) == JNI_TRUE }
    }

    pub fn refers_to(&self, object: &Object<'_>) -> bool {
        // SAFETY: both references are valid.
        unsafe { jni!(object.env, IsSameObject(self.0, object.raw)) == JNI_TRUE }
    }
}

impl Drop for Weak {
    fn drop(&mut self) {
        // SAFETY: the reference is ours, and is deleted once.
        Env::if_attached(|env| unsafe { jni!(env, DeleteWeakGlobalRef(self.0)) });
    }
}
