//! Puts instructions into a method, and moves all that names a later place.

use super::{Attribute, Code, MALFORMED, Pool, Reader, TOO_LARGE, put};
use crate::{Error, Result, bytecode};

const NOP: u8 = 0;
const FRAMES: &str = "StackMapTable";

const SAME_WITH_ONE: u8 = 64;
const SAME_WITH_ONE_EXTENDED: u8 = 247;
const SAME_EXTENDED: u8 = 251;
const FULL: u8 = 255;
const OBJECT: u8 = 7;
const UNINITIALISED: u8 = 8;

/// Where the new instructions lie.
#[derive(Clone, Copy)]
struct Gap {
    at: u16,
    length: u16,
    /// Whether what led to the instruction after it now leads to the gap.
    is_entered: bool,
}

impl Gap {
    /// For an instruction, which moves if the gap opens right before it.
    fn instruction(self, place: u16) -> u16 {
        if place >= self.at { place.saturating_add(self.length) } else { place }
    }

    /// For a place where a jump, a handler or a frame begins.
    fn target(self, place: u16) -> u16 {
        if self.is_entered { self.border(place) } else { self.instruction(place) }
    }

    /// For the border of a range, which stays before the gap.
    fn border(self, place: u16) -> u16 {
        if place > self.at { place.saturating_add(self.length) } else { place }
    }
}

impl Code {
    /// Inserts `added` before the instruction at `at`, and no jump leads to it. It leaves the stack as it was.
    ///
    /// With `landing`, it has a jump to that offset, where only the method's parameters are set.
    pub(super) fn insert(&mut self, pool: &mut Pool, at: u16, added: Vec<u8>, landing: Option<u16>) -> Result<()> {
        self.open_gap(pool, Gap { at, length: 0, is_entered: false }, added, landing)
    }

    /// As [`Self::insert`], but `added` runs on every way to the instruction.
    pub(super) fn precede(&mut self, pool: &mut Pool, at: u16, added: Vec<u8>) -> Result<()> {
        self.open_gap(pool, Gap { at, length: 0, is_entered: true }, added, None)
    }

