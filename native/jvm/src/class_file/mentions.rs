//! The places where a class's code names a member or implements an interface.

use std::collections::BTreeSet;

use super::{Attribute, ClassFile, Code, MALFORMED, Pool, Reader, compiler_made, decode};
use crate::{Descriptor, Result, bytecode};

pub(super) const LDC: u8 = 18;
pub(super) const LDC2_W: u8 = 20;
const GETSTATIC: u8 = 178;
pub(super) const INVOKEVIRTUAL: u8 = 182;
pub(super) const INVOKEINTERFACE: u8 = 185;
pub(super) const INVOKEDYNAMIC: u8 = 186;

/// A member as a class file names it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberName {
    /// An internal name.
    pub class: String,
    /// Empty for an interface that is implemented.
    pub name: String,
    /// That of a method or of a field.
    pub descriptor: String,
}

#[derive(Debug, Clone)]
pub struct Mention {
    pub member: MemberName,
    /// The name of the method that it is in.
    pub method: String,
    pub line: Option<u32>,
    /// Whether it is a call that the receiver's class may send to another method.
    pub is_virtual_call: bool,
    pub(super) method_index: usize,
    pub(super) at: u16,
}

/// An instruction, with the constant that it names, or 0.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub at: u16,
    pub opcode: u8,
    pub constant: u16,
}

impl MemberName {
    fn at(pool: &Pool, index: u16) -> Option<Self> {
        let member = pool.member_at(index).ok()?;
        let [class, name, descriptor] =
            [member.class, member.name, member.descriptor].map(|it| decode(it).into_owned());
        Some(Self { class, name, descriptor })
    }

    pub fn interface(class: String) -> Self {
        Self { class, name: String::new(), descriptor: String::new() }
    }

    /// All that a constant pool names, given as [`crate::Class::constant_pool`] gives it.
    pub fn all_in(constants: &[u8]) -> Result<Vec<Self>> {
        let pool = Pool::read(&mut Reader(constants))?;
        Ok((1..pool.count()).filter_map(|index| Self::at(&pool, index)).collect())
    }

    /// None for a field.
    pub fn method_descriptor(&self) -> Option<Descriptor> {
        self.descriptor.starts_with('(').then(|| Descriptor(self.descriptor.clone()))
    }
}

impl Code {
    fn steps(&self) -> Vec<Step> {
        let step = |(start, length, _)| {
            let (opcode, constant) = match *self.bytes.get(start..start + length)? {
                [LDC, index] => (LDC, index.into()),
                [opcode @ (LDC..=LDC2_W | GETSTATIC..=INVOKEDYNAMIC), high, low, ..] => {
                    (opcode, u16::from_be_bytes([high, low]))
                }
                [opcode, ..] => (opcode, 0),
                [] => return None,
            };
            Some(Step { at: start as u16, opcode, constant })
        };
        bytecode::steps(&self.bytes).filter_map(step).collect()
    }

    /// Where each line starts, and its number.
    fn lines(&self, pool: &Pool) -> Vec<(u16, u16)> {
        let tables = self.attributes.iter().filter(|it| pool.is_text(it.name, "LineNumberTable"));
        tables.flat_map(|table| Reader(&table.body).list(|it| Ok((it.u16()?, it.u16()?))).unwrap_or_default()).collect()
    }
}

impl ClassFile {
    /// Its internal name.
    pub fn name(&self) -> Result<String> {
        let index = Reader(self.middle.get(2..).ok_or(MALFORMED)?).u16()?;
        Ok(decode(self.pool.class_at(index)?).into_owned())
    }

    pub fn source_file(&self) -> Option<String> {
        let index = Reader(&self.attribute("SourceFile")?.body).u16().ok()?;
        Some(decode(self.pool.text_at(index).ok()?).into_owned())
    }

    fn attribute(&self, name: &str) -> Option<Attribute> {
        Reader(&self.tail).attributes().ok()?.into_iter().find(|it| self.pool.is_text(it.name, name))
    }

    /// All but those that a compiler writes by itself. Each constructor mentions the class's interfaces.
    pub fn mentions(&self) -> Result<Vec<Mention>> {
        let interfaces = Reader(self.middle.get(6..).ok_or(MALFORMED)?).list(|it| self.pool.class_at(it.u16()?))?;
        let read = |it: &mut Reader<'_>| Ok((it.u16()?, it.list(Reader::u16)?));
        let bootstraps = self.attribute("BootstrapMethods").map_or(Ok(Vec::new()), |it| Reader(&it.body).list(read))?;
        let mut mentions = Vec::new();
        for (method_index, member) in self.methods.iter().enumerate() {
            let Some(code) = member.attributes.iter().find(|it| self.pool.is_text(it.name, "Code")) else { continue };
            let (code, method) = (Code::parse(&code.body)?, decode(self.pool.text_at(member.name)?));
            let (steps, lines) = (code.steps(), code.lines(&self.pool));
            let mention = |at: u16, member: MemberName, is_virtual_call: bool| {
                let line = lines.iter().filter(|(start, _)| *start <= at).max().map(|(_, line)| (*line).into());
                Mention { member, method: method.to_string(), line, is_virtual_call, method_index, at }
            };
            let implemented = interfaces.iter().filter(|_| method == "<init>");
            mentions.extend(implemented.map(|it| mention(0, MemberName::interface(decode(it).into_owned()), false)));
            let surroundings = compiler_made::Surroundings::new(&method, &steps, &self.pool);
            for (index, step) in steps.iter().enumerate().filter(|(_, step)| step.constant != 0) {
                let mut members = self.members_behind(step.constant, &bootstraps);
                members.retain(|member| !surroundings.is_compiler_made(index, member));
                let is_virtual_call = matches!(step.opcode, INVOKEVIRTUAL | INVOKEINTERFACE);
                mentions.extend(members.into_iter().map(|member| mention(step.at, member, is_virtual_call)));
            }
        }
        Ok(mentions)
    }

    /// What a constant names: by itself, through a method handle, or through a bootstrap method and its arguments.
    fn members_behind(&self, constant: u16, bootstraps: &[(u16, Vec<u16>)]) -> Vec<MemberName> {
        let (mut members, mut pending, mut seen) = (Vec::new(), vec![constant], BTreeSet::new());
        while let Some(index) = pending.pop() {
            if seen.insert(index) {
                members.extend(MemberName::at(&self.pool, index));
                pending.extend(self.pool.handle_at(index).map(|(_, member)| member));
                let bootstrap = self.pool.bootstrap_at(index).and_then(|it| bootstraps.get(usize::from(it)));
                pending.extend(bootstrap.into_iter().flat_map(|(method, arguments)| arguments.iter().chain([method])));
            }
        }
        members
    }
}
