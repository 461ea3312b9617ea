//! Changing classes as they are loaded, and afterwards.

use std::ffi::{CStr, c_char};
use std::{ptr, slice};

use jni::sys::{JNIEnv, jclass, jint, jobject};

use super::bindings::jvmtiEnv;
use super::class_file::{ClassFile, Edit, PUBLIC, STATIC, load, return_of};
use super::events::tell;
use super::{Class, Descriptor, Env, Object, Result, os};

/// A class file that the JVM is about to load, or to change a class to.
pub struct NewClass<'e> {
    pub env: Env<'e>,
    /// An internal name. Empty if whoever defines the class gave none.
    pub name: &'e str,
    /// None for the boot loader.
    pub loader: Option<Object<'e>>,
    pub domain: Option<Object<'e>>,
    /// The class that is being changed.
    pub replaced: Option<Class<'e>>,
    pub bytes: &'e [u8],
}

impl Edit {
    pub(super) fn into_bytes(self) -> Option<Vec<u8>> {
        match self {
            Self::Unchanged => None,
            Self::Changed(file) => Some(file.to_bytes()),
            Self::Refused => Some(vec![0; 8]),
        }
    }
}

pub(super) unsafe extern "C" fn on_class_file(
    _: *mut jvmtiEnv,
    jni: *mut JNIEnv,
    replaced: jclass,
    loader: jobject,
    name: *const c_char,
    domain: jobject,
    length: jint,
    bytes: *const u8,
    new_length: *mut jint,
    new_bytes: *mut *mut u8,
) {
    // SAFETY: the JVM passes null or a C string.
    let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) });
    let name = simd_cesu8::mutf8::decode_lossy(name.unwrap_or_default().to_bytes());
    // SAFETY: the JVM passes this thread's environment, references that last for the event, and `length` bytes.
    let class = unsafe {
        let env = Env::from_raw(jni);
        NewClass {
            env,
            name: &name,
            loader: Object::borrowed(env, loader),
            domain: Object::borrowed(env, domain),
            replaced: Class::borrowed(env, replaced),
            bytes: if bytes.is_null() { &[] } else { slice::from_raw_parts(bytes, length.try_into().unwrap_or(0)) },
        }
    };
    tell(|listener| {
        let Some(changed) = listener.class_file(&class).into_bytes() else { return };
        // SAFETY: the JVM takes over an allocation of its own, which holds the bytes, through these out-parameters.
        unsafe {
            jvmti!(Allocate(changed.len() as i64, new_bytes)).unwrap_or_else(|cause| os::stop(cause));
            ptr::copy_nonoverlapping(changed.as_ptr(), *new_bytes, changed.len());
            *new_length = changed.len() as jint;
        }
    });
}

/// Has these classes offered to [`crate::Listener::class_file`] again. That clears their breakpoints.
pub fn retransform(classes: &[&Class<'_>]) -> Result<()> {
    let raw: Vec<jclass> = classes.iter().map(|class| class.raw()).collect();
    // SAFETY: the list holds that many classes.
    if raw.is_empty() { Ok(()) } else { unsafe { jvmti!(RetransformClasses(raw.len() as jint, raw.as_ptr())) } }
}

impl Class<'_> {
    /// Defines a class in the boot loader with a static method for each public instance method of this one, which takes
    /// the receiver first and calls it. Fails if there is a class of that name.
    pub fn define_forwarder(&self, name: &str) -> Result<()> {
        const INVOKEVIRTUAL: u8 = 182;
        let (own_name, mut file) = (self.internal_name()?, ClassFile::new(name)?);
        for method in self.methods()? {
            let (name, descriptor) = (method.name()?, method.descriptor()?.0);
            if !method.is_public()? || method.is_static()? || name == "<init>" {
                continue;
            }
            let forwarding = Descriptor(descriptor.replacen('(', &format!("(L{own_name};"), 1));
            let mut code: Vec<u8> = load(forwarding.parameters(), 0).flat_map(|(_, load)| load).collect();
            code.push(INVOKEVIRTUAL);
            code.extend(file.pool.method(&own_name, &name, &descriptor)?.to_be_bytes());
            code.push(return_of(forwarding.returns()));
            file.add_method(PUBLIC | STATIC, &name, &forwarding.0, Some(code))?;
        }
        self.env().define_boot_class(name, &file).map(drop)
    }
}
