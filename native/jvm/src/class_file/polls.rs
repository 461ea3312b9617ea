//! Puts polls into a class, and writes the class that they call.

use super::edits::{INVOKESTATIC, instruction};
use super::{Attribute, ClassFile, Code, PUBLIC, Pool, STATIC, Value};
use crate::polls::{ASK, ASKER, CALM, FIRST, ID_OFFSET, LAST, Poll, SITE, UNSAFE};
use crate::{Result, bytecode};

const ICONST_0: u8 = 3;
const ILOAD_0: u8 = 26;
const LLOAD_1: u8 = 31;
const LSTORE_1: u8 = 64;
const LCMP: u8 = 148;
const IFLT: u8 = 155;
const IFGT: u8 = 157;
const IF_ACMPEQ: u8 = 165;
const RETURN: u8 = 177;
const GETSTATIC: u8 = 178;
const GETFIELD: u8 = 180;
const INVOKEVIRTUAL: u8 = 182;

const MONITORENTER: u8 = 194;

const POLL_BYTES: usize = 4;

const FILTER: &str = "filter";
/// HotSpot compiles no method that is longer.
const MOST_BYTES_COMPILED: usize = 8000;

impl ClassFile {
    /// Makes each method call the class `receiver` at each [`Poll`]. Only for a class that the JVM will verify.
    /// Those for [`Poll::Return`] are many, and are put in only `with_returns`.
    ///
    /// A method is left as it is if it has no room, or would become too long to be compiled.
    pub fn add_polls(&mut self, receiver: &str, with_returns: bool) -> Result<()> {
        let mut calls = [[0; 3]; Poll::ALL.len()];
        for (call, poll) in calls.iter_mut().zip(Poll::ALL) {
            *call = instruction(INVOKESTATIC, self.pool.method(receiver, poll.method(), "()V")?);
        }
        let ([at_entry, at_loop, at_handler, at_return], own) =
            (calls, if with_returns { self.own_methods()? } else { Vec::new() });
        let polls = calls.map(|[_, high, low]| u16::from_be_bytes([high, low]));
        for index in 0..self.methods.len() {
            let _ = self.change_code(index, |code, pool| {
                let was_compiled = code.bytes.len() <= MOST_BYTES_COMPILED;
                code.poll_in_handlers(pool, at_handler)?;
                let loops = bytecode::steps(&code.bytes).filter(|(.., jumps)| jumps.iter().any(|it| it.offset <= 0));
                let mut loops: Vec<_> =
                    loops.map(|(start, ..)| start as u16).chain(code.synchronized_blocks()).collect();
                loops.sort_unstable();
                loops.into_iter().rev().try_for_each(|at| code.precede(pool, at, at_loop.into()))?;
                code.insert(pool, 0, at_entry.into(), None)?;
                if was_compiled && code.bytes.len() > MOST_BYTES_COMPILED {
                    return Err(super::TOO_LARGE);
                }
                let returns = code.returns(|callee| with_returns && !own.contains(&callee) && !polls.contains(&callee));
                let has_room = code.bytes.len() + returns.len() * POLL_BYTES <= MOST_BYTES_COMPILED;
                returns
                    .into_iter()
                    .rev()
                    .filter(|_| has_room)
                    .try_for_each(|at| code.insert(pool, at, at_return.into(), None))
            });
        }
        Ok(())
    }

    /// The entries of the constant pool that name a method which this class declares.
    fn own_methods(&self) -> Result<Vec<u16>> {
        let declared = self.methods(|_| true)?;
        let is_declared =
            |name: &str, descriptor: &str| declared.iter().any(|it| it.name == name && it.descriptor.0 == descriptor);
        Ok(self
            .references_to(&self.name()?)
            .into_iter()
            .filter(|it| is_declared(&it.1, &it.2))
            .map(|it| it.0)
            .collect())
    }

