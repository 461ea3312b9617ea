//! What the agent's own classes need beyond methods: fields and annotations.

use super::edits::{PUBLIC, instruction};
use super::{Attribute, ClassFile, put, put_attributes};
use crate::Result;

const ALOAD_0: u8 = 42;
const RETURN: u8 = 177;
const INVOKESPECIAL: u8 = 183;

/// The descriptor of an annotation's type, and its `value`.
pub type Annotation<'a> = (&'a str, Value<'a>);

#[derive(Clone, Copy)]
pub enum Value<'a> {
    None,
    Text(&'a str),
    /// An array of one text.
    Texts(&'a str),
}

/// A field's flags, name, descriptor and annotations.
pub type NewField<'a> = (u16, &'a str, &'a str, Vec<Annotation<'a>>);

impl ClassFile {
    /// A final class with a constructor that takes nothing, as its superclass must have one. It is not public.
    pub(crate) fn with_fields(name: &str, superclass: &str, fields: &[NewField<'_>]) -> Result<Self> {
        const FINAL_SUPER: u16 = 0x30;
        const PRIVATE: u16 = 0x2;
        let (mut file, mut middle) = (Self::new(name)?, Vec::new());
        put(&mut middle, &[FINAL_SUPER, file.pool.class(name)?, file.pool.class(superclass)?, 0, fields.len() as u16]);
        for (flags, name, descriptor, annotations) in fields {
            put(&mut middle, &[*flags, file.pool.text(name)?, file.pool.text(descriptor)?]);
            put_attributes(&mut middle, &[file.annotations(annotations)?]);
        }
        file.middle = middle;
        let call = instruction(INVOKESPECIAL, file.pool.method(superclass, "<init>", "()V")?);
        file.add_method(PRIVATE, "<init>", "()V", Some([&[ALOAD_0][..], &call, &[RETURN]].concat()))?;
        Ok(file)
    }

    /// A public interface with these methods, each of which takes nothing and has this descriptor.
    pub(crate) fn interface(name: &str, methods: &[String], descriptor: &str) -> Result<Self> {
        const ABSTRACT: u16 = 0x400;
        const INTERFACE: u16 = 0x200;
        let mut file = Self::new(name)?;
        file.middle.splice(..2, (PUBLIC | INTERFACE | ABSTRACT).to_be_bytes());
        methods.iter().try_for_each(|method| file.add_method(PUBLIC, method, descriptor, None))?;
        file.methods.iter_mut().for_each(|method| method.flags = PUBLIC | ABSTRACT);
        Ok(file)
    }

    /// A class that has the methods of such an interface as native ones.
    pub(crate) fn implementing(name: &str, interface: &str, methods: &[String], descriptor: &str) -> Result<Self> {
        let mut file = Self::new(name)?;
        file.middle.truncate(6);
        put(&mut file.middle, &[1, file.pool.class(interface)?, 0]);
        methods.iter().try_for_each(|method| file.add_method(PUBLIC, method, descriptor, None))?;
        Ok(file)
    }

    pub(super) fn make_public(&mut self) {
        self.middle.get_mut(1).into_iter().for_each(|flags| *flags |= PUBLIC as u8);
    }

    /// Makes these annotations the class's only attribute.
    pub(crate) fn annotate_class(&mut self, annotations: &[Annotation<'_>]) -> Result<()> {
        let attribute = self.annotations(annotations)?;
        self.tail.clear();
        put_attributes(&mut self.tail, &[attribute]);
        Ok(())
    }

    fn annotations(&mut self, annotations: &[Annotation<'_>]) -> Result<Attribute> {
        let mut body = Vec::new();
        put(&mut body, &[annotations.len() as u16]);
        for &(kind, value) in annotations {
            put(&mut body, &[self.pool.text(kind)?, (!matches!(value, Value::None)).into()]);
            let (tags, text) = match value {
                Value::None => continue,
                Value::Text(text) => (&b"s"[..], text),
                Value::Texts(text) => (&b"[\0\x01s"[..], text),
            };
            put(&mut body, &[self.pool.text("value")?]);
            body.extend(tags);
            put(&mut body, &[self.pool.text(text)?]);
        }
        Ok(Attribute { name: self.pool.text("RuntimeVisibleAnnotations")?, body })
    }
}
