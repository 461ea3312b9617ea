//! The changes that the agent makes to class files.

use super::{Attribute, ClassFile, Code, Declared, MALFORMED, Pool, Reader, decode, put};
use crate::probe::{self, Probe};
use crate::{Error, Result, Type, bytecode, properties, vm};

pub const PUBLIC: u16 = 0x1;
pub const STATIC: u16 = 0x8;

const NOP: u8 = 0;
pub(super) const ACONST_NULL: u8 = 1;
const ICONST_0: u8 = 3;
const ICONST_1: u8 = 4;
const LDC_W: u8 = 19;
pub(super) const LDC2_W: u8 = 20;
const ILOAD: u8 = 21;
pub(super) const ALOAD_0: u8 = 42;
const POP: u8 = 87;
const IOR: u8 = 128;
const IXOR: u8 = 130;
const IFEQ: u8 = 153;
const IRETURN: u8 = 172;
const GETFIELD: u8 = 180;
const INVOKEVIRTUAL: u8 = 182;
const INVOKESPECIAL: u8 = 183;
pub(super) const INVOKESTATIC: u8 = 184;
const NEW: u8 = 187;
const INSTANCEOF: u8 = 193;

const THREAD: &str = "java/lang/Thread";

const HANDLE_OF_VIRTUAL: u8 = 5;
const HANDLE_OF_STATIC: u8 = 6;

/// A test in bytecode before a probe.
#[derive(Debug, Clone, Copy)]
pub enum ProbeTest {
    Class(ClassTest),
    /// Whether the receiver is a future for which a thread-per-task executor has made a thread.
    HasOwnThread,
    /// Whether the receiver is [watched](properties::Properties::watch). Only for `ConcurrentHashMap`.
    IsWatchedMap,
    /// Whether the current thread is interrupted.
    IsInterrupted,
    /// Whether the current thread is any but one that carries virtual threads.
    IsNoCarrier,
}

/// Whether the `Class` in this field of the receiver has one of these names.
#[derive(Debug, Clone, Copy)]
pub struct ClassTest {
    pub field: &'static str,
    pub names: &'static [&'static str],
}

/// What becomes of a class file that the JVM is about to use.
pub enum Edit {
    Unchanged,
    Changed(ClassFile),
    /// The JVM throws a `ClassFormatError`.
    Refused,
}

pub(super) fn instruction(opcode: u8, operand: u16) -> [u8; 3] {
    let [high, low] = operand.to_be_bytes();
    [opcode, high, low]
}

/// Where a type comes in the families of instructions that load and return.
pub(super) fn rank(kind: Type) -> u8 {
    match kind {
        Type::Boolean | Type::Narrow | Type::Int => 0,
        Type::Long => 1,
        Type::Float => 2,
        Type::Double => 3,
        Type::Reference => 4,
        Type::Void => 5,
    }
}

/// The instruction that loads each of `parameters`, the first of which is in slot `first`.
pub fn load(parameters: impl Iterator<Item = Type>, first: u8) -> impl Iterator<Item = (Type, [u8; 2])> {
    parameters.scan(first, |next, kind| {
        let slot = *next;
        *next = slot.saturating_add(kind.slots() as u8);
        Some((kind, [ILOAD + rank(kind), slot]))
    })
}

pub fn return_of(kind: Type) -> u8 {
    IRETURN + rank(kind)
}

impl Code {
    /// The place, opcode and operand of each instruction that takes three bytes.
    fn with_operand(&self) -> Vec<(usize, u8, u16)> {
        let read = |(start, length, _)| match *self.bytes.get(start..start + length)? {
            [opcode, high, low] => Some((start, opcode, u16::from_be_bytes([high, low]))),
            _ => None,
        };
        bytecode::steps(&self.bytes).filter_map(read).collect()
    }

    pub(super) fn loads_key(&self, pool: &Pool, key: i64) -> bool {
        self.with_operand().iter().any(|&(_, opcode, operand)| opcode == LDC2_W && pool.long_at(operand) == Some(key))
    }

    pub(super) fn overwrite(&mut self, start: usize, with: &[u8]) -> Result<()> {
        self.bytes.get_mut(start..start + with.len()).map(|place| place.copy_from_slice(with)).ok_or(MALFORMED)
    }

    /// The places after a constructor's calls of `super(…)` or `this(…)`, before which it may not pass `this` on.
    /// There are several once Mockito has changed it.
    fn after_first_constructors(&self, pool: &Pool) -> Result<Vec<u16>> {
        let (mut new_objects, mut places) = (0, Vec::new());
        for (start, opcode, operand) in self.with_operand() {
            match opcode {
                NEW => new_objects += 1,
                INVOKESPECIAL if pool.method_at(operand)?.name == b"<init>" => match new_objects {
                    0 => places.push(start as u16 + 3),
                    _ => new_objects -= 1,
                },
                _ => {}
            }
        }
        if places.is_empty() { Err(MALFORMED) } else { Ok(places) }
    }
}

