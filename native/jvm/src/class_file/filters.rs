//! Makes a method hand its result to the probe, which may replace it.

use super::edits::{ACONST_NULL, INVOKESTATIC, LDC2_W, instruction, load, return_of};
use super::{ClassFile, Declared};
use crate::probe::{self, Probe};
use crate::{Error, Result, Type, bytecode};

const CHECKCAST: u8 = 192;
/// The key and the two references.
const FURTHER_SLOTS: u16 = 4;

impl ClassFile {
    /// For a static method that returns an object and takes at most two. Otherwise as [`Self::add_probe`].
    pub fn add_filter(&mut self, method: &Declared, probe: &Probe, number: u16) -> Result<()> {
        let mut arguments: Vec<_> = load(method.descriptor.parameters(), 0).collect();
        let takes_references = arguments.len() <= 2 && arguments.iter().all(|(kind, _)| *kind == Type::Reference);
        if !(self.has(method)? && method.is_static() && takes_references) {
            return Err(Error::Unexpected);
        }
        arguments.resize(2, (Type::Reference, [ACONST_NULL, 0]));
        let (key, returned) = (probe.key(number), method.descriptor.returned_class().ok_or(Error::Unexpected)?);
        self.change_code(method.index, |code, pool| {
            if code.loads_key(pool, key) {
                return Ok(());
            }
            let mut call = instruction(LDC2_W, pool.long(key)?).to_vec();
            call.extend(arguments.iter().flat_map(|(_, load)| load));
            call.extend(instruction(INVOKESTATIC, pool.method(&probe.class, probe::FILTER, probe::FILTER_DESCRIPTOR)?));
            call.extend(instruction(CHECKCAST, pool.class(returned)?));
            code.max_stack = code.max_stack.saturating_add(FURTHER_SLOTS);
            let starts = bytecode::steps(&code.bytes).map(|(start, ..)| start);
            let returns: Vec<_> =
                starts.filter(|at| code.bytes.get(*at) == Some(&return_of(Type::Reference))).collect();
            returns.into_iter().rev().try_for_each(|at| code.precede(pool, at as u16, call.clone()))
        })
    }
}
