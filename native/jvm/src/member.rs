//! Fields and methods of the JDK's classes, looked up once.
//!
//! A field is always read from the JDK class that declares it, so a subclass cannot hide it behind
//! one of its own.

use std::ffi::CStr;
use std::ptr;
use std::sync::OnceLock;

use jni::sys::{jfieldID, jmethodID};

use super::allocation::Allocation;
use super::{Class, Env, Error, Global, Method, Object, Result, Type};

const STATIC: i32 = 0x8;

/// Fills `cell` without holding its lock, since `find` may call into Java.
pub(super) fn once<T>(cell: &OnceLock<T>, find: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(found) => Ok(found),
        None => find().map(|found| cell.get_or_init(|| found)),
    }
}

/// A class of the boot loader.
pub(super) struct JdkClass {
    name: &'static str,
    class: OnceLock<Global>,
}

impl JdkClass {
    pub const fn new(name: &'static str) -> Self {
        Self { name, class: OnceLock::new() }
    }

    /// The class, if `object` is an instance of it.
    pub fn check<'e>(&self, object: &Object<'e>) -> Result<Class<'e>> {
        let class = self.get(object)?;
        if object.is_instance_of(&class) { Ok(class) } else { Err(Error::Unexpected) }
    }

    /// Finds the class through an instance where it can: that loads nothing, and runs no loader's code.
    fn get<'e>(&self, instance: &Object<'e>) -> Result<Class<'e>> {
        let env: Env<'e> = instance.env();
        let class = once(&self.class, || match self.name.starts_with('[') {
            true => env.find_class(self.name)?.keep(),
            false => instance.class()?.jdk_ancestor(self.name)?.ok_or(Error::Unexpected)?.keep(),
        })?;
        // SAFETY: what is kept is a class.
        Ok(unsafe { Class::from_object(class.get(env)) })
    }
}

#[derive(Clone, Copy)]
struct FieldId(jfieldID, Type);

// SAFETY: the id of a field is valid on every thread while its class is loaded.
unsafe impl Send for FieldId {}
// SAFETY: and it is only ever read.
unsafe impl Sync for FieldId {}

impl FieldId {
    /// The instance field of that name which `class` itself declares.
    fn find(class: &Class<'_>, name: &'static str) -> Result<Self> {
        let (mut count, mut fields) = (0, Allocation::new());
        // SAFETY: the out-parameters are ours, and every id belongs to `class`.
        unsafe {
            jvmti!(GetClassFields(class.raw(), &raw mut count, fields.out()))?;
            for &field in fields.elements(count) {
                let (mut found, mut descriptor, mut modifiers) = (Allocation::new(), Allocation::new(), 0);
                jvmti!(GetFieldName(class.raw(), field, found.out(), descriptor.out(), ptr::null_mut()))?;
                jvmti!(GetFieldModifiers(class.raw(), field, &raw mut modifiers))?;
                if found.bytes() == name.as_bytes() && modifiers & STATIC == 0 {
                    return Ok(Self(field, Type::of(&descriptor.text())));
                }
            }
        }
        Err(Error::Missing(name))
    }

    /// # Safety
    /// `object` is an instance of the field's class.
    unsafe fn object<'e>(self, object: &Object<'e>) -> Result<Option<Object<'e>>> {
        let env = object.env();
        // SAFETY: the caller's promise, and the field holds a reference.
        (self.1 == Type::Reference)
            .then(|| unsafe { Object::owned(env, jni!(env, GetObjectField(object.raw(), self.0))) })
            .ok_or(Error::Unexpected)
    }
}

/// An instance field of a class of the boot loader.
pub struct Field {
    class: JdkClass,
    name: &'static str,
    id: OnceLock<FieldId>,
}

impl Field {
    pub const fn new(class: &'static str, name: &'static str) -> Self {
        Self { class: JdkClass::new(class), name, id: OnceLock::new() }
    }

