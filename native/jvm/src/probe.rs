//! The class whose native method patched methods call.
//!
//! It lies in a `java.` package, where no other loader may define a class, and in no named module, so that every module
//! that an agent has changed can read it. A call counts only with a random key that the patched methods alone hold.

use std::cell::Cell;
use std::ffi::{CString, c_void};
use std::hash::{BuildHasher, RandomState};
use std::ptr;
use std::sync::OnceLock;

use jni::sys::{JNI_OK, JNIEnv, JNINativeMethod, jclass, jint, jlong, jobject};

use super::class_file::{ClassFile, PUBLIC, STATIC};
use super::events::tell;
use super::{Class, Env, Error, Field, Global, Object, Result, Type, early_natives};

pub(super) const METHOD: &str = "enter";
/// The key, `this`, the first [`REFERENCES`] references among the parameters, and the first [`INTS`] ints.
pub(super) const DESCRIPTOR: &str =
    "(JLjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;III)V";
/// Takes a value, the key, `this` and the first two references among the parameters, and returns the value to use.
pub(super) const FILTER: &str = "leave";
pub(super) const FILTER_DESCRIPTOR: &str =
    "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";
pub(super) const REFERENCES: usize = 4;
pub(super) const INTS: usize = 3;
pub(super) const SLOTS: u16 = (3 + REFERENCES + INTS) as u16;

static PROBE: OnceLock<Probe> = OnceLock::new();

pub struct Probe {
    pub(super) class: String,
    defined: Global,
    /// That of site 0.
    first_key: i64,
}

pub(super) fn is_int(kind: Type) -> bool {
    matches!(kind, Type::Boolean | Type::Narrow | Type::Int)
}

impl Probe {
    /// Defines the class. Its calls go to [`crate::Listener::probed`].
    pub fn define(env: Env<'_>) -> Result<&'static Self> {
        const INVOKESTATIC: u8 = 184;
        const RETURN: u8 = 177;
        let random = |purpose: &str| RandomState::new().hash_one(purpose);
        // Each copy of the library has a class of its own.
        let class = format!("java/ares/Probe{:08x}", random("name") as u32);
        let mut file = ClassFile::new(&class)?;
        file.add_method(PUBLIC | STATIC, METHOD, DESCRIPTOR, None)?;
        file.hide_last_method()?;
        file.add_method(PUBLIC | STATIC, FILTER, FILTER_DESCRIPTOR, None)?;
        file.hide_last_method()?;
        file.add_method(STATIC, "rebind0", "()V", None)?;
        let [high, low] = file.pool.method(&class, "rebind0", "()V")?.to_be_bytes();
        file.add_method(STATIC, "rebind", "()V", Some(vec![INVOKESTATIC, high, low, RETURN]))?;
        let defined = env.define_boot_class(&class, &file)?;
        // SAFETY: each function takes what its descriptor says.
        unsafe {
            register(&defined, METHOD, DESCRIPTOR, enter as *mut c_void)?;
            register(&defined, FILTER, FILTER_DESCRIPTOR, leave as *mut c_void)?;
            register(&defined, "rebind0", "()V", early_natives::rebind as *mut c_void)?;
        }
        PROBE
            .set(Self { class, defined: defined.keep()?, first_key: random("key").cast_signed() })
            .map_err(|_| Error::Unexpected)?;
        Self::get()
    }

    /// Fails before [`Self::define`].
    pub fn get() -> Result<&'static Self> {
        PROBE.get().ok_or(Error::Missing("probe"))
    }

    pub(super) fn key(&self, site: u16) -> i64 {
        self.first_key.wrapping_add(site.into())
    }

    /// Lets a hidden class call the probe. The JVM does this by itself for a class that it has shown to an agent.
    pub fn open_to(&self, class: &Class<'_>) -> Result<()> {
        static MODULE: Field = Field::new("java/lang/Class", "module");
        let (reader, own) = (MODULE.require(class)?, MODULE.require(&self.defined.get(class.env()))?);
        // SAFETY: both references are modules.
        unsafe { jvmti!(AddModuleReads(reader.raw(), own.raw())) }
    }

    /// Offers [`crate::Listener::binding_native`] the methods that were bound before JVMTI could name them.
    ///
    /// It goes through a Java method of this class, since the JVM prints a warning unless the boot loader's code asks.
    pub fn rebind_early_natives(&self, env: Env<'_>) -> Result<()> {
        let class = self.defined.get(env).into_class()?;
        env.with(|env| env.call_static_method(class.as_jni_class(), "rebind", "()V", &[])).map(drop)
    }
}

