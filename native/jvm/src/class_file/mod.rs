//! Class files, read only as far as it takes to change a few methods. All other bytes are passed on as they are.
//!
//! The JVM does not verify the boot loader's classes, so this crate offers only whole edits that keep a class valid.

mod compiler_made;
mod detours;
mod edits;
mod filters;
mod generated;
mod insertion;
mod marks;
mod mentions;
mod polls;
mod pool;

use std::borrow::Cow;

pub use self::detours::Handed;
pub use self::edits::{ClassTest, Edit, ProbeTest};
pub(super) use self::edits::{PUBLIC, STATIC, load, return_of};
pub(super) use self::generated::Value;
pub use self::marks::Mark;
pub use self::mentions::{MemberName, Mention};
pub(super) use self::pool::Pool;
use super::{Descriptor, Error, Result};

const MALFORMED: Error = Error::Missing("way to read this class file");
const TOO_LARGE: Error = Error::Missing("room in this class file");

pub struct ClassFile {
    /// The magic number and the version.
    head: Vec<u8>,
    pub(super) pool: Pool,
    /// From the flags to the last field.
    middle: Vec<u8>,
    methods: Vec<Member>,
    /// The class's attributes.
    tail: Vec<u8>,
}

/// A method that a class file declares.
pub struct Declared {
    index: usize,
    flags: u16,
    pub name: String,
    pub descriptor: Descriptor,
}

struct Member {
    flags: u16,
    name: u16,
    descriptor: u16,
    attributes: Vec<Attribute>,
}

struct Attribute {
    name: u16,
    body: Vec<u8>,
}

/// The body of a `Code` attribute.
struct Code {
    max_stack: u16,
    max_locals: u16,
    bytes: Vec<u8>,
    /// Start, end, handler and type of each.
    handlers: Vec<[u16; 4]>,
    attributes: Vec<Attribute>,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).ok_or(MALFORMED)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| MALFORMED)
    }

    fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    /// Bytes that follow their length.
    fn block(&mut self) -> Result<Vec<u8>> {
        let length = u32::from_be_bytes(self.array()?);
        self.take(length as usize).map(<[u8]>::to_vec)
    }

    /// Entries that follow their number.
    fn list<T>(&mut self, mut entry: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.u16()?).map(|_| entry(self)).collect()
    }

    /// The bytes that `read` goes over.
    fn span<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<&'a [u8]> {
        let start = self.0;
        read(self)?;
        start.get(..start.len() - self.0.len()).ok_or(MALFORMED)
    }

    fn attributes(&mut self) -> Result<Vec<Attribute>> {
        self.list(|it| Ok(Attribute { name: it.u16()?, body: it.block()? }))
    }

    fn member(&mut self) -> Result<Member> {
        Ok(Member { flags: self.u16()?, name: self.u16()?, descriptor: self.u16()?, attributes: self.attributes()? })
    }
}

fn put(out: &mut Vec<u8>, numbers: &[u16]) {
    out.extend(numbers.iter().flat_map(|number| number.to_be_bytes()));
}

fn put_block(out: &mut Vec<u8>, block: &[u8]) {
    out.extend((block.len() as u32).to_be_bytes());
    out.extend(block);
}

fn put_attributes(out: &mut Vec<u8>, attributes: &[Attribute]) {
    put(out, &[attributes.len() as u16]);
    for Attribute { name, body } in attributes {
        put(out, &[*name]);
        put_block(out, body);
    }
}

fn decode(text: &[u8]) -> Cow<'_, str> {
    simd_cesu8::mutf8::decode_lossy(text)
}

impl Code {
    fn parse(body: &[u8]) -> Result<Self> {
        let mut reader = Reader(body);
        Ok(Self {
            max_stack: reader.u16()?,
            max_locals: reader.u16()?,
            bytes: reader.block()?,
            handlers: reader.list(|it| Ok([it.u16()?, it.u16()?, it.u16()?, it.u16()?]))?,
            attributes: reader.attributes()?,
        })
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        put(&mut out, &[self.max_stack, self.max_locals]);
        put_block(&mut out, &self.bytes);
        put(&mut out, &[self.handlers.len() as u16]);
        put(&mut out, self.handlers.as_flattened());
        put_attributes(&mut out, &self.attributes);
        out
    }
}

impl Declared {
    pub fn is_public(&self) -> bool {
        self.flags & PUBLIC != 0
    }

    pub fn is_static(&self) -> bool {
        self.flags & STATIC != 0
    }

    /// Whether it is neither native nor abstract.
    pub fn has_code(&self) -> bool {
        self.flags & 0x500 == 0
    }
}

