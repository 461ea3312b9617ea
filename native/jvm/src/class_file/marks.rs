//! Has a class report that it has reached one of its mentions, by calling a class that the agent has defined.

use super::edits::{instruction, rank};
use super::{Attribute, ClassFile, Code, Mention, PUBLIC, Pool, STATIC, TOO_LARGE};
use crate::{Env, Error, Result, Type};

const ACONST_NULL: u8 = 1;
const ICONST_1: u8 = 4;
const LDC_W: u8 = 19;
const ILOAD: u8 = 21;
const ILOAD_1: u8 = 27;
const ILOAD_2: u8 = 28;
const ALOAD_0: u8 = 42;
const ISTORE: u8 = 54;
const DUP: u8 = 89;
const IFEQ: u8 = 153;
const RETURN: u8 = 177;
const INVOKESTATIC: u8 = 184;
const INSTANCEOF: u8 = 193;
const WIDE: u8 = 196;

/// Takes the receiver or null, and the mark's number. It does nothing, until it is patched.
const REACH: (&str, &str) = ("reach", "(Ljava/lang/Object;I)V");
/// Takes a flag between those, and calls [`REACH`] if it is set.
const REACH_IF: (&str, &str) = ("reachIf", "(Ljava/lang/Object;ZI)V");

pub struct Mark {
    pub mention: Mention,
    pub number: i32,
    /// For a virtual call that is reported only if its receiver is an instance of the class of this internal name.
    pub receiver_class: Option<String>,
}

impl Env<'_> {
    /// Defines the class that [`ClassFile::add_marks`] calls. Fails if there is a class of that name.
    pub fn define_mark_receiver(self, name: &str) -> Result<()> {
        let mut file = ClassFile::new(name)?;
        file.add_method(PUBLIC | STATIC, REACH.0, REACH.1, Some(vec![RETURN]))?;
        let call = instruction(INVOKESTATIC, file.pool.method(name, REACH.0, REACH.1)?);
        let code = [&[ILOAD_1][..], &instruction(IFEQ, 8), &[ALOAD_0, ILOAD_2], &call, &[RETURN]].concat();
        file.add_method(PUBLIC | STATIC, REACH_IF.0, REACH_IF.1, Some(code))?;
        file.change_code(1, |code, pool| {
            let frame_at_return = vec![0, 1, code.bytes.len() as u8 - 1];
            code.attributes.push(Attribute { name: pool.text("StackMapTable")?, body: frame_at_return });
            Ok(())
        })?;
        file.hide_last_method()?;
        self.define_boot_class(name, &file).map(drop)
    }
}

impl ClassFile {
    /// Puts a call of `receiver` before each mention. Only for a class that the JVM will verify.
    pub fn add_marks(&mut self, receiver: &str, mut marks: Vec<Mark>) -> Result<()> {
        let report = instruction(INVOKESTATIC, self.pool.method(receiver, REACH_IF.0, REACH_IF.1)?);
        marks.sort_by_key(|mark| (mark.mention.method_index, mark.mention.at));
        for marks in marks.chunk_by(|one, other| one.mention.method_index == other.mention.method_index) {
            self.change_code(marks.first().ok_or(Error::Unexpected)?.mention.method_index, |code, pool| {
                let first_free_slot = code.max_locals;
                code.max_stack = code.max_stack.saturating_add(3);
                marks.iter().rev().try_for_each(|mark| {
                    let added = mark.code(code, pool, first_free_slot, report)?;
                    code.precede(pool, mark.mention.at, added)
                })
            })?;
        }
        Ok(())
    }
}

impl Mark {
    fn code(&self, code: &mut Code, pool: &mut Pool, first_free_slot: u16, report: [u8; 3]) -> Result<Vec<u8>> {
        let report = [instruction(LDC_W, pool.integer(self.number)?), report].concat();
        let Some(class) = self.receiver_class.as_ref().filter(|_| self.mention.is_virtual_call) else {
            return Ok([&[ACONST_NULL, ICONST_1][..], &report].concat());
        };
        // The receiver lies beneath the arguments, so those are put aside.
        let (mut slot, mut arguments) = (first_free_slot, Vec::new());
        for kind in self.mention.member.method_descriptor().ok_or(Error::Unexpected)?.parameters() {
            arguments.push((kind, slot));
            slot = slot.checked_add(kind.slots() as u16).ok_or(TOO_LARGE)?;
        }
        code.max_locals = code.max_locals.max(slot);
        let access = |first: u8| {
            move |&(kind, slot): &(Type, u16)| [&[WIDE][..], &instruction(first + rank(kind), slot)].concat()
        };
        let test = [&[DUP, DUP][..], &instruction(INSTANCEOF, pool.class(class)?), &report].concat();
        let (stores, loads) =
            (arguments.iter().rev().flat_map(access(ISTORE)), arguments.iter().flat_map(access(ILOAD)));
        Ok(stores.chain(test).chain(loads).collect())
    }
}
