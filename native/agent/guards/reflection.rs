//! Opening the non-public members of classes that are not supervised, judged by the direct caller.

use ares_jvm::{Class, Field, Object, Result, literals_in};
use ares_policy::Request;

use super::raw_memory::{INTERNAL_UNSAFE, UNSAFE};
use super::{Call, Hook, patch};
use crate::attribution::{Author, Bound, Offender, is_interpreters};
use crate::hooks::{Outcome, Stop};
use crate::watch::Topic::{NativeCode, Ownership, Reflection};

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(Ownership, "java/lang/reflect/AccessibleObject", "checkCanSetAccessible(Ljava/lang/Class;Ljava/lang/Class;Z", set_accessible),
    patch(Ownership, "java/lang/invoke/MethodHandles", "privateLookupIn(", open_class),
    // It hands out constructors and methods that are open already, even for `Unsafe`.
    patch(Ownership, "sun/reflect/ReflectionFactory", "*(Ljava/lang/Class;", open_class),
    patch(NativeCode, "sun/reflect/ReflectionFactory", "newConstructorForSerialization(Ljava/lang/Class;Ljava/lang/reflect/Constructor;", borrow_constructor),
];

const PUBLIC: i32 = 0x1;
const PROTECTED: i32 = 0x4;
const STATIC: i32 = 0x8;
const FINAL: i32 = 0x10;

static CONSTRUCTED: Field = Field::new("java/lang/reflect/Constructor", "clazz");

/// The classes of members, each with its fields for the name and the modifiers.
static MEMBERS: [(&str, Option<Field>, Field); 3] = [
    (
        "java/lang/reflect/Field",
        Some(Field::new("java/lang/reflect/Field", "name")),
        Field::new("java/lang/reflect/Field", "modifiers"),
    ),
    (
        "java/lang/reflect/Method",
        Some(Field::new("java/lang/reflect/Method", "name")),
        Field::new("java/lang/reflect/Method", "modifiers"),
    ),
    ("java/lang/reflect/Constructor", None, Field::new("java/lang/reflect/Constructor", "modifiers")),
];

/// Opening `Unsafe` is a matter of native code, so these hooks serve two sections.
fn caller(call: &Call<'_>) -> Result<Option<Offender>> {
    if call.is_watched(Reflection) || call.is_watched(NativeCode) { call.callers().direct_caller() } else { Ok(None) }
}

/// Whether it is certain without a walk that whoever opens the class is trusted, or its own sandbox.
fn is_opened_by_its_own<'e>(call: &Call<'e>, class: impl FnOnce() -> Result<Option<Object<'e>>>) -> Result<bool> {
    let opener = match call.callers().bound() {
        Bound::Nobody => return Ok(true),
        Bound::Only(sandbox) => Some(sandbox),
        Bound::Anybody => call.agent.sandboxes.all().only,
    };
    Ok(opener.is_some() && class()?.map_or(Ok(None), |class| call.attribution.settled_sandbox(&class))? == opener)
}

fn set_accessible(call: &Call<'_>) -> Outcome {
    if is_opened_by_its_own(call, || call.optional(1))? {
        return Ok(());
    }
    let Some(caller) = caller(call)? else { return Ok(()) };
    let class = call.object(1)?.into_class()?;
    if call.author(&class)?.sandbox() == Some(caller.sandbox) {
        return Ok(());
    }
    let (name, modifiers, is_open) = describe(&call.this()?)?;
    // An interpreter opens all that it uses, and a script may extend a class.
    let is_for_scripts = modifiers & (PUBLIC | PROTECTED) != 0 && !is_unsafe(&class)?;
    if (is_open && class.is_public()?)
        || (is_for_scripts && call.callers().is_interpreter_calling()?)
        || is_interpreters_own(call, &class)?
        || is_for_instances(call, &class, &name)?
    {
        Ok(())
    } else {
        check(call, &class, format!("{}.{name}", class.name()?), caller)
    }
}

/// Whether a library such as Gson fetches `Unsafe` to make instances. Having it gives nothing, since each call is judged.
fn is_for_instances(call: &Call<'_>, class: &Class<'_>, member: &str) -> Result<bool> {
    if member != "theUnsafe" || class.internal_name()? != UNSAFE {
        return Ok(false);
    }
    let Some(opener) = call.optional(0)? else { return Ok(false) };
    Ok(literals_in(&opener.into_class()?.constant_pool()?)?.iter().any(|literal| literal == "allocateInstance"))
}

/// Whether an interpreter opens a part of itself.
fn is_interpreters_own(call: &Call<'_>, class: &Class<'_>) -> Result<bool> {
    Ok(call.author(class)? == Author::Trusted
        && is_interpreters(&call.agent.roles, &class.name()?)
        && call.callers().is_interpreter_calling()?)
}

fn is_unsafe(class: &Class<'_>) -> Result<bool> {
    Ok([UNSAFE, INTERNAL_UNSAFE].contains(&class.internal_name()?.as_str()))
}

/// A member's name and modifiers, and whether it is open to all as it is. Opening a final instance field makes it writable.
fn describe(member: &Object<'_>) -> std::result::Result<(String, i32, bool), Stop> {
    let kind = member.class()?.internal_name()?;
    let (_, name, modifiers) = MEMBERS.iter().find(|(class, ..)| *class == kind).ok_or(Stop::Unreadable)?;
    let name = name.as_ref().map_or(Ok("<init>".to_owned()), |name| name.require(member)?.text())?;
    let modifiers = modifiers.int(member)?;
    let is_sealed = kind.ends_with("Field") && modifiers & (STATIC | FINAL) == FINAL;
    Ok((name, modifiers, modifiers & PUBLIC != 0 && !is_sealed))
}

fn open_class(call: &Call<'_>) -> Outcome {
    if is_opened_by_its_own(call, || call.optional(0))? {
        return Ok(());
    }
    let Some(caller) = caller(call)? else { return Ok(()) };
    match call.optional(0)?.map(Object::into_class).transpose()? {
        Some(class) if call.author(&class)?.sandbox() != Some(caller.sandbox) => {
            check(call, &class, class.name()?, caller)
        }
        _ => Ok(()),
    }
}

/// The factory runs the given constructor on an instance of the given class. Before JDK 22 the two need not be related,
/// so a number can be written where a reference lies. Libraries only ever pass the constructor of `Object`.
fn borrow_constructor(call: &Call<'_>) -> Outcome {
    let Some(caller) = call.callers().direct_caller()? else { return Ok(()) };
    let lender = CONSTRUCTED.require(&call.object(1)?)?.into_class()?.name()?;
    if lender == "java.lang.Object" {
        return Ok(());
    }
    call.enforcer.check_by(&call.stack, &Request::NativeCode(format!("{lender}.<init>")), caller)
}

fn check(call: &Call<'_>, class: &Class<'_>, member: String, caller: Offender) -> Outcome {
    call.enforcer.check_by(
        &call.stack,
        &if is_unsafe(class)? { Request::NativeCode(member) } else { Request::Reflection(member) },
        caller,
    )
}