/// Binds a native method of `class`.
///
/// # Safety
/// `function` can stand for a method with that descriptor.
pub(super) unsafe fn register(class: &Class<'_>, name: &str, descriptor: &str, function: *mut c_void) -> Result<()> {
    let encoded = |text: &str| CString::new(simd_cesu8::mutf8::encode(text)).map_err(|_| Error::Unexpected);
    let (env, name, descriptor) = (class.env(), encoded(name)?, encoded(descriptor)?);
    let method =
        JNINativeMethod { name: name.as_ptr().cast_mut(), signature: descriptor.as_ptr().cast_mut(), fnPtr: function };
    // SAFETY: the JVM checks that the method is native, and the caller has promised the rest.
    let status = unsafe { jni!(env, RegisterNatives(class.raw(), &raw const method, 1)) };
    if status == JNI_OK { Ok(()) } else { Err(env.failure()) }
}

/// What a patched method has passed to the probe.
pub struct ProbeCall<'e> {
    pub env: Env<'e>,
    /// The number that [`ClassFile::add_probe`] was given.
    pub site: u16,
    this: jobject,
    references: [jobject; REFERENCES],
    ints: [jint; INTS],
    /// What a filtered method is about to return.
    result: Cell<jobject>,
}

impl<'e> ProbeCall<'e> {
    /// Fails for a static method.
    pub fn this(&self) -> Result<Object<'e>> {
        // SAFETY: the JVM keeps an argument valid during the call.
        unsafe { Object::borrowed(self.env, self.this) }.ok_or(Error::Unexpected)
    }

    /// The argument at `index` of a method with these `parameters`. Fails if the probe has no room for it.
    pub fn optional(&self, parameters: &[Type], index: usize) -> Result<Option<Object<'e>>> {
        let raw = pick(&self.references, parameters, index, |kind| kind == Type::Reference)?;
        // SAFETY: as in `this`.
        Ok(unsafe { Object::borrowed(self.env, raw) })
    }

    /// What a filtered method is about to return, or a filtered constructor is given.
    pub fn result(&self) -> Option<Object<'e>> {
        // SAFETY: as in `this`.
        unsafe { Object::borrowed(self.env, self.result.get()) }
    }

    /// Puts something else in its place. The method casts that to the type.
    pub fn replace_result(&self, result: Option<&Object<'e>>) {
        // SAFETY: the reference is valid, and the new one lasts until the probe returns.
        self.result.set(result.map_or(ptr::null_mut(), |result| unsafe { jni!(self.env, NewLocalRef(result.raw())) }));
    }

    /// As [`Self::optional`].
    pub fn int(&self, parameters: &[Type], index: usize) -> Result<i32> {
        pick(&self.ints, parameters, index, is_int)
    }
}

fn pick<T: Copy>(passed: &[T], parameters: &[Type], index: usize, is_passed: fn(Type) -> bool) -> Result<T> {
    let before = parameters.iter().take(index).filter(|kind| is_passed(**kind)).count();
    parameters.get(index).filter(|kind| is_passed(**kind)).and(passed.get(before)).copied().ok_or(Error::Unexpected)
}

unsafe extern "C" fn enter(
    jni: *mut JNIEnv,
    _: jclass,
    key: jlong,
    this: jobject,
    first: jobject,
    second: jobject,
    third: jobject,
    fourth: jobject,
    first_int: jint,
    second_int: jint,
    third_int: jint,
) {
    let Some(site) = site_of(key) else { return };
    let (references, ints) = ([first, second, third, fourth], [first_int, second_int, third_int]);
    // SAFETY: the JVM passes this thread's environment.
    let call = ProbeCall { env: unsafe { Env::from_raw(jni) }, site, this, references, ints, result: Cell::default() };
    tell(|listener| listener.probed(&call));
}

unsafe extern "C" fn leave(
    jni: *mut JNIEnv,
    _: jclass,
    result: jobject,
    key: jlong,
    this: jobject,
    first: jobject,
    second: jobject,
) -> jobject {
    let Some(site) = site_of(key) else { return result };
    let references = [first, second, ptr::null_mut(), ptr::null_mut()];
    // SAFETY: the JVM passes this thread's environment.
    let env = unsafe { Env::from_raw(jni) };
    let call = ProbeCall { env, site, this, references, ints: [0; INTS], result: Cell::new(result) };
    tell(|listener| listener.probed(&call));
    call.result.get()
}

fn site_of(key: jlong) -> Option<u16> {
    u16::try_from(key.wrapping_sub(PROBE.get()?.first_key)).ok()
}

impl<'e> Env<'e> {
    pub(super) fn define_boot_class(self, name: &str, file: &ClassFile) -> Result<Class<'e>> {
        let (name, bytes) = (CString::new(name).map_err(|_| Error::Unexpected)?, file.to_bytes());
        // SAFETY: the name is a C string, the bytes have that length, and the result is null or a new local reference.
        let class = unsafe {
            let raw =
                jni!(self, DefineClass(name.as_ptr(), ptr::null_mut(), bytes.as_ptr().cast(), bytes.len() as jint));
            Class::owned(self, raw)
        };
        class.ok_or_else(|| self.failure())
    }
}
