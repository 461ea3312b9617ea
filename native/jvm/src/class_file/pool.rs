//! A class file's constant pool. Constants are only ever appended, so every index keeps its meaning.

use super::{MALFORMED, Reader, TOO_LARGE, put};
use crate::Result;

const TEXT: u8 = 1;
const INTEGER: u8 = 3;
const LONG: u8 = 5;
const DOUBLE: u8 = 6;
const CLASS: u8 = 7;
const STRING: u8 = 8;
const FIELD: u8 = 9;
const METHOD: u8 = 10;
const INTERFACE_METHOD: u8 = 11;
const NAME_AND_TYPE: u8 = 12;
const METHOD_HANDLE: u8 = 15;
const DYNAMIC: u8 = 17;
const INVOKE_DYNAMIC: u8 = 18;

/// In place of an offset, for index 0 and the index after a `long` or `double`.
const UNUSABLE: usize = usize::MAX;

pub struct Pool {
    bytes: Vec<u8>,
    /// Where each constant starts.
    offsets: Vec<usize>,
}

/// A method or field that a constant names.
pub struct Reference<'a> {
    pub class: &'a [u8],
    pub name: &'a [u8],
    pub descriptor: &'a [u8],
}

impl Pool {
    pub(super) fn new() -> Self {
        Self { bytes: Vec::new(), offsets: vec![UNUSABLE] }
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let (count, mut offsets) = (usize::from(reader.u16()?), vec![UNUSABLE]);
        let length = reader.0.len();
        let bytes = reader.span(|reader| {
            while offsets.len() < count {
                offsets.push(length - reader.0.len());
                let size = match reader.u8()? {
                    TEXT => reader.u16()?.into(),
                    CLASS | STRING | 16 | 19 | 20 => 2,
                    METHOD_HANDLE => 3,
                    INTEGER | 4 | FIELD..=NAME_AND_TYPE | DYNAMIC | INVOKE_DYNAMIC => 4,
                    LONG | DOUBLE => {
                        offsets.push(UNUSABLE);
                        8
                    }
                    _ => return Err(MALFORMED),
                };
                reader.take(size)?;
            }
            Ok(())
        })?;
        if offsets.len() == count { Ok(Self { bytes: bytes.to_vec(), offsets }) } else { Err(MALFORMED) }
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        put(out, &[self.count()]);
        out.extend(&self.bytes);
    }

    /// One more than the last index.
    pub(super) fn count(&self) -> u16 {
        self.offsets.len() as u16
    }

    /// What follows the tag of the constant at `index`, if it has one of these tags.
    fn at(&self, index: u16, tags: &[u8]) -> Result<Reader<'_>> {
        let offset = self.offsets.get(usize::from(index)).ok_or(MALFORMED)?;
        let mut reader = Reader(self.bytes.get(*offset..).ok_or(MALFORMED)?);
        if tags.contains(&reader.u8()?) { Ok(reader) } else { Err(MALFORMED) }
    }

    pub(super) fn text_at(&self, index: u16) -> Result<&[u8]> {
        let mut reader = self.at(index, &[TEXT])?;
        reader.u16().and_then(|length| reader.take(length.into()))
    }

    pub(super) fn is_text(&self, index: u16, text: &str) -> bool {
        self.text_at(index) == Ok(text.as_bytes())
    }

    pub(super) fn string_at(&self, index: u16) -> Result<&[u8]> {
        self.text_at(self.at(index, &[STRING])?.u16()?)
    }

    pub(super) fn long_at(&self, index: u16) -> Option<i64> {
        self.at(index, &[LONG]).and_then(|mut it| it.array()).map(i64::from_be_bytes).ok()
    }

    pub(super) fn method_at(&self, index: u16) -> Result<Reference<'_>> {
        self.at(index, &[METHOD, INTERFACE_METHOD]).and_then(|_| self.member_at(index))
    }

    pub(super) fn class_at(&self, index: u16) -> Result<&[u8]> {
        self.text_at(self.at(index, &[CLASS])?.u16()?)
    }

    /// The number of the bootstrap method of a dynamic constant or call site.
    pub(super) fn bootstrap_at(&self, index: u16) -> Option<u16> {
        self.at(index, &[DYNAMIC, INVOKE_DYNAMIC]).and_then(|mut it| it.u16()).ok()
    }

    pub(super) fn member_at(&self, index: u16) -> Result<Reference<'_>> {
        let mut reference = self.at(index, &[FIELD, METHOD, INTERFACE_METHOD])?;
        let class = self.class_at(reference.u16()?)?;
        let mut member = self.at(reference.u16()?, &[NAME_AND_TYPE])?;
        Ok(Reference { class, name: self.text_at(member.u16()?)?, descriptor: self.text_at(member.u16()?)? })
    }

    /// The kind of a method handle, and the index of its member.
    pub(super) fn handle_at(&self, index: u16) -> Option<(u8, u16)> {
        self.at(index, &[METHOD_HANDLE]).and_then(|mut it| Ok((it.u8()?, it.u16()?))).ok()
    }

    /// Overwrites what follows a constant's tag.
    pub(super) fn overwrite(&mut self, index: u16, with: &[u8]) -> Result<()> {
        let offset = self.offsets.get(usize::from(index)).ok_or(MALFORMED)?;
        let place = self.bytes.get_mut(*offset..).and_then(|constant| constant.get_mut(1..=with.len()));
        place.map(|place| place.copy_from_slice(with)).ok_or(MALFORMED)
    }

    fn add(&mut self, tag: u8, numbers: &[u16], rest: &[u8]) -> Result<u16> {
        let (index, width) = (self.count(), if tag == LONG { 2 } else { 1 });
        index.checked_add(width).ok_or(TOO_LARGE)?;
        self.offsets.extend([self.bytes.len(), UNUSABLE].into_iter().take(width.into()));
        self.bytes.push(tag);
        put(&mut self.bytes, numbers);
        self.bytes.extend(rest);
        Ok(index)
    }

    pub(super) fn text(&mut self, text: &str) -> Result<u16> {
        let encoded = simd_cesu8::mutf8::encode(text);
        self.add(TEXT, &[encoded.len().try_into().map_err(|_| TOO_LARGE)?], &encoded)
    }

    pub(super) fn integer(&mut self, value: i32) -> Result<u16> {
        self.add(INTEGER, &[], &value.to_be_bytes())
    }

    pub(super) fn long(&mut self, value: i64) -> Result<u16> {
        self.add(LONG, &[], &value.to_be_bytes())
    }

    pub(super) fn string(&mut self, text: &str) -> Result<u16> {
        self.text(text).and_then(|text| self.add(STRING, &[text], &[]))
    }

    pub(crate) fn class(&mut self, name: &str) -> Result<u16> {
        self.text(name).and_then(|name| self.add(CLASS, &[name], &[]))
    }

    pub(super) fn name_and_type(&mut self, name: &str, descriptor: &str) -> Result<u16> {
        let parts = [self.text(name)?, self.text(descriptor)?];
        self.add(NAME_AND_TYPE, &parts, &[])
    }

    pub(crate) fn field(&mut self, class: u16, name: &str, descriptor: &str) -> Result<u16> {
        self.name_and_type(name, descriptor).and_then(|member| self.add(FIELD, &[class, member], &[]))
    }

    pub fn method(&mut self, class: &str, name: &str, descriptor: &str) -> Result<u16> {
        let parts = [self.class(class)?, self.name_and_type(name, descriptor)?];
        self.add(METHOD, &parts, &[])
    }
}
