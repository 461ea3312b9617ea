//! `Unsafe`, judged by its direct caller.
//!
//! A breakpoint makes a method of `sun.misc.Unsafe` a thousand times slower for everybody, and libraries such as
//! Netty live on those methods. So they get their breakpoints only when a supervised class could call one: it must
//! name `Unsafe`, or one of the ways to call a method by name.

use ares_jvm::{Class, Result};
use ares_policy::Request;
use memchr::memmem;

use super::native_code::method_name;
use super::{Call, Context, Hook, breakpoint};
use crate::attribution::KnownMethod;
use crate::hooks::Outcome;
use crate::watch::Condition::{UnsafeGuarded, UnsafeInReach};
use crate::watch::Topic::NativeCode;

pub const UNSAFE: &str = "sun/misc/Unsafe";

pub const HOOKS: &[Hook] = &[
    breakpoint(NativeCode, UNSAFE, "*(", check).only_if(UnsafeInReach),
    // A build that opens this package would hand it to anybody.
    breakpoint(NativeCode, "jdk/internal/misc/Unsafe", "getUnsafe()", check),
];

/// A class that holds none of these in its constant pool cannot be the direct caller of a method of `Unsafe`.
const WAYS_IN: &[&str] = &[
    UNSAFE,
    "java/lang/reflect/Method",
    "java/lang/reflect/InvocationHandler",
    "findVirtual",
    "unreflect",
    "\0\u{4}bind",
    "java/beans/",
    "javax/",
    "jdk/dynalink/",
];

/// What libraries such as Gson and Lucene call by name for their own ends. None of it reads or writes memory.
const CALLED_BY_NAME: &[&str] =
    &["allocateInstance", "invokeCleaner", "objectFieldOffset", "arrayBaseOffset", "arrayIndexScale"];

/// Looks at a prepared class, whose internal name is `name`. Costs nothing in a JVM that does not use `Unsafe`.
pub fn on_prepare(context: &Context, class: &Class<'_>, name: &str) -> Result<()> {
    if name == UNSAFE && class.loader()?.is_none() {
        let _ = context.unsafe_class.set(class.keep()?);
        return class.env().loaded_classes()?.iter().try_for_each(|class| guard_against(context, class));
    }
    guard_against(context, class)
}

/// Until the breakpoints are all set, each thread that prepares such a class sets them.
fn guard_against(context: &Context, class: &Class<'_>) -> Result<()> {
    let watch = &context.agent.watch;
    let Some(unsafe_class) = context.unsafe_class.get().filter(|_| !watch.holds(UnsafeGuarded)) else { return Ok(()) };
    if !class.is_prepared()? || context.attribution.author(class).is_ok_and(|author| !author.is_supervised()) {
        return Ok(());
    }
    let is_way_in = |pool: Vec<u8>| WAYS_IN.iter().any(|name| memmem::find(&pool, name.as_bytes()).is_some());
    if class.constant_pool().map_or(true, is_way_in) {
        watch.note(UnsafeInReach);
        context.install_hooks(&unsafe_class.get(class.env()).into_class()?, UNSAFE)?;
        watch.note(UnsafeGuarded);
    }
    Ok(())
}

fn check(call: &Call<'_>) -> Outcome {
    let request = || method_name(call, 0).map(Request::NativeCode);
    match call.callers().direct_caller()? {
        Some(caller) => call.enforcer.check_by(&call.stack, &request()?, caller),
        None if is_called_by_name(call)? => call.check(&request()?),
        None => Ok(()),
    }
}

/// Whether a library has reached the method through `Method.invoke`, as it does when its caller chose the method.
fn is_called_by_name(call: &Call<'_>) -> Result<bool> {
    for depth in 1.. {
        if !call.callers().at(depth)?.is_some_and(|info| info.is(KnownMethod::Invocation)) {
            break;
        }
        if method_name(call, depth)? == "java.lang.reflect.Method.invoke" {
            return Ok(!CALLED_BY_NAME.contains(&call.method()?.name()?.as_str()));
        }
    }
    Ok(false)
}
