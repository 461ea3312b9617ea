//! `Unsafe`, judged by its direct caller.
//!
//! Libraries such as Netty live on its methods, so those have no hook. The ways to them have: the calls in supervised
//! classes, which are sent through a forwarding class, `Method.invoke`, and the making of a method handle.

use ares_jvm::{Class, ClassFile, ClassTest, Env, Error, Field, Method, Object, ProbeTest, Result, Stack};
use ares_policy::Request;
use memchr::memmem;

use super::{Call, Context, Hook, gate, patch};
use crate::attribution::KnownMethod;
use crate::hooks::Outcome;
use crate::watch::Condition::InternalUnsafeInReach;
use crate::watch::Topic::NativeCode;

pub const UNSAFE: &str = "sun/misc/Unsafe";
/// A build that opens its package would hand it to anybody, so `getUnsafe` is guarded.
pub const INTERNAL_UNSAFE: &str = "jdk/internal/misc/Unsafe";
const FORWARDER: &str = "java/ares/UnsafeCalls";
/// It is judged where its argument can no longer be changed.
const ALLOCATE_INSTANCE: &str = "sun.misc.Unsafe.allocateInstance";
const HANDLES: &str = "java/lang/invoke/MethodHandleNatives";

const IS_OF_UNSAFE: ClassTest = ClassTest { field: "clazz", names: &["sun.misc.Unsafe", "jdk.internal.misc.Unsafe"] };

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(NativeCode, FORWARDER, "*(", forward),
    patch(NativeCode, INTERNAL_UNSAFE, "getUnsafe()", |call| check(call, &call.stack)).only_if(InternalUnsafeInReach),
    patch(NativeCode, "java/lang/reflect/Method", "invoke(Ljava/lang/Object;[Ljava/lang/Object;", invoke).only_when(ProbeTest::Class(IS_OF_UNSAFE)),
    patch(NativeCode, UNSAFE, "allocateInstance(", allocate_instance),
    gate(NativeCode, HANDLES, "resolve(Ljava/lang/invoke/MemberName;Ljava/lang/Class;IZ)", find_handle),
    gate(NativeCode, HANDLES, "init(Ljava/lang/invoke/MemberName;Ljava/lang/Object;)", unreflect),
];

/// What libraries such as Gson and Lucene call by name for their own ends. None of it reads or writes memory.
const CALLED_BY_NAME: &[&str] =
    &["allocateInstance", "invokeCleaner", "objectFieldOffset", "arrayBaseOffset", "arrayIndexScale"];

static MEMBER_CLASS: Field = Field::new("java/lang/invoke/MemberName", "clazz");
static MEMBER_NAME: Field = Field::new("java/lang/invoke/MemberName", "name");
static MEMBER_FLAGS: Field = Field::new("java/lang/invoke/MemberName", "flags");
static METHOD_CLASS: Field = Field::new("java/lang/reflect/Method", "clazz");
static METHOD_NAME: Field = Field::new("java/lang/reflect/Method", "name");

/// Whether a class file or a constant pool may name either `Unsafe`.
pub fn is_named_in(bytes: &[u8]) -> bool {
    memmem::find(bytes, b"/misc/Unsafe").is_some()
}

/// Sends a class's calls of `Unsafe` through the forwarder.
pub fn redirect_calls(context: &Context, env: Env<'_>, file: &mut ClassFile) -> Result<()> {
    if !file.references_to(INTERNAL_UNSAFE).is_empty() {
        context.note(env, InternalUnsafeInReach)?;
    }
    if file.references_to(UNSAFE).is_empty() {
        return Ok(());
    }
    let class = env.find_boot_class(UNSAFE)?;
    // Another class may have needed it before.
    class.define_forwarder(FORWARDER).or_else(|_| env.find_boot_class(FORWARDER).map(drop))?;
    let forwarded = callable_methods(&class)?;
    file.redirect_calls(UNSAFE, FORWARDER, |name, descriptor| {
        forwarded.iter().any(|(_, own_name, own_descriptor)| own_name == name && own_descriptor == descriptor)
    })
}

/// The public instance methods, each with its name and descriptor.
fn callable_methods(class: &Class<'_>) -> Result<Vec<(Method, String, String)>> {
    let mut callable = Vec::new();
    for method in class.methods()? {
        if method.is_public()? && !method.is_static()? {
            callable.push((method, method.name()?, method.descriptor()?.0));
        }
    }
    Ok(callable)
}

