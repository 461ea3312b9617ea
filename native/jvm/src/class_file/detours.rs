//! Sends a library's work through a static method of another class. No method or field is added, so a class that is
//! loaded already can be changed too.

use super::edits::{ALOAD_0, INVOKESTATIC, instruction, load};
use super::{ClassFile, Declared, put};
use crate::{Error, Result, Type};

const ASTORE: u8 = 58;

/// What a method hands to the one that it calls first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Handed {
    Nothing,
    /// Its receiver as an `Object`.
    Receiver,
    /// That, and its first parameter, an object. It goes on with the one that it gets back.
    Parameter,
}

impl ClassFile {
    /// Makes a method begin with a call of the static method `name` of `class`.
    pub fn call_first(&mut self, method: &Declared, class: &str, name: &str, handed: Handed) -> Result<()> {
        let first = load(method.descriptor.parameters(), (!method.is_static()).into()).next();
        let (mut call, descriptor, after) = match (handed, first, method.descriptor.parameter_descriptors().next()) {
            (Handed::Nothing, ..) => (Vec::new(), "()V".to_owned(), Vec::new()),
            _ if method.is_static() || method.name == "<init>" => return Err(Error::Unexpected),
            (Handed::Receiver, ..) => (vec![ALOAD_0], "(Ljava/lang/Object;)V".to_owned(), Vec::new()),
            (Handed::Parameter, Some((Type::Reference, [load, slot])), Some(kind)) => {
                (vec![ALOAD_0, load, slot], format!("(Ljava/lang/Object;{kind}){kind}"), vec![ASTORE, slot])
            }
            _ => return Err(Error::Unexpected),
        };
        self.has(method)?.then_some(()).ok_or(Error::Unexpected)?;
        self.change_code(method.index, |code, pool| {
            call.extend(instruction(INVOKESTATIC, pool.method(class, name, &descriptor)?));
            call.extend(after);
            code.max_stack = code.max_stack.max(2);
            code.insert(pool, 0, call, None)
        })
    }

    /// Sends the calls of the static methods of that name in `class` to their namesakes in `other`.
    pub fn redirect_static_calls(&mut self, class: &str, name: &str, other: &str) -> Result<()> {
        for (index, ..) in self.references_to(class).into_iter().filter(|(_, called, _)| called == name) {
            let mut target = Vec::new();
            put(&mut target, &[self.pool.class(other)?]);
            self.pool.overwrite(index, &target)?;
        }
        Ok(())
    }

    /// The static methods and the constructors that code of another package can call.
    pub fn ways_in(&self) -> Result<Vec<Declared>> {
        const PUBLIC_OR_PROTECTED: u16 = 0x5;
        let mut methods = self.methods(|_| true)?;
        methods.retain(|it| it.flags & PUBLIC_OR_PROTECTED != 0 && (it.is_static() || it.name == "<init>"));
        Ok(methods)
    }
}
