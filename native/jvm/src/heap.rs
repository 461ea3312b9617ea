//! What objects refer to, and how large they are. No Java code runs for any of it.

use std::collections::HashMap;
use std::ptr;

use jni::sys::jfieldID;

use super::allocation::Allocation;
use super::{Class, Error, Object, Result, Type};

const STATIC: i32 = 0x8;
const FINAL: i32 = 0x10;

#[derive(Clone, Copy)]
struct ReferenceField {
    id: jfieldID,
    modifiers: i32,
    /// Whether the JVM may rely on its value.
    is_jdks: bool,
}

/// A field that holds an object.
pub struct Slot<'a, 'e> {
    holder: &'a Object<'e>,
    field: ReferenceField,
    pub value: Object<'e>,
}

impl Slot<'_, '_> {
    /// Sets it to null, and says whether it could. A field of the JDK and a constant stay.
    pub fn clear(&self) -> bool {
        let (env, ReferenceField { id, modifiers, is_jdks }) = (self.holder.env(), self.field);
        // SAFETY: the holder has this field, which holds references, and only Java code reads it.
        unsafe {
            match (is_jdks, modifiers & STATIC != 0, modifiers & FINAL != 0) {
                (true, ..) | (_, true, true) => return false,
                (_, true, false) => jni!(env, SetStaticObjectField(self.holder.raw(), id, ptr::null_mut())),
                (_, false, _) => jni!(env, SetObjectField(self.holder.raw(), id, ptr::null_mut())),
            }
        }
        true
    }
}

impl<'e> Class<'e> {
    /// Those that it declares itself, static or not. The class must be prepared.
    fn reference_fields(&self) -> Result<Vec<ReferenceField>> {
        let (mut count, mut ids, mut fields) = (0, Allocation::new(), Vec::new());
        let is_jdks = self.loader()?.is_none();
        // SAFETY: the out-parameters are ours, and every id belongs to this class.
        unsafe {
            jvmti!(GetClassFields(self.raw(), &raw mut count, ids.out()))?;
            for &id in ids.elements(count) {
                let (mut descriptor, mut modifiers) = (Allocation::new(), 0);
                jvmti!(GetFieldName(self.raw(), id, ptr::null_mut(), descriptor.out(), ptr::null_mut()))?;
                jvmti!(GetFieldModifiers(self.raw(), id, &raw mut modifiers))?;
                let is_reference = Type::of(&descriptor.text()) == Type::Reference;
                fields.extend(is_reference.then_some(ReferenceField { id, modifiers, is_jdks }));
            }
        }
        Ok(fields)
    }

    pub fn static_slots(&self) -> Result<Vec<Slot<'_, 'e>>> {
        let (env, fields) = (self.env(), self.reference_fields()?);
        env.expect_references(fields.len());
        let slot = |field: ReferenceField| {
            // SAFETY: this class has the static field, which holds references. The result is null or a new local one.
            let value = unsafe { Object::owned(env, jni!(env, GetStaticObjectField(self.raw(), field.id))) }?;
            Some(Slot { holder: self, field, value })
        };
        Ok(fields.into_iter().filter(|field| field.modifiers & STATIC != 0).filter_map(slot).collect())
    }
}

/// The instance fields of the classes that have been met, by the classes' identity hashes.
#[derive(Default)]
pub struct Layouts<'e>(HashMap<i32, (Class<'e>, Vec<ReferenceField>)>);

impl<'e> Layouts<'e> {
    /// An object's fields, with those of its superclasses. An array has none.
    pub fn slots<'a>(&mut self, object: &'a Object<'e>) -> Result<Vec<Slot<'a, 'e>>> {
        let (env, class) = (object.env(), object.class()?);
        let key = class.identity_hash()?;
        if !self.0.get(&key).is_some_and(|(known, _)| known.is_same(&class)) {
            let mut fields = Vec::new();
            for class in std::iter::successors(Some(object.class()?), Class::superclass) {
                fields.extend(class.reference_fields()?.into_iter().filter(|field| field.modifiers & STATIC == 0));
            }
            self.0.insert(key, (class, fields));
        }
        let slot = |&field: &ReferenceField| {
            // SAFETY: the object's class has the field, which holds references. The result is null or a new local one.
            let value = unsafe { Object::owned(env, jni!(env, GetObjectField(object.raw(), field.id))) }?;
            Some(Slot { holder: object, field, value })
        };
        Ok(self.0.get(&key).into_iter().flat_map(|(_, fields)| fields).filter_map(slot).collect())
    }
}

impl Object<'_> {
    pub fn identity_hash(&self) -> Result<i32> {
        let mut hash = 0;
        // SAFETY: the reference is valid, and the out-parameter is ours.
        unsafe { jvmti!(GetObjectHashCode(self.raw(), &raw mut hash)) }.map(|()| hash)
    }

    /// In bytes, without what it refers to.
    pub fn size(&self) -> Result<u64> {
        let mut size = 0;
        // SAFETY: the reference is valid, and the out-parameter is ours.
        unsafe { jvmti!(GetObjectSize(self.raw(), &raw mut size)) }?;
        u64::try_from(size).map_err(|_| Error::Unexpected)
    }
}