fn forward(call: &Call<'_>) -> Outcome {
    if call.callers().direct_caller()?.is_none() && !is_called_by_name(call, &call.stack)? {
        return Ok(());
    }
    let own = call.method()?;
    let (name, descriptor) = (own.name()?, own.descriptor()?.0.replacen(&format!("L{UNSAFE};"), "", 1));
    let methods = callable_methods(&call.env.find_boot_class(UNSAFE)?)?;
    let (method, ..) = methods.into_iter().find(|it| it.1 == name && it.2 == descriptor).ok_or(Error::Unexpected)?;
    check(call, &call.stack.calling(1, method))
}

fn invoke(call: &Call<'_>) -> Outcome {
    let reflected = call.this()?;
    match guarded_name(METHOD_CLASS.require(&reflected)?, || METHOD_NAME.require(&reflected))? {
        Some(name) if name != ALLOCATE_INSTANCE => check(call, &call.stack.calling(0, reflected.reflected_method()?)),
        _ => Ok(()),
    }
}

/// A sandbox may make instances of its own classes by reflection, as its copy of Gson does.
fn allocate_instance(call: &Call<'_>) -> Outcome {
    let Some(class) = call.optional(0)? else { return Ok(()) };
    match call.callers().direct_caller()? {
        Some(caller) if call.author(&class.into_class()?)?.sandbox() != Some(caller.sandbox) => {
            check(call, &call.stack)
        }
        _ => Ok(()),
    }
}

/// The `class.method` of a method that is guarded here.
fn guarded_name<'e>(class: Object<'e>, name: impl FnOnce() -> Result<Object<'e>>) -> Result<Option<String>> {
    let class = class.into_class()?;
    if class.loader()?.is_some() {
        return Ok(None);
    }
    let is_internal = match class.internal_name()?.as_str() {
        UNSAFE => false,
        INTERNAL_UNSAFE => true,
        _ => return Ok(None),
    };
    // That of `sun.misc.Unsafe` refuses all but the JDK by itself.
    let name = Some(name()?.text()?).filter(|name| (name == "getUnsafe") == is_internal);
    name.map(|name| Ok(format!("{}.{name}", class.name()?))).transpose()
}

fn find_handle(call: &Call<'_>) -> Outcome {
    /// The modes of the JDK's own lookup, with which it implements `Method.invoke`.
    const TRUSTED: i32 = -1;
    const IS_METHOD: i32 = 0x1_0000;
    let member = call.object(0)?;
    if call.int(2)? == TRUSTED || MEMBER_FLAGS.int(&member)? & IS_METHOD == 0 {
        return Ok(());
    }
    make_handle(call, guarded_name(MEMBER_CLASS.require(&member)?, || MEMBER_NAME.require(&member))?)
}

fn unreflect(call: &Call<'_>) -> Outcome {
    let member = call.object(1)?;
    if member.class()?.internal_name()? != "java/lang/reflect/Method" {
        return Ok(());
    }
    make_handle(call, guarded_name(METHOD_CLASS.require(&member)?, || METHOD_NAME.require(&member))?)
}

/// Nobody sees who calls a handle, so the whole stack counts when one is made.
fn make_handle(call: &Call<'_>, method: Option<String>) -> Outcome {
    match method {
        // A class's own constant is like a call that it makes.
        Some(method) if !call.callers().is_within(KnownMethod::Linking)? => call.check(&Request::NativeCode(method)),
        _ => Ok(()),
    }
}

/// Judges a call of the method of `Unsafe` that is at the top of `stack`.
fn check(call: &Call<'_>, stack: &Stack<'_>) -> Outcome {
    let method = stack.frame(0)?.ok_or(Error::Unexpected)?.method;
    let request =
        || Ok::<_, Error>(Request::NativeCode(format!("{}.{}", method.class(call.env)?.name()?, method.name()?)));
    match call.attribution.callers(stack).direct_caller()? {
        Some(caller) => call.enforcer.check_by(stack, &request()?, caller),
        None if !CALLED_BY_NAME.contains(&method.name()?.as_str()) && is_called_by_name(call, stack)? => {
            call.enforcer.check(stack, &request()?)
        }
        None => Ok(()),
    }
}

/// Whether a library has reached the method through `Method.invoke`, as it does when its caller chose the method.
fn is_called_by_name(call: &Call<'_>, stack: &Stack<'_>) -> Result<bool> {
    for frame in stack.frames().skip(1) {
        let frame = frame?;
        if !call.attribution.frame_info(call.env, frame.method)?.is(KnownMethod::Invocation) {
            break;
        }
        if frame.class_name(call.env) == "java.lang.reflect.Method" {
            return Ok(true);
        }
    }
    Ok(false)
}