impl ClassFile {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader(bytes);
        let (head, pool) = (reader.take(8)?.to_vec(), Pool::read(&mut reader)?);
        let middle = reader.span(|it| {
            it.take(6)?;
            it.list(Reader::u16)?;
            it.list(Reader::member)
        })?;
        Ok(Self { head, pool, middle: middle.to_vec(), methods: reader.list(Reader::member)?, tail: reader.0.to_vec() })
    }

    /// A public final class with no members.
    pub(super) fn new(name: &str) -> Result<Self> {
        const JAVA_8: [u8; 8] = [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 52];
        const PUBLIC_FINAL_SUPER: u16 = 0x31;
        let (mut pool, mut middle) = (Pool::new(), Vec::new());
        put(&mut middle, &[PUBLIC_FINAL_SUPER, pool.class(name)?, pool.class("java/lang/Object")?, 0, 0]);
        Ok(Self { head: JAVA_8.into(), pool, middle, methods: Vec::new(), tail: vec![0, 0] })
    }

    /// Adds a method whose code does not branch, and needs no more stack than its parameters take. With no code it is native.
    pub(super) fn add_method(&mut self, flags: u16, name: &str, descriptor: &str, code: Option<Vec<u8>>) -> Result<()> {
        const NATIVE: u16 = 0x100;
        let slots = Descriptor(descriptor.to_owned()).parameters().map(|it| it.slots() as u16).sum::<u16>() + 2;
        let mut attributes = Vec::new();
        if let Some(bytes) = code {
            let code =
                Code { max_stack: slots, max_locals: slots, bytes, handlers: Vec::new(), attributes: Vec::new() };
            attributes.push(Attribute { name: self.pool.text("Code")?, body: code.to_bytes() });
        }
        let flags = if attributes.is_empty() { flags | NATIVE } else { flags };
        let (name, descriptor) = (self.pool.text(name)?, self.pool.text(descriptor)?);
        self.methods.push(Member { flags, name, descriptor, attributes });
        Ok(())
    }

    /// Those whose names pass `is_wanted`.
    pub fn methods(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Declared>> {
        let mut found = Vec::new();
        for (index, method) in self.methods.iter().enumerate() {
            let name = decode(self.pool.text_at(method.name)?);
            if is_wanted(&name) {
                let descriptor = Descriptor(decode(self.pool.text_at(method.descriptor)?).into_owned());
                found.push(Declared { index, flags: method.flags, name: name.into_owned(), descriptor });
            }
        }
        Ok(found)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = self.head.clone();
        self.pool.write(&mut out);
        out.extend(&self.middle);
        put(&mut out, &[self.methods.len() as u16]);
        for method in &self.methods {
            put(&mut out, &[method.flags, method.name, method.descriptor]);
            put_attributes(&mut out, &method.attributes);
        }
        out.extend(&self.tail);
        out
    }

    /// Does nothing if the method has no code.
    fn change_code(&mut self, index: usize, change: impl FnOnce(&mut Code, &mut Pool) -> Result<()>) -> Result<()> {
        let attributes = &mut self.methods.get_mut(index).ok_or(MALFORMED)?.attributes;
        let Some(attribute) = attributes.iter_mut().find(|it| self.pool.is_text(it.name, "Code")) else {
            return Ok(());
        };
        let mut code = Code::parse(&attribute.body)?;
        change(&mut code, &mut self.pool)?;
        attribute.body = code.to_bytes();
        Ok(())
    }
}

/// The string literals in a constant pool, given as [`crate::Class::constant_pool`] gives it.
pub fn literals_in(constants: &[u8]) -> Result<Vec<String>> {
    let pool = Pool::read(&mut Reader(constants))?;
    Ok((1..pool.count()).filter_map(|index| Some(decode(pool.string_at(index).ok()?).into_owned())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Vec<u8> {
        let mut file = ClassFile::new("a/B").unwrap();
        file.pool.long(7).unwrap();
        file.add_method(STATIC, "run", "(J)V", Some(vec![177])).unwrap();
        file.to_bytes()
    }

    #[test]
    fn a_class_comes_back_as_it_was() {
        let file = ClassFile::parse(&sample()).unwrap();
        assert_eq!(file.to_bytes(), sample());
        assert_eq!(file.methods(|_| true).unwrap()[0].descriptor.0, "(J)V");
    }

    #[test]
    fn a_class_that_is_cut_short_is_an_error() {
        let bytes = sample();
        assert!((0..bytes.len() - 2).all(|length| ClassFile::parse(&bytes[..length]).is_err()));
    }

    #[test]
    fn a_full_pool_is_an_error() {
        let mut pool = Pool::new();
        assert_eq!((0..70_000).filter(|_| pool.text("a").is_ok()).count(), 65_534);
    }
}
