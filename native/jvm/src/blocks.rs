//! Which blocks of its source a frame is in. JVMTI shows no method's handlers, so this goes by what compilers write.

use std::ops::Range;

use super::bytecode::{self, ATHROW, INVOKEDYNAMIC, INVOKEVIRTUAL};
use super::{Env, Frame, Method};

const NOP: u8 = 0;
const MONITORENTER: u8 = 194;
const MONITOREXIT: u8 = 195;

impl Frame {
    /// Whether it is in a `finally` block, closes the resource of a `try`, or is about to throw again what it has caught.
    ///
    /// The copy of a `finally` block that runs when nothing was thrown is known by its line.
    pub fn is_in_finally(&self) -> bool {
        let (Ok(code), Ok(at)) = (self.method.code(), usize::try_from(self.location)) else { return false };
        let line = |start: usize| self.method.line(start as i64);
        finally_blocks(&code).into_iter().any(|(block, work)| {
            block.contains(&at) || line(at).is_some_and(|own| work.into_iter().any(|start| line(start) == Some(own)))
        })
    }

    /// Whether its instruction may have the JVM initialise or link a class, which an exception must not get into.
    ///
    /// Compiled recursion stops only at calls. In the boot loader's code, those on an object that exists run no Java code to link.
    pub(super) fn may_initialise(&self, env: Env<'_>) -> bool {
        const LDC: [u8; 2] = [18, 19];
        const GETSTATIC_TO_NEW: std::ops::RangeInclusive<u8> = 178..=187;
        const ON_OBJECT: [u8; 5] = [180, 181, 182, 183, 185];
        let opcode = self.method.code().ok().and_then(|code| code.get(usize::try_from(self.location).ok()?).copied());
        let is_boot = || self.method.class(env).is_ok_and(|class| matches!(class.loader(), Ok(None)));
        let links = |opcode| GETSTATIC_TO_NEW.contains(&opcode) && !(ON_OBJECT.contains(&opcode) && is_boot());
        opcode.is_none_or(|opcode| LDC.contains(&opcode) || links(opcode))
    }

    /// Whether it is in a `synchronized` method or block, or between two such blocks.
    pub fn may_hold_monitor(&self) -> bool {
        let code = self.method.code().unwrap_or_default();
        let places = |opcode| {
            let code = &code;
            bytecode::steps(code).filter(move |it| code.get(it.0) == Some(&opcode)).map(|it| it.0 as i64)
        };
        self.method.is_synchronized() != Ok(false)
            || (places(MONITORENTER).any(|at| at <= self.location) && places(MONITOREXIT).any(|at| at >= self.location))
    }
}

impl Method {
    fn is_synchronized(self) -> crate::Result<bool> {
        self.has_modifier(0x20)
    }
}

/// The handlers that keep an exception, work, and throw it again. Each comes with the places of its calls and loops.
fn finally_blocks(code: &[u8]) -> Vec<(Range<usize>, Vec<usize>)> {
    let (mut blocks, mut handlers, mut work) = (Vec::new(), Vec::new(), Vec::new());
    // Where the code begins that only an exception leads to, as long as it has had nothing but a poll.
    let mut unreached = None;
    for (start, length, jumps) in bytecode::steps(code) {
        let (opcode, next) = (code.get(start).copied().unwrap_or(NOP), code.get(start + length).copied());
        let is_call = (INVOKEVIRTUAL..=INVOKEDYNAMIC).contains(&opcode);
        if opcode == NOP || (is_call && next == Some(NOP)) {
            continue;
        }
        work.extend((is_call || jumps.iter().any(|jump| jump.offset <= 0)).then_some(start));
        handlers.extend(bytecode::store_at(code, start).map(|(slot, _)| slot).zip(unreached));
        let thrown = bytecode::load_at(code, start).filter(|_| next == Some(ATHROW));
        if let Some(&(_, begin)) = handlers.iter().rfind(|(slot, _)| Some(*slot) == thrown) {
            blocks.push((begin..start + length, work.iter().copied().filter(|at| *at >= begin).collect()));
        }
        unreached = (!bytecode::falls_through(opcode)).then_some(start + length);
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    const CALL: [u8; 3] = [184, 0, 9];
    const POLL: [u8; 4] = [184, 0, 7, NOP];
    const ASTORE_1: u8 = 76;
    const ALOAD_1: u8 = 43;
    const RETURN: u8 = 177;

    #[test]
    fn a_handler_that_throws_again_is_a_finally_block() {
        let code = [&CALL[..], &[RETURN], &POLL, &[ASTORE_1], &CALL, &[ALOAD_1, ATHROW]].concat();
        assert_eq!(finally_blocks(&code), [(4..13, vec![9])]);
    }

    #[test]
    fn neither_a_plain_handler_nor_a_plain_throw_is() {
        assert_eq!(finally_blocks(&[&[RETURN, ASTORE_1][..], &CALL, &[RETURN]].concat()), []);
        assert_eq!(finally_blocks(&[&CALL[..], &[ASTORE_1], &CALL, &[ALOAD_1, ATHROW]].concat()), []);
    }
}