    fn id(&self, object: &Object<'_>) -> Result<FieldId> {
        let class = self.class.check(object)?;
        once(&self.id, || FieldId::find(&class, self.name)).copied()
    }

    /// Whether `object` has this field.
    pub fn is_in(&self, object: &Object<'_>) -> bool {
        self.id(object).is_ok()
    }

    pub fn get<'e>(&self, object: &Object<'e>) -> Result<Option<Object<'e>>> {
        // SAFETY: `id` checks the object's class.
        unsafe { self.id(object)?.object(object) }
    }

    /// The value of a field that must not be null.
    pub fn require<'e>(&self, object: &Object<'e>) -> Result<Object<'e>> {
        self.get(object)?.ok_or(Error::Unexpected)
    }

    /// A new object of the field's class, made without a constructor, that has this field's value. And that value.
    pub(super) fn isolate<'e>(&self, object: &Object<'e>) -> Result<(Object<'e>, Object<'e>)> {
        let (env, class) = (object.env(), self.class.check(object)?);
        let (value, id) = (self.require(object)?, self.id(object)?);
        // SAFETY: the class is valid, and the result is null or a new local reference.
        let copy = unsafe { Object::owned(env, jni!(env, AllocObject(class.raw()))) }.ok_or_else(|| env.failure())?;
        // SAFETY: the copy has the field, and the value came out of it.
        unsafe { jni!(env, SetObjectField(copy.raw(), id.0, value.raw())) };
        Ok((copy, value))
    }

    pub fn long(&self, object: &Object<'_>) -> Result<i64> {
        match self.id(object)? {
            // SAFETY: `id` checks the object's class, and the field holds a long.
            FieldId(id, Type::Long) => Ok(unsafe { jni!(object.env(), GetLongField(object.raw(), id)) }),
            _ => Err(Error::Unexpected),
        }
    }

    /// As [`Self::long`], with one call into the JVM less.
    ///
    /// # Safety
    /// `object` is an instance of the field's class.
    pub(super) unsafe fn long_of_instance(&self, object: &Object<'_>) -> Result<i64> {
        match self.id.get() {
            // SAFETY: the caller's promise, and the field holds a long.
            Some(&FieldId(id, Type::Long)) => Ok(unsafe { jni!(object.env(), GetLongField(object.raw(), id)) }),
            _ => self.long(object),
        }
    }

    pub fn int(&self, object: &Object<'_>) -> Result<i32> {
        match self.id(object)? {
            // SAFETY: `id` checks the object's class, and the field holds an int.
            FieldId(id, Type::Int) => Ok(unsafe { jni!(object.env(), GetIntField(object.raw(), id)) }),
            _ => Err(Error::Unexpected),
        }
    }

    pub(super) fn set_flag(&self, object: &Object<'_>, value: bool) -> Result<()> {
        let FieldId(id, Type::Boolean) = self.id(object)? else { return Err(Error::Unexpected) };
        // SAFETY: `id` checks the object's class, and the field holds a boolean.
        unsafe { jni!(object.env(), SetBooleanField(object.raw(), id, value.into())) };
        Ok(())
    }

    pub(super) fn set_int(&self, object: &Object<'_>, value: i32) -> Result<()> {
        let FieldId(id, Type::Int) = self.id(object)? else { return Err(Error::Unexpected) };
        // SAFETY: `id` checks the object's class, and the field holds an int.
        unsafe { jni!(object.env(), SetIntField(object.raw(), id, value)) };
        Ok(())
    }
}

impl<'e> Object<'e> {
    /// The instance method that a call on this object reaches.
    pub fn method(&self, name: &CStr, descriptor: &CStr) -> Result<Method> {
        let (env, class) = (self.env(), self.class()?);
        // SAFETY: the class is valid, and both names are C strings.
        let id = unsafe { jni!(env, GetMethodID(class.raw(), name.as_ptr(), descriptor.as_ptr())) };
        // SAFETY: the id came from the JVM.
        if id.is_null() { Err(env.failure()) } else { Ok(unsafe { Method::from_raw(id) }) }
    }

