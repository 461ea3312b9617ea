//! Loading libraries, and calling foreign functions.

use std::path::Path;

use ares_jvm::{Error, Field, Object, Result};
use ares_policy::Request;
use ares_policy::paths::covers;

use super::{Call, Hook, gate, patch};
use crate::attribution::Author;
use crate::hooks::Outcome;
use crate::watch::Topic::NativeCode;

const LIBRARIES: &str = "jdk/internal/loader/NativeLibraries";
const REFLECTION: &str = "jdk/internal/reflect/Reflection";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(NativeCode, "java/lang/Runtime", "load0|loadLibrary0(Ljava/lang/Class;Ljava/lang/String;", ask_for_library),
    gate(NativeCode, LIBRARIES, "load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZZ)", load_library).until(17),
    gate(NativeCode, LIBRARIES, "load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZ)", load_library).since(19),
    gate(NativeCode, "jdk/internal/loader/RawNativeLibraries", "load0(Ljdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl;Ljava/lang/String;)", |call| check_library(call, 1)).since(19),
    // Every restricted method of the foreign-function API comes here. A gate would miss downcalls that the JDK has kept.
    patch(NativeCode, REFLECTION, "ensureNativeAccess(Ljava/lang/Class;", restricted_method),

    // These open a library that a configuration names, by themselves.
    gate(NativeCode, "sun/security/pkcs11/wrapper/PKCS11", "connect(Ljava/lang/String;Ljava/lang/String;)", |call| check_library(call, 0)),
    gate(NativeCode, "sun/security/pkcs11/Secmod", "nssLoadLibrary(Ljava/lang/String;)", |call| check_library(call, 0)),
    gate(NativeCode, "sun/security/smartcardio/PlatformPCSC", "initialize(Ljava/lang/String;)", |call| check_library(call, 0)),
    gate(NativeCode, "sun/security/jgss/wrapper/GSSLibStub", "init(Ljava/lang/String;Z)", |call| check_library(call, 0)),
];

static LOADED_FOR: Field = Field::new("jdk/internal/loader/NativeLibraries$NativeLibraryImpl", "fromClass");

/// Judges a use of the hooked method itself.
pub fn check_method(call: &Call<'_>) -> Outcome {
    call.check(&Request::NativeCode(method_name(call, 0)?))
}

/// The `class.method` of a frame.
pub fn method_name(call: &Call<'_>, depth: usize) -> Result<String> {
    let method = call.stack.frame(depth)?.ok_or(Error::Unexpected)?.method;
    Ok(format!("{}.{}", method.class(call.env)?.name()?, method.name()?))
}

fn check_library(call: &Call<'_>, index: usize) -> Outcome {
    call.check(&Request::NativeCode(call.object(index)?.text()?))
}

/// Whether a class that the JDK names as the caller is its own. The one through which beans call methods is not.
fn is_jdk_caller(call: &Call<'_>, class: Option<Object<'_>>) -> Result<bool> {
    let Some(class) = class.map(Object::into_class).transpose()? else { return Ok(false) };
    Ok(call.author(&class)? == Author::Jdk
        && !["sun/reflect/", "java/lang/invoke/"]
            .iter()
            .any(|package| class.internal_name().is_ok_and(|name| name.starts_with(package))))
}

fn ask_for_library(call: &Call<'_>) -> Outcome {
    if call.may_be_supervised()? && !is_jdk_caller(call, call.optional(0)?)? { check_library(call, 1) } else { Ok(()) }
}

fn load_library(call: &Call<'_>) -> Outcome {
    let site = &call.agent.site;
    let name = call.object(1)?.text()?;
    // A library that is linked into the JVM has no path.
    let is_in_jdk = !name.contains('/') || covers(&site.java_home, &site.real_path(Path::new(&name)));
    let loaded_for = LOADED_FOR.get(&call.object(0)?)?;
    if is_in_jdk && (loaded_for.is_none() || is_jdk_caller(call, loaded_for)?) {
        Ok(())
    } else {
        check_library(call, 1)
    }
}

fn restricted_method(call: &Call<'_>) -> Outcome {
    if !call.may_be_supervised()? || is_jdk_caller(call, call.optional(0)?)? {
        return Ok(());
    }
    // Since JDK 24 it is also asked about loading a library and binding to it. That is judged where it is loaded.
    let method = method_name(call, 1)?;
    let is_about_jni = ["java.lang.System.", "java.lang.Runtime.", "java.lang.ClassLoader."]
        .iter()
        .any(|class| method.starts_with(class));
    if is_about_jni { Ok(()) } else { call.check(&Request::NativeCode(method)) }
}
