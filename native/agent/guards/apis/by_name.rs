//! Forbidden APIs that supervised code reaches by reflection or a method handle.

use ares_jvm::{Class, Field, MemberName, Object, Result};
use ares_policy::Request;

use super::resolution::{Look, resolve};
use crate::attribution::{Author, KnownMethod, Offender};
use crate::guards::{Call, Hook, patch};
use crate::hooks::Outcome;
use crate::watch::Condition::ApiRules;
use crate::watch::Topic::Apis;

const FIELD: &str = "java/lang/reflect/Field";
const LOOKUP: &str = "java/lang/invoke/MethodHandles$Lookup";

const fn row(class: &'static str, method: &'static str, run: fn(&Call<'_>) -> Outcome) -> Hook {
    patch(Apis, class, method, run).only_if(ApiRules)
}

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    row("java/lang/reflect/Method", "invoke(Ljava/lang/Object;[Ljava/lang/Object;", |call| check(call, || reflected(&call.this()?))),
    row("java/lang/reflect/Constructor", "newInstance(", |call| check(call, || reflected(&call.this()?))),
    row(FIELD, "get|getBoolean|getByte|getChar|getShort|getInt|getLong|getFloat|getDouble(", |call| check(call, || reflected(&call.this()?))),
    row("java/lang/Class", "newInstance()", |call| check(call, || named(call.this()?, "<init>".to_owned()))),
    row(LOOKUP, "findStatic|findVirtual|findSpecial|findGetter|findSetter|findStaticGetter|findStaticSetter|findVarHandle|findStaticVarHandle(", |call| check(call, || named(call.object(0)?, call.object(1)?.text()?))),
    row(LOOKUP, "findConstructor(", |call| check(call, || named(call.object(0)?, "<init>".to_owned()))),
    row(LOOKUP, "bind(", |call| check(call, || named(call.object(0)?.class()?.duplicate()?, call.object(1)?.text()?))),
    row(LOOKUP, "unreflect|unreflectSpecial|unreflectConstructor|unreflectGetter|unreflectSetter|unreflectVarHandle(", |call| check(call, || reflected(&call.object(0)?))),
];

/// How the names of the JDK's classes start that reach whichever member their caller names.
const GO_BETWEENS: &[&str] =
    &["java.beans.", "java.lang.constant.", "java.lang.invoke.ConstantBootstraps", "sun.reflect.misc."];

static FIELD_CLASS: Field = Field::new(FIELD, "clazz");
static FIELD_NAME: Field = Field::new(FIELD, "name");

type Member<'e> = (Class<'e>, MemberName);

fn named(class: Object<'_>, name: String) -> Result<Member<'_>> {
    let class = class.into_class()?;
    let member = MemberName { class: class.internal_name()?, name, descriptor: String::new() };
    Ok((class, member))
}

fn reflected<'e>(member: &Object<'e>) -> Result<Member<'e>> {
    if FIELD_CLASS.is_in(member) {
        return named(FIELD_CLASS.require(member)?, FIELD_NAME.require(member)?.text()?);
    }
    let method = member.reflected_method()?;
    let class = method.class(member.env())?;
    let member = MemberName { class: class.internal_name()?, name: method.name()?, descriptor: method.descriptor()?.0 };
    Ok((class, member))
}

fn check<'e>(call: &Call<'e>, member: impl FnOnce() -> Result<Member<'e>>) -> Outcome {
    let Some(caller) = caller(call)? else { return Ok(()) };
    let (class, member) = member()?;
    match resolve(call.attribution, &class, &member, Look::Exact)? {
        Some(used) => call.enforcer.check_by(&call.stack, &Request::Api(used), caller),
        None => Ok(()),
    }
}

/// What the JDK does with reflection for its own ends is free.
fn caller(call: &Call<'_>) -> Result<Option<Offender>> {
    let callers = call.callers();
    for frame in call.stack.frames().skip(1) {
        let frame = frame?;
        match callers.at(frame.depth)? {
            Some(info) if info.is(KnownMethod::Invocation) => {}
            Some(info) if info.author == Author::Jdk => {
                let class = frame.class_name(call.env);
                let is_go_between = GO_BETWEENS.iter().any(|start| class.starts_with(start));
                return if is_go_between { callers.maker() } else { Ok(None) };
            }
            _ => break,
        }
    }
    callers.direct_caller()
}