    /// The class that [`Self::add_polls`] calls. In Java, each poll would be:
    ///
    /// ```text
    /// if (site.target != calm && first <= currentThread().tid && currentThread().tid <= last) ask(poll);
    /// ```
    pub(crate) fn for_polls(name: &str) -> Result<Self> {
        const PRIVATE_STATIC: u16 = 0x2 | STATIC;
        const VOLATILE: u16 = 0x40;
        let stable = || vec![("Ljdk/internal/vm/annotation/Stable;", Value::None)];
        let constants = [SITE, CALM, UNSAFE, ID_OFFSET].map(|(name, kind)| (PRIVATE_STATIC, name, kind, stable()));
        let variables = [FIRST, LAST].map(|(name, kind)| (PRIVATE_STATIC | VOLATILE, name, kind, Vec::new()));
        let mut file = Self::with_fields(name, "java/lang/Object", &[&constants[..], &variables].concat())?;
        file.make_public();
        let (pool, own) = (&mut file.pool, name);
        let (class, call_site) = (pool.class(own)?, pool.class("java/lang/invoke/CallSite")?);
        let mut get = |(name, kind)| pool.field(class, name, kind).map(|field| instruction(GETSTATIC, field));
        let [site, calm, unsafe_, offset, first, last] =
            [get(SITE)?, get(CALM)?, get(UNSAFE)?, get(ID_OFFSET)?, get(FIRST)?, get(LAST)?];
        let target = instruction(GETFIELD, pool.field(call_site, "target", CALM.1)?);
        let thread = pool.method("java/lang/Thread", "currentThread", "()Ljava/lang/Thread;")?;
        let get_long = pool.method("jdk/internal/misc/Unsafe", "getLong", "(Ljava/lang/Object;J)J")?;
        let ask = instruction(INVOKESTATIC, pool.method(ASKER, ASK, "(I)V")?);
        let filter = instruction(INVOKESTATIC, pool.method(own, FILTER, "(I)V")?);

        #[rustfmt::skip]
        let code: [&[u8]; 12] = [
            &unsafe_, &instruction(INVOKESTATIC, thread), &offset, &instruction(INVOKEVIRTUAL, get_long),
            &[LSTORE_1, LLOAD_1], &first, &[LCMP, IFLT, 0, 15, LLOAD_1], &last, &[LCMP, IFGT, 0, 7],
            &[ILOAD_0], &ask, &[RETURN],
        ];
        file.add_skipping_method(PRIVATE_STATIC, FILTER, "(I)V", code.concat())?;
        for poll in Poll::ALL {
            let code = [&site[..], &target, &calm, &[IF_ACMPEQ, 0, 7, ICONST_0 + poll as u8], &filter, &[RETURN]];
            file.add_skipping_method(PUBLIC | STATIC, poll.method(), "()V", code.concat())?;
            file.annotate(file.methods.len() - 1, "Ljdk/internal/vm/annotation/ForceInline;")?;
        }
        Ok(file)
    }

    pub(crate) fn for_asking() -> Result<Self> {
        let mut file = Self::new(ASKER)?;
        file.add_method(STATIC, ASK, "(I)V", None)?;
        file.hide_last_method().map(|()| file)
    }

    /// Adds a hidden method whose jumps all lead to its last instruction.
    fn add_skipping_method(&mut self, flags: u16, name: &str, descriptor: &str, code: Vec<u8>) -> Result<()> {
        self.add_method(flags, name, descriptor, Some(code))?;
        self.change_code(self.methods.len() - 1, |code, pool| {
            code.max_stack = 4;
            let frame_at_return = vec![0, 1, code.bytes.len() as u8 - 1];
            code.attributes.push(Attribute { name: pool.text("StackMapTable")?, body: frame_at_return });
            Ok(())
        })?;
        self.hide_last_method()
    }
}

impl Code {
    /// The places after the calls of those entries of the constant pool that pass `test`.
    fn returns(&self, test: impl Fn(u16) -> bool) -> Vec<u16> {
        let is_chosen = |start: usize| match self.bytes.get(start..) {
            Some(&[INVOKEVIRTUAL..=bytecode::INVOKEDYNAMIC, high, low, ..]) => test(u16::from_be_bytes([high, low])),
            _ => false,
        };
        bytecode::steps(&self.bytes)
            .filter(|it| is_chosen(it.0))
            .map(|(start, length, _)| (start + length) as u16)
            .collect()
    }

    /// Where each begins. Its handler covers that place, and lets go of the monitor.
    fn synchronized_blocks(&self) -> impl Iterator<Item = u16> {
        let entered = bytecode::steps(&self.bytes).filter(|(start, ..)| self.bytes.get(*start) == Some(&MONITORENTER));
        let is_covered = |at: &u16| self.handlers.iter().any(|[start, .., caught]| start == at && *caught == 0);
        entered.map(|(start, length, _)| (start + length) as u16).filter(is_covered)
    }

    /// What a poll throws must not come back to the same handler. That of `finally` may cover its own first instruction,
    /// so the poll comes second there. That of `synchronized` covers itself, and gets none.
    fn poll_in_handlers(&mut self, pool: &mut Pool, call: [u8; 3]) -> Result<()> {
        let mut handlers: Vec<_> = self.handlers.iter().map(|[.., handler, _]| *handler).collect();
        handlers.sort_unstable();
        handlers.dedup();
        for handler in handlers.into_iter().rev() {
            let covers = |place| self.handlers.iter().any(|it| it[2] == handler && (it[0]..it[1]).contains(&place));
            let second = bytecode::store_at(&self.bytes, handler.into()).map(|(_, next)| next as u16);
            match second.filter(|second| !covers(*second)) {
                _ if !covers(handler) => self.precede(pool, handler, call.into())?,
                Some(second) => self.insert(pool, second, call.into(), None)?,
                None => {}
            }
        }
        Ok(())
    }
}
