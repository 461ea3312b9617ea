//! Makes a method hand its result or its first argument to the probe, which may replace it.

use super::edits::{ACONST_NULL, ALOAD_0, INVOKESTATIC, LDC2_W, instruction, load, return_of};
use super::{ClassFile, Declared, Pool};
use crate::probe::{self, Probe};
use crate::{Error, Result, Type, bytecode};

const ALOAD_1: u8 = 43;
const ASTORE_1: u8 = 76;
const CHECKCAST: u8 = 192;
/// The value, the key, `this` and two references.
const SLOTS: u16 = 6;

impl ClassFile {
    /// Filters the object that a method returns, or the one that a constructor is given. Otherwise as [`Self::add_probe`].
    pub fn add_filter(&mut self, method: &Declared, probe: &Probe, number: u16) -> Result<()> {
        let (is_constructor, key) = (method.name == "<init>", probe.key(number));
        let class = match is_constructor {
            true => {
                method.descriptor.parameter_descriptors().next().and_then(|it| it.strip_prefix('L')?.strip_suffix(';'))
            }
            false => method.descriptor.returned_class(),
        };
        let class = class.filter(|_| self.has(method) == Ok(true)).ok_or(Error::Unexpected)?;
        self.change_code(method.index, |code, pool| {
            if code.loads_key(pool, key) {
                return Ok(());
            }
            let call = call(pool, method, probe, key, class)?;
            code.max_stack = code.max_stack.saturating_add(SLOTS);
            if is_constructor {
                return code.insert(pool, 0, [&[ALOAD_1][..], &call, &[ASTORE_1]].concat(), None);
            }
            let starts = bytecode::steps(&code.bytes).map(|(start, ..)| start);
            let returns: Vec<_> =
                starts.filter(|at| code.bytes.get(*at) == Some(&return_of(Type::Reference))).collect();
            returns.into_iter().rev().try_for_each(|at| code.precede(pool, at as u16, call.clone()))
        })
    }
}

/// Takes the value off the stack, and leaves the probe's there as a `class`.
fn call(pool: &mut Pool, method: &Declared, probe: &Probe, key: i64, class: &str) -> Result<Vec<u8>> {
    let mut call = instruction(LDC2_W, pool.long(key)?).to_vec();
    call.push(if method.is_static() || method.name == "<init>" { ACONST_NULL } else { ALOAD_0 });
    let loads = load(method.descriptor.parameters(), (!method.is_static()).into());
    let references = loads.filter(|(kind, _)| *kind == Type::Reference).map(|(_, load)| load.to_vec());
    call.extend(references.chain(std::iter::repeat(vec![ACONST_NULL])).take(2).flatten());
    call.extend(instruction(INVOKESTATIC, pool.method(&probe.class, probe::FILTER, probe::FILTER_DESCRIPTOR)?));
    call.extend(instruction(CHECKCAST, pool.class(class)?));
    Ok(call)
}
