//! `Unsafe`, judged by its direct caller.
//!
//! A breakpoint makes a method of `sun.misc.Unsafe` a thousand times slower for everybody, and libraries such as
//! Netty live on those methods. So they get their breakpoints only when a supervised class could call one: it must
//! name `Unsafe`, or one of the ways to call a method by name.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use ares_policy::Request;
use memchr::memmem;

use super::native_code::method_name;
use crate::attribution::classes::{self, Author};
use crate::attribution::{Landmark, Role, direct_caller};
use crate::enforce;
use crate::hooks::{self, Call, Hook, Outcome, breakpoint};
use crate::jvmti::{Class, Global, Result};
use crate::state::Topic::NativeCode;

pub const UNSAFE: &str = "sun/misc/Unsafe";

pub const HOOKS: &[Hook] = &[
    breakpoint(NativeCode, UNSAFE, "*(", check).only_if(|| IS_IN_REACH.load(Ordering::Acquire)),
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

static UNSAFE_CLASS: OnceLock<Global> = OnceLock::new();
static IS_IN_REACH: AtomicBool = AtomicBool::new(false);
/// Whether the breakpoints are all set. Until then, each thread that prepares such a class sets them.
static IS_GUARDED: AtomicBool = AtomicBool::new(false);

/// Looks at a prepared class, whose internal name is `name`. Costs nothing in a JVM that does not use `Unsafe`.
pub fn on_prepare(class: &Class<'_>, name: &str) -> Result<()> {
    if name == UNSAFE && class.loader()?.is_none() {
        let _ = UNSAFE_CLASS.set(class.keep()?);
        return class.env().loaded_classes()?.iter().try_for_each(guard_against);
    }
    guard_against(class)
}

fn guard_against(class: &Class<'_>) -> Result<()> {
    let Some(unsafe_class) = UNSAFE_CLASS.get().filter(|_| !IS_GUARDED.load(Ordering::Acquire)) else { return Ok(()) };
    if !class.is_prepared()? || classes::author(class).unwrap_or(Author::Supervised) != Author::Supervised {
        return Ok(());
    }
    let is_way_in = |pool: Vec<u8>| WAYS_IN.iter().any(|name| memmem::find(&pool, name.as_bytes()).is_some());
    if class.constant_pool().map_or(true, is_way_in) {
        IS_IN_REACH.store(true, Ordering::Release);
        hooks::install(&unsafe_class.get(class.env()).into_class()?, UNSAFE)?;
        IS_GUARDED.store(true, Ordering::Release);
    }
    Ok(())
}

fn check(call: &Call<'_>) -> Outcome {
    let request = || method_name(call, 0).map(Request::NativeCode);
    match direct_caller(&call.stack)? {
        Some(caller) => enforce::check_by(call, &request()?, caller),
        None if is_called_by_name(call)? => enforce::check(call, &request()?),
        None => Ok(()),
    }
}

/// Whether a library has reached the method through `Method.invoke`, as it does when its caller chose the method.
fn is_called_by_name(call: &Call<'_>) -> Result<bool> {
    for frame in call.stack.frames().skip(1) {
        let frame = frame?;
        if Role::of(call.env, frame.method)?.landmark() != Some(Landmark::Invocation) {
            break;
        }
        if method_name(call, frame.depth)? == "java.lang.reflect.Method.invoke" {
            return Ok(!CALLED_BY_NAME.contains(&call.method()?.name()?.as_str()));
        }
    }
    Ok(false)
}
