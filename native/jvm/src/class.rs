//! References to classes.

use std::ops::Deref;
use std::ptr;

use jni::objects::JClass;
use jni::sys::{JNI_TRUE, jclass};

use super::allocation::Allocation;
use super::bindings::JVMTI_CLASS_STATUS_PREPARED;
use super::{Env, Error, Method, Object, Result};

/// A local reference to a class.
pub struct Class<'e>(Object<'e>);

impl<'e> Deref for Class<'e> {
    type Target = Object<'e>;

    fn deref(&self) -> &Object<'e> {
        &self.0
    }
}

impl<'e> Class<'e> {
    /// # Safety
    /// As for [`Object::owned`], and it refers to a class.
    pub(super) unsafe fn owned(env: Env<'e>, raw: jclass) -> Option<Self> {
        // SAFETY: the caller's promise.
        unsafe { Object::owned(env, raw) }.map(Self)
    }

    /// # Safety
    /// As for [`Object::borrowed`], and it refers to a class.
    pub(super) unsafe fn borrowed(env: Env<'e>, raw: jclass) -> Option<Self> {
        // SAFETY: the caller's promise.
        unsafe { Object::borrowed(env, raw) }.map(Self)
    }

    /// # Safety
    /// `object` is a class.
    pub(super) unsafe fn from_object(object: Object<'e>) -> Self {
        Self(object)
    }

    pub(super) fn as_jni_class(&self) -> JClass<'e> {
        self.as_jni().into()
    }

    /// The name as class files have it: `java/util/Map$Entry`. A hidden class's ends in `.0x…`.
    pub fn internal_name(&self) -> Result<String> {
        let mut signature = Allocation::new();
        // SAFETY: the reference is a class, and the out-parameter is ours.
        unsafe { jvmti!(GetClassSignature(self.raw(), signature.out(), ptr::null_mut())) }?;
        let signature = signature.text();
        Ok(signature.strip_prefix('L').and_then(|name| name.strip_suffix(';')).unwrap_or(&signature).to_owned())
    }

    /// The name as `Class.getName` gives it: `java.util.Map$Entry`. A hidden class's ends in `/0x…`.
    pub fn name(&self) -> Result<String> {
        let swap = |c| match c {
            '/' => '.',
            '.' => '/',
            other => other,
        };
        Ok(self.internal_name()?.chars().map(swap).collect())
    }

    /// The defining loader. None for the boot loader.
    pub fn loader(&self) -> Result<Option<Object<'e>>> {
        let mut loader = ptr::null_mut();
        // SAFETY: the reference is a class, and the out-parameter gets null or a new local reference.
        unsafe { jvmti!(GetClassLoader(self.raw(), &raw mut loader)).map(|()| Object::owned(self.env(), loader)) }
    }

    pub fn superclass(&self) -> Option<Self> {
        // SAFETY: the reference is a class, and the result is null or a new local reference to one.
        unsafe { Self::owned(self.env(), jni!(self.env(), GetSuperclass(self.raw()))) }
    }

    /// The interfaces that the class names itself.
    pub fn interfaces(&self) -> Result<Vec<Self>> {
        let (mut count, mut interfaces) = (0, Allocation::new());
        // SAFETY: the out-parameters are ours, and get `count` new local references to classes.
        unsafe {
            jvmti!(GetImplementedInterfaces(self.raw(), &raw mut count, interfaces.out()))?;
            Ok(interfaces.elements(count).iter().filter_map(|class| Self::owned(self.env(), *class)).collect())
        }
    }

    pub fn is_subclass_of(&self, other: &Class<'_>) -> bool {
        // SAFETY: both references are classes.
        unsafe { jni!(self.env(), IsAssignableFrom(self.raw(), other.raw())) == JNI_TRUE }
    }

    /// Whether this is the JDK's class of that internal name, or extends it.
    pub fn extends(&self, name: &str) -> Result<bool> {
        Ok(self.jdk_ancestor(name)?.is_some())
    }

    /// The JDK's class of that internal name, among this class and its superclasses.
    pub(super) fn jdk_ancestor(&self, name: &str) -> Result<Option<Self>> {
        // SAFETY: the reference is a class, and the result is a new local reference to it.
        let mut next = unsafe { Self::owned(self.env(), jni!(self.env(), NewLocalRef(self.raw()))) };
        while let Some(class) = next {
            if class.internal_name()? == name && class.loader()?.is_none() {
                return Ok(Some(class));
            }
            next = class.superclass();
        }
        Ok(None)
    }

    /// Whether its methods and fields can be asked for yet.
    pub fn is_prepared(&self) -> Result<bool> {
        let mut status = 0;
        // SAFETY: the reference is a class, and the out-parameter is ours.
        unsafe { jvmti!(GetClassStatus(self.raw(), &raw mut status)) }?;
        Ok(status.cast_unsigned() & JVMTI_CLASS_STATUS_PREPARED != 0)
    }

    pub fn is_public(&self) -> Result<bool> {
        let mut modifiers = 0;
        // SAFETY: the reference is a class, and the out-parameter is ours.
        unsafe { jvmti!(GetClassModifiers(self.raw(), &raw mut modifiers)) }.map(|()| modifiers & 1 != 0)
    }

    /// The methods and constructors that the class declares.
    pub fn methods(&self) -> Result<Vec<Method>> {
        let (mut count, mut methods) = (0, Allocation::new());
        // SAFETY: the out-parameters are ours, and get `count` method ids.
        unsafe {
            jvmti!(GetClassMethods(self.raw(), &raw mut count, methods.out()))?;
            Ok(methods.elements(count).iter().map(|method| Method::from_raw(*method)).collect())
        }
    }

    /// The names of the fields that the class declares.
    pub fn field_names(&self) -> Result<Vec<String>> {
        let (mut count, mut fields) = (0, Allocation::new());
        // SAFETY: the out-parameters are ours, and every id belongs to this class.
        unsafe {
            jvmti!(GetClassFields(self.raw(), &raw mut count, fields.out()))?;
            let name_of = |&field| {
                let mut name = Allocation::new();
                jvmti!(GetFieldName(self.raw(), field, name.out(), ptr::null_mut(), ptr::null_mut()))?;
                Ok(name.text().into_owned())
            };
            fields.elements(count).iter().map(name_of).collect()
        }
    }

    /// The name of its source file, if the class file has one.
    pub fn source_file(&self) -> Option<String> {
        let mut name = Allocation::new();
        // SAFETY: the reference is a class, and the out-parameter is ours.
        unsafe { jvmti!(GetSourceFileName(self.raw(), name.out())) }.ok()?;
        Some(name.text().into_owned())
    }

    /// Its constant pool as in a class file, with the count in front.
    pub fn constant_pool(&self) -> Result<Vec<u8>> {
        let (mut entries, mut length, mut bytes) = (0, 0, Allocation::new());
        // SAFETY: the out-parameters are ours, and get `length` bytes.
        unsafe {
            jvmti!(GetConstantPool(self.raw(), &raw mut entries, &raw mut length, bytes.out()))?;
            Ok([&(entries as u16).to_be_bytes(), bytes.elements(length)].concat())
        }
    }

    /// Reads a static field that holds an object.
    pub fn static_field(&self, name: &str, descriptor: &str) -> Result<Option<Object<'e>>> {
        let value = self.env().with(|env| env.get_static_field(self.as_jni_class(), name, descriptor))?;
        // SAFETY: a new local reference.
        Ok(unsafe { Object::owned(self.env(), value.l().map_err(|_| Error::Unexpected)?.into_raw()) })
    }
}
