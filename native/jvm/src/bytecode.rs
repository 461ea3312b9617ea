//! As much of a method's code as it takes to know where a breakpoint or a patch belongs.

use super::{Method, Position};

const IFEQ: u8 = 153;
const GOTO: u8 = 167;
const JSR: u8 = 168;
const RET: u8 = 169;
const TABLESWITCH: u8 = 170;
const LOOKUPSWITCH: u8 = 171;
const IRETURN: u8 = 172;
const RETURN: u8 = 177;
const INVOKEVIRTUAL: u8 = 182;
const INVOKEDYNAMIC: u8 = 186;
const ATHROW: u8 = 191;
const WIDE: u8 = 196;
const IFNULL: u8 = 198;
const IFNONNULL: u8 = 199;
const GOTO_W: u8 = 200;
const JSR_W: u8 = 201;
const IINC: u8 = 132;

/// One instruction of a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Instruction {
    pub position: Position,
    /// Where the instruction after it is, unless it is the last.
    pub next: Option<Position>,
    opcode: u8,
    /// Whether it may jump backwards, as one instruction of every loop does.
    pub closes_loop: bool,
}

impl Instruction {
    pub fn is_call(&self) -> bool {
        (INVOKEVIRTUAL..=INVOKEDYNAMIC).contains(&self.opcode)
    }

    pub fn is_return(&self) -> bool {
        (IRETURN..=RETURN).contains(&self.opcode)
    }

    /// Whether the next instruction can run straight after it. A compiler puts a handler only where none can.
    pub fn falls_through(&self) -> bool {
        !matches!(self.opcode, GOTO | RET..=RETURN | ATHROW | GOTO_W)
    }
}

/// One way on from an instruction.
pub(super) struct Jump {
    /// From the instruction's start.
    pub offset: i32,
    /// Where in the code the offset is written.
    pub at: usize,
    /// Whether it takes four bytes rather than two.
    pub is_wide: bool,
}

/// The instructions of `code`, as far as it is well-formed.
pub(super) fn instructions(method: Method, code: &[u8]) -> impl Iterator<Item = Instruction> {
    let at = move |start: usize| Position { method, location: start as i64 };
    steps(code).map_while(move |(start, length, jumps)| {
        let (next, closes_loop) = (start + length, jumps.iter().any(|jump| jump.offset <= 0));
        let next = (next < code.len()).then(|| at(next));
        Some(Instruction { position: at(start), next, opcode: *code.get(start)?, closes_loop })
    })
}

/// Where each of those starts, its length, and its jumps.
pub(super) fn steps(code: &[u8]) -> impl Iterator<Item = (usize, usize, Vec<Jump>)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (start, (length, jumps)) = (next, measure(code, next)?);
        next += length;
        Some((start, length, jumps))
    })
}

fn measure(code: &[u8], start: usize) -> Option<(usize, Vec<Jump>)> {
    let int = |at: usize| Some(i32::from_be_bytes(*code.get(at..)?.first_chunk()?));
    let wide = |at: usize| Some(Jump { offset: int(at)?, at, is_wide: true });
    let narrow = |at: usize| {
        Some(Jump { offset: i16::from_be_bytes(*code.get(at..)?.first_chunk()?).into(), at, is_wide: false })
    };
    Some(match *code.get(start)? {
        IFEQ..=JSR | IFNULL | IFNONNULL => (3, vec![narrow(start + 1)?]),
        GOTO_W | JSR_W => (5, vec![wide(start + 1)?]),
        opcode @ (TABLESWITCH | LOOKUPSWITCH) => {
            let default = (start + 1).next_multiple_of(4);
            let (first, cases, stride) = match opcode {
                TABLESWITCH => (default + 12, int(default + 8)?.checked_sub(int(default + 4)?)?.checked_add(1)?, 4),
                _ => (default + 8, int(default + 4)?, 8),
            };
            let cases = usize::try_from(cases).ok()?;
            let offsets = (0..cases).map(|case| first + (case + 1) * stride - 4).chain([default]);
            let offsets = offsets.map(wide).collect::<Option<Vec<_>>>()?;
            (first + cases * stride - start, offsets)
        }
        WIDE => (if *code.get(start + 1)? == IINC { 6 } else { 4 }, Vec::new()),
        // A constant, a local variable, or the type of a new array.
        16 | 18 | 21..=25 | 54..=58 | RET | 188 => (2, Vec::new()),
        // A short, or an index into the constant pool.
        17 | 19 | 20 | IINC | 178..=184 | 187 | 189 | 192 | 193 => (3, Vec::new()),
        197 => (4, Vec::new()),
        185 | INVOKEDYNAMIC => (5, Vec::new()),
        _ => (1, Vec::new()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starts_and_loops(code: &[u8]) -> Vec<(i64, bool)> {
        instructions(Method(std::ptr::null_mut()), code).map(|it| (it.position.location, it.closes_loop)).collect()
    }

    #[test]
    fn finds_jumps_backwards_and_on_the_spot() {
        let code = [IFEQ, 0, 6, GOTO, 0, 0, WIDE, IINC, 0, 1, 0, 1, GOTO_W, 255, 255, 255, 244];
        assert_eq!(starts_and_loops(&code), [(0, false), (3, true), (6, false), (12, true)]);
    }

    #[test]
    fn steps_over_padded_switches() {
        let ints = |values: &[i32]| values.iter().flat_map(|value| value.to_be_bytes()).collect::<Vec<_>>();
        let table = [&[0, TABLESWITCH, 0, 0][..], &ints(&[23, -1, 0, 23, 23]), &[RETURN]].concat();
        assert_eq!(starts_and_loops(&table), [(0, false), (1, false), (24, false)]);
        let lookup = [&[0, 0, 0, LOOKUPSWITCH][..], &ints(&[17, 1, 5, -3]), &[RETURN]].concat();
        assert_eq!(starts_and_loops(&lookup)[3..], [(3, true), (20, false)]);
    }

    #[test]
    fn stops_at_code_that_is_cut_short() {
        assert_eq!(starts_and_loops(&[0, TABLESWITCH, 0]), [(0, false)]);
    }
}
