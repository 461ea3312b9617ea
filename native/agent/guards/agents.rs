//! Attaching and loading agents, changing classes, and the JVM's diagnostic commands, which can do both.

use ares_jvm::{Field, Object, Result};

use super::native_code::check_method;
use super::{Call, Hook, gate, patch};
use crate::hooks::{Outcome, Stop};
use crate::log;
use crate::watch::Topic::{Always, NativeCode};

const INSTRUMENTATION: &str = "sun/instrument/InstrumentationImpl";
const FLAG: &str = "com/sun/management/internal/Flag";

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(NativeCode, "sun/tools/attach/HotSpotVirtualMachine", "<init>(", check_method),
    gate(NativeCode, "sun/tools/attach/VirtualMachineImpl", "sendQuitTo(I)", check_method),
    gate(NativeCode, "sun/tools/attach/VirtualMachineImpl", "connect(ILjava/lang/String;)", check_method),

    patch(NativeCode, INSTRUMENTATION, "addTransformer|removeTransformer|redefineModule|setNativeMethodPrefix(", check_method),
    gate(NativeCode, INSTRUMENTATION, "setHasTransformers|setHasRetransformableTransformers(JZ)", check_method),
    gate(NativeCode, INSTRUMENTATION, "setNativeMethodPrefixes(J[Ljava/lang/String;Z)", check_method),
    gate(NativeCode, INSTRUMENTATION, "appendToClassLoaderSearch0|appendToClassLoaderSearchImpl(JLjava/lang/String;Z)", check_method),
    gate(NativeCode, INSTRUMENTATION, "loadAgent0(Ljava/lang/String;)", check_method),
    gate(Always, INSTRUMENTATION, "retransformClasses0(J[Ljava/lang/Class;)", |call| change_classes(call, Ok)),
    gate(Always, INSTRUMENTATION, "redefineClasses0(J[Ljava/lang/instrument/ClassDefinition;)", |call| change_classes(call, |definition| DEFINED_CLASS.require(&definition))),

    gate(NativeCode, "com/sun/management/internal/DiagnosticCommandImpl", "executeDiagnosticCommand(Ljava/lang/String;)", diagnose),
    // The JVM itself writes the files that these name, and a heap dump holds the hidden tests.
    gate(NativeCode, "com/sun/management/internal/HotSpotDiagnostic", "dumpHeap0(Ljava/lang/String;Z)", check_method),
    gate(NativeCode, FLAG, "setBooleanValue(Ljava/lang/String;Z)", check_method),
    gate(NativeCode, FLAG, "setLongValue(Ljava/lang/String;J)", check_method),
    gate(NativeCode, FLAG, "setStringValue(Ljava/lang/String;Ljava/lang/String;)", check_method),
    patch(NativeCode, "jdk/jfr/FlightRecorder", "getFlightRecorder()", check_method),
];

static DEFINED_CLASS: Field = Field::new("java/lang/instrument/ClassDefinition", "mClass");

/// The platform's bean server asks for the help text of each command as it starts.
fn diagnose(call: &Call<'_>) -> Outcome {
    let is_name = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_'));
    if call.object(0)?.text()?.strip_prefix("help ").is_some_and(is_name) { Ok(()) } else { check_method(call) }
}

/// The JVM clears the breakpoints of a class that an agent changes, so they are set again.
fn change_classes<'e>(call: &Call<'e>, class_in: fn(Object<'e>) -> Result<Object<'e>>) -> Outcome {
    if call.is_watched(NativeCode) {
        check_method(call)?;
    }
    // If it throws, no class has changed.
    if call.native()?.proceed().threw() {
        return Ok(());
    }
    let restore = || {
        for element in call.object(1)?.elements()? {
            let class = class_in(element?.ok_or(Stop::Unreadable)?)?.into_class()?;
            if class.is_prepared()? {
                call.install_hooks(&class, &class.internal_name()?)?;
            }
        }
        Ok(())
    };
    restore().inspect_err(|_: &Stop| {
        log::warn("another agent changed classes, and their breakpoints could not be set again")
    })
}
