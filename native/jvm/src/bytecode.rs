//! As much of a method's code as it takes to know where a poll or a patch belongs.

const ALOAD: u8 = 25;
const ALOAD_0: u8 = 42;
const ALOAD_3: u8 = 45;
const ASTORE: u8 = 58;
const ASTORE_0: u8 = 75;
const ASTORE_3: u8 = 78;
const IFEQ: u8 = 153;
const GOTO: u8 = 167;
const JSR: u8 = 168;
const RET: u8 = 169;
const TABLESWITCH: u8 = 170;
const LOOKUPSWITCH: u8 = 171;
const RETURN: u8 = 177;
pub(super) const INVOKEVIRTUAL: u8 = 182;
pub(super) const INVOKEDYNAMIC: u8 = 186;
pub(super) const ATHROW: u8 = 191;
const WIDE: u8 = 196;
const IFNULL: u8 = 198;
const IFNONNULL: u8 = 199;
const GOTO_W: u8 = 200;
const JSR_W: u8 = 201;
const IINC: u8 = 132;

/// Whether the next instruction can run straight after it. A compiler puts a handler only where none can.
pub(super) fn falls_through(opcode: u8) -> bool {
    !matches!(opcode, GOTO | RET..=RETURN | ATHROW | GOTO_W)
}

/// The variable in which the instruction at `start` stores a reference, and where the next one starts.
pub(super) fn store_at(code: &[u8], start: usize) -> Option<(u8, usize)> {
    match *code.get(start)? {
        ASTORE => Some((*code.get(start + 1)?, start + 2)),
        short @ ASTORE_0..=ASTORE_3 => Some((short - ASTORE_0, start + 1)),
        _ => None,
    }
}

/// The variable from which the instruction at `start` loads a reference.
pub(super) fn load_at(code: &[u8], start: usize) -> Option<u8> {
    match *code.get(start)? {
        ALOAD => code.get(start + 1).copied(),
        short @ ALOAD_0..=ALOAD_3 => Some(short - ALOAD_0),
        _ => None,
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

/// Where each instruction of `code` starts, its length and its jumps, as far as the code is well-formed.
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

    fn starts_and_loops(code: &[u8]) -> Vec<(usize, bool)> {
        steps(code).map(|(start, _, jumps)| (start, jumps.iter().any(|jump| jump.offset <= 0))).collect()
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