    /// The method that this `java.lang.reflect.Method` or `Constructor` stands for.
    pub fn reflected_method(&self) -> Result<Method> {
        static EXECUTABLE: JdkClass = JdkClass::new("java/lang/reflect/Executable");
        EXECUTABLE.check(self)?;
        // SAFETY: just checked.
        let id = unsafe { jni!(self.env(), FromReflectedMethod(self.raw())) };
        // SAFETY: the id came from the JVM.
        if id.is_null() { Err(self.env().failure()) } else { Ok(unsafe { Method::from_raw(id) }) }
    }

    /// Reads a field that `class` declares, looked up anew.
    pub(super) fn field_of(&self, class: &Class<'_>, name: &'static str) -> Result<Option<Object<'e>>> {
        let id = if self.is_instance_of(class) { FieldId::find(class, name)? } else { return Err(Error::Unexpected) };
        // SAFETY: just checked.
        unsafe { id.object(self) }
    }

    /// Calls a method that `class` declares, which takes and returns nothing. No subclass has a say.
    pub(super) fn call_private(&self, class: &Class<'_>, name: &CStr) -> Result<()> {
        let env = self.env();
        // SAFETY: the object is an instance of the class, and the method takes nothing.
        unsafe {
            let id = jni!(env, GetMethodID(class.raw(), name.as_ptr(), c"()V".as_ptr()));
            if id.is_null() || !self.is_instance_of(class) {
                return Err(env.failure());
            }
            jni!(env, CallNonvirtualVoidMethodA(self.raw(), class.raw(), id, ptr::null()));
        }
        env.clear_exception()
    }

    /// Reads the nearest field of that name, looked up anew. Only for objects whose class is known to be the JDK's.
    pub fn field(&self, name: &'static str) -> Result<Option<Object<'e>>> {
        let mut next = Some(self.class()?);
        while let Some(class) = next {
            match FieldId::find(&class, name) {
                Err(Error::Missing(_)) => next = class.superclass(),
                // SAFETY: the field belongs to the object's class or a superclass.
                found => return unsafe { found?.object(self) },
            }
        }
        Err(Error::Missing(name))
    }
}

struct MethodId(jmethodID);

// SAFETY: the id of a method is valid on every thread while its class is loaded.
unsafe impl Send for MethodId {}
// SAFETY: and it is only ever read.
unsafe impl Sync for MethodId {}

/// A method of a class of the boot loader that takes nothing and returns an object.
pub struct Getter {
    class: JdkClass,
    name: &'static CStr,
    descriptor: &'static CStr,
    id: OnceLock<MethodId>,
}

impl Getter {
    pub const fn new(class: &'static str, name: &'static CStr, descriptor: &'static CStr) -> Self {
        assert!(matches!(descriptor.to_bytes(), [b'(', b')', b'L' | b'[', ..]));
        Self { class: JdkClass::new(class), name, descriptor, id: OnceLock::new() }
    }

    pub fn get<'e>(&self, object: &Object<'e>) -> Result<Option<Object<'e>>> {
        let (env, class) = (object.env(), self.class.check(object)?);
        let id = once(&self.id, || {
            // SAFETY: the class is valid, and both names are C strings.
            let id = unsafe { jni!(env, GetMethodID(class.raw(), self.name.as_ptr(), self.descriptor.as_ptr())) };
            env.clear_exception().map(|()| MethodId(id))
        })?;
        // SAFETY: the object has the method, which takes nothing and returns a new local reference.
        let returned = unsafe { Object::owned(env, jni!(env, CallObjectMethodA(object.raw(), id.0, ptr::null()))) };
        env.clear_exception().map(|()| returned)
    }
}