impl ClassFile {
    /// Makes a method call the probe first, as site `number`. A constructor does so after `super(…)` or `this(…)`.
    ///
    /// Does nothing if it has that call already, as when another agent hands back what it has been shown.
    pub fn add_probe(&mut self, method: &Declared, probe: &Probe, number: u16, test: Option<ProbeTest>) -> Result<()> {
        let is_constructor = method.name == "<init>";
        let needs_receiver =
            matches!(test, Some(ProbeTest::Class(_) | ProbeTest::HasOwnThread | ProbeTest::IsWatchedMap));
        if !self.has(method)? || (test.is_some() && is_constructor) || (needs_receiver && method.is_static()) {
            return Err(Error::Unexpected);
        }
        let this_class = Reader(self.middle.get(2..).ok_or(MALFORMED)?).u16()?;
        let key = probe.key(number);
        self.change_code(method.index, |code, pool| {
            if code.loads_key(pool, key) {
                return Ok(());
            }
            let mut call = instruction(LDC2_W, pool.long(key)?).to_vec();
            call.extend(arguments(method));
            call.extend(instruction(INVOKESTATIC, pool.method(&probe.class, probe::METHOD, probe::DESCRIPTOR)?));
            code.max_stack = code.max_stack.saturating_add(probe::SLOTS);
            let Some(test) = test else {
                let places = if is_constructor { code.after_first_constructors(pool)? } else { vec![0] };
                return places.into_iter().rev().try_for_each(|at| code.insert(pool, at, call.clone(), None));
            };
            let mut tested = test.code(pool, this_class)?;
            tested.extend(instruction(IFEQ, 3 + call.len() as u16));
            tested.extend(call);
            let landing = tested.len() as u16;
            code.insert(pool, 0, tested, Some(landing))
        })
    }

    pub(super) fn has(&self, method: &Declared) -> Result<bool> {
        Ok(self.methods(|name| name == method.name)?.iter().any(|own| own.is_same(method)))
    }

    /// Keeps the compilers from making a method of the JDK part of its callers.
    pub fn keep_out_of_line(&mut self, method: &Declared) -> Result<()> {
        self.annotate(method.index, "Ljdk/internal/vm/annotation/DontInline;")
    }

    /// Keeps the method that was added last out of stack traces.
    pub(crate) fn hide_last_method(&mut self) -> Result<()> {
        self.annotate(self.methods.len().saturating_sub(1), "Ljdk/internal/vm/annotation/Hidden;")
    }

    pub(super) fn annotate(&mut self, index: usize, annotation: &str) -> Result<()> {
        const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
        let attributes = &mut self.methods.get_mut(index).ok_or(MALFORMED)?.attributes;
        let old = attributes.iter().position(|it| self.pool.is_text(it.name, ANNOTATIONS));
        let old = old.map_or_else(|| vec![0, 0], |index| attributes.remove(index).body);
        let (mut reader, mut body) = (Reader(&old), Vec::new());
        put(&mut body, &[reader.u16()?.saturating_add(1), self.pool.text(annotation)?, 0]);
        body.extend(reader.0);
        attributes.push(Attribute { name: self.pool.text(ANNOTATIONS)?, body });
        Ok(())
    }

    /// Takes out this class's calls of one of its own methods, which takes a `boolean` and returns nothing.
    pub fn drop_calls(&mut self, class: &str, method: &Declared) -> Result<()> {
        if method.descriptor.0 != "(Z)V" {
            return Err(Error::Unexpected);
        }
        let wanted = (class.as_bytes(), method.name.as_bytes(), &b"(Z)V"[..]);
        (0..self.methods.len()).try_for_each(|index| {
            self.change_code(index, |code, pool| {
                for (start, opcode, operand) in code.with_operand() {
                    let is_it = || pool.method_at(operand).is_ok_and(|it| (it.class, it.name, it.descriptor) == wanted);
                    match opcode {
                        INVOKESTATIC if is_it() => code.overwrite(start, &[POP, NOP, NOP])?,
                        INVOKEVIRTUAL | INVOKESPECIAL if is_it() => code.overwrite(start, &[POP, POP, NOP])?,
                        _ => {}
                    }
                }
                Ok(())
            })
        })
    }

    /// The constants that name a method of `class`, with its name and descriptor.
    pub fn references_to(&self, class: &str) -> Vec<(u16, String, String)> {
        let methods = (1..self.pool.count()).filter_map(|index| Some((index, self.pool.method_at(index).ok()?)));
        let own = methods.filter(|(_, method)| method.class == class.as_bytes());
        own.map(|(index, it)| (index, decode(it.name).into_owned(), decode(it.descriptor).into_owned())).collect()
    }