    fn open_gap(&mut self, pool: &mut Pool, gap: Gap, mut added: Vec<u8>, landing: Option<u16>) -> Result<()> {
        // Switches are aligned to four bytes. The last `nop` keeps the landing apart from a frame that the method has.
        added.resize((added.len() + 1).next_multiple_of(4), NOP);
        u16::try_from(self.bytes.len() + added.len()).map_err(|_| TOO_LARGE)?;
        let gap = Gap { length: added.len() as u16, ..gap };
        self.move_jumps(gap)?;
        self.bytes.splice(usize::from(gap.at)..usize::from(gap.at), added);
        for [start, end, handler, _] in &mut self.handlers {
            (*start, *end, *handler) = (gap.target(*start), gap.border(*end), gap.target(*handler));
        }
        if landing.is_some() && !self.attributes.iter().any(|it| pool.is_text(it.name, FRAMES)) {
            self.attributes.push(Attribute { name: pool.text(FRAMES)?, body: vec![0, 0] });
        }
        // The JVM reads no other attribute of a method's code.
        for Attribute { name, body } in &mut self.attributes {
            match pool.text_at(*name)? {
                // A line begins where jumps lead, or a debugger would not stop there.
                b"LineNumberTable" => {
                    *body = move_table(body, |[start, line]| [if start == 0 { 0 } else { gap.target(start) }, line])?;
                }
                b"LocalVariableTable" | b"LocalVariableTypeTable" => {
                    *body = move_table(body, |[start, length, name, kind, slot]| {
                        let moved = gap.border(start);
                        [moved, gap.border(start.saturating_add(length)) - moved, name, kind, slot]
                    })?;
                }
                b"StackMapTable" => *body = move_frames(body, gap, landing)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn move_jumps(&mut self, gap: Gap) -> Result<()> {
        for (start, _, jumps) in bytecode::steps(&self.bytes).collect::<Vec<_>>() {
            for jump in jumps {
                let target = u16::try_from(start as i64 + i64::from(jump.offset)).map_err(|_| MALFORMED)?;
                let offset = i32::from(gap.target(target)) - i32::from(gap.instruction(start as u16));
                match jump.is_wide {
                    true => self.overwrite(jump.at, &offset.to_be_bytes())?,
                    false => self.overwrite(jump.at, &i16::try_from(offset).map_err(|_| TOO_LARGE)?.to_be_bytes())?,
                }
            }
        }
        Ok(())
    }
}

fn move_table<const N: usize>(table: &[u8], moved: impl Fn([u16; N]) -> [u16; N]) -> Result<Vec<u8>> {
    let rows = Reader(table).list(|reader| {
        let mut row = [0; N];
        row.iter_mut().try_for_each(|cell| reader.u16().map(|value| *cell = value))?;
        Ok(moved(row))
    })?;
    let mut out = Vec::new();
    put(&mut out, &[rows.len() as u16]);
    put(&mut out, rows.as_flattened());
    Ok(out)
}

/// Writes each frame in its long form, which holds any distance from the one before.
fn move_frames(table: &[u8], gap: Gap, landing: Option<u16>) -> Result<Vec<u8>> {
    let (mut reader, mut out) = (Reader(table), Vec::new());
    let count = reader.u16()?;
    put(&mut out, &[count.checked_add(landing.is_some().into()).ok_or(TOO_LARGE)?]);
    let (mut next_old, mut next_new) = (0_u16, 0_u16);
    let mut begin = |out: &mut Vec<u8>, kind: u8, place: u16| {
        out.push(kind);
        put(out, &[place.checked_sub(next_new).ok_or(MALFORMED)?]);
        next_new = place.saturating_add(1);
        Ok::<_, Error>(())
    };
    landing.map(|place| begin(&mut out, SAME_EXTENDED, place)).transpose()?;
    for _ in 0..count {
        let (kind, distance) = match reader.u8()? {
            short @ ..SAME_WITH_ONE => (SAME_EXTENDED, short.into()),
            short @ SAME_WITH_ONE..128 => (SAME_WITH_ONE_EXTENDED, (short - SAME_WITH_ONE).into()),
            128..SAME_WITH_ONE_EXTENDED => return Err(MALFORMED),
            long => (long, reader.u16()?),
        };
        let place = next_old.checked_add(distance).ok_or(MALFORMED)?;
        next_old = place.saturating_add(1);
        begin(&mut out, kind, gap.target(place))?;
        match kind {
            SAME_WITH_ONE_EXTENDED => move_types(&mut reader, &mut out, 1, gap)?,
            FULL => {
                for _locals_then_stack in 0..2 {
                    let types = reader.u16()?;
                    put(&mut out, &[types]);
                    move_types(&mut reader, &mut out, types, gap)?;
                }
            }
            _ => move_types(&mut reader, &mut out, kind.saturating_sub(SAME_EXTENDED).into(), gap)?,
        }
    }
    Ok(out)
}

fn move_types(reader: &mut Reader<'_>, out: &mut Vec<u8>, count: u16, gap: Gap) -> Result<()> {
    for _ in 0..count {
        let tag = reader.u8()?;
        out.push(tag);
        match tag {
            OBJECT => put(out, &[reader.u16()?]),
            UNINITIALISED => put(out, &[gap.instruction(reader.u16()?)]),
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_and_the_objects_that_they_name_move() {
        let table = [0, 2, 0, SAME_WITH_ONE + 5, UNINITIALISED, 0, 2];
        let moved = move_frames(&table, Gap { at: 0, length: 100, is_entered: false }, Some(98)).unwrap();
        let landing_and_first = [SAME_EXTENDED, 0, 98, SAME_EXTENDED, 0, 1];
        assert_eq!(
            moved,
            [&[0, 3][..], &landing_and_first, &[SAME_WITH_ONE_EXTENDED, 0, 5, UNINITIALISED, 0, 102]].concat()
        );
    }

    #[test]
    fn jumps_and_handlers_keep_their_targets() {
        let bytes = vec![167, 0, 4, NOP, 177];
        let mut code =
            Code { max_stack: 0, max_locals: 0, bytes, handlers: vec![[0, 4, 4, 0]], attributes: Vec::new() };
        assert_eq!(code.insert(&mut Pool::new(), 3, vec![NOP], None), Ok(()));
        assert_eq!(code.insert(&mut Pool::new(), 0, vec![NOP], None), Ok(()));
        assert_eq!((&code.bytes[4..7], code.bytes[12], code.handlers[0]), (&[167, 0, 8][..], 177, [4, 12, 12, 0]));
    }

    #[test]
    fn jumps_and_handlers_lead_to_what_precedes_their_target() {
        let bytes = vec![167, 0, 4, NOP, 177];
        let mut code =
            Code { max_stack: 0, max_locals: 0, bytes, handlers: vec![[4, 5, 4, 0]], attributes: Vec::new() };
        assert_eq!(code.precede(&mut Pool::new(), 4, vec![NOP]), Ok(()));
        assert_eq!((&code.bytes[..3], code.bytes[8], code.handlers[0]), (&[167, 0, 4][..], 177, [4, 9, 4, 0]));
    }
}