    /// Sends the calls and method handles of those instance methods of `class` for which `is_forwarded` holds to the
    /// static ones of `forwarder`, which take the receiver first. See [`crate::Class::define_forwarder`].
    ///
    /// The constants themselves change, so a use that is not rewritten here fails to link.
    pub fn redirect_calls(
        &mut self,
        class: &str,
        forwarder: &str,
        is_forwarded: impl Fn(&str, &str) -> bool,
    ) -> Result<()> {
        let (target, mut redirected) = (self.pool.class(forwarder)?, Vec::new());
        for (index, name, descriptor) in self.references_to(class) {
            if is_forwarded(&name, &descriptor) {
                let descriptor = descriptor.replacen('(', &format!("(L{class};"), 1);
                let mut parts = Vec::new();
                put(&mut parts, &[target, self.pool.name_and_type(&name, &descriptor)?]);
                self.pool.overwrite(index, &parts)?;
                redirected.push(index);
            }
        }
        let is_redirected = |index: u16| redirected.binary_search(&index).is_ok();
        for index in 1..self.pool.count() {
            if self.pool.handle_at(index).is_some_and(|(kind, it)| kind == HANDLE_OF_VIRTUAL && is_redirected(it)) {
                self.pool.overwrite(index, &[HANDLE_OF_STATIC])?;
            }
        }
        (0..self.methods.len()).try_for_each(|index| {
            self.change_code(index, |code, _| {
                let calls = code.with_operand().into_iter().filter(|it| it.1 == INVOKEVIRTUAL && is_redirected(it.2));
                calls.into_iter().try_for_each(|(start, ..)| code.overwrite(start, &[INVOKESTATIC]))
            })
        })
    }
}

impl Declared {
    fn is_same(&self, other: &Self) -> bool {
        (self.index, self.flags, &self.descriptor) == (other.index, other.flags, &other.descriptor)
    }
}

/// Loads what the probe takes after its key.
fn arguments(method: &Declared) -> Vec<u8> {
    let loads: Vec<_> = load(method.descriptor.parameters(), (!method.is_static()).into()).collect();
    let mut code = vec![if method.is_static() { ACONST_NULL } else { ALOAD_0 }];
    for (is_reference, room, filler) in [(true, probe::REFERENCES, ACONST_NULL), (false, probe::INTS, ICONST_0)] {
        let is_passed = |kind: Type| if is_reference { kind == Type::Reference } else { probe::is_int(kind) };
        let passed: Vec<_> = loads.iter().filter(|(kind, _)| is_passed(*kind)).take(room).map(|it| it.1).collect();
        code.extend(passed.as_flattened());
        code.extend(vec![filler; room - passed.len()]);
    }
    code
}

impl ProbeTest {
    /// Leaves the answer on the stack.
    fn code(self, pool: &mut Pool, this_class: u16) -> Result<Vec<u8>> {
        match self {
            Self::Class(test) => test.code(pool, this_class),
            Self::HasOwnThread if vm::release() < 21 => Ok(vec![ICONST_0]),
            Self::HasOwnThread => {
                let class = pool.class("java/util/concurrent/ThreadPerTaskExecutor$ThreadBoundFuture")?;
                Ok([&[ALOAD_0][..], &instruction(INSTANCEOF, class)].concat())
            }
            Self::IsWatchedMap if pool.class_at(this_class)? == properties::MAP_CLASS.as_bytes() => {
                let (class, name, descriptor) = properties::test()?;
                Ok([&[ALOAD_0][..], &instruction(INVOKESTATIC, pool.method(class, name, descriptor)?)].concat())
            }
            Self::IsWatchedMap => Err(Error::Unexpected),
            Self::IsNoCarrier if vm::release() < 21 => Ok(vec![ICONST_1]),
            Self::IsNoCarrier => {
                let current = instruction(INVOKESTATIC, pool.method(THREAD, "currentThread", "()Ljava/lang/Thread;")?);
                let is_carrier = instruction(INSTANCEOF, pool.class("jdk/internal/misc/CarrierThread")?);
                Ok([&current[..], &is_carrier, &[ICONST_1, IXOR]].concat())
            }
            Self::IsInterrupted => {
                let current = instruction(INVOKESTATIC, pool.method(THREAD, "currentThread", "()Ljava/lang/Thread;")?);
                // `Thread` itself must not call what a subclass can override.
                let is_interrupted = match pool.class_at(this_class)? == THREAD.as_bytes() {
                    true => instruction(GETFIELD, pool.field(this_class, "interrupted", "Z")?),
                    false => instruction(INVOKEVIRTUAL, pool.method(THREAD, "isInterrupted", "()Z")?),
                };
                Ok([current, is_interrupted].concat())
            }
        }
    }
}

impl ClassTest {
    fn code(self, pool: &mut Pool, this_class: u16) -> Result<Vec<u8>> {
        let field = pool.field(this_class, self.field, "Ljava/lang/Class;")?;
        let get_name = pool.method("java/lang/Class", "getName", "()Ljava/lang/String;")?;
        let equals = pool.method("java/lang/String", "equals", "(Ljava/lang/Object;)Z")?;
        let mut code = vec![ICONST_0];
        for name in self.names {
            code.extend(instruction(LDC_W, pool.string(name)?));
            code.push(ALOAD_0);
            code.extend([instruction(GETFIELD, field), instruction(INVOKEVIRTUAL, get_name)].as_flattened());
            code.extend(instruction(INVOKEVIRTUAL, equals));
            code.push(IOR);
        }
        Ok(code)
    }
}
